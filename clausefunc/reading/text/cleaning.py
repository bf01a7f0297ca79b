"""Text as a reader sees it: entities resolved, no markup, broken words joined."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from clausefunc.reading.text import broken_words, markdown, tags, typography
from clausefunc.reading.text.edits import Cleaned, Edit
from clausefunc.reading.text.splitter import Splitter


def clean(
    texts: Sequence[str], splitter: Splitter, *, has_markup: bool = True, keep_lines: bool = False
) -> Cleaned:
    """Of the texts one after another, each followed by a blank line.

    With `keep_lines`, markup adds no line break, and no word is joined across one.
    """
    source = "".join(text + "\n\n" for text in texts)
    source = source.replace("\r\n", " \n").replace("\r", "\n")  # no character moves
    line_break = " " if keep_lines else "\n"
    edits = [*broken_words.break_edits(source, splitter, line_break)]
    edits += typography.typography_edits(source, line_break)
    if has_markup:
        edits += _tag_edits(source, texts, line_break)
        edits += tags.entity_edits(source)
        edits += markdown.inline_edits(source)
        edits += markdown.line_edits(source, line_break)
    return Cleaned.of(source, edits)


def _tag_edits(source: str, texts: Sequence[str], line_break: str) -> Iterator[Edit]:
    """Only these can span a blank line, and must not run on into the next text."""
    offsets = accumulate((len(text) + 2 for text in texts), initial=0)
    for text, offset in zip(texts, offsets, strict=False):
        if "<" in text:
            for start, end, seen in tags.tag_edits(source[offset : offset + len(text)], line_break):
                yield Edit(offset + start, offset + end, seen)
