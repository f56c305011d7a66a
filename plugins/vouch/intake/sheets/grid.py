"""A sheet's cells, and the blocks into which its empty rows and columns divide them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vouch.intake.attempts import check_limit

MOST_CELLS, MOST_SHEETS = 3_000_000, 1000
_FIGURE = re.compile(r"[^\w]{0,3}\d[\d\s.,:/%€$£)-]*")
_ROWS_COMPARED, _TALLEST_MERGE, _DEEPEST_CUTS = 20, 1000, 4

Place = tuple[int, int]  # Row and column.


class Range(NamedTuple):
    """Its last row and column are in it."""

    top: int
    left: int
    bottom: int
    right: int


class Block(NamedTuple):
    rows: list[int]
    columns: list[int]


@dataclass
class Sheet:
    """`rows` has the text of filled cells only, so that a stray cell far away costs nothing."""

    name: str = ""
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)
    merged: list[Range] = field(default_factory=list)
    bold: set[Place] = field(default_factory=set)
    links: dict[Place, str] = field(default_factory=dict)
    cells: int = 0

    def put(self, row: int, column: int, text: str, *, shown: bool = True) -> None:
        if not (text := " ".join(text.split())):
            return
        self.cells += 1
        check_limit(self.cells, MOST_CELLS, "cells")
        if shown:
            self.rows.setdefault(row, {})[column] = text
        else:
            self.hidden.append(text)

    def hide(self, rows: Iterable[int], columns: Iterable[int] = ()) -> None:
        self.hidden += (" ".join(self.rows.pop(row).values()) for row in sorted(set(rows) & self.rows.keys()))
        if unseen := set(columns):
            for cells in self.rows.values():
                self.hidden += (cells.pop(column) for column in list(cells) if column in unseen)

    def at(self, row: int, column: int) -> str:
        return self.rows.get(row, {}).get(column, "")

    def blocks(self, *, side_by_side: bool = True) -> list[Block]:
        """In reading order. A cell that is merged down is first repeated, so that every row stands alone."""
        for top, left, bottom, _ in self.merged:
            for row in range(top + 1, min(bottom, top + _TALLEST_MERGE) + 1):
                if self.rows.get(row) and self.at(top, left):
                    self.put(row, left, self.at(top, left))
        return self._cut(sorted(self.rows), None, _DEEPEST_CUTS if side_by_side else 0)

    def _cut(self, rows: Sequence[int], within: set[int] | None, cuts_left: int) -> list[Block]:
        blocks: list[Block] = []
        filled = [row for row in rows if (self.rows[row] if within is None else within & self.rows[row].keys())]
        for band in _stretches(filled):
            columns = sorted({at for row in band for at in self.rows[row] if within is None or at in within})
            if blocks and self._continues(blocks[-1], Block(band, columns)):
                blocks[-1].rows.extend(band)
            elif cuts_left and len(sides := self._sides(band, columns)) > 1:
                blocks += (block for side in sides for block in self._cut(band, set(side), cuts_left - 1))
            else:
                blocks.append(Block(band, columns))
        return blocks

    def _sides(self, rows: list[int], columns: list[int]) -> list[list[int]]:
        """An empty column parts two tables, unless what follows it has no labels of its own."""
        sides: list[list[int]] = []
        for side in _stretches(columns):
            own = {row for row in rows[:_ROWS_COMPARED] if any(self.at(row, at) for at in side)}
            beside = sides and sum(any(self.at(row, at) for at in sides[-1]) for row in own) >= len(own) - 1
            is_part = len(side) == 1 or (sides and len(sides[-1]) == 1) or self._has_figures(rows[1:], side[0])
            if beside and is_part and 2 * len(own) > len(rows[:_ROWS_COMPARED]):
                sides[-1] += side
            else:
                sides.append(side)
        return sides

    def _continues(self, above: Block, band: Block) -> bool:
        """Whether an empty row only spaces a table out: what follows it fits the columns, and has no header."""
        first, cells = band.rows[0], self.rows[band.rows[0]]
        own = [at for at in band.columns if at in cells]
        fits = set(band.columns) <= set(above.columns) and 2 * len(band.columns) > len(above.columns)
        if first - above.rows[-1] > 2 or len(own) < 2 or not fits:
            return False
        if all((first, at) in self.bold for at in own) and len(band.rows) > 1:
            return False
        figures = [at for at in own if self._has_figures(band.rows[1:], at) or self._has_figures(above.rows[1:], at)]
        return not figures or any(_FIGURE.fullmatch(cells[at]) for at in figures)

    def is_header(self, rows: Sequence[int], columns: Sequence[int]) -> bool:
        """Whether the first of these rows has a word in every column, and figures stand below some of them."""
        texts = [self.at(row, at) for row in rows[:1] for at in columns]
        are_words = all(text and not _FIGURE.fullmatch(text) for text in texts)
        return are_words and any(self._has_figures(rows[1:], at) for at in columns)

    def _has_figures(self, rows: Sequence[int], column: int) -> bool:
        values = [text for row in rows[:_ROWS_COMPARED] if (text := self.at(row, column))]
        return 2 * sum(bool(_FIGURE.fullmatch(text)) for text in values) > len(values)


def _stretches(numbers: Sequence[int]) -> Iterator[list[int]]:
    """Runs of consecutive numbers."""
    start = 0
    for end in range(1, len(numbers) + 1):
        if end == len(numbers) or numbers[end] > numbers[end - 1] + 1:
            yield list(numbers[start:end])
            start = end
