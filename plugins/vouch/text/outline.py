"""Where each block stands in its document: under which headings, in which entries, and below which table header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from vouch.records import Span
from vouch.text.blocks import Block, Kind, split_blocks

_LONGEST_TERM, _LONGEST_BARE_TERM, _MOST_WORDS_BEFORE_A_STOP = 2000, 120, 4
_CLAUSE_ENDS = (".", "!", "?", ":", ";", ",", "。")
# An option, a setting, a dotted name or a call. With no indented text below it, only these make a term.
_IDENTIFIER = re.compile(r"(?:\w+ ){0,2}(?:--?\w|[^\W\d]\w*[._(]\w|\w+\(\))")


@dataclass(frozen=True)
class Node:
    """A block in its place. The stacked terms of an entry make one node of the kind `term`.

    `headings` and `terms` are those above it, outermost first, and include a heading or term itself.
    """

    kind: Kind | Literal["term"]
    span: Span
    headings: tuple[Span, ...]
    terms: tuple[Span, ...]
    header: Span | None = None

    @property
    def path(self) -> tuple[Span, ...]:
        return self.headings + self.terms

    @property
    def is_label(self) -> bool:
        return self.kind in ("heading", "term")

    def as_block(self) -> Block:
        return Block("paragraph" if self.kind == "term" else self.kind, self.span, "")


def outline(text: str) -> list[Node]:
    nodes: list[Node] = []
    headings: list[tuple[int, Span]] = []
    # Each open entry's term, its indent, and the indent below which its description has ended.
    entries: list[tuple[Span, int, int]] = []
    for block, indent, body_indent in _with_terms(text, split_blocks(text)):
        header = None
        if block.kind == "heading":
            level = _lead(text, block.span).count("#") or (2 if nodes else 1)
            headings, entries = [*(each for each in headings if each[0] < level), (level, block.span)], []
        elif body_indent is not None:
            entries = [*(each for each in entries if each[1] < indent), (block.span, indent, body_indent)]
        elif block.kind in ("paragraph", "item"):  # Code and tables are never indented.
            entries = [each for each in entries if each[2] <= indent]
        elif block.kind == "row":
            above = nodes[-1] if nodes and nodes[-1].kind == "row" else None
            same_table = above and "\n\n" not in text[above.span.end : block.span.start]
            header = above.header if above and same_table else block.span
        kind: Kind | Literal["term"] = block.kind if body_indent is None else "term"
        nodes.append(Node(kind, block.span, tuple(e[1] for e in headings), tuple(e[0] for e in entries), header))
    return nodes


def _with_terms(text: str, blocks: Sequence[Block]) -> Iterator[tuple[Block, int, int | None]]:
    """Each block with its indent and, if it is a term, the least indent of its description."""
    indents = [len(lead := _lead(text, block.span)) - len(lead.lstrip()) for block in blocks]
    found: list[tuple[Block, int, int | None]] = []
    for block, indent in zip(reversed(blocks), reversed(indents), strict=True):
        body_indent = None
        if found and block.kind == "paragraph" and block.span.end - block.span.start <= _LONGEST_TERM:
            (below, below_indent, below_body), words = found[-1], block.span.of(text)
            is_sentence = words.endswith(_CLAUSE_ENDS) and len(words.split()) > _MOST_WORDS_BEFORE_A_STOP
            is_bare = len(words) <= _LONGEST_BARE_TERM and "\n" not in words and not is_sentence
            is_identifier = is_bare and bool(_IDENTIFIER.match(words)) and not words.endswith(":")
            if below_body is not None and below_indent == indent:
                if is_identifier or (is_bare and below_body > indent and not words.endswith(_CLAUSE_ENDS)):
                    found[-1] = replace(below, span=Span(block.span.start, below.span.end)), indent, below_body
                    continue
            elif below.kind in ("paragraph", "item") and below_indent > indent and not is_sentence:
                body_indent = indent + 1
            elif is_identifier and below.kind != "heading" and below_indent >= indent:
                body_indent = indent
        found.append((block, indent, body_indent))
    return reversed(found)


def _lead(text: str, span: Span) -> str:
    """What stands before a block on its line: an indent, and the marker of a heading or an item."""
    return text[text.rfind("\n", 0, span.start) + 1 : span.start]
