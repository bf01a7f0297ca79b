"""Cutting a run of text without spaces into tokens, the way MASC and CRAFT do.

"(didn't)," -> ( did n't ) ,        "well-known" -> well - known        "e-mail", "U.S." stay
"""

import re
from collections.abc import Iterable


def _any_of(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


# These come before a name or a number, and so do not end a sentence.
TITLES = _any_of(
    "Mr Mrs Ms Messrs Dr Drs Prof Rev Fr Hon Gov Sen Rep Reps Pres Gen Col Lt Maj Capt Sgt Cpl "
    "Adm Cmdr Det Supt St Mt Ft vs v Fig Figs fig figs Eq Eqs Ref Refs Vol vol pp approx ca cf "
    "viz MR MRS DR PROF GOV SEN GEN COL LT CAPT SGT CPL ST"
)
_ABBREVIATIONS = _any_of(
    "Inc Corp Co Cos Ltd Bros Jr Sr Esq Dept Univ Assn Ave Blvd Rd etc al ed eds ext Ph.D ft lb "
    "lbs oz sq Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Thu Thur Thurs Fri "
    "Ala Ariz Calif Colo Conn Fla Ga Ind Kan Ky La Md Mich Minn Mo Neb Nev Okla Pa Tenn Tex Va Vt "
    "Wis Wyo Mass"
)
_BOUND_PREFIXES = _any_of(
    "a e o u x anti arch bi bio co counter cross de eco ex extra hyper infra inter intra macro "
    "mega micro mid mini multi neo non over pan para peri post pre pro pseudo quasi re semi sub "
    "super tri ultra un uni vice mm uh"
)
_APOSTROPHE = "['’`´]"
_CLITIC = rf"(?i:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|m|d|ll|re|ve))(?!\w)"
_RUN_TOGETHER = r"(?i:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))"
_LETTER = r"[\w\u00ad\u0300-\u036f]"
_PICTURE = r"[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff]*"
_TOKEN = re.compile(
    rf""" \n? (
      (?!{_RUN_TOGETHER}) [^\W_]++ (?=[,;:)?!"”]*+$)             # the commonest, first for speed
    | [,()\[\]"“”] | \.$
    | (?i:https?://|ftp://|www\.) \S* [\w/=\#]                   # web address
    | [\w.+-]{{1,64}}+ @ [\w-]+ (?:\.[\w-]+)+                     # mail address
    | (?<!\w) [@\#] [^\W\d]\w*                                   # handle, hashtag
    | </? [a-z]+ \d? /? >                                        # left-over markup
    | ^ [:;] -? [()DPp] $                                        # emoticon
    | (?=[A-Za-z]++\.) (?: {TITLES} | {_ABBREVIATIONS} | (?:[A-Za-z]\.){{1,6}}[A-Za-z]
        | (?<![^(\["“\n]) [A-HJ-Z] ) \. (?![\w.])                # abbreviation, initial
    | {_RUN_TOGETHER}
    | {_CLITIC} | ^ {_APOSTROPHE} (?: \d\ds? | em | til | cause ) \b
    | \d{{3}}-\d{{3}}-\d{{4}} | \d{{4}}-\d\d-\d\d                # telephone number, date
    | °[CF]\b
    | \d+ (?:/\d+)+ (?!\w)                                       # fraction, date
    | (?: (?=[A-Za-z]++-) (?i:{_BOUND_PREFIXES}) - (?=[^\W\d]) | (?<![\w.]) \. (?=\d) )?
      {_LETTER} (?: [^\WnN]++ | (?!{_CLITIC}) (?:
          {_LETTER}
        | (?<=\d) [,:] (?=\d)                                    # 1,000 and 9:30
        | \. (?![A-Z][a-z]) (?=\w)                               # 3.5 and file.txt
        | (?:{_APOSTROPHE}|&) (?=[^\W\d])                        # O'Neill and AT&T
      ) )*
    | [\U0001f1e6-\U0001f1ff]{{2}} | {_PICTURE} (?:\u200d {_PICTURE})*
    | \.{{2,}} | [?!]+ | `` | '' | --+ | \*\*+ | ==+ | __+ | ~~+ | \#\#+ | >>+ | \+\++
    | . [\ufe0f\u0300-\u036f]*
    )""",
    re.VERBOSE | re.MULTILINE,
)


def split_runs(runs: Iterable[str]) -> list[str]:
    """The tokens of all runs, one after another. Joined, a run's tokens give it back."""
    return _TOKEN.findall("\n".join(runs))
