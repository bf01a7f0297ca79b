"""Function tagging as in Lintean and Rus (2007): a decision tree for each category of tags."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.errors import UsageError
from clausefunc.features.coding import Coding, Features
from clausefunc.features.nodes import paper_features
from clausefunc.learners.tree import Condition, DecisionTree
from clausefunc.models import Model, Parts
from clausefunc.syntax.batch import Batch
from clausefunc.syntax.labels import CATEGORIES, NO_TAG, TAGS, bits_of, tags_in
from clausefunc.taggers.learner import Learner, Training

COMPOSED = "composed"  # one tree for all categories, whose classes are sets of tags


@dataclass(frozen=True)
class TreeSettings:
    min_leaf: int = 2
    confidence: float = 0.25
    composed: bool = False

    def __post_init__(self) -> None:
        if self.min_leaf < 1 or not 0 < self.confidence <= 0.5:
            raise UsageError("min_leaf must be at least 1, and confidence above 0 and at most 0.5")


def category_bits(category: str) -> int:
    return bits_of(CATEGORIES.get(category, TAGS))


@dataclass(frozen=True)
class CategoryTree:
    coding: Coding
    tree: DecisionTree
    tags: Ints  # the bit set of each class

    @classmethod
    def fit(cls, features: Features, tags: Ints, settings: TreeSettings) -> "CategoryTree":
        coding = Coding.of(features)
        distinct, classes = np.unique(tags, return_inverse=True)
        tree = DecisionTree.grow(
            coding.encode(features),
            classes,
            len(distinct),
            min_leaf=settings.min_leaf,
            confidence=settings.confidence,
        )
        return cls(coding, tree, distinct)

    def predict(self, rows: Ints) -> Ints:
        return self.tags[self.tree.predict(rows)]


def _groups(settings: TreeSettings) -> list[str]:
    return [COMPOSED] if settings.composed else list(CATEGORIES)


def _fit(category: str, training: Training) -> Parts:
    tags = training.corpus.trees.tags & category_bits(category)
    fitted = CategoryTree.fit(paper_features(training.corpus), tags, training.settings)
    # All groups see the same nodes, and so write the same values.
    return {
        "values.json": fitted.coding.values,
        f"{category}.npz": asdict(fitted.tree),
        f"{category}.json": [tags_in(bits) for bits in fitted.tags.tolist()],
    }


class TreeTagger:
    def __init__(self, model: Model) -> None:
        self.coding = Coding(model.json("values"))
        self.trees = {
            category: CategoryTree(
                self.coding,
                DecisionTree(**model.arrays(category)),
                np.array([bits_of(tags) for tags in model.json(category)]),
            )
            for category in _groups(TreeSettings(**model.settings))
        }

    def __call__(self, batch: Batch) -> Batch:
        rows = self.coding.encode(paper_features(batch))
        tags = np.sum([tree.predict(rows) for tree in self.trees.values()], axis=0)
        return replace(batch, forest=replace(batch.trees, tags=tags))


def _explain(model: Model, batch: Batch | None) -> Iterator[str]:
    """The rules that give a tag, those that cover the most training nodes first."""
    for category, fitted in TreeTagger(model).trees.items():
        yield f"{category} (where no rule applies: {NO_TAG})"
        for conditions, counts in sorted(fitted.tree.paths(), key=lambda path: -path[1].sum()):
            if tags := tags_in(int(fitted.tags[counts.argmax()])):
                evidence = f"right for {counts.max()} of {counts.sum()} nodes"
                yield f"  {'-'.join(tags)} ({evidence}) if {_describe(conditions, fitted.coding)}"


def _describe(conditions: list[Condition], coding: Coding) -> str:
    features = list(coding.values.items())
    required, excluded = [], dict[str, list[str]]()
    for feature, code, is_equal in conditions:
        name, values = features[feature]
        if is_equal:
            required.append(f"{name} = {values[code]}")
        else:
            excluded.setdefault(name, []).append(values[code])
    unless = [f"{name} is not {' | '.join(values)}" for name, values in excluded.items()]
    return " and ".join(required + unless) or "anything"


LEARNER = Learner(
    "functions",
    "tree",
    TreeSettings(),
    _fit,
    TreeTagger,
    groups=_groups,
    needs=("pos",),
    explain=_explain,
)
