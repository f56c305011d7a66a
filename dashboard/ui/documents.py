"""A document's text as headings, lists, tables and code. All of it is escaped, and none of it is read as Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ui.text import Highlight, Html, highlighted, plain
from vouch.records import Span
from vouch.text.blocks import unfenced
from vouch.text.outline import Node, outline
from vouch.text.secrets import MASK as SECRET_MASK
from vouch.text.tables import cell_spans

_MARKER = re.compile(r"([ \t]*)(\d{1,3}[.)]|[-*+•])?[ \t]*")
_CODE_SPAN = re.compile(r"(`{1,2})([^`<\n]+)\1")
_SECRET = re.compile(f"{SECRET_MASK}{{4,}}")
_FEWEST_IN_AN_OUTLINE, _LONG_CHARS, _DEEPEST_IN_AN_OUTLINE, _MOST_IN_AN_OUTLINE = 3, 3_000, 3, 60


class Rendering:
    """`masks` says why each masked span is masked."""

    def __init__(self, text: str, marks: Sequence[Highlight] = (), masks: Mapping[Span, str] | None = None) -> None:
        self._text, self._marks, self._masks = text, marks, masks or {}
        self._nodes = outline(text)

    def whole(self, title: str = "") -> Html:
        """Without its first heading, if that is the `title` that stands above it already."""
        repeats = self._nodes and self._nodes[0].kind == "heading" and self._nodes[0].span.of(self._text) == title
        return self._html(self._nodes[1:] if repeats and not self._is_marked(self._nodes[0]) else self._nodes)

    def around(self, span: Span, context_chars: int) -> Html:
        """The blocks near the span, under their heading, and a table's rows under its header."""
        near = [
            node
            for node in self._nodes
            if node.span.overlaps(Span(span.start - context_chars, span.end + context_chars))
        ]
        above = {near[0].header, *near[0].path[-1:]} - {node.span for node in near} if near else set()
        return self._html([*(node for node in self._nodes if node.span in above), *near])

    def contents(self) -> Html | None:
        """An outline, for a page that is long enough to need one."""
        headings = [
            node for node in self._nodes[1:] if node.kind == "heading" and len(node.headings) <= _DEEPEST_IN_AN_OUTLINE
        ]
        if len(headings) < _FEWEST_IN_AN_OUTLINE or len(self._text) < _LONG_CHARS:
            return None
        top = min(len(node.headings) for node in headings)
        links = (
            f'<a href="#at-{node.span.start}" '
            f'style="margin-left:{len(node.headings) - top}em">{plain(node.span.of(self._text))}</a>'
            for node in headings[:_MOST_IN_AN_OUTLINE]
        )
        return Html(f'<nav class="v-outline" aria-label="On this page">{"".join(links)}</nav>')

    def _is_marked(self, node: Node) -> bool:
        return any(mark.span.overlaps(node.span) for mark in self._marks)

    def _html(self, nodes: Sequence[Node]) -> Html:
        parts: list[str] = []
        for (kind, header), run in groupby(nodes, lambda node: (node.kind, node.header)):
            if header:
                parts.append(self._table(list(run), header))
            elif kind == "item":
                parts.append(f"<ul>{''.join(map(self._item, run))}</ul>")
            else:
                parts += map(self._block, run)
        return Html(f'<div class="v-document">{"".join(parts)}</div>')

    def _block(self, node: Node) -> str:
        if node.kind == "code":
            code = unfenced(node.span.of(self._text))
            start = node.span.start + node.span.of(self._text).find("\n") + 1
            return f"<pre><code>{self._words(Span(start, start + len(code)), is_code=True)}</code></pre>"
        if node.kind == "heading":
            level = min(len(node.headings) + 1, 6)
            return f'<h{level} id="at-{node.span.start}">{self._words(node.span)}</h{level}>'
        depth, kind = len(node.terms) - node.is_label, ' class="v-term"' if node.is_label else ""
        return f'<p{kind} style="margin-left:{1.5 * depth}em">{self._words(node.span)}</p>'

    def _item(self, node: Node) -> str:
        """Each keeps its own number, since code between two steps would start a list's count again."""
        found = _MARKER.match(self._text, self._text.rfind("\n", 0, node.span.start) + 1)
        indent, marker = (found[1], found[2] or "") if found else ("", "")
        style = f"margin-left:{0.6 * len(indent)}em;list-style-type:'{marker if marker[:1].isdigit() else '•'} '"
        return f'<li style="{style}">{self._words(node.span)}</li>'

    def _table(self, rows: Sequence[Node], header: Span) -> str:
        def cells(row: Span) -> Iterator[str]:
            tag = "th" if row == header else "td"
            for cell in cell_spans(self._text, row):
                yield f"<{tag}>{self._words(cell).replace(chr(92) + '|', '|')}</{tag}>"

        body = "".join(f"<tr>{''.join(cells(row.span))}</tr>" for row in rows)
        return f'<div class="v-table"><table>{body}</table></div>'

    def _words(self, span: Span, *, is_code: bool = False) -> str:
        parts, at = [], span.start
        for mask, why in sorted(each for each in self._masks.items() if each[0].overlaps(span)):
            parts += [self._marked(Span(at, max(at, mask.start))), _mask(why)]
            at = min(max(at, mask.end), span.end)
        html = _SECRET.sub(_mask("a password or a key"), "".join([*parts, self._marked(Span(at, span.end))]))
        return html if is_code else _CODE_SPAN.sub(r"<code>\2</code>", html)

    def _marked(self, span: Span) -> str:
        moved = (
            mark._replace(span=Span(mark.span.start - span.start, mark.span.end - span.start)) for mark in self._marks
        )
        return highlighted(span.of(self._text), moved)


def _mask(why: str) -> str:
    return f'<span class="v-mask">Masked: {plain(why)}</span>'
