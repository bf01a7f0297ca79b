import random
from dataclasses import replace

import numpy as np
import pytest

from clausefunc.syntax.labels import PHRASES, TAGS
from tests.helpers import parse
from tests.syntax.rows import batch_of, in_penn_style, predicates, rows_of, table

WE, IT = "(NP-SBJ we/PRP)", "(NP it/PRP)"
LEAKS = "(S (NP-SBJ it/PRP) (VP leaks/VBZ))"
TO_SELL = f"(S (VP to/TO (VP sell/VB {IT})))"


def we(verb_phrase):
    return predicates(f"(S {WE} (VP {verb_phrase}) ./.)")


@pytest.mark.parametrize(
    ("verb_phrase", "expected"),
    [
        ("left/VBD", "leave|past|simple|active|-|-"),
        ("wo/MD n't/RB (VP leave/VB)", "leave|future|simple|active|will|negated"),
        ("are/VBP (VP being/VBG (VP paid/VBN))", "pay|present|progressive|passive|-|-"),
        ("had/VBD (ADVP never/RB) (VP paid/VBN)", "pay|past|perfect|active|-|negated"),
        ("got/VBD (VP paid/VBN)", "pay|past|simple|passive|-|-"),
        (
            "must/MD (VP have/VB (VP been/VBN (VP paying/VBG)))",
            "pay|-|perfect progressive|active|must|-",
        ),
        (f"'s/VBZ (VP taken/VBN {IT})", "take|present|perfect|active|-|-"),
        ("'s/VBZ (VP taken/VBN)", "take|present|simple|passive|-|-"),
        ("do/VBP not/RB (ADVP just/RB) (VP leave/VB)", "leave|present|simple|active|-|negated"),
        ("are/VBP not/RB (ADVP just/RB) (ADJP-PRD late/JJ)", "be|present|simple|active|-|-"),
        ("are/VBP not/RB (ADJP-PRD late/JJ)", "be|present|simple|active|-|negated"),
        (
            "came/VBD (PP on/IN (NP foot/NN)) not/RB (PP by/IN (NP bus/NN))",
            "come|past|simple|active|-|-",
        ),
    ],
)
def test_the_verb_group_makes_one_row(verb_phrase, expected):
    assert table(we(verb_phrase), "lemma tense aspect voice modal negated") == [expected]


@pytest.mark.parametrize(
    ("verb_phrase", "expected"),
    [
        (
            f"(VP may/MD (VP use/VB {IT})) but/CC (VP must/MD not/RB (VP keep/VB {IT}))",
            ["we may use it|-|asserted", "we must not keep it|negated|asserted"],
        ),
        (
            f"shall/MD not/RB (VP (VP let/VB {IT}) or/CC (VP alter/VB {IT}))",
            ["we shall not let it|negated|asserted", "we shall not alter it|negated|asserted"],
        ),
        (
            f"(VP shall/MD not/RB (VP let/VB {IT})) or/CC (VP alter/VB {IT})",
            ["we shall not let it|negated|asserted", "we shall not alter it|negated|asserted"],
        ),
        (
            f"did/VBD not/RB (VP (VP kill/VB {IT}) but/CC (VP stained/VBD {IT}))",
            ["we did not kill it|negated|asserted", "we stained it|-|asserted"],
        ),
        (
            f"(CONJP not/RB only/RB) (VP sell/VBP {IT}) (CONJP but/CC also/RB) (VP mend/VBP {IT})",
            ["we sell it|-|asserted", "we mend it|-|asserted"],
        ),
        (
            f"scraped/VBD ,/, primed/VBD and/CC painted/VBD {IT}",
            ["we scraped it|-|asserted", "we primed it|-|asserted", "we painted it|-|asserted"],
        ),
        (
            "may/MD (VP (VP hide/VB) (CONJP but/CC not/RB) (VP flee/VB))",
            ["we may hide|-|asserted", "we may not flee|negated|asserted"],
        ),
        (
            "neither/CC (VP buy/VBP) nor/CC (VP sell/VBP)",
            ["we neither buy|negated|asserted", "we neither sell|negated|asserted"],
        ),
        ("(VP fled/VBD) or/CC (VP hid/VBD)", ["we fled|-|-", "we hid|-|-"]),
    ],
)
def test_joined_verbs_share_only_what_is_theirs(verb_phrase, expected):
    assert table(we(verb_phrase), "statement negated asserted") == expected


