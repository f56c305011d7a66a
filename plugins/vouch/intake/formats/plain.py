"""Plain text, kept as it was written."""

from vouch.intake.attempts import Part
from vouch.intake.formats.file import File
from vouch.records import Content

_LONGEST_TITLE = 120


def recognises(file: File) -> bool:
    return bool(file.text) and not file.data.startswith((b"PK\x03\x04", b"{\\rtf"))


def read(file: File) -> list[Part]:
    return [Part(Content(first_line_title(file.text), file.text))]


def first_line_title(text: str) -> str:
    """The first line, if it reads like a title and not like the start of a paragraph."""
    first, _, rest = text.strip()[:1000].partition("\n")
    runs_on = rest[:1].islower() or first.rstrip().endswith((".", ",", ";", ":"))
    return "" if runs_on or len(first) > _LONGEST_TITLE or not any(map(str.isalnum, first)) else first.strip()
