from dataclasses import replace

import numpy as np
import pytest

from clausefunc.syntax.batch import Spans
from tests.syntax.rows import batch_of, clauses, rows_of, table


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "(S (NP-SBJ She/PRP) (VP said/VBD (SBAR that/IN (S (NP-SBJ it/PRP) (VP left/VBD)))))",
            ["main|-|She|said|She said", "complement|that|it|left|it left"],
        ),
        (
            "(S (NP-SBJ It/PRP) (VP will/MD (VP have/VB (VP been/VBN (VP taken/VBN)))))",
            ["main|-|It|taken|It will have been taken"],
        ),
        (
            "(SBARQ (WHNP What/WP) (SQ did/VBD (NP-SBJ you/PRP) (VP see/VB)) ?/.)",
            ["main|What|you|see|What did you see ?"],
        ),
        ("(SBARQ (WHNP Who/WP) (SQ (VP left/VBD)))", ["main|Who|Who|left|Who left"]),
        (
            "(S (NP-SBJ (NP Men/NNS) (SBAR (WHNP who/WP) (S (VP row/VBP)))) (VP sleep/VBP))",
            ["main|-|Men who row|sleep|Men sleep", "relative|who|who|row|row"],
        ),
        (
            "(S (NP-SBJ (NP Fish/NN) (VP caught/VBN)) (VP sells/VBZ))",
            ["main|-|Fish caught|sells|Fish sells", "relative|-|-|caught|caught"],
        ),
        (
            "(S (NP-SBJ We/PRP) (VP ran/VBD (PP-TMP after/IN (S-NOM (VP eating/VBG)))))",
            ["main|-|We|ran|We ran", "adverbial|after|-|eating|eating"],
        ),
        (
            "(S (SBAR-ADV If/IN (S (NP-SBJ I/PRP) (VP go/VBP))) (S (NP-SBJ you/PRP) (VP stay/VBP))"
            " and/CC (S (NP-SBJ he/PRP) (VP waits/VBZ)))",
            [
                "adverbial|If|I|go|I go",
                "main|-|you|stay|you stay",
                "coordinate|and|he|waits|he waits",
            ],
        ),
        (
            "(S (NP-SBJ I/PRP) (VP know/VBP (SBAR that/IN (S (S (NP-SBJ A/NN) (VP won/VBD)) and/CC"
            " (S (NP-SBJ B/NN) (VP lost/VBD))))))",
            [
                "main|-|I|know|I know",
                "complement|that|A|won|A won",
                "complement|that|B|lost|B lost",
            ],
        ),
        (
            "(NP the/DT fact/NN (SBAR that/IN (S (NP-SBJ it/PRP) (VP rained/VBD))))",
            ["complement|that|it|rained|it rained"],
        ),
        ("(S (NP-TMP Today/NN) (NP we/PRP) (VP go/VBP))", ["main|-|we|go|Today we go"]),
        ("(NP Good/JJ news/NN !/.)", ["fragment|-|-|-|Good news !"]),
        ("(S (NP Good/JJ room/NN) (ADJP-PRD cheap/JJ))", ["fragment|-|-|-|Good room cheap"]),
        ("(FRAG (VP Works/VBZ (ADVP well/RB)))", ["main|-|-|Works|Works well"]),
    ],
)
def test_what_counts_as_a_clause(tree, expected):
    assert table(clauses(tree), "kind marker subject verb own_text") == expected


def test_depth_finiteness_and_adverbials():
    main, purpose = clauses(
        "(S (NP-TMP Today/NN) (NP-SBJ we/PRP) (VP have/VBP (VP come/VBN"
        " (S-PRP (VP to/TO (VP swim/VB (ADVP-LOC here/RB)))))))"
    )
    assert (main["depth"], main["parent"], main["finite"], main["lemma"]) == (0, None, True, "come")
    assert main["adverbials"] == [
        {"function": "TMP", "text": "Today"},
        {"function": "PRP", "text": "to swim here"},
    ]
    assert (purpose["depth"], purpose["parent"], purpose["finite"]) == (1, 0, False)
    assert (purpose["function_tags"], purpose["adverbials"][0]["text"]) == (["PRP"], "here")