@pytest.mark.parametrize(
    ("verb_phrase", "expected"),
    [
        (f"called/VBD (PRT off/RP) {IT}", "off|it|-|-|-"),
        (f"sent/VBD (NP them/PRP) {IT}", "-|it|them|-|-"),
        (f"sent/VBD {IT} (PP-DTV to/TO (NP them/PRP))", "-|it|them|-|-"),
        (f"sold/VBD {IT} (PP-CLR to/TO (NP them/PRP))", "-|it|them|-|-"),
        (f"named/VBD {IT} (NP Rex/NNP)", "-|it|-|Rex|-"),
        ("made/VBD (S (NP-SBJ it/PRP) (ADJP-PRD easy/JJ))", "-|it|-|easy|-"),
        ("became/VBD (NP friends/NNS) (NP-TMP today/NN)", "-|-|-|friends|-"),
        (f"rely/VBP (PP-CLR on/IN {IT})", "-|-|-|on it|-"),
        ("were/VBD (VP paid/VBN (PP by/IN (NP-LGS them/PRP)))", "-|-|-|-|them"),
        ("were/VBD (VP paid/VBN (PP-TMP by/IN (NP noon/NN)))", "-|-|-|-|-"),
    ],
)
def test_roles(verb_phrase, expected):
    assert table(we(verb_phrase), "particle object recipient complement agent") == [expected]


@pytest.mark.parametrize(
    ("verb_phrase", "seller"),
    [
        (f"want/VBP {TO_SELL}", "we"),
        (f"hope/VBP (S (VP to/TO (VP try/VB {TO_SELL})))", "we"),
        (f"asked/VBD (NP them/PRP) {TO_SELL}", "them"),
        (f"promised/VBD (NP them/PRP) {TO_SELL}", "we"),
        (f"promised/VBD (S (NP-SBJ them/PRP) (VP to/TO (VP sell/VB {IT})))", "we"),
        (f"kept/VBD (NP them/PRP) (PP-CLR from/IN (S-NOM (VP selling/VBG {IT})))", "them"),
        (f"played/VBD (NP a/DT part/NN) (PP-CLR in/IN (S-NOM (VP selling/VBG {IT})))", None),
        (f"were/VBD (VP told/VBN {TO_SELL})", "we"),
        (f"are/VBP (ADJP-PRD eager/JJ {TO_SELL})", "we"),
        (f"came/VBD (S-PRP (VP to/TO (VP sell/VB {IT})))", "we"),
        (f"were/VBD (VP moved/VBN (S-PRP (VP to/TO (VP sell/VB {IT}))))", None),
        (f"suggested/VBD (S (VP selling/VBG {IT}))", None),
        (f"saw/VBD (NP a/DT plan/NN {TO_SELL})", None),
    ],
)
def test_control(verb_phrase, seller):
    sell = we(verb_phrase)[-1]
    assert sell["subject"] == seller
    assert [a["understood"] for a in sell["arguments"]] == [True] * bool(seller) + [False]


