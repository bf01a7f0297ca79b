"""HTML, parsed as a browser does. Scripts, styles, code and navigation are left out."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from clausefunc.errors import InputError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_OPENING = re.compile(
    r"\s*(?:(?:<\?xml[^>]*>|<!--.*?-->)\s*)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.IGNORECASE | re.DOTALL,
)
_BLOCKS = frozenset(
    """address article aside blockquote caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p
    pre section summary table td th tr ul""".split()
)
_NOT_PROSE = """
    script, style, template, noscript, noframes, iframe, object, video, audio, canvas, svg,
    annotation, select, button, textarea, rt, rp, del, dialog:not([open]),
    [hidden]:not([hidden=until-found]), [style*="display:none" i], [style*="display: none" i],
    pre:has(code), .highlight pre, pre[class*=lang], pre[class*=code],
    sup:has(a), a > sup:only-child, .headerlink, [style*="mso-list:ignore" i]
"""  # the last line: footnote marks, links to a heading, and the bullets that Word writes out
_NAVIGATION = """
    nav, [role=navigation], [role=menu], [role=menubar], [role=search], [role=contentinfo],
    footer:not(article footer, section footer, blockquote footer, main footer)
"""
# These are navigation if links hold most of their text.
_MAYBE_NAVIGATION = """
    ul, ol, menu, aside, header, footer, [class*=nav i], [id*=nav i], [class*=menu i], [id*=menu i],
    [class*=breadcrumb i], [class*=sidebar i], [id*=sidebar i], [class*=skip i], [id*=footer i]
"""
_LATIN_1_CONTROL = re.compile("[\x80-\x9f]")  # browsers show Windows' quotes and dashes for these


def recognise(head: str) -> bool:
    return bool(_OPENING.match(head))


def paragraphs(data: bytes, encoding: str) -> Iterator[str]:
    """A page may declare its encoding. One other than UTF-8 that the user names comes first."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(
        data if encoding == "utf-8-sig" else data.decode(encoding), encoding=True
    )
    page.raw_html.decode()  # the parser would pass over bytes that are not text
    if page.body is None:
        raise InputError("this page only frames others; give those instead")
    left_out = {node.mem_id for node in page.css(f"{_NOT_PROSE}, {_NAVIGATION}")}
    left_out |= {node.mem_id for node in page.css(_MAYBE_NAVIGATION) if _is_mostly_links(node)}
    left_out.discard(page.body.mem_id)  # some pages hide all until a script has run
    for root in _main_parts(page.body, left_out):
        yield from _paragraphs_under(root, left_out)


def _main_parts(body: "LexborNode", left_out: set[int]) -> list["LexborNode"]:
    """What the page marks as its main content, with its title, or else all of it."""
    marked = body.css("main:not(main main)") or body.css("[role=main]")[:1]
    parts = [node for node in marked if node.mem_id not in left_out and node.text(strip=True)]
    if not parts:
        return [body]
    title = None if parts[0].css_first("h1") else body.css_first("h1")
    return [title, *parts] if title else parts


def fragment_paragraphs(html: str) -> Iterator[str]:
    """Of HTML that is content throughout, so that none of it is taken for navigation."""
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(f"<body>{html}")
    if page.body is not None:
        yield from _paragraphs_under(page.body, {node.mem_id for node in page.css(_NOT_PROSE)})


def _is_mostly_links(node: "LexborNode") -> bool:
    linked = sum(len(link.text(strip=True)) for link in node.css("a[href]"))
    return linked > 0 and linked > 0.8 * len(node.text(strip=True)) and not node.css_first("h1, p")


def _paragraphs_under(root: "LexborNode", left_out: set[int]) -> list[str]:
    from html import unescape

    parts: list[str] = []
    # An explicit stack, so that depth is no limit. A string on it stands for an element's end.
    pending: list[tuple[LexborNode | str, bool]] = [(root, False)]
    while pending:
        node, keeps_lines = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.is_text_node:
            text = node.text_content or ""
            parts.append(text if keeps_lines else text.replace("\n", " "))
        elif (tag := node.tag) == "br":
            parts.append("\n")
        elif node.is_element_node:
            if tag in _BLOCKS:
                parts.append("\n\n")
                pending.append(("\n\n", False))
            if node.mem_id not in left_out:
                children = reversed([*node.iter(include_text=True)])
                pending.extend((child, keeps_lines or tag == "pre") for child in children)
    text = _LATIN_1_CONTROL.sub(lambda found: unescape(f"&#{ord(found[0])};"), "".join(parts))
    return re.split(r"\n\s*\n", text)
