"""Blank spans out of text without moving any offset."""

import re
from collections.abc import Iterable

from vouch.records import Span

MASK = "█"
_VISIBLE = re.compile(r"[^\n]")


def mask(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        if start < end:
            parts += [text[done:start], _VISIBLE.sub(MASK, text[start:end])]
            done = end
    return "".join(parts) + text[done:]


def masked_title(title: str, text: str, spans: Iterable[Span]) -> str:
    """The title without whatever it repeats of the masked spans."""
    for span in spans:
        if quoted := span.of(text).strip():
            title = title.replace(quoted, MASK * len(quoted))
    return title
