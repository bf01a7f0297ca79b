"""Files that no reader takes. Each is rejected by what it really is, with the way out."""

import re
from typing import TYPE_CHECKING, BinaryIO

from clausefunc.errors import InputError
from clausefunc.reading.streams import read_whole

if TYPE_CHECKING:
    from zipfile import ZipFile

OLD_OFFICE_SIGNATURE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_BY_SIGNATURE = {
    rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(heic|avif)": (
        "an image; it needs OCR to give text"
    ),
    rb".{257}ustar(\x0000|  \0)": "a tar archive; unpack it, or pack it as a zip",
    rb"7z\xbc\xaf\x27\x1c": "a 7z archive; unpack it, or pack it as a zip",
    rb"Rar!\x1a\x07": "a RAR archive; unpack it, or pack it as a zip",
    rb"Obj\x01": "an Avro file; save it as Parquet",
    rb"ORC[\0-\x1f]": "an ORC file; save it as Parquet",
    rb"SQLite format 3\0": "an SQLite database; export its table as CSV",
}
# An old Office file is a little file system, whose names tell what it holds.
_BY_OFFICE_STREAM = {
    "EncryptedPackage": "an encrypted Word or Excel file; save a copy without its password",
    "__substg1.0_": "an Outlook message; save it as text",
    "WordDocument": "an old Word file (.doc); save it as .docx",
    "PowerPoint Document": "an old PowerPoint file (.ppt); save it as PDF",
    "Workbook": "an old Excel file; name it .xls, or save it as .xlsx",
    "": "an old Office file, such as a .doc; save it as .docx, .xlsx or PDF",
}
_BY_PACKAGE_PART = {
    "ppt/presentation.xml": "a PowerPoint file; save it as PDF",
    "META-INF/container.xml": "an EPUB book; convert it to HTML or .docx",
    "content.xml": "an OpenDocument file; save it as .docx or .xlsx",
    "Index/Document.iwa": "a Pages, Numbers or Keynote file; export it as .docx, .xlsx or PDF",
}
_BY_OPENING = {
    r"\s*\{\\rtf": "RTF; save it as .docx",
    r"\s*<\?xml": "XML; extract its text, or add --format text",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")  # one in 12 of random bytes; a stray one is no harm


def check_signature(stream: BinaryIO, head: bytes) -> None:
    if re.match(OLD_OFFICE_SIGNATURE, head):
        data = read_whole(stream)
        name = next(name for name in _BY_OFFICE_STREAM if name.encode("utf-16-le") in data)
        raise InputError(f"this is {_BY_OFFICE_STREAM[name]}")
    for signature, kind in _BY_SIGNATURE.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"this is {kind}")


def check_package(archive: "ZipFile") -> None:
    names = set(archive.namelist())
    for part, kind in _BY_PACKAGE_PART.items():
        if part in names and (part != "content.xml" or "mimetype" in names):
            raise InputError(f"this is {kind}")


def check_text(head: str, may_be_markup: bool) -> None:
    if 50 * len(_CONTROL.findall(head)) > len(head):
        raise InputError("this is a binary file, or text that needs another --encoding")
    for opening, kind in _BY_OPENING.items():
        if not may_be_markup and re.match(opening, head, re.IGNORECASE):
            raise InputError(f"this is {kind}")
