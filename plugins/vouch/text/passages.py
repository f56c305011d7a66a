"""Cut a document along its structure into the passages that are embedded once, for every stage, search and the wiki."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from vouch.records import Span, sha256
from vouch.text.blocks import unwrap
from vouch.text.outline import Node, outline
from vouch.text.quoted_history import QUOTED
from vouch.text.sentences import sentences_of

# About 200 tokens of prose, which leaves a small embedding model room for the context.
PASSAGE_CHARS = 900
# A heading or an entry starts a new passage once this much is gathered. Less would make passages of a few words.
_SECTION_CHARS, _ENTRY_CHARS = 120, 200
_TITLE_CHARS, _LABEL_CHARS, _HEADER_CHARS, _MOST_LABELS = 160, 80, 300, 4
_EMBEDDED_A_TABLE = 50  # Passages.
_EMBEDDED_CODE_CHARS = 240
SEPARATOR = " › "
_LONG_ARGUMENTS = re.compile(r"(?<=\w)\(.{60,}")
_LONGEST_CAPTION = 40
# Each of these is a token. In code and tables they cost time, and push the words out of the model's window.
_SYMBOLS = re.compile(r"[`|_\[\]{}()<>=*\\~^]+|(?<!\S)#+(?!\S)|-{3,}|\.{3,}")


@dataclass(frozen=True)
class Passage:
    """`context` is the title, headings and terms above it and, on a second line, a table header that it lacks."""

    span: Span
    context: str
    text: str
    gist: str  # What is embedded of the text. The rest of a listing or of a long table is found by its keywords.

    @cached_property
    def embedded_text(self) -> str:
        return for_models(self.context, self.gist)

    @cached_property
    def text_hash(self) -> str:
        return sha256(self.embedded_text)


def for_models(context: str, text: str) -> str:
    """The text on one line without markup, after as much of its context as it does not open with."""
    labels = [each for each in context.split(SEPARATOR) if each and each not in text[: len(each) + _TITLE_CHARS]]
    whole = f"{SEPARATOR.join(labels)}: {text}" if labels else text
    return unwrap(_SYMBOLS.sub(" ", whole)) or unwrap(whole)


def split_passages(title: str, text: str) -> list[Passage]:
    groups: list[list[tuple[Span, Node]]] = []
    for unit in _units(text, outline(text)):
        if groups and _fits(groups[-1], unit) and _is_quoted(text, groups[-1][-1][1]) == _is_quoted(text, unit[0][1]):
            groups[-1] += unit
        else:
            groups.append(unit)
    passages, counts = [], Counter[Span | None]()
    for group in groups:
        passage, header = _passage(title, text, group), group[0][1].header
        counts[header] += 1
        is_late = header is not None and counts[header] > _EMBEDDED_A_TABLE and group[-1][1].header == header
        passages.append(replace(passage, gist="") if is_late else passage)
    return passages


def _is_quoted(text: str, node: Node) -> bool:
    """One passage has one writer."""
    return any(text.startswith(QUOTED, heading.start) for heading in node.headings)


def path_of(title: str, text: str, node: Node) -> str:
    """The title, and the innermost headings and terms above a node."""
    labels = [unwrap(_LONG_ARGUMENTS.sub("()", span.of(text)))[:_LABEL_CHARS] for span in node.path]
    below_title = [each for each in dict.fromkeys(labels) if each != title[:_LABEL_CHARS]]
    return SEPARATOR.join(filter(None, [title[:_TITLE_CHARS], *below_title[-_MOST_LABELS:]]))


def _passage(title: str, text: str, group: Sequence[tuple[Span, Node]]) -> Passage:
    span, first = Span(group[0][0].start, group[-1][0].end), group[0][1]
    context = path_of(title, text, next(node for piece, node in group if 2 * piece.end >= span.start + span.end))
    if first.header and first.header.start < span.start:
        context += f"\n{first.header.of(text)[:_HEADER_CHARS]}"
    return Passage(span, context, span.of(text), _gist(text, group))


def _gist(text: str, group: Sequence[tuple[Span, Node]]) -> str:
    """All but the later lines of each listing. Those that fill passages of their own then share one vector."""
    kept, at = [], group[0][0].start
    for piece, node in group:
        last = node.span.start + _EMBEDDED_CODE_CHARS if node.kind == "code" else piece.end
        kept.append(text[at : min(piece.end, last)])
        at = piece.end
    return "".join(kept)


def _units(text: str, nodes: Sequence[Node]) -> Iterator[list[tuple[Span, Node]]]:
    """What is never cut apart: a label, a header or a sentence that ends in a colon, and the block after it."""
    unit: list[tuple[Span, Node]] = []
    for node in nodes:
        for piece in _pieces(text, node):
            if unit:
                last, above = unit[-1]
                is_caption = last.end - last.start <= _LONGEST_CAPTION and text[last.end - 1].isalpha()
                announces = above.kind == "paragraph" and (is_caption or text[last.end - 1] == ":")
                leads_on = above.is_label or last == above.header or announces
                if not leads_on or piece.end - unit[0][0].start > PASSAGE_CHARS + _ENTRY_CHARS:
                    yield unit
                    unit = []
            unit.append((piece, node))
    if unit:
        yield unit


def _fits(group: Sequence[tuple[Span, Node]], unit: Sequence[tuple[Span, Node]]) -> bool:
    gathered, together = (part[-1][0].end - group[0][0].start for part in (group, unit))
    if gathered < _SECTION_CHARS:
        return together <= PASSAGE_CHARS + _ENTRY_CHARS
    opens = unit[0][1].kind
    return together <= PASSAGE_CHARS and opens != "heading" and (opens != "term" or gathered < _ENTRY_CHARS)


def _pieces(text: str, node: Node) -> Iterator[Span]:
    if node.span.end - node.span.start <= PASSAGE_CHARS:
        yield node.span
        return
    for start, end in list(sentences_of(text, node.as_block())) or [node.span]:
        while end - start > PASSAGE_CHARS:
            window = start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS
            cut = next((at for gap in "\n " if (at := text.rfind(gap, *window)) > 0), window[1])
            yield Span(start, cut)
            start = cut + 1 if text[cut].isspace() else cut
        if start < end:
            yield Span(start, end)
