"""Markdown."""

import re

from vouch.intake.attempts import Part
from vouch.intake.formats.file import File
from vouch.intake.formats.plain import first_line_title
from vouch.records import Content


def recognises(file: File) -> bool:
    return bool(re.match(r"\s*#{1,6} ", file.text))


def read(file: File) -> list[Part]:
    return [Part(Content(first_line_title(file.text).lstrip("# "), file.text, media_type="text/markdown"))]
