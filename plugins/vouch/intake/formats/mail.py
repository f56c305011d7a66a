"""A mail message (EML), or a mailbox of them (mbox)."""

import codecs
import re
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.dates import parse_date
from vouch.intake.decoding import decode
from vouch.intake.formats.file import File
from vouch.intake.html.fragments import read_fragment
from vouch.records import Content, sha256

MOST_MESSAGES, DEEPEST_NESTING = 50_000, 50
# A body's line may begin with "From " too, but has no time after it and no header below it.
_SEPARATOR = re.compile(rb"^From (?:[^\n]{0,200}\d:\d\d[^\n]{0,40}|\S{1,200} ?)\n(?=[!-9;-~]{1,80}:)", re.MULTILINE)
_HEADERS = re.compile(rb"(?:[!-9;-~]{1,80}:.*+\n(?:[ \t].*+\n)*+)++")
_SENDER = re.compile(rb"^from:.*(?:\n[ \t].*)?(?:@| at )", re.MULTILINE | re.IGNORECASE)
_MAIL_ONLY = re.compile(rb"^(?:message-id|mime-version|received|return-path):", re.MULTILINE | re.IGNORECASE)
_ADDRESSING = re.compile(rb"^(?:subject|date|to):", re.MULTILINE | re.IGNORECASE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_SOFT_BREAK = re.compile(r"(?<!^--) \n(?=[^>\n])", re.MULTILINE)
_LOCKED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def recognises(file: File) -> bool:
    start = _normal(file.data[:65_536])
    if _SEPARATOR.match(start):
        return True
    headers = _HEADERS.match(start)
    if not headers:
        return False
    labelled = file.suffix == ".eml" or "message/rfc822" in (file.content_type or "")
    addressed = _MAIL_ONLY.search(headers[0]) or len(_ADDRESSING.findall(headers[0])) >= 2
    # What follows a typed memo's headings at once would be lost among them.
    return labelled or bool(_SENDER.search(headers[0]) and addressed and start[headers.end() :][:1] == b"\n")


def read(file: File) -> list[Part]:
    data = _normal(file.data)
    if not _SEPARATOR.match(data):
        message = message_from_bytes(data)
        if message.get_content_type() in _LOCKED and "signed-data" not in str(message["content-type"]):
            raise ExtractError(Cause.UNREADABLE, "The message is encrypted. Save a decrypted copy.")
        return [Part(_content(message))]
    sources = _SEPARATOR.split(data, MOST_MESSAGES + 1)[1:]
    if len(sources) > MOST_MESSAGES:
        raise ExtractError(Cause.TOO_LARGE, f"It holds more than {MOST_MESSAGES:,} messages. Split the mailbox.")
    parts: dict[str, Part] = {}
    unread: dict[str, Part] = {}
    for number, source in enumerate(sources, 1):
        try:
            message = message_from_bytes(_ESCAPED_FROM.sub(rb"\1", source))
            content = _content(message)
        except (ExtractError, RecursionError):  # One message must not cost the mailbox.
            key = sha256(source.strip())[:16]
            problem = f"Message {number} of the mailbox has parts nested more than {DEEPEST_NESTING} deep."
            unread[key] = Part(Content("", ""), key, problem)
            continue
        # Not its position, nor its other headers: mail programs compact mailboxes and rewrite flags.
        said = ascii((content.authors, content.published_at, content.text.strip()))
        key = sha256(ascii(_header(message, "message-id") or said))[:16]
        if key in parts and parts[key].content.text.strip() != content.text.strip():
            key = sha256(said)[:16]
        parts.setdefault(key, Part(content, key))
    return [*parts.values(), *unread.values()]


def _normal(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").lstrip(b"\n")


def _content(message: Message) -> Content:
    bodies, subject = _bodies(message, 0), _header(message, "subject")
    # Split before decoding, since an encoded name may hold a comma.
    senders = [_words(said) for sender in getaddresses([_raw_header(message, "from")]) for said in sender]
    attached = [_words(name) for part in message.walk() if (name := part.get_filename())]
    metadata = {name: value for body in bodies for name, value in body.metadata.items()}
    return Content(
        title=subject,
        text="\n\n".join(filter(None, [subject and f"# {subject}", *(body.text.strip("\n") for body in bodies)])),
        hidden=tuple(text for body in bodies for text in body.hidden),
        metadata=metadata | {"attachments": ", ".join(attached)},
        authors=tuple(senders),
        published_at=parse_date(_header(message, "date")),
        media_type="message/rfc822",
    )


def _bodies(part: Message, depth: int) -> list[Content]:
    """What a mail program shows, in order."""
    if depth > DEEPEST_NESTING:
        raise ExtractError(Cause.UNREADABLE, f"Its parts are nested more than {DEEPEST_NESTING} deep.")
    kind, payload = part.get_content_type(), part.get_payload()
    if isinstance(payload, list):
        inner = [_bodies(child, depth + 1) for child in payload if isinstance(child, Message)]
        if kind == "multipart/alternative":  # The richest form comes last.
            return next((form for form in reversed(inner) if any(body.text.strip() for body in form)), [])
        return [body for bodies in inner for body in bodies]
    # A multipart whose boundary never comes is shown as it stands.
    readable = kind in ("text/plain", "text/html", "text/markdown") or kind.startswith("multipart/")
    data = part.get_payload(decode=True)
    if not readable or not isinstance(data, bytes) or (depth and part.get_content_disposition() == "attachment"):
        return []
    text = decode(data, f"charset={part.get_content_charset('')}") or ""
    if kind == "text/html":
        return [read_fragment(text)]
    if str(part.get_param("format")).lower() == "flowed":
        text = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return [Content("", text)]


def _header(message: Message, name: str) -> str:
    return _words(_raw_header(message, name))


def _raw_header(message: Message, name: str) -> str:
    value = next((value for key, value in message.raw_items() if key.lower() == name), "")[:4000]
    return " ".join((decode(value.encode("ascii", "surrogateescape")) or "").split())


def _words(value: str) -> str:
    """With its RFC 2047 words decoded."""
    try:
        pieces = decode_header(value)
    except HeaderParseError:
        return value
    text = ""
    for piece, charset in pieces:
        if isinstance(piece, bytes) and charset:
            text += decode(piece, f"charset={charset}") or ""
        else:
            text += piece if isinstance(piece, str) else piece.decode("raw-unicode-escape", "replace")
    return " ".join(text.split())
