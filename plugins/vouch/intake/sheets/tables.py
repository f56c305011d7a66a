"""Write sheets as text: a heading for each sheet, and a table for each block of cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from vouch.intake.attempts import check_limit
from vouch.intake.link_addresses import stored_address
from vouch.intake.sheets.grid import MOST_CELLS, MOST_SHEETS, Block, Sheet
from vouch.records import Content, Link

_LONGEST_LISTED_CHARS = 80
_SPARE_CELLS = 10_000
_MOST_EMPTY_A_FILLED = 20

_Piece = tuple[str, str | None]  # Text, and the address that it links to.


def write_sheets(sheets: Iterable[Sheet], *, side_by_side: bool = True) -> Content:
    pieces, links, hidden, at, cells = list[str](), list[Link](), list[str](), 0, 0
    for number, sheet in enumerate(sheets, 1):
        check_limit(number, MOST_SHEETS, "sheets")
        check_limit(cells := cells + sheet.cells, MOST_CELLS, "cells")
        hidden.append(" ".join(sheet.hidden))
        for text, href in _sheet(sheet, side_by_side):
            if href and text and (url := stored_address(href)):
                links.append(Link(at, at + len(text), url))
            pieces.append(text)
            at += len(text)
    return Content("", "".join(pieces), tuple(hidden), links=tuple(links))


def _sheet(sheet: Sheet, side_by_side: bool) -> Iterator[_Piece]:
    blocks = sheet.blocks(side_by_side=side_by_side)
    if blocks and sheet.name:
        yield f"## Sheet: {' '.join(sheet.name.split())}\n\n", None
    spans = {(each.top, each.left): each.right for each in sheet.merged if each.right > each.left}
    for block in blocks:
        captions = _captions(sheet, block)
        for row in block.rows[:captions]:
            for at in block.columns:
                if text := sheet.at(row, at):
                    yield from ((text, sheet.links.get((row, at))), (" ", None))
            yield "\n\n", None
        if rows := block.rows[captions:]:
            wanted = set(block.columns)
            columns = sorted({at for row in rows for at in sheet.rows[row] if at in wanted})
            yield from _table(sheet, Block(rows, columns), spans)


def _captions(sheet: Sheet, block: Block) -> int:
    """How many of a block's first rows are titles or notes, and not its table."""
    wanted = set(block.columns)
    filled = [[at for at in sheet.rows[row] if at in wanted] for row in block.rows]
    if len(block.rows) == 1 and len(filled[0]) == 1:
        return 1
    if len(block.columns) == 1:
        is_prose = any(len(sheet.at(row, block.columns[0])) > _LONGEST_LISTED_CHARS for row in block.rows)
        return len(block.rows) if is_prose else 0
    widest = max(map(len, filled))
    # A lone cell further right may head a column of a narrow table.
    return next(
        (
            count
            for count, columns in enumerate(filled)
            if (len(columns) > 1 and 3 * len(columns) > widest) or (len(columns) > 2 or columns[0] != block.columns[0])
        ),
        len(block.rows),
    )


def _table(sheet: Sheet, block: Block, spans: dict[tuple[int, int], int]) -> Iterator[_Piece]:
    rows, columns = block
    filled = sum(len(sheet.rows[row]) for row in rows)
    if len(rows) * len(columns) > _SPARE_CELLS + _MOST_EMPTY_A_FILLED * filled:
        check_limit(len(rows) * len(columns), MOST_CELLS, "cells")
    header = [sheet.at(rows[0], at) for at in columns]
    groups = [(at, spans[rows[0], at]) for at in columns if (rows[0], at) in spans]
    if not groups and "" in header[1:] and sheet.is_header(rows[1:], columns):  # CSV cannot merge cells.
        starts = [at for at, text in zip(columns, header, strict=True) if text]
        groups = [(left, after - 1) for left, after in pairwise([*starts, columns[-1] + 1])]
    if groups and len(rows) > 2 and all(sheet.at(rows[1], left) for left, _ in groups):
        # A header over several columns belongs to each of them.
        above = {at: sheet.at(rows[0], left) for left, right in groups for at in columns if left <= at <= right}
        pairs = zip(columns, header, strict=True)
        header = [" ".join(dict.fromkeys([above.get(at, own), sheet.at(rows[1], at)])).strip() for at, own in pairs]
        rows = rows[1:]
    yield _line(header), None
    if len(rows) > 1:
        yield _line(["---"] * len(columns)), None
    for row in rows[1:]:
        if sheet.links:
            for at in columns:
                yield from (("| ", None), (_escaped(sheet.at(row, at)), sheet.links.get((row, at))), (" ", None))
            yield "|\n", None
        else:
            yield _line([sheet.rows[row].get(at, "") for at in columns]), None
    yield "\n", None


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |\n"


def _escaped(text: str) -> str:
    return text.replace("|", "\\|")
