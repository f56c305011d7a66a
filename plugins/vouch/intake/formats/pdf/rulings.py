"""Find the lines that are drawn on a page, and the grids that they form."""

import ctypes
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

_SLANT_PT, _THICKEST_PT, _JOIN_PT, _SHORTEST_PT = 0.7, 3, 2.5, 6
_MOST_SEGMENTS, _MOST_RULES, _DEEPEST_FORMS = 20_000, 1500, 10  # A page with more is a drawing.
_WHITE = 250  # Of 255.
_GROUNDS_KEPT = 30

_Outline = list[tuple[float, float]]
_Box = tuple[float, float, float, float]


class Rule(NamedTuple):
    """A line at the height `at` from left to right, or at that distance across from bottom to top."""

    at: float
    start: float
    end: float

    def covers(self, place: float) -> bool:
        return self.start - 1 <= place <= self.end + 1


class Rulings(NamedTuple):
    across: list[Rule]
    down: list[Rule]


def read_rulings(page: Any, turn: PdfMatrix) -> Rulings:
    """`turn` makes the page's text upright. The edges of a shaded cell count as lines."""
    found = Rulings([], [])
    things = [raw.FPDFPage_GetObject(page, at) for at in range(raw.FPDFPage_CountObjects(page))]
    for (x0, y0), (x1, y1) in (segment for corners in _visible(things, turn) for segment in pairwise(corners)):
        if abs(y1 - y0) < _SLANT_PT < abs(x1 - x0):
            found.across.append(Rule(y0, min(x0, x1), max(x0, x1)))
        elif abs(x1 - x0) < _SLANT_PT < abs(y1 - y0):
            found.down.append(Rule(x0, min(y0, y1), max(y0, y1)))
    across, down = map(_joined, found)
    return Rulings(across, down) if len(across) + len(down) <= _MOST_RULES else Rulings([], [])


def grids_of(rulings: Rulings) -> Iterator[Rulings]:
    """Each set of lines that touch one another, in both directions."""
    if not (rulings.across and rulings.down):
        return
    across, down = np.array(rulings.across)[:, None, :], np.array(rulings.down)[None, :, :]
    touching = _reaches(across, down) & _reaches(down, across)
    left = touching.any(axis=1)
    while left.any():
        rows = np.arange(len(left)) == left.argmax()
        while ((grown := touching[:, touching[rows].any(axis=0)].any(axis=1)) != rows).any():
            rows = grown
        left &= ~rows
        columns = np.flatnonzero(touching[rows].any(axis=0))
        yield Rulings([rulings.across[at] for at in np.flatnonzero(rows)], [rulings.down[at] for at in columns])


def _reaches(ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (ones[..., 1] - _THICKEST_PT <= others[..., 0]) & (others[..., 0] <= ones[..., 2] + _THICKEST_PT)


def _visible(things: Sequence[Any], turn: PdfMatrix) -> list[_Outline]:
    """A shade has no edge on a ground of its own colour, where Word paints one behind each line of a cell."""
    drawn = list(islice(_drawn(things, turn, 0), _MOST_SEGMENTS))
    outlines, grounds = [], dict[tuple[int, ...], deque[_Box]]()
    for corners, shade in drawn if len(drawn) < _MOST_SEGMENTS else ():
        xs, ys = zip(*corners, strict=True)
        box = min(xs), min(ys), max(xs), max(ys)
        if shade:
            earlier = grounds.setdefault(shade, deque(maxlen=_GROUNDS_KEPT))
            if any(a - 1 < box[0] and b - 1 < box[1] and box[2] < c + 1 and box[3] < d + 1 for a, b, c, d in earlier):
                continue
            earlier.append(box)
        outlines.append(corners)
    return outlines


def _drawn(things: Sequence[Any], outer: PdfMatrix, depth: int) -> Iterator[tuple[_Outline, tuple[int, ...]]]:
    """Each outline, with its colour if it is only filled."""
    for thing in things:
        kind = raw.FPDFPageObj_GetType(thing)
        if kind not in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_PATH):
            continue
        raw.FPDFPageObj_GetMatrix(thing, own := raw.FS_MATRIX())
        matrix = PdfMatrix.from_raw(own).multiply(outer)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            filled, stroked, colour = ctypes.c_int(), ctypes.c_int(), [ctypes.c_uint() for _ in range(4)]
            raw.FPDFPath_GetDrawMode(thing, filled, stroked)
            raw.FPDFPageObj_GetFillColor(thing, *colour)
            shade = () if stroked.value else tuple(channel.value for channel in colour[:3])
            if not shade or (filled.value and min(shade) < _WHITE):
                yield from (([matrix.on_point(*at) for at in each], shade) for each in _outlines(thing) if each[1:])
        elif depth < _DEEPEST_FORMS:
            inner = [raw.FPDFFormObj_GetObject(thing, at) for at in range(raw.FPDFFormObj_CountObjects(thing))]
            yield from _drawn(inner, matrix, depth + 1)


def _outlines(path: Any) -> list[_Outline]:
    """The corners of its straight stretches."""
    outlines: list[_Outline] = [[]]
    x, y = ctypes.c_float(), ctypes.c_float()
    for at in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = raw.FPDFPath_GetPathSegment(path, at)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            outlines.append([])
        outlines[-1].append((x.value, y.value))
        if raw.FPDFPathSegment_GetClose(segment):
            outlines[-1].append(outlines[-1][0])
    return outlines


def _joined(rules: list[Rule]) -> list[Rule]:
    """A line is often drawn a cell at a time, and a thick one has two edges."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if not levels or rule.at - levels[-1][0].at > _THICKEST_PT:
            levels.append([])
        levels[-1].append(rule)
    joined: list[Rule] = []
    for level in levels:
        at = (level[0].at + level[-1].at) / 2
        for _, start, end in sorted(level, key=lambda rule: rule.start):
            if joined and joined[-1].at == at and start <= joined[-1].end + _JOIN_PT:
                joined[-1] = Rule(at, joined[-1].start, max(end, joined[-1].end))
            else:
                joined.append(Rule(at, start, end))
    return [rule for rule in joined if rule.end - rule.start >= _SHORTEST_PT]
