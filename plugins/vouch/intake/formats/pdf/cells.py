"""Arrange a table's text in rows and columns, by the lines that are drawn in it and by its white space."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from vouch.intake.formats.pdf.layout import Row, Run
from vouch.intake.formats.pdf.rulings import Rulings

FIGURE = re.compile(r"[^\w]{0,3}\d[\d\s.,:/%*†‡()–-]*(?:\^?\[?\w\]?)?|[-–—†‡#*]+|n[./]?a\.?", re.IGNORECASE)
_LEADER = re.compile(r"(?: ?[.…]){4,} ?")
_OVERLAPPING_EM, _TIGHT_STEP_RATIO = 0.85, 0.87

Column = tuple[float, float]  # Left and right.
_Cells = dict[int, list[Run]]  # By column.


def columns_of(lines: Sequence[Row]) -> list[Column]:
    """From the fullest lines first, so that a heading over two columns does not make them one."""
    counts = Counter(len(line) for line in lines if len(line) > 1)
    usual = max(counts, key=lambda count: (counts[count] * count, count), default=1)
    columns: list[Column] = []
    for line in sorted(lines, key=lambda line: (-len(line), line[0].baseline)):
        for run in line:
            under = overlapped(run, columns)
            if not under and (len(line) >= usual or len(line) > 1 or not columns):
                columns = sorted([*columns, (run.left, run.right)])
            elif len(under) == 1 and sum(overlapped(other, columns) == under for other in line) == 1:
                left, right = columns[under[0]]
                columns[under[0]] = min(left, run.left), max(right, run.right)
    # A heading that is centred over a column of figures may miss them altogether.
    for at in reversed(range(len(columns) - 1)):
        used = [
            {index for index, line in enumerate(lines) for run in line if overlapped(run, columns) == [each]}
            for each in (at, at + 1)
        ]
        if used[0].isdisjoint(used[1]) and (at or min(map(len, used)) < 2):
            columns[at : at + 2] = [(columns[at][0], columns[at + 1][1])]
    return columns


def overlapped(run: Run, columns: Sequence[Column]) -> list[int]:
    return [at for at, (left, right) in enumerate(columns) if run.left < right and left < run.right]


def spaced_cells(lines: Sequence[Row], rulings: Rulings) -> list[list[str]]:
    """For a table whose columns are parted by white space. It may have lines between some of its rows."""
    columns = columns_of(lines)
    placed = [_placed(line, columns) for line in lines]
    ruled = [_is_ruled(above, below, rulings) for above, below in pairwise(lines)]
    return [_texts(row, len(columns)) for row in _rows(placed, ruled)]


def ruled_cells(lines: Sequence[Row], grid: Rulings, xs: Sequence[float], ys: Sequence[float]) -> list[list[str]]:
    """For a grid with these edges, left to right and bottom to top. A cell that spans rows is repeated."""
    cells: dict[tuple[int, int], list[Run]] = {}
    origins = _origins(grid, xs, ys)
    for run in (run for line in lines for run in line):
        column = min(max(bisect(xs, (run.left + run.right) / 2), 1), len(xs) - 1) - 1
        row = len(ys) - 1 - min(max(bisect(ys, run.middle), 1), len(ys) - 1)
        cells.setdefault(origins[row, column], []).append(run)
    for (row, left), runs in list(cells.items()):
        # Stripes leave every other row without upright lines.
        columns = [bisect(xs, run.left + 1) - 1 for run in runs]
        is_parted = all(run.right < xs[min(at + 1, len(xs) - 1)] + 1 for run, at in zip(runs, columns, strict=True))
        if is_parted and any(
            a.is_level_with(b) and i != j for (a, i), (b, j) in pairwise(zip(runs, columns, strict=True))
        ):
            del cells[row, left]
            for run, at in zip(runs, columns, strict=True):
                cells.setdefault((row, max(at, 0)), []).append(run)
    table, width = list[list[str]](), len(xs) - 1
    for row in range(len(ys) - 1):
        own = {column: cells[row, column] for column in range(width) if (row, column) in cells}
        if not own:
            continue
        spanning = {at: own[at] for at in own if row + 2 < len(ys) and origins[row + 1, at] == (row, at)}
        parts = _unruled_rows({at: runs for at, runs in own.items() if at not in spanning})
        parts[0] = parts[0] | spanning
        for column in range(width):
            top, left = origins[row, column]
            if 0 < top < row and left == column and column not in own:
                parts[0][column] = cells.get((top, left), [])
        table += (_texts(part, width) for part in parts)
    used = [column for column in range(width) if any(row[column] for row in table)]
    return [[row[column] for column in used] for row in table]


def _origins(grid: Rulings, xs: Sequence[float], ys: Sequence[float]) -> dict[tuple[int, int], tuple[int, int]]:
    """For each place, the first place of the cell that covers it."""
    origins: dict[tuple[int, int], tuple[int, int]] = {}
    downs = [[rule for rule in grid.down if rule.at == x] for x in xs]
    for row, (top, bottom) in enumerate(pairwise(reversed(ys))):
        above = [rule for rule in grid.across if rule.at == top]
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not any(rule.covers((top + bottom) / 2) for rule in downs[column]):
                origins[row, column] = origins[row, column - 1]
            elif row and not any(rule.covers((left + right) / 2) for rule in above):
                origins[row, column] = origins[row - 1, column]
            else:
                origins[row, column] = row, column
    return origins


def _unruled_rows(cells: _Cells) -> list[_Cells]:
    """A row between two lines is several, if it has figures above one another."""
    lines: list[_Cells] = []
    for run, column in sorted(
        ((run, at) for at, runs in cells.items() for run in runs), key=lambda pair: -pair[0].baseline
    ):
        if not lines or not _first(lines[-1]).is_level_with(run):
            lines.append({})
        lines[-1].setdefault(column, []).append(run)
    with_figures = [line for line in lines if len(line) > 1 and _figures(line)]
    labelled = sum(min(cells) in line for line in with_figures)
    return _rows(lines, [False] * (len(lines) - 1)) if labelled > 1 + (len(lines) > 2) else [dict(cells)]


def _placed(line: Row, columns: Sequence[Column]) -> _Cells:
    cells: _Cells = {}
    for run in line:
        nearest = min(range(len(columns)), key=lambda at: max(columns[at][0] - run.right, run.left - columns[at][1]))
        cells.setdefault(next(iter(overlapped(run, columns)), nearest), []).append(run)
    return cells


def _is_ruled(above: Row, below: Row, rulings: Rulings) -> bool:
    between = [rule for rule in rulings.across if below[0].middle < rule.at < above[0].middle]
    return any(rule.covers((run.left + run.right) / 2) for rule in between for run in below)


def _rows(lines: Sequence[_Cells], ruled: Sequence[bool]) -> list[_Cells]:
    """Join the lines of wrapped cells. `ruled` says whether a line is drawn below each but the last."""
    steps = [_first(above).baseline - _first(below).baseline for above, below in pairwise(lines)]
    full = [step for step, line in zip(steps, lines[1:], strict=True) if 0 in line and len(line) > 1 and _opens(line)]
    row_step = median(full or steps or [0])
    body = next((at for at, line in enumerate(lines) if 0 in line and _figures(line)), 0)
    # Where most rows have a line below them, so have all.
    all_ruled = sum(ruled) > 2 and sum(ruled) >= 0.7 * len(full)
    rows = [dict(line) for line in lines[:1]]
    for at, (line, step, is_ruled) in enumerate(zip(lines[1:], steps, ruled, strict=True), 1):
        row, size = rows[-1], _first(line).size
        if is_ruled or not _figures(row).isdisjoint(_figures(line)):
            goes_on = False
        elif all_ruled or step < _OVERLAPPING_EM * size:
            goes_on = True
        elif at < body and (0 not in line or len(line) > 1):  # In the header, unless a heading spans those below it.
            goes_on = not _spans(row, line) and step < 2 * size
        elif step > 1.7 * size:
            goes_on = False
        elif 0 not in line:
            goes_on = not (_figures(line) and _figures(row)) and (
                len(line) < len(row) - 1 or len(line) == 1 or not _opens(line)
            )
        else:
            is_tight = step < _TIGHT_STEP_RATIO * row_step and not _text(row.get(0, [])).endswith(":")
            is_short = len(line) < len(row) or set(row) == {0}
            goes_on = is_tight or (not _opens(line) and is_short and not (_figures(line) and _figures(row)))
        if goes_on:
            for column, runs in line.items():
                row[column] = [*row.get(column, ()), *runs]
        else:
            rows.append(dict(line))
    return rows


def _spans(above: _Cells, below: _Cells) -> bool:
    under = [(min(run.left for run in runs), max(run.right for run in runs)) for runs in below.values()]
    return any(len(overlapped(run, under)) > 1 for runs in above.values() for run in runs)


def _opens(line: _Cells) -> bool:
    """Whether its first cell starts as a label does, and not in mid-phrase."""
    first = line[min(line)][0].text[0]
    return not (first.islower() or first in "(&")


def _first(line: _Cells) -> Run:
    return max((run for runs in line.values() for run in runs), key=lambda run: run.size)


def _figures(line: _Cells) -> set[int]:
    return {column for column, runs in line.items() if column and FIGURE.fullmatch(_text(runs))}


def _texts(row: _Cells, width: int) -> list[str]:
    return [_text(row.get(column, [])) for column in range(width)]


def _text(runs: Sequence[Run]) -> str:
    text = ""
    for run in runs:
        text += run.text if text[-1:] == "-" and text[-2:-1].isalpha() else f" {run.text}"
    return " ".join(_LEADER.sub(" ", text).split())
