import quopri

import pytest

from clausefunc.reading import extraction
from tests.reading.makers import docx, paragraph, run, zipped


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (
            "<h1>Hours</h1>We\r\n  o<b>pen</b> &amp; <i>shut</i>.<p>Come",
            ["Hours", "We open & shut.", "Come"],
        ),
        (
            "<table><tr><td>Tea<td>Cake</table><ul><li>One<li>Two</ul>",
            ["Tea", "Cake", "One", "Two"],
        ),
        ("One<br>two<br> <br>Three", ["One\ntwo", "Three"]),
        ("<title>Tab</title><style>p{}</style><script>'<p>x'</script><!-- no -->Yes", ["Yes"]),
        ("<nav>Menu</nav><p hidden>No<p style='display: none'>No<p>Yes<footer>©</footer>", ["Yes"]),
        ("<div class=top-menu><a href=a>Home</a> | <a href=b>Shop</a></div>Yes", ["Yes"]),
        ("<div class=has-menu><p>See <a href=a>it</a> today.</div>", ["See it today."]),
        ("<h1>Title</h1><div>Cookies?</div><main><p>Story</main>", ["Title", "Story"]),
        ("<main>One</main><main>Two</main>", ["One", "Two"]),
        ("<article><p>Story<footer>By Ann</footer></article>", ["Story", "By Ann"]),
        ("It rose.<sup><a href=#n>[1]</a></sup> On the 4<sup>th</sup>.", ["It rose. On the 4th."]),
        (
            "<pre><code>x = 1</code></pre><pre>Dear Ann,\n\nwe\nleft.</pre>",
            ["Dear Ann,", "we\nleft."],
        ),
        ("<p><span style='mso-list:Ignore'>·</span>Item<o:p></o:p><p>&nbsp;", ["Item"]),
        ("<body style='display:none'>Type &lt;b&gt;.", ["Type <b>."]),
        ("<div>" * 3000 + "Deep", ["Deep"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_html_gives_what_a_reader_sees(paragraphs, html, wanted):
    assert paragraphs("a.html", html) == wanted


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("page", "<!-- saved from url=(0014)about:internet -->\r\n<HTML>“Café”".encode(), {}),
        ("a.txt", "\ufeff<?xml version='1.0'?><!DOCTYPE html><p>“Café”".encode(), {}),
        ("a.htm", "<meta charset=windows-1252>“Café”".encode("cp1252"), {}),
        ("a.htm", "<meta charset=windows-1252>“Café”".encode("cp1252"), {"encoding": "cp1252"}),
        ("a.htm", "<meta charset=iso-8859-1>“Café”".encode("cp1252"), {}),
        ("a.htm", "<p>“Café”".encode("utf-16"), {}),
        (
            "a.mhtml",
            b"Content-Type: multipart/related; boundary=B\r\n\r\n--B\r\nContent-Type: text/html\r\n"
            b"Content-Transfer-Encoding: quoted-printable\r\n\r\n%s\r\n--B--"
            % quopri.encodestring("<p>“Café”".encode()),
            {},
        ),
    ],
    ids=range(7),
)
def test_pages_as_browsers_and_word_save_them(paragraphs, name, content, options):
    assert paragraphs(name, content, **options) == ["“Café”"]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_bytes_that_are_not_text_are_reported_with_their_line(scan, name):
    texts, (reject,) = scan(name, b"Tea\ncaf\xe9")
    assert (texts, reject.line) == ({}, 2)
    assert "--encoding" in reject.reason


@pytest.mark.parametrize(
    ("markdown", "wanted"),
    [
        ("\ufeff---\r\ntitle: No\r\n---\r\n# Beans\r\nSow\r\n**them**.", ["Beans", "Sow them."]),
        ("+++\ntitle = 'No'\n+++\nYes", ["Yes"]),
        ("---\n\nA rule opens this.\n\n---\nMore", ["A rule opens this.", "More"]),
        ("Run `make`.\n\n~~~\nno\n~~~\n\n    no\n\n> Done", ["Run make.", "Done"]),
        ("| A | B |\n|---|---|\n| [c](u) | ![no](u) d |", ["A", "B", "c", "d"]),
        ("- [x] Sow\n- [Reap](u)\n  1. Dry", ["Sow", "Reap", "Dry"]),
        ("It rose.[^1] 2 * 3 < 7\n\n[^1]: Twice.", ["It rose. 2 * 3 < 7", "Twice."]),
    ],
    ids=range(7),
)
def test_markdown_gives_what_a_reader_sees(paragraphs, markdown, wanted):
    assert paragraphs("a.md", markdown) == wanted


_BOX = f"<w:txbxContent>{paragraph(run('Box'))}</w:txbxContent>"


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        (
            paragraph(run("We le"), f"<w:ins>{run('ft')}</w:ins><w:del>{run('ave')}</w:del>"),
            ["We left"],
        ),
        (
            paragraph(f"<w:moveFrom>{run('Go ')}</w:moveFrom><w:moveTo>{run('Go')}</w:moveTo>"),
            ["Go"],
        ),
        (
            paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", run("We "))
            + paragraph(run("left")),
            ["We left"],
        ),
        (paragraph(run("No", "<w:vanish/>"), run("Yes", '<w:vanish w:val="0"/>')), ["Yes"]),
        (paragraph("<w:r><w:instrText>REF a</w:instrText></w:r>", run("Part 2")), ["Part 2"]),
        (
            paragraph("<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:noBreakHyphen/><w:t>c</w:t></w:r>"),
            ["a b-c"],
        ),
        (
            paragraph('<w:pPr><w:pStyle w:val="TOC1"/></w:pPr>', run("Aims 1"))
            + paragraph(run("Aims")),
            ["Aims"],
        ),
        (
            f"<w:tbl><w:tr>{f'<w:tc>{paragraph(run(chr(65)))}</w:tc>' * 2}</w:tr></w:tbl>",
            ["A", "A"],
        ),
        (
            paragraph(
                run("We "),
                f"<w:r><mc:Choice>{_BOX}</mc:Choice><mc:Fallback>{_BOX}</mc:Fallback></w:r>",
                run("left"),
            ),
            ["We left", "Box"],
        ),
    ],
    ids=range(9),
)
def test_word_gives_the_text_with_changes_accepted(paragraphs, body, wanted):
    assert paragraphs("a.docx", docx(body)) == wanted


def test_footnotes_follow_the_body_and_headers_are_left_out(paragraphs):
    content = docx(
        paragraph(run("Body")), header1=paragraph(run("No")), footnotes=paragraph(run("Note"))
    )
    assert paragraphs("any name", content) == ["Body", "Note"]


def test_an_entity_cannot_pull_in_another_file(refusal, tmp_path):
    (tmp_path / "other").write_text("private")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{tmp_path}/other">]><d><p><r><t>&e;</t></r></p></d>'
    assert "damaged" in refusal("a.docx", zipped({"word/document.xml": xml}))


def test_a_document_past_the_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(extraction, "MAX_RECORD_CHARS", 100)
    assert "past 100 characters" in refusal("a.md", "We left.\n\n" * 20)