RAINS = "(S (NP-SBJ it/PRP) (VP rains/VBZ))"


@pytest.mark.parametrize(
    ("marker", "dependents"),
    [
        ("provided that", "(PP provided/VBN (SBAR that/IN {}))"),
        ("provided that", "(S-ADV (VP provided/VBN (SBAR that/IN {})))"),
        ("provided", "(SBAR-ADV provided/VBN {})"),
        ("only if", "(SBAR-ADV (ADVP only/RB) if/IN {})"),
        ("only if", "(ADVP only/RB) (SBAR-ADV if/IN {})"),
        ("in the event that", "(PP in/IN (NP the/DT event/NN (SBAR that/IN {})))"),
        ("in the event", "(PP in/IN (NP (NP the/DT event/NN) (SBAR {})))"),
        ("as long as", "(ADVP-TMP (ADVP as/RB long/RB) (SBAR as/IN {}))"),
        ("even though", "(SBAR even/RB though/IN {})"),
    ],
)
def test_a_marker_is_whole_however_it_is_bracketed(marker, dependents):
    found = clauses(f"(S (NP-SBJ We/PRP) (VP stay/VBP {dependents.format(RAINS)}))")
    assert table(found, "kind marker parent verb") == [
        "main|-|-|stay",
        f"adverbial|{marker}|0|rains",
    ]


def test_the_words_of_a_marker_are_not_always_one():
    found = clauses(f"(S (NP-SBJ Law/NN) (VP provided/VBD (SBAR that/IN {RAINS})))")
    assert table(found, "kind marker verb") == ["main|-|provided", "complement|that|rains"]


SAID = "(NP-SBJ Ann/NNP) (VP said/VBD)"


@pytest.mark.parametrize(
    "tree",
    [
        f"(S (NP-SBJ Ann/NNP) (VP said/VBD ,/, \"/`` {RAINS}) ./. \"/'')",
        f"(S \"/`` (S-TPC (NP-SBJ it/PRP) (VP rains/VBZ)) ,/, \"/'' {SAID} ./.)",
        f"(S (NP-SBJ it/PRP) (PRN ,/, (S {SAID}) ,/,) (VP rains/VBZ))",
        f"(S (NP-SBJ it/PRP) ,/, (S {SAID}) ,/, (VP rains/VBZ))",
        f"(S {RAINS} ,/, (S {SAID}) ./.)",
        f"(S (S {SAID}) ,/, {RAINS} ./.)",
    ],
)
def test_attribution_reads_the_same_wherever_it_stands(tree):
    (row,) = rows_of(batch_of(tree))
    said, quoted = sorted(row["clauses"], key=lambda clause: clause["depth"])
    assert (said["kind"], said["parent"], said["own_text"].rstrip(" .")) == (
        "main",
        None,
        "Ann said",
    )
    assert (quoted["kind"], quoted["parent"], quoted["depth"]) == ("complement", said["clause"], 1)
    assert quoted["own_text"] == "it rains"
    assert sorted(table(row["predicates"], "lemma complement speaker asserted")) == [
        "rain|-|Ann|-",
        "say|it rains|-|asserted",
    ]


def test_own_text_changes_nothing_but_the_places_where_it_was_cut():
    (row,) = clauses(
        "(S (NP-SBJ 1,,2/CD and/CC 3,.5/CD) (VP differ/VBP ,/, ,/, (ADVP here/RB)) ./.)"
    )
    assert row["own_text"] == row["text"]


def test_a_model_that_gives_only_brackets_leaves_no_sentence_without_a_row():
    batch = batch_of(f"(NP Good/JJ news/NN) {RAINS}")
    rows = rows_of(replace(batch, clauses=Spans.nest(np.array([2]), np.array([4]))))
    assert [table(row["clauses"], "kind text") for row in rows] == [
        ["fragment|Good news"],
        ["-|it rains"],
    ]
    assert table(rows[1]["predicates"], "clause lemma") == ["0|rain"]
