"""Small zips, Word files, workbooks and PDFs, written out so that a test shows what is in them."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

_OFFICE = "http://schemas.openxmlformats.org"
_WORD = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:mc="{_OFFICE}/markup-compatibility"'
_RELATIONS = f"{_OFFICE}/officeDocument/2006/relationships"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def docx(body, **other_parts):
    parts = {"document": f"<w:body>{body}</w:body>", **other_parts}
    return zipped({f"word/{n}.xml": f"<w:{n} {_WORD}>{xml}</w:{n}>" for n, xml in parts.items()})


def xlsx(sheets, hidden=()):
    """Each sheet is a list of rows, or a dict from cells such as "B2" to values."""
    parts, listed, relations = {}, "", ""
    for number, (name, cells) in enumerate(sheets.items(), 1):
        if isinstance(cells, list):
            places = ((x, y, v) for y, row in enumerate(cells, 1) for x, v in enumerate(row))
            cells = {f"{chr(65 + x)}{y}": value for x, y, value in places if value is not None}
        rows = "".join(f"<row>{_cell(place, value)}</row>" for place, value in cells.items())
        parts[f"xl/worksheets/{number}.xml"] = (
            f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
        )
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="r{number}"/>'
        relations += _relation(f"r{number}", "worksheet", f"worksheets/{number}.xml")
    book = f'<workbook xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
    to_book = _relation("r1", "officeDocument", "xl/workbook.xml")
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{to_book}</Relationships>",
            "xl/workbook.xml": book,
            "xl/_rels/workbook.xml.rels": f"<Relationships>{relations}</Relationships>",
            **parts,
        }
    )


def _relation(name, kind, target):
    return f'<Relationship Id="{name}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'


def _cell(place, value):
    if isinstance(value, str):
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


def lines(*texts, y=700, x=72, size=10, step=12, font="Plain"):
    """A page's content: lines of text, downwards from `y`."""
    escaped = (text.replace("(", r"\(").replace(")", r"\)") for text in texts)
    return "".join(
        f"BT /{font} {size} Tf {x} {y - step * number} Td ({text}) Tj ET\n"
        for number, text in enumerate(escaped)
    )


def pdf(*pages, trailer=""):
    """A page is its content as text, or as bytes that are compressed already."""
    font = "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Helvetica"
    resources = f"/Resources<</Font<</Plain{font}>>/Bold{font}-Bold>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/MediaBox[0 0 612 792]>>".encode(),
    ]
    for page in pages:
        content = page if isinstance(page, bytes) else zlib.compress(page.encode("cp1252"))
        stream = b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(content), content)
        about = f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R{resources}>>"
        objects += [about.encode(), stream]
    data, table = bytearray(b"%PDF-1.4\n"), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(data)}\n%%EOF"
    return bytes(data) + (table + end).encode()
