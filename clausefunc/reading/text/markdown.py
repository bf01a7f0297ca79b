"""Markdown's marks, and the bullets and quoting of mail, in text that is no Markdown file."""

import re
from collections.abc import Iterator
from functools import cache

from clausefunc.reading.text.edits import Edit

_LONGEST_MARKED = 500  # characters
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_NOT_BLANK_LINE = r"\n(?![ \t]*\n)"
_LINK = rf"""(?x)
    \[ (?P<words> (?: [^\[\]\n] | {_NOT_BLANK_LINE} | \[[^\[\]\n]{{0,100}}\] ){{0,300}}+ ) \]
    \( (?P<target> (?: [^\s()] | \([^\s()]{{0,100}}\) ){{1,{_LONGEST_MARKED}}}+ )
       (?: \ "[^"\n]{{0,200}}" )? \)"""
_EMPHASIS = {"*": (1, 3), "_": (1, 3), "~": (2, 2), "`": (1, 1)}  # the fewest and most in a row
_BULLETS, _SIGNS = "•◦▪▫‣●■·", "-–*+"
_LINE_START = re.compile(
    rf"""\n [ \t]*+ (?=[^\w\s]|_) (?P<quoting> (?:>++(?![=\d])[ \t]*+)*+ )
        (?: (?P<rule> (?:[-*=_][ \t]*+){{3,}}+ | (?:```|~~~)\w*+[ \t]*+ ) (?=\n)
          | (?P<heading> \#{{1,6}} [ \t]++ (?!of\b) ) (?=[^\n]*?(?P<heading_end>(?:\ \#+)?\ ?)\n)
          | (?P<bullet> [{_BULLETS}] | [{_SIGNS}] (?=[ \t]) ) (?:\ \[[ xX]\](?=\ ))?
        )?""",
    re.VERBOSE,
)
_NEAR = 300  # characters between the items of one list


def inline_edits(text: str) -> Iterator[Edit]:
    for link in re.finditer(_LINK, text) if "](" in text else ():
        start = link.start()
        if text.endswith("!", 0, start) and not text[start - 2 : start - 1].isalnum():
            yield Edit(start - 1, link.end())  # an image
        elif not {*"./#:"}.isdisjoint(link["target"]):  # unlike "[Ca](i)" or "rows[0](x)"
            yield Edit(start, link.start("words"))
            yield Edit(link.end("words"), link.end())
    for mark in _EMPHASIS:
        for emphasis in _emphasis(mark).finditer(text) if mark in text else ():
            yield Edit(*emphasis.span("opener"))
            yield Edit(*emphasis.span("closer"))


@cache
def _emphasis(mark: str) -> re.Pattern[str]:
    """Matches an opener, and only looks ahead to its closer, so that emphasis can nest."""
    (fewest, most), mark = _EMPHASIS[mark], re.escape(mark)
    return re.compile(
        rf"""(?P<opener> {mark} (?<![^\W_]{mark}) (?<![{mark}/\\]{mark})
                         {mark}{{{fewest - 1},{most - 1}}}+ )
             (?= [^\s{mark}] (?: [^\n] | {_NOT_BLANK_LINE} ){{0,{_LONGEST_MARKED}}}?
                 (?<![\s{mark}]) (?P<closer> (?P=opener) ) (?![^\W_]|{mark}) )""",
        re.VERBOSE,
    )


def line_edits(text: str, line_break: str) -> Iterator[Edit]:
    """Headings, rules and list items begin paragraphs."""
    padded = f"\n{text}\n"  # so the line end that starts a match is at its line's place in `text`
    for line in _LINE_START.finditer(padded):
        start, end = line.start(), line.end() - 1
        if line["rule"] or line["heading"] or (line["bullet"] and not _is_sign(line)):
            yield Edit(start, end, line_break)
        elif line["quoting"]:
            yield Edit(start, line.end("quoting") - 1)
        if line["heading"]:
            yield Edit(line.start("heading_end") - 1, line.end("heading_end") - 1, line_break)


def _is_sign(line: re.Match[str]) -> bool:
    """A dash, a plus or a times that wrapping has moved to the start of a line: a list of one."""
    text, (start, end) = line.string, line.span()
    above = _BLANK_LINE.split(text[max(start - _NEAR, 0) : start + 1])[-1]
    below = _BLANK_LINE.split(text[end : end + _NEAR])[0]
    next_char, last_char = below[1:2], above.rstrip()[-1:]
    goes_on = (last_char.isalnum() or last_char == ")") and (
        next_char.islower() or next_char.isdigit()
    )
    others = _LINE_START.finditer(f"\n{above}.{below}")
    return line["bullet"] in _SIGNS and goes_on and not any(other["bullet"] for other in others)
