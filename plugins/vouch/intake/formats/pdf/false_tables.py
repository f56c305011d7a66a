"""Tell a table without lines from what else is set in columns: prose, code, formulas, contents and charts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from vouch.intake.formats.pdf.cells import FIGURE, Column, columns_of, overlapped
from vouch.intake.formats.pdf.layout import Row, Run, runs_on

_SECTION = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?|[a-z]")
_TAG = re.compile(r"\[.*\]|\(\d{1,3}[a-z]?\)")  # In the margin of a definition, or of an equation.
_ALIGNED_EM = 0.4


def is_table(lines: Sequence[Row], *, typewritten: bool) -> bool:
    """On a page that is `typewritten`, a fixed font does not mark code."""
    columns, rows = columns_of(lines), [line for line in lines if len(line) > 1]
    runs = [run for line in lines for run in line]
    if len(columns) < 2 or len(rows) < (3 if len(columns) == 2 else 2):
        return False
    sides = [[run for run in runs if overlapped(run, columns) == [at]] for at in range(len(columns))]
    if 2 * sum(map(_is_aligned, sides)) <= len(sides) or sum(map(len, rows)) < 0.45 * len(rows) * len(columns):
        return False
    last = [line[-1].text for line in rows]
    has_figures, filled = any(map(FIGURE.fullmatch, last)), len(runs) / (len(lines) * len(columns))
    has_words = any(re.search(r"[^\W\d]{2}", run.text) for run in runs)
    is_code = all(run.fixed for run in runs) and not (typewritten and has_figures)
    are_pages = all(map(str.isdecimal, last)) and last == sorted(last, key=lambda text: (len(text), text))
    is_outline = all(_SECTION.fullmatch(line[0].text) for line in rows) and (len(columns) == 2 or are_pages)
    is_chart = (not has_words and filled < 0.9) or (_is_scale(sides[0]) and filled < 0.8)
    # Text also flows round a picture or a box.
    is_flowing = _is_prose(sides[0]) and len(sides[0]) > 0.8 * len(lines) and not has_figures
    is_prose = is_flowing or sum(map(_is_prose, sides)) >= max(2, len(columns) - 1)
    is_tagged = len(columns) < 4 and 2 * sum(bool(_TAG.fullmatch(text)) for text in last) > len(last)
    return not (is_code or is_outline or (are_pages and len(columns) < 4) or is_chart or is_prose or is_tagged)


def flowing_beside(lines: Sequence[Row]) -> Column | None:
    """An outer column that is the page's own prose: its sentences run on from one row of the table into the next."""
    columns = columns_of(lines)
    for at in (0, len(columns) - 1) if len(columns) > 2 else ():
        side = [(run, len(line)) for line in lines for run in line if overlapped(run, columns) == [at]]
        at_rows = [run.text[0].islower() for run, count in side if count > 2]
        ends = [run.text.endswith(".") for run, _ in side]
        if (
            _is_prose([run for run, _ in side])
            and sum(at_rows) > max(2, 0.6 * len(at_rows))
            and 2 * sum(ends) < len(ends)
        ):
            return columns[at] if sum(len(run.text) for run, _ in side) > 40 * len(side) else None
    return None


def _is_aligned(column: Sequence[Run]) -> bool:
    """Whether most of it is flush left, flush right or centred. Labels may be indented in steps."""
    places = [(run.left, run.right, (run.left + run.right) / 2) for run in column]
    for edges in zip(*places, strict=True):
        usual = median(edges)
        if sum(abs(edge - usual) < _ALIGNED_EM * column[0].size for edge in edges) >= max(2, 0.4 * len(edges)):
            return True
    return False


def _is_prose(column: Sequence[Run]) -> bool:
    return len(column) > 1 and runs_on(column) and sum(len(run.text) for run in column) > 20 * len(column)


def _is_scale(column: Sequence[Run]) -> bool:
    """Whether its numbers fall by equal steps, as on a chart's axis."""
    digits = [re.sub(r"\D", "", run.text)[:15] for run in column if FIGURE.fullmatch(run.text)]
    steps = Counter(int(one) - int(other) for one, other in pairwise(filter(None, digits)))
    return any(step > 0 and count > max(2, len(column) / 2) for step, count in steps.items())
