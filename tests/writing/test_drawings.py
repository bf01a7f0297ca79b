import re

import numpy as np

from clausefunc.results.rows import sentence_rows
from clausefunc.writing import html, terminal
from tests.helpers import trees

SAID = """(S (NP-SBJ (NNP <Ann>)) (VP (VBD said) (SBAR (S (NP-SBJ (PRP we))
    (VP (MD must) (RB not) (VP (VB call) (PRT (RP off)) (NP (NNS talks))))))))"""


def row_of(tree):
    (row,) = sentence_rows(trees(tree), np.ones(1, np.int64), "").to_pylist()
    return row


def test_the_terminal_lists_predicates_under_their_sentence():
    assert terminal.draw(row_of(SAID), colour=False).splitlines() == [
        "[main {<Ann> SBJ} said [complement {we SBJ} must not call off talks]]",
        "    say                subject: <Ann>  complement: we must not call off talks",
        "    must not call off  subject: we  object: talks  (not asserted, speaker: <Ann>)",
    ]


def test_no_text_can_steer_the_terminal():
    row = row_of(SAID)
    row["tokens"][0] = row["predicates"][0]["subject"] = row["predicates"][1]["speaker"] = "\x1b[2J"
    assert "\x1b" not in terminal.draw(row, colour=False)


def test_a_page_lists_predicates_as_text():
    page = html.for_notebook([row_of(SAID)])
    assert re.findall("<th>(.*?)</th>", page) == ["say", "must not call off"]
    assert "speaker: &lt;Ann&gt;" in page
    assert "<Ann>" not in page
