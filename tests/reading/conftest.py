import pytest

from clausefunc.reading.blocks import Block, ReadOptions
from clausefunc.reading.files import scan_file
from clausefunc.reading.paths import File
from clausefunc.storage import Storage


@pytest.fixture
def scan(tmp_path):
    """Saves a file, and gives the text of each of its documents by id, and its rejects."""

    def scan(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        file = File(str(tmp_path / name), name, 0, "")
        texts, rejects = {}, []
        for item in scan_file(file, ReadOptions(**options), Storage()):
            if isinstance(item, Block):
                texts[item.doc_id] = texts.get(item.doc_id, "") + item.text
            else:
                rejects.append(item)
        return texts, rejects

    return scan


@pytest.fixture
def paragraphs(scan):
    def paragraphs(name, content, **options):
        texts, rejects = scan(name, content, **options)
        assert not rejects
        return texts[name].split("\n\n")

    return paragraphs


@pytest.fixture
def refusal(scan):
    """Why a file was rejected whole, before any of it was read."""

    def refusal(name, content, **options):
        texts, (reject,) = scan(name, content, **options)
        assert (texts, reject.fatal) == ({}, True)
        return reject.reason

    return refusal
