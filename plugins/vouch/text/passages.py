"""Group blocks into the passages that are embedded once and shared by every stage, search and the wiki."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from vouch.records import Span, sha256
from vouch.text.blocks import Block, split_blocks, unwrap
from vouch.text.sentences import sentences_of

# About 200 tokens of prose, which leaves a small embedding model room for the context.
PASSAGE_CHARS = 900
# A heading starts a new passage once this much is gathered; less would make passages of bare headings.
_SECTION_CHARS = 200
_CONTEXT_CHARS = 160
# Each of these is a token. In code and tables they cost time, and push the words out of the model's window.
_SYMBOLS = re.compile(r"[`|_\[\]{}()<>=*\\~^]+|(?<!\S)#+(?!\S)|-{3,}|\.{3,}")


@dataclass(frozen=True)
class Passage:
    """`context` is the title and heading above the passage, which its own words often leave out."""

    span: Span
    context: str
    text: str

    @property
    def embedded_text(self) -> str:
        return unwrap(_SYMBOLS.sub(" ", self._in_context)) or self._in_context

    @property
    def text_hash(self) -> str:
        return sha256(self._in_context)

    @property
    def _in_context(self) -> str:
        return unwrap(f"{self.context}: {self.text}" if self.context else self.text)


def split_passages(title: str, text: str) -> list[Passage]:
    groups: list[tuple[Span, str]] = []
    for block in split_blocks(text):
        for piece in _pieces(text, block):
            if groups and _fits(groups[-1][0], piece, block):
                groups[-1] = Span(groups[-1][0].start, piece.end), groups[-1][1]
            else:
                groups.append((piece, block.heading))
    return [Passage(span, _context(title, heading, span.of(text)), span.of(text)) for span, heading in groups]


def _fits(gathered: Span, piece: Span, block: Block) -> bool:
    if gathered.end - gathered.start < _SECTION_CHARS:
        return piece.end - gathered.start <= PASSAGE_CHARS + _SECTION_CHARS
    return block.kind != "heading" and piece.end - gathered.start <= PASSAGE_CHARS


def _context(title: str, heading: str, text: str) -> str:
    parts = dict.fromkeys(part for part in (title, heading) if part and not text.startswith(part))
    return " › ".join(part[:_CONTEXT_CHARS] for part in parts)


def _pieces(text: str, block: Block) -> Iterator[Span]:
    if block.span.end - block.span.start <= PASSAGE_CHARS:
        yield block.span
        return
    for start, end in list(sentences_of(text, block)) or [block.span]:
        while end - start > PASSAGE_CHARS:
            window = start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS
            cut = next((at for gap in "\n " if (at := text.rfind(gap, *window)) > 0), window[1])
            yield Span(start, cut)
            start = cut + 1 if text[cut].isspace() else cut
        if start < end:
            yield Span(start, end)