@pytest.mark.parametrize(
    ("relative", "expected"),
    [
        ("(SBAR (WHNP that/WDT) (S (VP works/VBZ)))", "the mill|-|the mill works"),
        (f",/, (SBAR (WHNP which/WDT) (S {WE} (VP own/VBP))) ,/,", "we|the mill|we own the mill"),
        (f"(SBAR (S {WE} (VP shut/VBD (PRT down/RP))))", "we|the mill|we shut down the mill"),
        (
            f"(SBAR (WHNP that/WDT) (S {WE} (VP work/VBP (PP-LOC in/IN))))",
            "we|-|we work in the mill",
        ),
        (
            f"(SBAR (WHPP in/IN (WHNP which/WDT)) (S {WE} (VP work/VBP)))",
            "we|-|we work in the mill",
        ),
        (f"(SBAR (WHADVP where/WRB) (S {WE} (VP work/VBP)))", "we|-|the mill where we work"),
        (
            "(SBAR (WHNP whose/WP$ roof/NN) (S (VP fell/VBD)))",
            "whose roof|-|the mill whose roof fell",
        ),
        ("(SBAR (S (VP to/TO (VP be/VB (VP sold/VBN)))))", "the mill|-|-"),
        ("(VP built/VBN (NP-TMP today/NN))", "the mill|-|-"),
    ],
)
def test_a_relative_pronoun_gives_way_to_its_noun(relative, expected):
    inner, outer = predicates(f"(S (NP-SBJ (NP the/DT mill/NN) {relative}) (VP stands/VBZ))")
    assert table([inner], "subject object statement") == [expected]
    assert (inner["governor"], inner["asserted"]) == (1, "to/TO" not in relative)
    assert (outer["statement"] == "the mill stands") == relative.startswith(",")


def test_a_reduced_relative_keeps_its_negation():
    found = predicates("(NP (NP goods/NNS) not/RB (VP covered/VBN))")
    assert table(found, "subject voice negated") == ["goods|passive|negated"]


def test_a_gap_may_lie_in_a_complement():
    found = predicates(
        f"(NP (NP the/DT mill/NN) (SBAR (S {WE} (VP want/VBP (S (VP to/TO (VP buy/VB)))))))"
    )
    assert table(found, "subject object statement") == [
        "we|-|we want to buy the mill",
        "we|the mill|-",
    ]


@pytest.mark.parametrize(
    ("verb_phrase", "expected"),
    [
        (f"said/VBD (SBAR {LEAKS})", "-|we|-"),
        (f"do/VBP n't/RB (VP think/VB (SBAR {LEAKS}))", "-|we|-"),
        (f"know/VBP (SBAR that/IN {LEAKS})", "asserted|-|-"),
        (f"know/VBP (SBAR if/IN {LEAKS})", "-|-|-"),
        (f"leave/VBP (SBAR-ADV if/IN {LEAKS})", "-|-|condition"),
        (f"leave/VBP (SBAR-PRP since/IN {LEAKS})", "asserted|-|cause"),
        (f"leave/VBP (SBAR-ADV although/IN {LEAKS})", "asserted|-|concession"),
        (f"leave/VBP (SBAR-ADV even/RB if/IN {LEAKS})", "-|-|concession"),
        (f"will/MD (VP call/VB (SBAR-TMP (WHADVP when/WRB) {LEAKS}))", "-|-|time"),
        ("leave/VBP (SBAR-ADV (SINV should/MD (NP-SBJ it/PRP) (VP leak/VB)))", "-|-|condition"),
        (f"reject/VBP (NP the/DT claim/NN (SBAR that/IN {LEAKS}))", "-|-|-"),
        ("left/VBD (PP without/IN (S-NOM (VP leaking/VBG)))", "-|-|absence"),
        ("began/VBD (S (VP to/TO (VP leak/VB)))", "asserted|-|-"),
        ("fix/VBP (NP (NP any/DT tap/NN) (SBAR (WHNP that/WDT) (S (VP leaks/VBZ))))", "-|-|-"),
        (f"said/VBD (SBAR (S (NP-SBJ Ann/NNP) (VP denied/VBD (SBAR {LEAKS}))))", "-|Ann|-"),
        (f"said/VBD (SBAR (S {WE} (VP left/VBD (SBAR-PRP as/IN {LEAKS}))))", "-|we|cause"),
    ],
)
def test_what_the_writer_asserts(verb_phrase, expected):
    first, *_, leak = we(verb_phrase)
    assert first["asserted"]
    assert table([leak], "asserted speaker relation") == [expected]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (f"(S (VP Do/VBP not/RB (VP feed/VB {IT})) ./.)", "imperative|-|it|Do not feed it|-"),
        (
            f"(SBARQ (WHNP What/WP) (SQ did/VBD {WE} (VP see/VB)) ?/.)",
            "question|we|What|What did we see|-",
        ),
        ("(SBARQ (WHNP Who/WP) (SQ (VP left/VBD)) ?/.)", "question|Who|-|Who left|-"),
        (f"(S \"/`` {WE} (VP won/VBD) ./. \"/'')", 'declarative|we|-|" we won "|-'),
        (f"(S (NP Fine/JJ) ,/, but/CC (S {WE} (VP won/VBD)))", "declarative|we|-|we won|asserted"),
        (f"(S {WE} (VP won/VBD) ?/.)", "question|we|-|we won|-"),
        (
            "(S But/CC (ADVP however/RB) ,/, (NP-SBJ (NP Ann/NNP) ,/, (NP the/DT cook/NN) ,/,)"
            " (VP won/VBD (PRN -LRB-/-LRB- (ADVP twice/RB) -RRB-/-RRB-)) ./.)",
            "declarative|Ann|-|Ann won|asserted",
        ),
    ],
)
def test_mood_and_statement(tree, expected):
    assert table(predicates(tree), "mood subject object statement asserted") == [expected]


