"""Find a page's tables, with or without lines, and put one run in the place of each."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from vouch.intake.formats.pdf.cells import FIGURE, columns_of, overlapped, ruled_cells, spaced_cells
from vouch.intake.formats.pdf.false_tables import flowing_beside, is_table
from vouch.intake.formats.pdf.layout import Row, Run, body_size, runs_on
from vouch.intake.formats.pdf.rulings import Rulings, grids_of

_MARKER = re.compile(r"[^A-Za-z0-9]|o|\d{1,3}[.)]|\(\w{1,4}\)|[a-z][.)]|\[\w{1,8}\]")
_TYPED_RULE = re.compile(r"[-_=+ ]{6,}")
_CAPTION = re.compile(r"\w+\.? [\w.-]*\d[\w.-]*[.:] ")
_LEAST_FILLED_SHARE, _MOST_PLACES = 0.3, 20_000
_FARTHEST_ROW_EM, _FARTHEST_WRAP_EM, _FIGURES_APART_EM, _CELLS_APART_EM = 3.6, 1.5, 0.4, 0.45
_PROSE_CHARS, _PROSE_LINES = 32, 5

_Join = Callable[[list[Run]], Run]  # Makes one run of words.
_Found = tuple[list[Run], list[list[str]]]  # A table's runs, and its cells.


def with_tables(runs: list[Run], rulings: Rulings, join: _Join) -> list[Run]:
    """A table stands where its first run did."""
    tables: dict[int, Run | None] = {}

    def take(members: list[Run], cells: list[list[str]]) -> None:
        places = {id(run) for run in members}
        tables.update(dict.fromkeys(places))
        tables[next(id(run) for run in runs if id(run) in places)] = _as_run(members, cells)

    for grid in sorted(grids_of(rulings), key=lambda grid: -len(grid.across) * len(grid.down)):
        if found := _ruled([run for run in runs if run.upright and id(run) not in tables], grid, join):
            take(*found)
    for zone in _zones([run for run in runs if run.upright and id(run) not in tables]):
        for found in _spaced(_lines(zone), rulings, join):
            take(*found)
    return [replace(kept, words=()) for run in runs if (kept := tables.get(id(run), run))]


def _as_run(members: list[Run], cells: list[list[str]]) -> Run:
    left, right, top = min(r.left for r in members), max(r.right for r in members), max(r.baseline for r in members)
    text = " ".join(filter(None, (cell for row in cells for cell in row)))
    return Run(text, left, right, top, body_size(members), bold=False, fixed=False, cells=cells)


def _lines(runs: Sequence[Run]) -> list[Row]:
    lines: list[Row] = []
    for run in sorted(runs, key=lambda run: -run.baseline):
        if not lines or lines[-1][0].baseline - run.baseline > 0.4 * max(run.size, lines[-1][0].size):
            lines.append([])
        lines[-1].append(run)
    return [sorted(line, key=lambda run: run.left) for line in lines]


def _split(run: Run, parts_them: Callable[[Run, Run], bool], join: _Join) -> list[Run]:
    groups = [list(run.words[:1])]
    for before, word in pairwise(run.words):
        if parts_them(before, word):
            groups.append([])
        groups[-1].append(word)
    return [join(group) for group in groups if any(word.text.strip() for word in group)] if len(groups) > 1 else [run]


def _ruled(runs: list[Run], grid: Rulings, join: _Join) -> _Found | None:
    # An open table has no line at its outer edges.
    xs = _edges([rule.at for rule in grid.down], [end for rule in grid.across for end in rule[1:]])
    ys = _edges([rule.at for rule in grid.across], [end for rule in grid.down for end in rule[1:]])
    inside = [run for run in runs if xs[0] < (run.left + run.right) / 2 < xs[-1] and ys[0] < run.middle < ys[-1]]
    if len(xs) < 3 or len(ys) < 3 or len(inside) < 4 or len(xs) * len(ys) > _MOST_PLACES:
        return None

    def is_ruled(one: Run, other: Run) -> bool:
        return any(one.right - 2 < rule.at < other.left + 2 and rule.covers(one.middle) for rule in grid.down)

    lines = [[part for run in line for part in _split(run, is_ruled, join)] for line in _lines(inside)]
    # Lines that part only groups of columns leave figures side by side in one cell.
    crowded = [
        any(
            FIGURE.fullmatch(b.text) and not _MARKER.fullmatch(a.text) and a.text != "$" and not is_ruled(a, b)
            for a, b in pairwise(line)
        )
        for line in lines
    ]
    if 3 * sum(crowded) > len(lines):
        return None
    cells = ruled_cells(lines, grid, xs, ys)
    filled = [sum(map(bool, row)) for row in cells]
    if sum(count > 1 for count in filled) < 2 or sum(filled) < _LEAST_FILLED_SHARE * len(cells) * len(cells[0]):
        return None
    # A chart's grid has few of its places filled, and runs through its labels.
    crossed = sum(
        any(run.left + 2 < rule.at < run.right - 2 and rule.covers(run.middle) for rule in grid.down)
        for line in lines
        for run in line
    )
    is_sparse = sum(filled) < 0.12 * (len(xs) - 1) * (len(ys) - 1) and sum(filled) < 0.8 * len(cells) * len(cells[0])
    return None if 5 * crossed > len(inside) or is_sparse else (inside, cells)


def _edges(lines: list[float], ends: list[float]) -> list[float]:
    outer = [end for end in (min(ends), max(ends)) if not min(lines) - 6 < end < max(lines) + 6]
    return sorted({*lines, *outer})


def _zones(runs: list[Run]) -> Iterator[list[Run]]:
    """The page, or where it is set in columns of prose, each column and each stretch that crosses them."""
    unruled = (run for line in _lines(runs) if len(line) < 4 for run in line)
    prose = [run for run in unruled if len(run.text) >= _PROSE_CHARS and run.text.count(" ") > 3]
    page_left, page_right = min((run.left for run in runs), default=0), max((run.right for run in runs), default=0)
    for edge, _ in Counter(round(run.left) for run in prose).most_common(4):
        gutter = edge - 3
        left, right = [run for run in prose if run.right < gutter], [run for run in prose if abs(run.left - edge) < 15]
        is_central = 0.3 < (gutter - page_left) / (page_right - page_left or 1) < 0.7
        if not is_central or min(len(left), len(right)) < _PROSE_LINES or not (runs_on(left) and runs_on(right)):
            continue
        heights = sorted(run.baseline for run in (*left, *right))

        def is_in_columns(line: Row, gutter: float = gutter, heights: list[float] = heights) -> bool:
            at = bisect(heights, line[0].baseline)
            is_near = any(
                abs(height - line[0].baseline) < 2 * line[0].size for height in heights[max(0, at - 1) : at + 1]
            )
            return is_near and not any(run.left < gutter < run.right for run in line)

        for in_columns, lines in groupby(_lines(runs), is_in_columns):
            band = [run for line in lines for run in line]
            yield from (
                ([run for run in band if (run.left < gutter) == side] for side in (True, False))
                if in_columns
                else [band]
            )
        return
    yield runs


def _spaced(lines: list[Row], rulings: Rulings, join: _Join) -> Iterator[_Found]:
    def are_figures(one: Run, other: Run) -> bool:
        apart = other.left - one.right > _FIGURES_APART_EM * one.size
        return apart and bool(
            FIGURE.fullmatch(other.text.strip()) and (FIGURE.fullmatch(one.text.strip()) or one.text.endswith("..."))
        )

    lines = [line for line in lines if not all(_TYPED_RULE.fullmatch(run.text) for run in line)]
    split = [
        [replace(line[0], text=" ".join(run.text for run in line), right=line[-1].right, words=())]
        if _is_justified(line)
        else _with_markers_joined([part for run in line for part in _split(run, are_figures, join)])
        for line in lines
    ]
    typewritten = sum(run.fixed for line in lines for run in line) > 0.97 * sum(map(len, lines))
    start = done = 0
    while start < len(lines):
        end = _end_of(split, start)
        if beside := flowing_beside(split[start:end]):
            rest = [
                run
                for line in lines[start:end]
                for run in line
                if not beside[0] < (run.left + run.right) / 2 < beside[1]
            ]
            yield from _spaced(_lines(rest), rulings, join) if len(rest) < sum(map(len, lines[start:end])) else ()
            start = done = end
            continue
        if end - start < 2 or not is_table(split[start:end], typewritten=typewritten):
            start += 1 if end - start < 4 else end - start
            continue
        columns = columns_of(split[start:end])
        while start > done and _heads(split[start - 1], split[start], columns):
            start -= 1

        def in_two_columns(one: Run, other: Run, columns: list[tuple[float, float]] = columns) -> bool:
            sides = overlapped(one, columns), overlapped(other, columns)
            if not all(sides) or sides[0][-1] >= sides[1][0]:
                return False
            is_flush = abs(one.right - columns[sides[0][-1]][1]) < 1.5 and sides[0][-1] > 0
            return is_flush or other.left - one.right > _CELLS_APART_EM * one.size

        table = [[part for run in line for part in _split(run, in_two_columns, join)] for line in split[start:end]]
        cells = spaced_cells(table, rulings)
        if len(cells) > 1 and len(cells[0]) > 1:
            yield [run for line in lines[start:end] for run in line], cells
        start = done = end


def _is_justified(line: Row) -> bool:
    """Whether it is words that were spread evenly to fill a line."""
    gaps = [other.left - one.right for one, other in pairwise(line)]
    are_words = all(" " not in run.text for run in line) and 2 * sum(run.text[0].isalpha() for run in line) > len(line)
    return len(line) > 3 and are_words and max(gaps) < min(1.1 * min(gaps), 2.5 * line[0].size)


def _with_markers_joined(line: Row) -> Row:
    """A bullet belongs to its item, and a currency's sign to its amount."""
    joined: Row = []
    for run in line:
        if joined and (joined[-1].text in "$€£•▪◦●" or (len(line) == 2 and _MARKER.fullmatch(joined[-1].text))):
            joined[-1] = replace(run, text=f"{joined[-1].text} {run.text}", left=joined[-1].left, words=())
        else:
            joined.append(run)
    return joined


