import pytest

from clausefunc.syntax.lemmas import lemma

CASES = {
    "irregular": "left/VBD/leave found/VBN/find found/VB/found slung/VBD/sling strove/VBD/strive "
    "lay/VBD/lie lay/VBP/lay felled/VBD/fell fell/VBD/fall was/VBD/be has/VBZ/have put/VBD/put",
    "silent e": "piloted/VBD/pilot pasted/VBD/paste caches/VBZ/cache hoping/VBG/hope "
    "routed/VBD/route breathed/VBD/breathe singing/VBG/sing biased/VBN/bias united/VBN/unite",
    "double letters": "boycotted/VBD/boycott erred/VBD/err signalled/VBD/signal hopped/VBD/hop "
    "installed/VBD/install passes/VBZ/pass agreed/VBD/agree added/VBD/add putting/VBG/put",
    "y, ie and c": "Tries/VBZ/try untied/VBD/untie dying/VBG/die synced/VBD/sync "
    "panicked/VBD/panic skied/VBD/ski",
    "prefixes": "overtook/VBD/overtake rewrote/VBD/rewrite re-ran/VBD/re-run co-wrote/VBD/co-write",
    "contractions": "’s/VBZ/be m/VBP/be wo/MD/will ca/MD/can 'd/MD/would 'd/VBD/have goin'/VBG/go",
    "unknown words": "texted/VBD/text blogged/VBD/blog skyped/VBD/skype upvotes/VBZ/upvote "
    "gamified/VBN/gamify tokenizing/VBG/tokenize",
}


@pytest.mark.parametrize("cases", CASES.values(), ids=CASES)
def test_lemmas(cases):
    expected = [case.split("/") for case in cases.split()]
    assert [[word, pos, lemma(word, pos)] for word, pos, _ in expected] == expected
