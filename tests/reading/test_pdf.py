import sys
import zlib

import pytest

from clausefunc.reading import limits
from tests.reading.makers import lines, pdf

FULL = "The trust bought the mill in the spring and spent a whole summer on"
LAST = "the floors."
RAISED = "/Plain 6 Tf 4 Ts (12) Tj /Plain 10 Tf 0 Ts"


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        (lines(FULL, "Mondays, as planned."), [f"{FULL} Mondays, as planned."]),
        (lines("The mill", FULL, LAST), ["The mill", f"{FULL} {LAST}"]),
        (lines(FULL, size=14, y=714) + lines("It shut."), [FULL, "It shut."]),
        (lines(FULL, font="Bold", y=712) + lines("It shut."), [FULL, "It shut."]),
        (lines(FULL, LAST, FULL, "Mondays.", step=24), [f"{FULL} {LAST}", f"{FULL} Mondays."]),
        (lines(f"• {FULL}", "• eggs", "• flour"), [FULL, "eggs", "flour"]),
        (lines(f"(a) {FULL}", "(b) eggs"), [f"(a) {FULL}", "(b) eggs"]),
        (lines(FULL, "2. It shut."), [f"{FULL} 2. It shut."]),
        (lines(FULL, size=8, x=40) + lines("Mondays.", size=8, x=320, y=720), [f"{FULL} Mondays."]),
        (
            "0 1 -1 0 700 0 cm " + lines("The mill", FULL, LAST, y=500),
            ["The mill", f"{FULL} {LAST}"],
        ),
        (lines(FULL, "the years 1990-", "1995."), [f"{FULL} the years 1990-1995."]),
        (
            f"BT /Plain 10 Tf 72 700 Td (It rose.) Tj {RAISED} ( See file3.) Tj ET",
            ["It rose. See file3."],
        ),
    ],
    ids=range(12),
)
def test_lines_become_paragraphs(paragraphs, page, wanted):
    assert paragraphs("a.pdf", pdf(page)) == wanted


def test_a_sentence_runs_on_past_a_note_a_footer_and_a_header(paragraphs):
    def page(number, *body):
        return lines("Annual report", y=760) + "".join(body) + lines(f"Page {number} of 2", y=30)

    first = page(1, lines(FULL, FULL.lower(), y=200), lines("1 See the deeds.", y=110, size=8))
    assert paragraphs("a.pdf", pdf(first, page(2, lines("Mondays.")))) == [
        f"{FULL} {FULL.lower()} Mondays.",
        "1 See the deeds.",
    ]


def test_a_heading_at_the_top_of_a_page_joins_no_earlier_one(paragraphs):
    page = lines(FULL, size=12, y=650) + lines(FULL, FULL.lower(), LAST, y=630)
    assert paragraphs("a.pdf", pdf(page, page)) == [FULL, f"{FULL} {FULL.lower()} {LAST}"] * 2


def test_pages_that_repeat_their_text_keep_it(paragraphs):
    page = lines("It shut.", y=750) + lines("It opened.")
    assert paragraphs("a.pdf", pdf(page, page)) == ["It shut.", "It opened."] * 2


def test_a_word_broken_at_a_line_end_is_joined_and_a_compound_keeps_its_hyphen(paragraphs):
    page = lines(f"{FULL} volun-", f"teers. {FULL} well-", "known floors.")
    assert paragraphs("a.pdf", pdf(page)) == [f"{FULL} volunteers. {FULL} well-known floors."]


def test_a_scan_is_named(refusal):
    assert "needs OCR" in refusal("a.pdf", pdf("0 0 99 99 re f"))


def test_an_encrypted_file_is_named(refusal):
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"
    assert "encrypted" in refusal("a.pdf", pdf(lines(FULL), trailer=lock))


@pytest.mark.skipif(sys.platform != "linux", reason="macOS does not cap memory")
def test_a_page_that_expands_without_end_costs_only_its_file(refusal, paragraphs, monkeypatch):
    monkeypatch.setattr(limits, "READER_MB", 100)
    packer = zlib.compressobj()
    start = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    megabyte = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    assert "MB of memory" in refusal("a.pdf", pdf(start + megabyte * 2000))
    assert paragraphs("b.pdf", pdf(lines(FULL))) == [FULL]
