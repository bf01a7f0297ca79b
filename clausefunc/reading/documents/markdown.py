"""Markdown as GitHub shows it, without code blocks and front matter."""

import re
from collections.abc import Iterator

from clausefunc.reading.documents.html import fragment_paragraphs

# A rule may open a document too, so the first line between the marks must be a setting.
_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w\"' .-]+[:=])(?s:.*?)^(?:\1|\.\.\.)[ \t]*$",
    re.MULTILINE,
)
_FOOTNOTE = re.compile(r"^\[\^[^\]\s]+\]:[ \t]*", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\]\s]+\]")
_CHECKBOX_OR_ALERT = re.compile(r"\A\s*\[(?:[ xX]|![A-Z]+)\]\s")


def paragraphs(data: bytes, encoding: str) -> Iterator[str]:
    from markdown_it import MarkdownIt

    text = re.sub(r"\r\n?", "\n", data.decode(encoding))
    text = _FOOTNOTE_MARK.sub("", _FOOTNOTE.sub("\n", _FRONT_MATTER.sub("", text)))
    html = MarkdownIt("js-default", {"html": True}).render(text)
    return (_CHECKBOX_OR_ALERT.sub("", paragraph) for paragraph in fragment_paragraphs(html))
