"""The words and the labels that a network is to know, chosen from its data. Needs PyTorch."""

import numpy as np

from clausefunc.arrays import Mask
from clausefunc.features.words import Lexicon, frequent_words
from clausefunc.learners.neural.embedding import Embedding, pretrained_subwords
from clausefunc.learners.neural.runtime import Table
from clausefunc.learners.neural.settings import NetworkSettings
from clausefunc.models import Model, Parts
from clausefunc.symbols import Symbols

_RARE = 4  # in a large treebank, labels seen less often are mostly slips of the annotators


def new_embedding(
    words: Symbols, settings: NetworkSettings, start_from: Model | None = None
) -> tuple[Lexicon, Embedding]:
    if start_from:
        lexicon = Lexicon.from_json(start_from.json("lexicon"))
        table = Table(**start_from.arrays("table")).in_full()
        return lexicon, Embedding.resume(table, len(lexicon.subwords), settings.word_dropout)
    subwords, vectors = pretrained_subwords(settings.vectors)
    lexicon = Lexicon(subwords, frequent_words(words, at_least=4 if subwords else 2))
    return lexicon, Embedding(vectors, len(lexicon), settings.embedding_size, settings.word_dropout)


def embedding_parts(lexicon: Lexicon, embedding: Embedding) -> Parts:
    return {
        "lexicon.json": lexicon.to_json(),
        "table.npz": Table.of(embedding.table()).arrays(),
    }


def classes_in(labels: Symbols, earlier: list[str]) -> list[str]:
    """The labels worth learning. Earlier ones keep their numbers."""
    labels = labels.distinct()
    counts = np.bincount(labels.codes, minlength=len(labels.names))
    common = np.flatnonzero(counts >= (_RARE if len(labels) > 20_000 else 1))
    names = [*earlier, *(labels.names[code] for code in common.tolist())]
    return list(dict.fromkeys(names or [""]))


def same_in_supplement(tag_sets: list[str], settings: NetworkSettings) -> Mask:
    """Which sets of tags the supplement's annotators would have written the same."""

    def as_in_supplement(tags: str) -> str:
        nodes = (
            set(node.split("-")) - {"", *settings.supplement_lacks} for node in tags.split(" ")
        )
        return " ".join("-".join(sorted(node)) for node in nodes).rstrip()

    reduced = np.array([as_in_supplement(tags) for tags in tag_sets])
    return np.equal.outer(reduced, reduced)
