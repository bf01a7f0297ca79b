import json
import random
import subprocess
import sys

import clausefunc
from clausefunc.models import bundled
from tests.helpers import random_treebank, trees

WITHOUT_TRAINING_LIBRARIES = """
import sys
sys.modules.update(dict.fromkeys(["torch", "onnx", "transformers"]))
import clausefunc
print(clausefunc.load(sys.argv[1]).tag("the cook slept at noon.")[0].tree)
"""


def test_a_sentence_gets_the_same_result_in_any_batch(accurate_model):
    words, pick = trees(random_treebank(5, 40)).words.to_list(), random.Random(1)
    texts = [" ".join(pick.choices(words, k=pick.randint(1, 9))) for _ in range(80)]
    tagger = clausefunc.load(accurate_model)
    together = [document.to_arrow() for document in tagger.tag_many(texts)]
    assert together == [tagger.tag(text).to_arrow() for text in texts]


def test_it_is_merged_once_and_runs_without_pytorch(accurate_model, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    command = [sys.executable, "-c", WITHOUT_TRAINING_LIBRARIES, accurate_model]
    first = subprocess.check_output(command, text=True)
    monkeypatch.setenv("CLAUSEFUNC_BASE_MODEL", str(tmp_path / "gone"))
    assert subprocess.check_output(command, text=True) == first
    assert "(PP-TMP (IN at)" in first


def test_it_has_a_say_in_the_tags_on_given_trees(accurate_model, treebank, cli):
    ids = {row["model_id"] for row in cli("tag", treebank, "--model", accurate_model).rows}
    (parser, functions), *others = (both.split("+") for both in ids)
    assert (parser[:16], functions, others) == ("parser-accurate-", bundled("functions").id, [])
    found = json.loads(cli("evaluate", treebank, "--model", accurate_model, "--json").out)
    assert {row["setup"] for row in found} == {"given tokens", "given trees"}


def test_without_its_base_it_says_what_to_do(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("clausefunc.taggers.spans.accurate.cache_folder", lambda: tmp_path)
    monkeypatch.setattr("clausefunc.taggers.steps._loaded", {})
    monkeypatch.setenv("CLAUSEFUNC_BASE_MODEL", str(tmp_path))
    (tmp_path / "in.txt").write_text("We left.")
    result = cli("tag", tmp_path / "in.txt", "--model", "accurate")
    assert (result.code, "lacks config.json" in result.err) == (1, True)


def test_the_bundled_one_is_small_and_pins_its_base():
    model = bundled("accurate")
    pin = model.json("base")["pin"]
    assert sum(map(len, model.files.values())) < 15_000_000
    assert (pin["name"], len(pin["revision"]), len(pin["sha256"])) == (
        "FacebookAI/roberta-base",
        40,
        3,
    )
