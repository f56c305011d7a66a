"""A mail message (EML), or a mailbox of them (mbox)."""

import codecs
import re
from dataclasses import replace
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses

from vouch.intake.attempts import Cause, ExtractError, Part, check_limit
from vouch.intake.contents import concatenated
from vouch.intake.dates import parse_date
from vouch.intake.decoding import decode
from vouch.intake.formats.attachments import read_attachment
from vouch.intake.formats.file import File
from vouch.intake.formats.quoted_mail import credited, mark_quotations
from vouch.intake.html.fragments import read_tree
from vouch.intake.html.tree import parse
from vouch.records import Content, sha256
from vouch.text.links import relocated
from vouch.text.quoted_history import QUOTED

MOST_MESSAGES, MOST_ATTACHMENTS, DEEPEST_NESTING = 50_000, 1000, 50
_TOO_DEEP = f"Its parts are nested more than {DEEPEST_NESTING} deep."
_REPLY = re.compile(r"re ?:", re.IGNORECASE)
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
        except (ExtractError, RecursionError) as error:  # One message must not cost the mailbox.
            key = sha256(source.strip())[:16]
            cause = error if isinstance(error, ExtractError) else _TOO_DEEP
            problem = f"Message {number} of the mailbox cannot be read. {cause}"
            unread[key] = Part(Content("", ""), key, problem)
            continue
        # Not its position, nor its other headers: mail programs compact mailboxes and rewrite flags.
        key = sha256(ascii(_header(message, "message-id") or _said(message, content)))[:16]
        if key in parts and parts[key].content.text.strip() != content.text.strip():
            key = sha256(_said(message, content))[:16]
        parts.setdefault(key, Part(content, key))
    return [*parts.values(), *unread.values()]


def _normal(data: bytes) -> bytes:
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").lstrip(b"\n")


def _said(message: Message, content: Content) -> str:
    """What tells a message from others. Stored documents are known by it, so it is of the bare bodies."""
    bodies = (_body(part) for part in _shown(message, 0) if _is_body(part, message))
    texts = [content.title and f"# {content.title}", *(body.text.strip("\n") for body in bodies)]
    return ascii((content.authors, content.published_at, "\n\n".join(filter(None, texts)).strip()))


def _content(message: Message) -> Content:
    subject, senders = _header(message, "subject"), _senders(message)
    is_reply = bool(_header(message, "in-reply-to") or _header(message, "references") or _REPLY.match(subject))
    bodies, attached, sender = [], [], _name_of(message)
    for part in _shown(message, 0):
        if part.get_content_type() == "message/rfc822":
            inner = next(each for each in part.get_payload() if isinstance(each, Message))
            bodies.append(Content("", f"## {QUOTED}{_name_of(inner)}, {_header(inner, 'date')}".rstrip(", ")))
        elif _is_body(part, message):
            bodies.append(credited(_body(part, is_reply), sender, subject, is_reply))
        elif isinstance(data := part.get_payload(decode=True), bytes) and "signature" not in part.get_content_type():
            kind = f"{part.get_content_type()}; charset={part.get_content_charset('')}"
            attached.append(File(data, _words(part.get_filename() or ""), content_type=kind))
    check_limit(len(attached), MOST_ATTACHMENTS, "attachments")
    names = [_words(name) for part in message.walk() if (name := part.get_filename())]
    heading = Content(subject, subject and f"# {subject}", metadata={"attachments": ", ".join(names)})
    return replace(
        concatenated([heading, *map(_trimmed, bodies), *map(read_attachment, attached)]),
        anchors=(),
        authors=senders,
        published_at=parse_date(_header(message, "date")),
        media_type="message/rfc822",
    )


def _trimmed(body: Content) -> Content:
    text = body.text.strip("\n")
    return replace(body, text=text, links=relocated(body.text, body.links, text))


def _senders(message: Message) -> tuple[str, ...]:
    # Split before decoding, since an encoded name may hold a comma.
    return tuple(_words(said) for sender in getaddresses([_raw_header(message, "from")]) for said in sender)


def _name_of(message: Message) -> str:
    return next(filter(None, _senders(message)), "The sender")


def _shown(part: Message, depth: int) -> list[Message]:
    """The bodies and attachments that a mail program shows, in order. A forwarded message comes before its own."""
    if depth > DEEPEST_NESTING:
        raise ExtractError(Cause.UNREADABLE, _TOO_DEEP)
    kind, payload = part.get_content_type(), part.get_payload()
    if not isinstance(payload, list):
        return [part]
    inner = [_shown(child, depth + 1) for child in payload if isinstance(child, Message)]
    if kind == "multipart/alternative":  # The richest form comes last.
        with_text = (form for form in reversed(inner) if any(_is_body(p, part) and _body(p).text.strip() for p in form))
        return next(with_text, [])
    return [part] * (kind == "message/rfc822" and bool(inner)) + [each for parts in inner for each in parts]


def _is_body(part: Message, message: Message) -> bool:
    kind = part.get_content_type()
    # A multipart whose boundary never comes is shown as it stands.
    readable = kind in ("text/plain", "text/html", "text/markdown") or kind.startswith("multipart/")
    return readable and (part is message or part.get_content_disposition() != "attachment")


def _body(part: Message, is_reply: bool | None = None) -> Content:
    """Its quotations are marked, unless `is_reply` is None."""
    data = part.get_payload(decode=True)
    text = (decode(data, f"charset={part.get_content_charset('')}") if isinstance(data, bytes) else "") or ""
    if part.get_content_type() == "text/html":
        root = parse(f"<body>{text}")
        if is_reply is not None:
            mark_quotations(root, is_reply)
        return read_tree(root)
    if str(part.get_param("format")).lower() == "flowed":
        text = _SOFT_BREAK.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return Content("", text)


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
