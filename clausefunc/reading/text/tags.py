"""HTML's tags and entities in text that is no HTML file, where "a < b" and "R&D" are as likely."""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from clausefunc.reading.text.edits import Edit
from clausefunc.reading.text.typography import AS_SEEN

LONGEST_MARKUP = 100_000  # characters of a script, a comment or a tag
_BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main nav ol option p pre "
    "section summary table tbody td tfoot th thead title tr ul".split()
)
_INLINE = frozenset(
    "a abbr b bdi big cite code del dfn em font i img ins kbd mark nobr q s samp small span strike "
    "strong sub sup tt u var wbr".split()
)
# Most text has no markup, so these are compiled on first use.
_HIDDEN_OPENER = r"(?i)<(?:(script|style)(?:\s[^<>]{0,500})?>|!--)"
_VALUE = r"""(?: "[^"<]*+" | '[^'<]*+' | [^\s<>]++ )"""
_TAG = rf"""(?ix)
    < (?: (?P<closes>/)? (?P<name>[a-z][a-z\d]*+(?:[:-][a-z\d]++)*+)
          (?P<attributes> (?:\s++ [\w:.-]++ (?:\s*+=\s*+{_VALUE})? )*+ ) \s*+ (?P<empty>/)?
        | !doctype[^<>]*+ | \?xml[^<>]*+ ) >"""
_LONG_TAG = r"<[a-zA-Z][^<>]{500}"
_ENTITY = r"""(?x) & (?:amp;)* ( \#\d{1,7}; | \#[xX][\da-fA-F]{1,6}; | [a-zA-Z][a-zA-Z\d]{1,30};
                               | (?:amp|nbsp|quot|lt|gt) (?![\w=]) )"""
_LINE_END = re.compile(r"[ \t]*\n")


def tag_edits(text: str, line_break: str) -> Iterator[Edit]:
    for start, end in _hidden(text):
        if end:
            yield Edit(start, end)
    for tag in re.finditer(_TAG, text):
        name, (start, end) = (tag["name"] or "html").lower(), tag.span()
        if end - start > LONGEST_MARKUP or not _is_tag(tag, name):
            continue
        if name == "br":
            # A line end beside it is the same break, and makes no blank line.
            is_beside = _LINE_END.match(text, end) or text.endswith("\n", 0, start)
            yield Edit(start, end, " " if is_beside else line_break)
        else:
            yield Edit(start, end, 2 * line_break if name in _BLOCKS else "")


def _is_tag(tag: re.Match[str], name: str) -> bool:
    """Not "a<b and c>d", "List<String>" or "Dear <name>"."""
    if tag["attributes"]:
        return "=" in tag["attributes"]
    if name in _BLOCKS or name in _INLINE or name == "br" or tag["closes"] or tag["empty"]:
        return True
    return name == "o:p" or f"</{tag['name']}>" in tag.string[tag.end() : tag.end() + 500]


def _hidden(text: str) -> Iterator[tuple[int, int | None]]:
    """Scripts, styles and comments. One that is not closed has no end, and is only text."""
    done, searched = 0, dict[str, int]()
    for opener in re.finditer(_HIDDEN_OPENER, text):
        if opener.start() >= done:
            closer = f"</{opener[1].lower()}>" if opener[1] else "-->"
            # Going on from where the last search failed keeps many openers linear.
            since, until = max(opener.end(), searched.get(closer, 0)), opener.end() + LONGEST_MARKUP
            if found := re.compile(closer, re.IGNORECASE).search(text, since, until):
                done = found.end()
            else:
                searched[closer] = min(until, len(text)) - len(closer)
            yield opener.start(), found and found.end()


def entity_edits(text: str) -> Iterator[Edit]:
    for entity in re.finditer(_ENTITY, text) if "&" in text else ():
        name = entity[1]
        if name[0] == "#" or name in html5:
            yield Edit(*entity.span(), unescape("&" + name).translate(AS_SEEN))
        elif entity[0].startswith("&amp;"):
            yield Edit(entity.start(), entity.start(1), "&")


def has_long_markup(text: str) -> bool:
    return bool(re.search(_HIDDEN_OPENER, text) or re.search(_LONG_TAG, text))


def settled_length(text: str) -> int:
    """Up to the first script, comment or tag that more text could yet close."""
    last_tag = text.rfind("<")
    open_starts = [start for start, end in _hidden(text) if not end]
    if re.match(_LONG_TAG, text[last_tag:]) and ">" not in text[last_tag:]:
        open_starts.append(last_tag)
    return min((at for at in open_starts if len(text) - at < 2 * LONGEST_MARKUP), default=len(text))
