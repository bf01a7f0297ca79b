"""Word's .docx, as it reads with all tracked changes accepted: the body, and then the notes."""

import io
import re
from collections.abc import Iterator
from typing import IO

from clausefunc.errors import InputError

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


class _Paragraph:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.text_boxes: list[str] = []  # they follow it, so as not to cut a sentence
        self.is_in_contents = False
        self.joins_next = False  # its paragraph mark was deleted
        self.run_is_hidden = False

    def take(self, tag: str, parents: list[str], text: str, attributes: dict[str, str]) -> None:
        """Take in an element that has just ended."""
        if parents[-1] == "r":
            is_page_break = attributes.get("type") in ("page", "column")
            shown = text if tag == "t" else " " if is_page_break else _CHARACTERS.get(tag, "")
            self.parts.append("" if self.run_is_hidden else shown)
        elif tag == "r":
            self.run_is_hidden = False
        elif tag == "vanish" and parents[-2] == "r":
            self.run_is_hidden = attributes.get("val") not in ("0", "false", "off")
        elif tag == "pStyle":
            self.is_in_contents = bool(_CONTENTS_STYLE.fullmatch(attributes.get("val", "")))
        elif tag in ("del", "moveFrom") and parents[-2:] == ["pPr", "rPr"]:
            self.joins_next = True


def _paragraphs_of(part: IO[bytes]) -> Iterator[str]:
    from xml.etree.ElementTree import iterparse

    parents: list[str] = []
    open_paragraphs: list[_Paragraph] = []  # more than one inside a text box
    left_out_depth, carried = 0, ""
    for event, element in iterparse(part, ("start", "end")):
        tag = _local(element.tag)
        if event == "start":
            parents.append(tag)
            left_out_depth += tag in _LEFT_OUT
            if tag == "p" and not left_out_depth:
                open_paragraphs.append(_Paragraph())
            continue
        parents.pop()
        left_out_depth -= tag in _LEFT_OUT
        if tag == "altChunk":
            raise InputError("this Word document embeds its text as a file; save it again in Word")
        if tag == "tc" and carried:
            yield carried
            carried = ""
        if left_out_depth or not open_paragraphs:
            pass
        elif tag != "p":
            attributes = {_local(name): value for name, value in element.items()}
            open_paragraphs[-1].take(tag, parents, element.text or "", attributes)
        else:
            ended = open_paragraphs.pop()
            text = "" if ended.is_in_contents else "".join(ended.parts)
            if open_paragraphs:
                open_paragraphs[-1].text_boxes += [text, *ended.text_boxes]
            else:
                text, carried = ("", carried + text) if ended.joins_next else (carried + text, "")
                yield from (text, *ended.text_boxes)
        element.clear()
    yield carried


def _local(name: str) -> str:
    """Without the namespace, which differs between Word's strict and usual form."""
    return name.rpartition("}")[2]
