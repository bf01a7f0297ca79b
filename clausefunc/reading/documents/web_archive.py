"""MHTML, which browsers and Word write when a page is saved as a single file."""

import re
from collections.abc import Iterator

from clausefunc.errors import InputError
from clausefunc.reading.documents import html


def recognise(head: str) -> bool:
    return bool(re.match(r"From: <Saved by Blink>", head))


def paragraphs(data: bytes, encoding: str) -> Iterator[str]:
    import email

    parts = email.message_from_bytes(data).walk()
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None or not isinstance(content := page.get_payload(decode=True), bytes):
        raise InputError("this web archive holds no page")
    return html.paragraphs(content, page.get_content_charset(encoding))
