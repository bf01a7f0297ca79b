import pytest

from clausefunc.models import bundled
from clausefunc.syntax.batch import Batch
from clausefunc.taggers.pipeline import Pipeline
from clausefunc.taggers.planning import Step, plan
from tests.helpers import fit, pairs, random_treebank, trees

STEPS = {
    "retag": Step(None, gives=["tags"], needs=["trees", "pos"]),
    "parse": Step(None, gives=["trees", "tags", "pos"], overwrites=["trees"]),
    "pos": Step(None, gives=["pos"]),
    "chunk": Step(None, gives=["chunks"], needs=["trees"]),
}


@pytest.mark.parametrize(
    ("has", "wants", "steps"),
    [
        ([], ["tags", "pos"], "parse retag"),
        (["trees"], ["tags"], "pos retag"),
        (["trees", "pos"], ["tags", "chunks"], "retag chunk"),
        (["pos"], ["chunks"], "parse chunk"),
        (["pos", "chunks"], ["pos", "chunks"], ""),
    ],
)
def test_a_plan_has_each_needed_step_once_and_keeps_given_trees(has, wants, steps):
    assert plan([*STEPS.values()], has, wants) == [STEPS[name] for name in steps.split()]


@pytest.fixture(scope="module")
def decision_trees():
    return fit("functions", "tree", trees(random_treebank(1, 50)))


def test_the_model_id_names_the_models_of_the_plan(decision_trees):
    parser, functions, own = bundled("parser").id, bundled("functions").id, decision_trees.id
    pipelines = Pipeline(), Pipeline({"functions": decision_trees})
    assert [p.model_id(trees_given=given) for p in pipelines for given in (False, True)] == [
        parser,
        f"{parser}+{functions}",
        f"{parser}+{own}",
        own,
    ]


def test_a_function_models_tags_reach_the_trees_that_predicates_are_read_from(decision_trees):
    words = Batch.of_lists(["She put the old map on the wall in May , as agreed .".split()])
    plain, tagged = Pipeline().tag(words), Pipeline({"functions": decision_trees}).tag(words)
    assert plain.trees.tags.tolist() != tagged.trees.tags.tolist()
    nodes, fuller = (
        {*zip(pairs(forest), forest.tags.tolist(), strict=True)}
        for forest in (tagged.trees, tagged.fuller_forest)
    )
    assert nodes <= fuller
