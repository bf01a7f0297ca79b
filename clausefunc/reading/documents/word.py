"""Word's .docx, as it reads with all tracked changes accepted: the body, and then the notes."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from clausefunc.errors import InputError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAIN_PART = r"word/document\d*\.xml"
_PARTS = (MAIN_PART, r"word/footnotes\.xml", r"word/endnotes\.xml")
# Deleted and moved text, a text box's second copy for old programs, a pronunciation, old formats.
_LEFT_OUT = frozenset(("del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange"))
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CONTENTS_STYLE = re.compile(r"(TOC|Contents)\d")


def paragraphs(data: bytes, encoding: str) -> Iterator[str]:
    from zipfile import ZipFile

    package = ZipFile(io.BytesIO(data))
    names = [name for part in _PARTS for name in package.namelist() if re.fullmatch(part, name)]
    if not names:
        raise InputError("this is not a Word document")
    for name in names:
        yield from _paragraphs_of(package.open(name))


@dataclass
class _Paragraph:
    parts: list[str] = field(default_factory=list)
    text_boxes: list[str] = field(default_factory=list)  # they follow it, so as to cut no sentence
    is_in_contents: bool = False
    joins_next: bool = False  # its paragraph mark was deleted
    run_is_hidden: bool = False

    def take(self, tag: str, parents: list[str], element: "Element") -> None:
        """Take in an element that has just ended. `r` is a run of text, and `rPr` its format."""
        attributes = {_local(name): value for name, value in element.items()}
        if parents[-1] == "r" and not self.run_is_hidden:
            if tag == "t":
                self.parts.append(element.text or "")
            elif tag in _CHARACTERS:
                is_page_break = attributes.get("type") in ("page", "column")
                self.parts.append(" " if is_page_break else _CHARACTERS[tag])
        elif tag == "r":
            self.run_is_hidden = False
        elif tag == "vanish" and parents[-2] == "r":
            self.run_is_hidden = attributes.get("val") not in ("0", "false", "off")
        elif tag == "pStyle":
            self.is_in_contents = bool(_CONTENTS_STYLE.fullmatch(attributes.get("val", "")))
        elif tag in ("del", "moveFrom") and parents[-2:] == ["pPr", "rPr"]:
            self.joins_next = "tc" not in parents[-4:-3]  # a table's cells stay apart


def _paragraphs_of(part: IO[bytes]) -> Iterator[str]:
    open_paragraphs: list[_Paragraph] = []  # more than one inside a text box
    unfinished = ""
    for event, tag, parents, element in _events(part):
        if event == "start":
            if tag == "p":
                open_paragraphs.append(_Paragraph())
        elif tag == "altChunk":
            raise InputError("this Word document embeds its text as a file; save it again in Word")
        elif tag == "p":
            ended = open_paragraphs.pop()
            text = "" if ended.is_in_contents else "".join(ended.parts)
            if open_paragraphs:
                open_paragraphs[-1].text_boxes += [text, *ended.text_boxes]
                continue
            unfinished += text
            if not ended.joins_next:
                yield unfinished
                unfinished = ""
            yield from ended.text_boxes
        elif open_paragraphs:
            open_paragraphs[-1].take(tag, parents, element)
    yield unfinished


def _events(part: IO[bytes]) -> Iterator[tuple[str, str, list[str], "Element"]]:
    """Each start and end of an element, with the tags above it, but none inside one left out."""
    from xml.etree.ElementTree import iterparse

    parents: list[str] = []
    for event, element in iterparse(part, ("start", "end")):
        tag = _local(element.tag)
        if event == "end":
            parents.pop()
        if _LEFT_OUT.isdisjoint(parents):
            yield event, tag, parents, element
        if event == "start":
            parents.append(tag)
        else:
            element.clear()


def _local(name: str) -> str:
    """Without the namespace, which differs between Word's strict and usual form."""
    return name.rpartition("}")[2]