def test_joined_clauses_share_a_condition():
    found = predicates(
        f"(S (SBAR-ADV If/IN {LEAKS}) ,/, (S {WE} (VP pay/VBP)) and/CC (S {WE} (VP go/VBP)) ./.)"
    )
    assert table(found, "statement") == ["it leaks", "If it leaks , we pay", "If it leaks , we go"]


def test_arguments_point_at_their_tokens():
    (row,) = we(f"sold/VBD {IT} (PP-TMP at/IN (NP noon/NN))")
    assert table(row["arguments"], "role function text token_start token_end") == [
        "subject|-|we|0|1",
        "object|-|it|2|3",
        "adverbial|TMP|at noon|3|5",
    ]


@pytest.mark.parametrize(("index", "seller"), [(1, "we"), (2, "them")])
def test_traces_overrule_the_rules(index, seller):
    found = predicates(
        "(S (NP-SBJ-1 we/PRP) (VP asked/VBD (NP-2 them/PRP)"
        f" (S (NP-SBJ *PRO*-{index}/-NONE-) (VP to/TO (VP sell/VB {IT})))))"
    )
    assert found[1]["subject"] == seller


def test_a_chain_of_traces_leads_through_a_silent_pronoun_to_its_noun():
    found = predicates(
        "(NP (NP a/DT mill/NN) (SBAR (WHNP-1 0/-NONE-) (S (NP-SBJ *PRO*/-NONE-)"
        " (VP to/TO (VP buy/VB (NP *T*-1/-NONE-))))))"
    )
    assert table(found, "subject object") == ["-|a mill"]


def test_a_silent_pronoun_without_a_noun_is_no_argument():
    found = predicates(
        "(S (NP-SBJ It/PRP) (VP is/VBZ (ADJP-PRD easy/JJ (SBAR (WHNP-1 0/-NONE-)"
        " (S (NP-SBJ *PRO*/-NONE-) (VP to/TO (VP use/VB (NP *T*-1/-NONE-))))))))"
    )
    assert table(found[1:], "subject object") == ["-|-"]


