"""Put a PDF's text runs into rows in reading order, and drop running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?:page|seite|p\.) ?)?(?:\d{1,3}|(?-i:x{0,3}(?:ix|iv|v?i{1,3}|v|x)))"
    r"(?: ?(?:of|/|von) ?\d{1,4})?[-–— ]*",
    re.IGNORECASE,
)
# What a browser prints round a page: the time and title, then the address and page number.
_BROWSERS_OWN = re.compile(r"\d{1,2}[/.]\d{1,2}[/.]\d{2,4}, \d{1,2}:\d\d\b.*|(?:https?|file)://\S+ \d+(?:/| of )\d+")
_NUMBER = re.compile(r"\d{1,5}")
_MARGIN_SHARE = 0.2
_LEAST_COLUMN_LINES = 3
HEADING_RATIO = 1.15  # Type this much larger than the body's is a heading's.
# An em is the size of the type.
_LEVEL_EM, _HEAD_GAP_EM = 0.6, 1.7
_PLACE_PT = 4  # Running headers this near in height are in the same place.
_SHORT_FILE_PAGES = 4
_SHORTEST_PROSE_CHARS = 20
_RUN_ON_SHARE = 0.4


@dataclass(slots=True)
class Run:
    """Text on one line with no wide gap in it. Lengths are in points, and `baseline` rises up the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    fixed: bool
    upright: bool = True  # It runs the way that most of its page does.
    words: Sequence["Run"] = ()
    cells: Sequence[Sequence[str]] = ()  # A whole table is one run.

    @property
    def middle(self) -> float:
        return self.baseline + 0.3 * self.size

    def is_level_with(self, other: "Run") -> bool:
        if self.cells or other.cells:
            return False
        return abs(self.baseline - other.baseline) < _LEVEL_EM * max(self.size, other.size)


@dataclass(frozen=True)
class Page:
    runs: list[Run]
    hidden: str
    bottom: float
    top: float
    is_picture: bool  # Pictures take much of it, and it has at most a stamp or a caption as text.
    is_covered: bool = False  # They take nearly all of it.


Row = list[Run]


def body_size(runs: Sequence[Run]) -> float:
    chars: Counter[float] = Counter()
    for run in runs:
        chars[run.size] += len(run.text)
    return chars.most_common(1)[0][0] if chars else 0


def without_running_heads(pages: Sequence[Page]) -> list[list[Run]]:
    """A head or foot stands apart in the margin, and comes back in its place, the same but for the page's number."""
    largest = HEADING_RATIO * body_size([run for page in pages for run in page.runs])
    margins = [(index, row) for index, page in enumerate(pages) for row in _margin_rows(page, largest)]
    repeats = defaultdict(list)
    dropped = []
    for index, row in margins:
        text, place = " ".join(run.text for run in row)[:300], round(row[0].baseline / _PLACE_PT)
        # A page number, less the page's index, is the same on every page.
        counted = [(text[: n.start()], int(n[0]) - index, text[n.end() :]) for n in _NUMBER.finditer(text)]
        for key in (text, *counted):
            repeats[place, key].append(row)
        if _PAGE_NUMBER.fullmatch(text) or _BROWSERS_OWN.fullmatch(text):
            dropped.append(row)
    fewest_repeats = 2 if len(pages) <= _SHORT_FILE_PAGES else 3
    dropped += [row for rows in repeats.values() if len(rows) >= fewest_repeats for row in rows]
    # Where most pages have one, so have the pages of a chapter too short to repeat its own.
    places = Counter(round(row[0].baseline) for row in {id(row): row for row in dropped}.values())
    dropped += [row for _, row in margins if places[round(row[0].baseline)] > max(3, len(pages) / 2)]
    gone = {id(run) for row in dropped for run in row}
    kept = [[run for run in page.runs if id(run) not in gone] for page in pages]
    # Over scans, a stamp is furniture. Elsewhere, what is all there is must be the text.
    return kept if any(kept) or any(page.is_picture for page in pages) else [page.runs for page in pages]


def _margin_rows(page: Page, largest: float) -> list[Row]:
    rows = rows_of(sorted(page.runs, key=lambda run: -run.baseline))
    depth = _MARGIN_SHARE * (page.top - page.bottom)
    found: dict[int, Row] = {}
    for inwards, edge in ((rows, page.top), (rows[::-1], page.bottom)):
        for count, row in enumerate(inwards[:3], 1):
            if abs(row[0].baseline - edge) > depth or row[0].size > largest:
                break
            if count == len(rows) or abs(row[0].baseline - inwards[count][0].baseline) > _HEAD_GAP_EM * row[0].size:
                found |= {id(outer): sorted(outer, key=lambda run: run.left) for outer in inwards[:count]}
    return list(found.values())


def in_reading_order(runs: list[Run]) -> list[Row]:
    """The order of drawing is the author's, and is kept unless it crosses columns of prose or runs backwards."""
    return [row for column in _columns(runs) for row in rows_of(column)]


def rows_of(runs: Sequence[Run]) -> list[Row]:
    rows: list[Row] = []
    for run in runs:
        if rows and rows[-1][-1].is_level_with(run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return rows


def _columns(runs: list[Run]) -> list[list[Run]]:
    gutter = _misread_gutter(runs)
    if gutter is None:
        return [runs]
    columns: list[list[Run]] = []
    left: list[Run] = []
    right: list[Run] = []
    for run in sorted(runs, key=lambda run: (-round(run.baseline), run.left)):
        if run.left < gutter < run.right:
            columns += [left, *_columns(right), [run]]
            left, right = [], []
        else:
            (left if run.right <= gutter else right).append(run)
    return [*columns, left, *_columns(right)]


def _misread_gutter(runs: list[Run]) -> float | None:
    """The place between two columns of prose that were not drawn left and then right."""
    prose = [
        run
        for run in runs
        if len(run.text) >= _SHORTEST_PROSE_CHARS and run.text.count(" ") >= 2 and not run.fixed and not run.cells
    ]
    edges = Counter(round(run.left) for run in prose)
    for gutter in sorted(edge - 2 for edge, lines in edges.most_common(6) if lines >= _LEAST_COLUMN_LINES):
        left, right = [run for run in prose if run.right <= gutter], [run for run in prose if run.left >= gutter]
        if len(left) < _LEAST_COLUMN_LINES or not (runs_on(left) and runs_on(right)):
            continue
        heights = [run.baseline for run in left]
        beside = min(heights) <= median(run.baseline for run in right) <= max(heights)
        sides = [run.left >= gutter for run in prose if not run.left < gutter < run.right]
        crossings = sum(one != other for one, other in pairwise(sides))
        line_by_line, right_first = crossings > 1.5 * min(len(left), len(right)), crossings == 1 and sides[0]
        if beside and (line_by_line or right_first):
            return gutter
    return None


def runs_on(lines: Sequence[Run]) -> bool:
    """Lines of prose begin and end in mid-sentence, and a table's cells do not."""
    carried = sum(line.text[0].islower() and before.text[-1] not in ".!?" for before, line in pairwise(lines))
    return carried >= _RUN_ON_SHARE * (len(lines) - 1) and any("." in line.text or "," in line.text for line in lines)
