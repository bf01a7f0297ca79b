"""Each reader from a file to its text, beside the library that users would reach for.

Times are processor seconds, with the child's.
"""

import bz2
import csv
import gzip
import html
import io
import json
import lzma
import re
import subprocess
import textwrap
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import docx
import openpyxl
import psutil
import pyarrow as pa
import pypdf
from bs4 import BeautifulSoup

from benchmarks.harness import CLAUSEFUNC, Bench, header, measuring, row
from clausefunc.reading.blocks import Block, ReadOptions
from clausefunc.reading.files import scan_file
from clausefunc.reading.paths import File
from clausefunc.storage import Storage
from tests.reading import makers

SMALL, LARGE = 500, 300_000  # tokens
_LINES_PER_PAGE = 50


def _records(texts: list[str]) -> list[dict[str, object]]:
    return [{"id": number, "text": text} for number, text in enumerate(texts)]


def _csv(texts: list[str]) -> bytes:
    csv.writer(file := io.StringIO()).writerows([("id", "text"), *enumerate(texts)])
    return file.getvalue().encode()


def _json_lines(texts: list[str]) -> bytes:
    return "\n".join(map(json.dumps, _records(texts))).encode()


def _docx(texts: list[str]) -> bytes:
    document = docx.Document()
    end = document.add_paragraph()
    for text in texts:
        end.insert_paragraph_before(text)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _xlsx(texts: list[str]) -> bytes:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for cells in [("id", "text"), *enumerate(texts)]:
        sheet.append(cells)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def _pdf(texts: list[str]) -> bytes:
    printable = (text.encode("ascii", "ignore").decode().replace("\\", "") for text in texts)
    lines = [line for text in printable for line in [*textwrap.wrap(text, 95), ""]]
    starts = range(0, len(lines), _LINES_PER_PAGE)
    return makers.pdf(*(makers.lines(*lines[at : at + _LINES_PER_PAGE]) for at in starts))


WRITERS: dict[str, Callable[[list[str]], bytes]] = {
    "txt": lambda texts: "\n\n".join(texts).encode(),
    "csv": _csv,
    "jsonl": _json_lines,
    "json": lambda texts: json.dumps(_records(texts), indent=2).encode(),
    "jsonl.gz": lambda texts: gzip.compress(_json_lines(texts)),
    "jsonl.zst": lambda texts: pa.compress(_json_lines(texts), "zstd", asbytes=True),
    "jsonl.bz2": lambda texts: bz2.compress(_json_lines(texts)),
    "jsonl.xz": lambda texts: lzma.compress(_json_lines(texts), preset=1),
    "zip": lambda texts: makers.zipped({f"{n}.txt": text for n, text in enumerate(texts)}),
    "xlsx": _xlsx,
    "html": lambda texts: "".join(f"<p>{html.escape(text)}</p>" for text in texts).encode(),
    "md": lambda texts: "\n\n".join(texts).encode(),
    "docx": _docx,
    "pdf": _pdf,
}
PEERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "xlsx": ("openpyxl", lambda path: [*openpyxl.load_workbook(path, True).active.values]),
    "html": ("Beautiful Soup", lambda path: BeautifulSoup(path.read_bytes(), "html.parser").text),
    "docx": ("python-docx", lambda path: [p.text for p in docx.Document(str(path)).paragraphs]),
    "pdf": ("pypdf", lambda path: [page.extract_text() for page in pypdf.PdfReader(path).pages]),
}


def _scan(path: Path) -> list[object]:
    return list(scan_file(File(str(path), path.name, 0, ""), ReadOptions(), Storage()))


def _seconds(read: Callable[[Path], object], path: Path, times: int) -> float:
    def used() -> float:
        children = psutil.Process().children()
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)

    start = used()
    for _ in range(times):
        read(path)
    return (used() - start) / times


def speeds(bench: Bench) -> None:
    header("format", "small, ms", "large, s", "million tokens/s", "peer", "its time over ours")
    texts = [[" ".join(text.split()) for text in bench.paragraphs(n)] for n in (SMALL, LARGE)]
    for suffix, write in WRITERS.items():
        small, large = (bench.scratch / f"{size}.{suffix}" for size in ("small", "large"))
        small.write_bytes(write(texts[0]))
        large.write_bytes(write(texts[1]))
        if not all(isinstance(item, Block) for item in _scan(small)):
            raise RuntimeError(f"{small.name} was rejected")
        _scan(large)  # loads what only a long text needs
        seconds = _seconds(_scan, large, 2)
        name, peer = PEERS.get(suffix, ("", None))
        ratio = _seconds(peer, large, 1) / seconds if peer else ""
        row(suffix, 1000 * _seconds(_scan, small, 30), seconds, LARGE / seconds / 1e6, name, ratio)


def bombs(bench: Bench) -> None:
    """`tag` on files that would expand to 2 GB, or to 100 MB where making them is slow."""
    packer = zlib.compressobj()
    first, further = (
        packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    files = {
        "txt.gz": gzip.compress(b"We left. " * 2**20) * 220,
        "txt.bz2": bz2.compress(b"a" * 2**23) * 250,
        "zip": makers.zipped({"a.txt": b"We left. " * 12_000_000}),
        "docx": makers.docx(makers.paragraph(makers.run("We left.")) * 1_200_000),
        "pdf": makers.pdf(first + further * 2000),
    }
    header("bomb", "refused after, s", "peak MB")
    for suffix, content in files.items():
        (path := bench.scratch / f"bomb.{suffix}").write_bytes(content)
        with measuring() as result:
            finished = subprocess.run([*CLAUSEFUNC, "tag", path], capture_output=True, text=True)
        if not re.search("expands past|MB of memory", finished.stderr):
            raise RuntimeError(f"{path.name} was not refused: {finished.stderr}")
        row(suffix, result.seconds, round(result.megabytes))


def run(bench: Bench) -> None:
    speeds(bench)
    bombs(bench)
