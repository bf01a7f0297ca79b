import re

import numpy as np
import pytest

from clausefunc.results.rows import sentence_rows
from tests.helpers import trees


def clauses(short):
    """Leaves are written word/TAG."""
    batch = trees(re.sub(r"([^\s()]+)/([^\s()]+)", r"(\2 \1)", short))
    return sentence_rows(batch, np.array([1]), "gold").to_pylist()[0]["clauses"]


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
        ("(NP Good/JJ news/NN)", []),
    ],
)
def test_what_counts_as_a_clause(tree, expected):
    columns = ("kind", "marker", "subject", "verb", "own_text")
    assert ["|".join(row[name] or "-" for name in columns) for row in clauses(tree)] == expected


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
