"""Markdown's marks, and the bullets and quoting of mail, in text that is no Markdown file."""

import re
from collections.abc import Iterator

from clausefunc.reading.text.edits import Edit

_WITHIN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_LINK = re.compile(
    r"""\[ (?P<words> (?:[^\[\]\n]|\n(?![ \t]*\n)|\[[^\[\]\n]{0,100}\]){0,300}+ ) \]
        \( (?P<target> (?:[^\s()]|\([^\s()]{0,100}\)){1,500}+ ) (?:\ "[^"\n]{0,200}")? \)""",
    re.VERBOSE,
)


def _emphasis(mark: str, shortest: int, longest: int) -> re.Pattern[str]:
    """Matches an opener, and looks ahead to its closer, so that emphasis can nest."""
    mark = re.escape(mark)
    return re.compile(
        rf"({mark}(?<![^\W_]{mark})(?<![{mark}/\\]{mark}){mark}{{{shortest - 1},{longest - 1}}}+)"
        rf"(?=[^\s{mark}]{_WITHIN_PARAGRAPH}{{0,500}}?(?<![\s{mark}])(\1)(?![^\W_]|{mark}))"
    )


_EMPHASIS = {
    "*": _emphasis("*", 1, 3),
    "_": _emphasis("_", 1, 3),
    "~": _emphasis("~", 2, 2),
    "`": _emphasis("`", 1, 1),
}
_LINE_START = re.compile(
    r"""\n [ \t]*+ (?=[->#*+=_`~•◦▪▫‣●■·–]) (?P<quoting> (?:>++(?![=\d])[ \t]*+)*+ )
        (?: (?P<rule> (?:[-*=_][ \t]*+){3,}+ | (?:```|~~~)\w*+[ \t]*+ ) (?=\n)
          | (?P<heading> \#{1,6} [ \t]++ (?!of\b) ) (?=[^\n]*?(?P<heading_end>(?:\ \#+)?\ ?)\n)
          | (?P<bullet> [•◦▪▫‣●■·] | [-–*+] (?=[ \t]) ) (?:\ \[[ xX]\](?=\ ))?
        )?""",
    re.VERBOSE,
)
_WRAPPED_BEFORE_SIGN = re.compile(r"[ \t>]*+[^-–*+].{45,}[\w)] ?")


def inline_edits(text: str) -> Iterator[Edit]:
    for link in _LINK.finditer(text) if "](" in text else ():
        if (
            text.endswith("!", 0, link.start())
            and not text[link.start() - 2 : link.start() - 1].isalnum()
        ):
            yield Edit(link.start() - 1, link.end())  # an image
        elif not {*"./#:"}.isdisjoint(link["target"]):  # unlike "[Ca](i)" or "rows[0](x)"
            yield Edit(link.start(), link.start("words"))
            yield Edit(link.end("words"), link.end())
    for mark, pattern in _EMPHASIS.items():
        for opener in pattern.finditer(text) if mark in text else ():
            yield Edit(*opener.span(1))
            yield Edit(*opener.span(2))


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
    """A dash, a plus or a times that wrapping has moved to the start of a line."""
    text, start = line.string, line.start()
    above = text[text.rfind("\n", 0, start) + 1 : start]
    next_char = text[line.end() + 1 : line.end() + 2]
    is_in_sentence = next_char.islower() or next_char.isdigit()
    return (
        line["bullet"] in "-–*+" and is_in_sentence and bool(_WRAPPED_BEFORE_SIGN.fullmatch(above))
    )
