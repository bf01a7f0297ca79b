"""Contractions that were typed without their apostrophe get it back: dont -> do n't"""

import numpy as np

from clausefunc.arrays import Ints
from clausefunc.reading.text.tokens import Tokens
from clausefunc.symbols import Symbols

_CERTAIN = {
    "n't": "do does did is are was were has have had could would should must need ai ca wo",
    "'m": "i",
    "'ve": "i you we they could would should must might",
    "'re": "you they",
    "'ll": "you they it that",
    "'d": "you they",
    "'s": "he she that there here what who where",
}
_VERBS = (
    "be have go get do see try take make give keep buy come call say tell let need probably never "
    "just definitely"
)
# These are words too, and contractions only before one of the words given here.
_BEFORE = {
    "it's": "a an the not been so too just really also still always never all like my your our his "
    "her their this that what because going getting gonna got about in on at for to as ok okay",
    "i'll": _VERBS,
    "i'd": "like love rather say be have never recommend prefer suggest",
    "let's": "go see get say be try do make take start not just hope talk",
}
# After these, "cant", "wont", "IM" and "ID" are nouns, and "ill" is an adjective.
_NOUN_MARKS = frozenset("a an the his my its their your our".split())
_ADJECTIVES = frozenset(["wont", "ill"])
_LINKING = frozenset("is are was were be been".split())

_CLITIC_OF = {
    host + clitic.replace("'", ""): clitic
    for clitic, hosts in _CERTAIN.items()
    for host in hosts.split()
} | {word.replace("'", ""): word[word.index("'") :] for word in _BEFORE}
_NEXT_WORDS = {word.replace("'", ""): frozenset(after.split()) for word, after in _BEFORE.items()}
_SPELLINGS = {
    spell(word): word for word in _CLITIC_OF for spell in (str.lower, str.capitalize, str.upper)
}


def restore_apostrophes(tokens: Tokens, sentence_starts: Ints) -> Tokens:
    """Each such contraction becomes two tokens."""
    words, starts, ends = tokens
    suspects = np.flatnonzero(words.lookup(_SPELLINGS.__contains__, np.bool_))
    if not len(suspects):
        return tokens
    goes_on = np.append(~np.isin(starts, sentence_starts), False)
    nothing = Symbols.missing(len(suspects))
    before = words[suspects - 1].replace(~goes_on[suspects], nothing)
    after = words[(suspects + 1) % len(words)].replace(~goes_on[suspects + 1], nothing)
    contexts = zip(before.to_list(), words[suspects].to_list(), after.to_list(), strict=True)
    found = suspects[[_is_contraction(*context) for context in contexts]]
    if not len(found):
        return tokens

    whole = words[found].in_use()
    hosts, clitics = whole.rename(_host), whole.rename(_clitic)
    middles = starts[found] + hosts.lookup(len)
    order = np.arange(len(words))
    order[found] = len(words) + np.arange(len(found))
    order = np.insert(order, found + 1, order[found] + len(found))
    restored = Symbols.concat([words, hosts, clitics])[order]
    return Tokens(restored, np.insert(starts, found + 1, middles), np.insert(ends, found, middles))


def _is_contraction(before: str, word: str, after: str) -> bool:
    plain = _SPELLINGS[word]
    if before.lower() in _NOUN_MARKS or (plain in _ADJECTIVES and before.lower() in _LINKING):
        return False
    if word in ("IM", "ID", "HES", "IVE") and not (after.isupper() and after.isalpha()):
        return False
    if plain == "lets" and before.isalpha() and before.lower() not in ("so", "and", "but", "now"):
        return False
    if plain in _NEXT_WORDS:
        return after.lower() in _NEXT_WORDS[plain]
    return after not in ("-", "/", "@", "'s") and (plain != "im" or after[:1].isalnum())


def _clitic(word: str) -> str:
    clitic = _CLITIC_OF[word.lower()]
    return clitic.upper() if word.isupper() else clitic


def _host(word: str) -> str:
    return word[: 1 - len(_clitic(word))]
