"""Cut a block into the windows that are scored, so that the words around an injection cannot dilute it."""

import re
from collections.abc import Iterator

from vouch.records import Span
from vouch.text.blocks import Block
from vouch.text.sentences import sentences_of

LONGEST_CHARS = 400
_WINDOW_CHARS = 240
_WINDOW_STEP_CHARS = 100
_LINE = re.compile(r"\S[^\n]*")
_CELL = re.compile(r"[^|\s][^|]*")
_SPACE = re.compile(r"\s")
_CLAUSE_BREAK = re.compile(r"(?<=[.!?;])\s|\s[(\[]|[)\]](?=[\s.]|$)|<!--|-->|</?\w[^<>]{0,80}>|\s[—–]\s|/\*|\*/")


def pieces_of(text: str, block: Block) -> list[Span]:
    """Sentences of prose, cells of a row, lines of code."""
    if block.kind == "heading":
        return [block.span]
    if block.kind in ("code", "row"):
        pattern = _LINE if block.kind == "code" else _CELL
        return [Span(*found.span()) for found in pattern.finditer(text, *block.span) if found[0][:3] != "```"]
    return list(sentences_of(text, block))


def clauses_of(text: str, piece: Span) -> Iterator[Span]:
    """Asides, comments and run-on sentences inside a piece."""
    start = piece.start
    for found in _CLAUSE_BREAK.finditer(text, *piece):
        yield Span(start, found.start())
        start = found.end()
    if start != piece.start:
        yield Span(start, piece.end)


def windows_of(text: str, piece: Span) -> Iterator[Span]:
    """Overlapping parts of a piece that is too long to judge whole."""
    for start in range(piece.start, piece.end - _WINDOW_CHARS + _WINDOW_STEP_CHARS, _WINDOW_STEP_CHARS):
        first = start if start == piece.start else _word_end(text, start, piece.end)
        yield Span(first, _word_end(text, min(start + _WINDOW_CHARS, piece.end), piece.end))


def _word_end(text: str, at: int, limit: int) -> int:
    space = _SPACE.search(text, at, min(at + 30, limit))
    return space.start() if space else at
