"""Find the lines that may strike out a PDF's text, and the shapes that may cover it."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

Box = tuple[float, float, float, float]  # Left, bottom, right and top.

_THICKEST_LINE_PT, _SHORTEST_LINE_PT = 2.5, 3
_PALE, _DARK, _OPAQUE = 225, 100, 200  # Of 255.
_MOST_SHAPES, _DEEPEST_FORMS = 1000, 10  # A page with more shapes is a drawing.
_COVERING_NOTES = (raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_REDACT, raw.FPDF_ANNOT_INK)


@dataclass
class Overlays:
    """`struck` is what annotations strike out. A cover comes with how many text objects it may conceal."""

    lines: list[Box] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    covers: list[tuple[Box, float]] = field(default_factory=list)
    text_order: dict[bytes, int] = field(default_factory=dict)

    def may_cover(self, box: Box, owner: bytes) -> bool:
        order = self.text_order.get(owner, 0)
        return any(order < reach and holds_centre(cover, box) for cover, reach in self.covers)


def holds_centre(outer: Box, inner: Box) -> bool:
    return outer[0] <= (inner[0] + inner[2]) / 2 <= outer[2] and outer[1] <= (inner[1] + inner[3]) / 2 <= outer[3]


def read_overlays(page: Any) -> Overlays:
    found = Overlays()
    things = (raw.FPDFPage_GetObject(page, at) for at in range(raw.FPDFPage_CountObjects(page)))
    _read_objects(found, things, PdfMatrix(), 0)
    for at in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST_SHAPES)):
        note = raw.FPDFPage_GetAnnot(page, at)
        if (kind := raw.FPDFAnnot_GetSubtype(note)) == raw.FPDF_ANNOT_STRIKEOUT:
            found.struck += _marked_boxes(note)
        elif kind in _COVERING_NOTES:
            found.covers += [(box, float("inf")) for box in _marked_boxes(note)]
        raw.FPDFPage_CloseAnnot(note)
    return found


def _read_objects(found: Overlays, things: Iterator[Any], matrix: PdfMatrix, depth: int) -> None:
    for thing in things:
        kind = raw.FPDFPageObj_GetType(thing)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            found.text_order[bytes(thing)] = len(found.text_order)
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORMS:
            raw.FPDFPageObj_GetMatrix(thing, own := raw.FS_MATRIX())
            inner = [raw.FPDFFormObj_GetObject(thing, at) for at in range(raw.FPDFFormObj_CountObjects(thing))]
            _read_objects(found, iter(inner), PdfMatrix.from_raw(own).multiply(matrix), depth + 1)
        elif len(found.lines) + len(found.covers) < _MOST_SHAPES:
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(thing, *edges)
            box = matrix.on_rect(*(edge.value for edge in edges))
            if kind == raw.FPDF_PAGEOBJ_PATH:
                _read_path(found, thing, box)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                found.covers.append((box, len(found.text_order)))


def _read_path(found: Overlays, path: Any, box: Box) -> None:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    colour = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    (raw.FPDFPageObj_GetFillColor if filled.value else raw.FPDFPageObj_GetStrokeColor)(path, *colour)
    *channels, alpha = (channel.value for channel in colour)
    if alpha < _OPAQUE or not (filled.value or stroked.value):
        return
    if box[3] - box[1] <= _THICKEST_LINE_PT:
        if box[2] - box[0] >= _SHORTEST_LINE_PT and min(channels) < _PALE:
            found.lines.append(box)
    elif filled.value and box[2] - box[0] > _THICKEST_LINE_PT:
        # Dark text is lost on a dark ground, whichever was drawn first.
        found.covers.append((box, float("inf") if max(channels) < _DARK else len(found.text_order)))


def _marked_boxes(note: Any) -> list[Box]:
    boxes = []
    for at in range(min(raw.FPDFAnnot_CountAttachmentPoints(note), _MOST_SHAPES)):
        raw.FPDFAnnot_GetAttachmentPoints(note, at, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append((min(xs), min(ys), max(xs), max(ys)))
    raw.FPDFAnnot_GetRect(note, whole := raw.FS_RECTF())
    return boxes or [(whole.left, min(whole.bottom, whole.top), whole.right, max(whole.bottom, whole.top))]
