import re
from dataclasses import replace

import pytest

from clausefunc.reading.limits import MAX_DEPTH
from clausefunc.results import tree_text
from clausefunc.syntax.labels import BIT
from tests.helpers import parse, random_treebank, read_all, sentences, trees

GOOD = "(S (NP (PRP We)) (VP (VBD left)))"


def test_writing_back_changes_only_the_twenty_tags():
    batch = trees(
        "( (S-IMP-TPC=2\n  (NP-SBJ-1 (-NONE- *PRO*))\n  (VP (VB Go) (NP-LOC-3 (NN home)))))"
    )
    tags = batch.forest.tags * 0
    tags[-1] = BIT["DIR"] | BIT["CLR"]
    written = tree_text.write(replace(batch, forest=replace(batch.forest, tags=tags)))
    assert written.to_pylist() == [
        "( (S-IMP=2 (NP-SBJ-1 (-NONE- *PRO*)) (VP (VB Go) (NP-DIR-CLR-3 (NN home)))))"
    ]


@pytest.mark.parametrize("seed", range(3))
def test_trees_written_from_the_arrays_read_back_the_same(seed):
    text = random_treebank(seed, 40)
    written = tree_text.write(replace(trees(text), tree_source=None)).to_pylist()
    assert written == [f"(ROOT {line[2:-2]})" for line in text.splitlines()]


@pytest.mark.parametrize("wrap", ["{}", "(ROOT {})", "( {} )"])
@pytest.mark.parametrize("indent", [" ", "\n    "])
@pytest.mark.parametrize(
    "damaged",
    [
        GOOD[:-1],
        GOOD + ")",
        "(S (NP (PRP We))) (VP (VBD left))))",
        "(S (NP We all) (VP (VBD left)))",
    ],
)
def test_a_damaged_tree_costs_only_itself(wrap, indent, damaged):
    text = "\n".join(
        wrap.format(tree).replace(" (VP", indent + "(VP") for tree in (GOOD, damaged, GOOD)
    )
    parsed = parse("trees", text)
    height = 1 + ("\n" in indent)
    assert sentences(parsed) == [["We", "left"]] * 2
    assert parsed.numbers.tolist() == [1, 3]
    assert [height < reject.line <= 2 * height for reject in parsed.rejects] == [True]


def test_a_missing_and_a_later_extra_bracket_do_not_cancel():
    parsed = parse("trees", "\n".join([GOOD[:-1], GOOD, GOOD + ")"]))
    assert [reject.line for reject in parsed.rejects] == [1, 3]
    assert sentences(parsed) == [["We", "left"]]


@pytest.mark.parametrize(
    "text",
    [
        f"{GOOD} {GOOD}",
        f"1\t{GOOD}\n2\t{GOOD}",
        f"# id 1\n{GOOD}\n# id 2\n{GOOD}",
        f"{GOOD}\r{GOOD}",
    ],
)
def test_layouts(text):
    assert trees(text).offsets.tolist() == [0, 2, 4]


def test_nesting_past_the_limit_is_refused():
    parsed = parse("trees", "(NP " * MAX_DEPTH + "(NN x)" + ")" * MAX_DEPTH + "\n" + GOOD)
    assert "nested" in parsed.rejects[0].reason
    assert sentences(parsed) == [["We", "left"]]


def test_traces_can_be_kept_as_tokens():
    text = "(S (NP-SBJ (-NONE- *)) (VP (VB Go)))"
    assert trees(text).forest.label.to_list() == ["S", "VP"]
    assert trees(text, keep_traces=True).forest.label.to_list() == ["S", "NP", "VP"]


def test_the_treebanks_have_one_malformed_node(corpora):
    folders = [*corpora.glob("masc/[dt][er][vsa]*"), *corpora.glob("craft/[dt][er][va]*")]
    parts, rejects = read_all(*folders)
    assert [(reject.source.split("/")[-1], reject.line) for reject in rejects] == [("lw1.mrg", 403)]
    files = [file for folder in folders for file in folder.iterdir()]
    leaves = sum(
        len(re.findall(rb"\((?!-NONE-)[^()\s]+\s+[^()\s]+\s*\)", f.read_bytes())) for f in files
    )
    assert 0 < leaves - sum(len(part.batch.words) for part in parts) < 40  # those of that one tree
