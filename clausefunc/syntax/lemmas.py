"""The base form of a verb, given its POS tag: "left" is "leave", and "found" is "find" or "found".

WordNet's verbs decide. Rules of spelling choose where it knows two of the candidates, or none.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files

from clausefunc.syntax.spelling import plain_lower

LEXICON = "verbs.txt"  # scripts/write_verb_lexicon.py makes it

# Contractions, also as they are typed without an apostrophe.
_CONTRACTED = {
    **dict.fromkeys("'m m 're re r 's s ai am are is".split(), "be"),
    **dict.fromkeys("'ve ve".split(), "have"),
    **dict.fromkeys("'ll ll wo".split(), "will"),
    **{"ca": "can", "sha": "shall", "gon": "go", "wan": "want"},
}
# Where WordNet gives a rare verb or spelling before the usual one, or lacks the form.
_CORRECTIONS = """appalled appall; bit bite; distilled distill; does do; enrolled enroll;
enrolling enroll; fulfilled fulfill; fulfilling fulfill; installed install; installing install;
premiered premiere; programmed program; programming program; routed route; routing route; skied ski;
taxis taxi"""
_PREFIX = re.compile(r"(.*-|co|de|dis|fore|mis|out|over|pre|re|under|un|up)(.{2,})")
_DOUBLED = re.compile(r".*(?:([bdgkmnprtv])\1|[aeiou].*[^aeiousw]ell|(?:con|pa)troll)")
_SILENT_E = re.compile(
    r"""[^aeiou]* (?:qu)? [aeiouy] [^aeiouwxy]                         # hop(e), typ(e)
      | .* (?: [cuv] | [^z]z | [^s]s | [bcdfgkptz]l                    # plac(e), handl(e)
             | [^n]g | (?:[rh]a|e|[lp]u)ng                             # urg(e), chang(e)
             | [^eo]at | [^aeiou] (?:[aiu][bdkmprl]|[iu]n|[uo]t|o[dk]) # relat(e), decid(e)
             | typ | phon | rob | cach | scop
             | (?:pl|cr)et | (?:[cv]|un)it | (?:c|st)or | th )""",
    re.VERBOSE,
)


@cache
def _lexicon() -> tuple[frozenset[str], dict[str, str]]:
    """Base forms, and the base form of each irregular form."""
    _, verbs, exceptions = files(__package__).joinpath(LEXICON).read_text("utf-8").split("\n----\n")
    pairs = [*exceptions.split(), *_CORRECTIONS.replace(";", " ").split()]
    return frozenset(verbs.split()), dict(zip(pairs[::2], pairs[1::2], strict=True))


@lru_cache(maxsize=1 << 14)
def lemma(token: str, pos: str) -> str:
    word = plain_lower(token)
    if word in ("'d", "d"):
        return "would" if pos == "MD" else "have"
    if word in _CONTRACTED or pos == "MD":
        return _CONTRACTED.get(word, word)
    if pos in ("VB", "VBP") and word in _lexicon()[0]:
        return word
    word = re.sub(r"in'$", "ing", word)
    if known := _look_up(word):
        return known
    if (prefixed := _PREFIX.fullmatch(word)) and (known := _look_up(prefixed[2])):
        return prefixed[1] + known
    return word if pos in ("VB", "VBP") else _candidates(word)[0]


def _look_up(word: str) -> str | None:
    verbs, irregular = _lexicon()
    if word in irregular:
        return irregular[word]
    if word in verbs:  # "put", "need"
        return word
    return next((base for base in _candidates(word) if base in verbs), None)


def _candidates(word: str) -> list[str]:
    """The base forms that a regular form could have, the likeliest by its spelling first."""
    if re.search(r"..ie[sd]$", word):
        return [word[:-3] + "y", word[:-1], word[:-2]]
    if re.search(r"(ss|sh|ch|zz|x|o)es$", word):
        return [word[:-2], word[:-1]]
    if re.search(r"[^s]s$", word):
        return [word[:-1], word[:-2]] if word.endswith("es") else [word[:-1]]
    stem = re.sub(r"'d$|ed$|ing$", "", word)
    if stem == word or not re.search("[aeiouy]", stem):
        return [word]
    if stem[-2:] == stem[-1] * 2 and stem[-1] not in "aeiou":
        single = [stem[:-1], stem] if _DOUBLED.fullmatch(stem) else [stem, stem[:-1]]
        return [*single, stem + "e"]
    has_silent_e = _SILENT_E.fullmatch(stem) or word.endswith(("ied", "eed"))
    return [stem + "e", stem] if has_silent_e else [stem, stem + "e"]


def verb_tag(token: str) -> str:
    """The POS tag that a word most likely has if it is a verb; empty if it cannot be one."""
    word = plain_lower(token)
    base = _look_up(word)
    if base is None or base == word:
        return "VB" if base else ""
    return "VBG" if word.endswith("ing") else "VBZ" if word.endswith("s") else "VBD"