def _end_of(lines: Sequence[Row], start: int) -> int:
    """After the last line that goes with the columns of those above it."""
    if len(lines[start]) < 2 or _CAPTION.match(f"{lines[start][0].text} "):
        return start
    end, model = start + 1, lines[start]
    for at in range(start + 1, len(lines)):
        line, size = lines[at], lines[at][0].size
        step, columns = lines[at - 1][0].baseline - line[0].baseline, [(run.left, run.right) for run in model]
        under = [overlapped(run, columns) for run in line]
        if step > _FARTHEST_ROW_EM * size or _CAPTION.match(line[0].text) or size > 1.3 * model[0].size:
            break
        if len(line) > 1:
            if sum(len(each) > 1 for each in under) * 2 >= len(line) and len(line[0].text) + len(line[-1].text) > 60:
                break
            end, model = at + 1, line if len(line) >= len(model) else model
        elif len(under[0]) > 1 and line[0].right - line[0].left > 0.6 * (model[-1].right - model[0].left):
            break
        elif end == at and len(under[0]) < 2 and step < _FARTHEST_WRAP_EM * size and _is_wrapped(line[0], model):
            end = at + 1
        elif at - end > 3:
            break
    return end


def _is_wrapped(run: Run, model: Row) -> bool:
    return run.left > model[0].right or (
        run.text[0].islower() and run.right < model[1].left and run.size > 0.9 * model[0].size
    )


def _heads(line: Row, below: Row, columns: Sequence[tuple[float, float]]) -> bool:
    """Whether a lone run above a table is part of its header: it stands close above the columns of values."""
    is_close = line[0].baseline - below[0].baseline < 1.8 * line[0].size and line[0].size < 1.1 * below[0].size
    is_narrow = line[-1].right - line[0].left < 0.7 * (columns[-1][1] - columns[0][0]) and len(line[0].text) < 50
    return is_close and is_narrow and line[0].left > columns[0][1] and not _CAPTION.match(line[0].text)
