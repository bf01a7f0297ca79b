import pytest

import clausefunc
from tests.helpers import fit, read_batch


def test_training_without_a_jvm_gives_the_learners_model(treebank, tmp_path):
    model_id = clausefunc.train("functions", treebank, learner="tree", out=tmp_path / "model")
    assert model_id == fit("functions", "tree", read_batch(treebank)).id
    assert clausefunc.load(tmp_path / "model").tag("We left.")[0].model_id.endswith(model_id)
    with pytest.raises(clausefunc.ClausefuncError, match="exists"):
        clausefunc.train("functions", treebank, learner="tree", out=tmp_path / "model")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("We left at noon.", "nothing to learn"),
        ("", "holds no sentence"),
        ("(S (NP (PRP We)))\n(S (NP (PRP We) ran))\n", "1 rejects"),
    ],
)
def test_input_that_teaches_too_little_is_refused(content, message, tmp_path):
    (tmp_path / "in").write_text(content)
    with pytest.raises(clausefunc.ClausefuncError, match=message):
        clausefunc.train("functions", tmp_path / "in", learner="tree", out=tmp_path / "model")
    assert not (tmp_path / "model").exists()