def test_deep_nesting_does_not_repeat_its_words_without_bound():
    found = predicates(f"(S {WE} (VP say/VBP (SBAR " * 600 + LEAKS + ")))" * 600)
    assert table(found[:: len(found) - 1], "subject statement") == ["we|-", "it|it leaks"]


def doubting(tree, *doubtful):
    """The predicates of a parser that doubts these nodes, numbered in preorder."""
    batch = batch_of(tree)
    confidence = np.ones(len(batch.trees))
    confidence[list(doubtful)] = 0.3
    parsed = replace(batch, fuller_forest=replace(batch.trees, confidence=confidence))
    return rows_of(replace(parsed, tree_source=None))[0]["predicates"]


def test_a_parsers_slips_are_mended():
    planned = f"(S {WE} (VP planned/VBD (NP {IT} (PP for/IN (NP years/NNS)))))"
    assert table(doubting(planned), "object") == ["it for years"]
    assert table(doubting(planned, 3), "object") == ["it"]
    assert table(doubting(f"(S {WE} (VP bit/NN {IT}))"), "lemma object") == ["bite|it"]
    said = (
        f"(S {WE} (VP said/VBD (SBAR (S (NP-SBJ sales/NNS)"
        f" (VP (VP rose/VBD) but/CC (VP denied/VBD {IT}))))))"
    )
    assert table(doubting(said), "statement asserted") == [
        "we said sales rose|asserted",
        "sales rose|-",
        "we denied it|asserted",
    ]
    assert table(doubting(said.replace("denied/VBD", "denied/VBN")), "subject")[2] == "we"


LEAVES = """said/VBD is/VBZ to/TO go/VB will/MD asked/VBN not/RB and/CC or/CC ,/, ./. who/WP if/IN
that/IN provided/VBN only/RB it/PRP mill/NN "/`` "/'' by/IN having/VBG *T*-1/-NONE-""".split()


def any_tree(pick, depth):
    if depth == 0 or pick(range(4)) == 0:
        return pick(LEAVES)
    label = pick([*PHRASES, *["S", "VP", "NP", "SBAR", "PRN"] * 8])
    suffix = pick(["", "", "", "-SBJ", "-1", f"-{pick(TAGS)}"])
    parts = (any_tree(pick, depth - 1) for _ in range(pick([1, 2, 2, 3, 4])))
    return f"({label}{suffix} {' '.join(parts)})"


@pytest.mark.parametrize("seed", range(3))
def test_any_tree_gives_sound_rows_whatever_its_batch(seed):
    pick = random.Random(seed).choice
    texts = [f"(ROOT (S x/NN {any_tree(pick, 5)} {any_tree(pick, 3)}))" for _ in range(300)]
    rows = rows_of(batch_of("\n".join(texts)))
    assert rows == rows_of(batch_of("\n".join(reversed(texts))))[::-1]
    for row in rows:
        assert row["clauses"]
        for table_name, link in (("clauses", "parent"), ("predicates", "governor")):
            for item in row[table_name]:
                for _ in row[table_name]:
                    item = item if item[link] is None else row[table_name][item[link]]
                assert item[link] is None  # no circle
        for predicate in row["predicates"]:
            assert predicate["verb"] == row["tokens"][predicate["token"]]
            for argument in predicate["arguments"]:
                span = row["tokens"][argument["token_start"] : argument["token_end"]]
                assert set(argument["text"].split()) <= set(span)
                assert predicate.get(argument["role"], argument["text"]) == argument["text"]


@pytest.mark.parametrize("others", ["", LEAKS])
def test_a_failed_parse_has_no_rows_and_moves_no_others(others):
    batch = parse("trees", f"(())\n{in_penn_style(others)}\n(())").batch
    rows = rows_of(batch)
    assert [rows[0]["clauses"], rows[0]["predicates"], rows[-1]["clauses"]] == [[], [], []]
    assert [table(row["predicates"], "clause token") for row in rows[1:-1]] == [["0|1"]] * bool(
        others
    )
