"""Fetched and typed text, shown as text: never read as Markdown or HTML, and so never loading anything.

Streamlit reads nearly every string as Markdown. Pass outside text through `literal` for a label or a heading, and
use `show` or `excerpt` for a body. Functions that return `Html` escape their arguments, and `draw` shows the result.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise
from typing import Literal, NamedTuple, NewType
from urllib.parse import urlencode, urlsplit

import streamlit as st

from ui.advice import without_commands
from vouch.errors import VouchError
from vouch.records import Span

Html = NewType("Html", str)
Tone = Literal["info", "good", "warn", "bad", "muted"]

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Characters that would reorder the text around them or end it early.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]")
_HEADING = re.compile(r"(?:\A|(?<=\n\n))#{1,6} [^<\n]+(?=\n\n)")
_WORD_JOINER = "\u2060"


class Highlight(NamedTuple):
    span: Span
    tone: Tone = "info"
    note: str = ""


def literal(text: str) -> str:
    """One line of Markdown that reads as `text`."""
    escaped = _PUNCTUATION.sub(r"\\\g<0>", " ".join(_CONTROLS.sub(" ", text).split()))
    # Addresses, emoji and icons are recognised after unescaping, so an invisible character has to break them up.
    return re.sub(r"\\[:@]|www(?=\\\.)|\\-(?=\\[->])|\\[<>](?=\\[-=])", rf"\g<0>{_WORD_JOINER}", escaped, flags=re.I)


def plain(text: str) -> Html:
    return Html(escape(_CONTROLS.sub("\ufffd", text)))


def strong(text: str) -> Html:
    return Html(f"<strong>{plain(text)}</strong>")


def with_code(text: str) -> Html:
    """Like `plain`, with what stands in backticks set as code."""
    return Html(re.sub(r"(`{1,2})([^`\n]+)\1", r"<code>\2</code>", plain(text)))


def advice(words: str) -> Html:
    """One of Vouch's own messages."""
    return with_code(without_commands(words))


def badge(label: str, tone: Tone = "muted") -> Html:
    return Html(f'<span class="v-badge v-{tone}">{plain(label)}</span>')


def link(url: str, label: str | None = None) -> Html:
    """A link that tells the other site nothing. Anything but a web address stays text."""
    try:
        on_the_web = urlsplit(url).scheme in ("http", "https")
    except ValueError:
        on_the_web = False
    if not on_the_web:
        return plain(label or url)
    return Html(f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{plain(label or url)}</a>')


def page_link(page: str, label: str, **parameters: str) -> Html:
    """A link to another page of the dashboard."""
    return Html(f'<a href="{page}?{escape(urlencode(parameters))}">{plain(label)}</a>')


def highlighted(text: str, highlights: Iterable[Highlight] = ()) -> Html:
    """`text` with its spans marked. Where spans overlap, the one given first shows."""
    marks = [mark for mark in highlights if mark.span.overlaps(Span(0, len(text)))]
    edges = sorted({0, len(text)} | {min(max(edge, 0), len(text)) for mark in marks for edge in mark.span})
    pieces = []
    for start, end in pairwise(edges):
        mark = next((mark for mark in marks if mark.span.start <= start and end <= mark.span.end), None)
        piece = plain(text[start:end])
        pieces.append(f'<mark class="v-{mark.tone}" title="{plain(mark.note)}">{piece}</mark>' if mark else piece)
    return Html("".join(pieces))


def draw(*parts: Html, style: Literal["line", "note", "body"] = "line") -> None:
    st.html(f'<div class="v-{style}">{" ".join(parts)}</div>')


def notice(words: Html, tone: Tone) -> None:
    """Words behind a coloured bar."""
    draw(Html(f'<div class="v-concern v-{tone}">{words}</div>'))


def show(text: str, highlights: Iterable[Highlight] = ()) -> None:
    """A body of text, with its line breaks and indentation. Headings are bold, and keep their marks."""
    draw(Html(_HEADING.sub(r"<strong>\g<0></strong>", highlighted(text, highlights))), style="body")


def excerpt(text: str, highlights: Sequence[Highlight], context_chars: int = 300) -> None:
    """The highlighted spans in their context, cut between words."""
    first, last = min(mark.span.start for mark in highlights), max(mark.span.end for mark in highlights)
    start, end = max(first - context_chars, 0), min(last + context_chars, len(text))
    if start > 0:
        start = text.find(" ", start, first) + 1 or start
    if end < len(text) and (space := text.rfind(" ", last, end)) > 0:
        end = space
    before, after = "… " if start > 0 else "", " …" if end < len(text) else ""
    shift = len(before) - start
    moved = [mark._replace(span=Span(mark.span.start + shift, mark.span.end + shift)) for mark in highlights]
    show(before + text[start:end] + after, moved)


def message(words: str) -> str:
    """Markdown for one of Vouch's own messages, which may name outside things and puts commands in backticks."""
    parts = re.split(r"(`[^`\n]+`)", without_commands(words) or words)
    return " ".join(part if index % 2 else literal(part) for index, part in enumerate(parts)).replace("` \\", "`\\")


def error(failure: VouchError) -> None:
    st.error("  \n".join(message(line) for line in str(failure).splitlines()), icon=":material/error:")
