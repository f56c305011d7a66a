"""The cells of a table's row, as extracted text writes it."""

import re

from vouch.records import Span

_CELL = re.compile(r"\| *((?:\\.|[^|\\])*?) *(?=\||$)")


def cell_spans(text: str, row: Span) -> list[Span]:
    """The last bar may be missing."""
    return [Span(*each.span(1)) for each in _CELL.finditer(text, *row) if each.start() < row.end - 1]
