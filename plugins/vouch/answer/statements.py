"""Cut a passage into the sentences, rows and code that an answer may quote, and quote them so that they stand alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from threading import Lock

from cachetools import LRUCache, cached

from vouch.records import Citation, Origin, Sentence, ServedText, Span
from vouch.text.blocks import unwrap
from vouch.text.outline import Node, outline
from vouch.text.passages import SEPARATOR, path_of
from vouch.text.sentences import sentences_of

_LONGEST_CODE, _LONGEST_LABEL, _LONGEST_SEQUEL = 1500, 200, 900
_LEANS_BACK = re.compile(r"(?:It|Its|They|Their|He|She|His|Her|This|These|That|Those|Such|However|Otherwise)\b")
_CELL_END = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Statement:
    """A sentence, a table row or a block of code, in the block `node`."""

    span: Span
    node: Node


# Only offsets are kept, so nothing that is purged stays in memory.
@cached(LRUCache(maxsize=128), key=lambda served: (served.content_hash, served.masks), lock=Lock())
def nodes_of(served: ServedText) -> list[Node]:
    return outline(served.text)


def statements_in(served: ServedText, span: Span, *, contested_too: bool = False) -> list[Statement]:
    """Those that overlap the span, and no mask. Headings, terms and table headers are their labels."""
    found = []
    for node in nodes_of(served):
        if node.span.overlaps(span) and not node.is_label and node.header != node.span:
            found += [Statement(each, node) for each in _spans(served.text, node, span) if not served.hides(each)]
    return [each for each in found if contested_too or not served.contests(each.span)]


def _spans(text: str, node: Node, within: Span) -> Iterator[Span]:
    if node.kind in ("paragraph", "item"):
        yield from filter(within.overlaps, sentences_of(text, node.as_block()))
    elif node.span.end - node.span.start <= _LONGEST_CODE:
        yield node.span
    else:
        yield Span(max(node.span.start, within.start), min(node.span.end, within.end))


def words_of(served: ServedText, statement: Statement) -> str:
    """As a model should read it: on one line, and each cell after its column's name."""
    text, header = statement.span.of(served.text), statement.node.header
    if header is None:
        return unwrap(text)
    names, cells = (map(str.strip, _CELL_END.split(each)) for each in (header.of(served.text), text))
    return "; ".join(f"{name}: {cell}".lstrip(": ") for name, cell in zip(names, cells, strict=False) if cell) + "."


def path_to(served: ServedText, statement: Statement) -> str:
    return path_of(served.title, served.text, statement.node)


def completed(served: ServedText, chosen: Sequence[Statement]) -> list[Statement]:
    """With the sentence that the first leans on, and the code or list that the last announces or is a part of."""
    first, last = chosen[0], chosen[-1]
    earlier = statements_in(served, Span(first.node.span.start, first.span.start))
    earlier = [each for each in earlier if each.span.end <= first.span.start][-1:]
    whole = [*(earlier if _LEANS_BACK.match(first.span.of(served.text)) else []), *chosen]
    announced = last.span.of(served.text).endswith(":") or (last.node.kind == "item" and len(chosen) > 1)
    for each in statements_in(served, Span(last.span.end, last.span.end + _LONGEST_SEQUEL)):
        follows = each.node.kind == "code" or (announced and each.node.kind in ("item", "row"))
        if each.span.start >= last.span.end:
            if each.node.path != last.node.path or not (follows or (announced and whole[-1] is last)):
                break
            whole.append(each)
    return whole


def quote(served: ServedText, statements: Sequence[Statement], confidence: float) -> list[Sentence]:
    """A sentence for each run of prose, block of code and table. An entry's first opens with its terms."""
    sentences, terms = list[Sentence](), tuple[Span, ...]()
    for _, group in groupby(statements, lambda each: each.node.header or each.node.span):
        run = list(group)
        node, spans = run[0].node, [each.span for each in run]
        if node.header:
            spans = [node.header, *spans] if not served.hides(node.header) else spans
            text = "\n".join(span.of(served.text) for span in spans)
        elif node.kind == "code":
            text = spans[0].of(served.text)
        else:
            if node.kind == "item" and spans[0].start == node.span.start:  # With its number.
                spans[0] = Span(served.text.rfind("\n", 0, node.span.start) + 1, spans[0].end)
            spans = _joined(served, [*(_label(served, node) if node.terms != terms else []), *spans])
            terms = node.terms
            text = " … ".join(unwrap(span.of(served.text)) for span in spans)
        citations = tuple(_cite(served, node, span) for span in _joined(served, spans))
        sentences.append(Sentence(text, Origin.RETRIEVED, round(confidence, 3), citations))
    return sentences


def _label(served: ServedText, node: Node) -> list[Span]:
    """The terms of its entry. Of a long signature, the name is enough."""
    terms = [each for each in node.terms[-2:] if not served.hides(each)]
    names = [(each, each.of(served.text).find("(")) for each in terms]
    return [
        each if each.end - each.start <= _LONGEST_LABEL or at < 1 else Span(each.start, each.start + at)
        for each, at in names
    ]


def _joined(served: ServedText, spans: Sequence[Span]) -> list[Span]:
    """Neighbours become one span."""
    joined = [spans[0]]
    for span in spans[1:]:
        if served.text[joined[-1].end : span.start].strip():
            joined.append(span)
        else:
            joined[-1] = Span(joined[-1].start, span.end)
    return joined


def _cite(served: ServedText, node: Node, span: Span) -> Citation:
    section = path_of(served.title, served.text, node).removeprefix(served.title).removeprefix(SEPARATOR)
    return replace(served.cite(span), section=section)
