"""A web page saved as one MIME file: MHTML, which is also what Confluence exports as a Word document."""

import codecs
from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from urllib.parse import urljoin

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.decoding import decode
from vouch.intake.formats.file import File


def recognises(file: File) -> bool:
    """Mail with pictures is `multipart/related` too, but has a sender's address."""
    if b"multipart/related" not in file.data[:8192].lower():
        return False
    headers = BytesHeaderParser().parsebytes(file.data[:8192].removeprefix(codecs.BOM_UTF8).lstrip())
    return headers.get_content_type() == "multipart/related" and "@" not in str(headers.get("from", ""))


def read(file: File) -> list[Part]:
    from vouch.intake.formats.html import read_page
    from vouch.intake.html.styles import inline_stylesheets
    from vouch.intake.html.tree import parse

    parts = list(message_from_bytes(file.data.removeprefix(codecs.BOM_UTF8).lstrip()).walk())
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise ExtractError(Cause.UNREADABLE, "The web archive holds no page. Save it again.")
    address = str(page.get("content-location", ""))
    styles = {str(part["content-location"]): _text(part) for part in parts if part.get_content_type() == "text/css"}
    root = parse(_text(page))
    inline_stylesheets(root, lambda href: styles.get(href) or styles.get(urljoin(address, href)))
    return [Part(read_page(root, file.ignore))]


def _text(part: Message) -> str:
    data = part.get_payload(decode=True)
    return decode(data, f"charset={part.get_content_charset('')}") or "" if isinstance(data, bytes) else ""
