"""Ask PDFium what is on a page: runs of visible text with their places, and the text that cannot be seen."""

import ctypes
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from vouch.intake.formats.pdf.layout import Page, Run, body_size

Box = tuple[float, float, float, float]  # Left, bottom, right and top.

_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
# PDFium marks a hyphen that ends a line, and Word takes its bullets from symbol fonts.
_SPELLING = str.maketrans(_LIGATURES | dict.fromkeys("\x02\xad\ufffe", "-") | dict.fromkeys("\uf0b7\uf0a7", "•"))
# TeX's fonts without a Unicode map give their own codes. Away from letters, the same codes are mathematical signs.
_TEX_CODES = dict(zip("\x10\x11\x15\x16\x1b\x1c\x1d\x1e\x1f", "“ ” – — ff fi fl ffi ffl".split(), strict=True))  # noqa: SIM905
_CONTROL = re.compile("[\x00-\x1f]")
_ACCENTS = dict(zip("´¨ˆ˜ˇ˘˚", "\u0301\u0308\u0302\u0303\u030c\u0306\u030a", strict=True))
_LOOSE_ACCENT = re.compile(f"(?<=[^\\W\\d])([{''.join(_ACCENTS)}])([aeiouyzcnrAEIOU])")
_BOLD = re.compile(rb"bold|black|-medi|cmbx|sfbx|cmb10", re.IGNORECASE)
_FIXED = re.compile(rb"mono(?!type)|courier|consol|menlo|cmtt|sftt|cmsltt|nimbusmon|typewriter", re.IGNORECASE)
_STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_SMALLEST_PT, _LONGEST_SIDE_PX = 2, 1600
_PALE, _LEAST_CONTRAST, _LEAST_ALPHA = 225, 24, 8  # Of 255.
_SCAN_SHARE, _LONGEST_STAMP_CHARS = 0.3, 200  # A scan has pictures over this much of it, and at most a stamp as text.
_WIDE_GAP_EM, _SPACE_EM = 1.0, 0.2
_RAISED_EM, _RAISED_SIZE_RATIO = 0.2, 0.9
_PROSE_IN_CODE_SHARE = 0.06


class _Style(NamedTuple):
    size: float
    cos: float
    sin: float
    bold: bool
    fixed: bool
    unpainted: bool
    pale: bool


@dataclass
class _Word:
    text: str
    before: str  # The last white space before it, if any.
    style: _Style
    box: Box
    baseline: float


def read_page(document: Any, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        words, sheet = list(_words(text_page.raw)), _Sheet(page)
        unpainted_chars = sum(len(word.text) for word in words if word.style.unpainted)
        # OCR lays unpainted text over the picture of the page.
        is_ocr = unpainted_chars * 2 > sum(len(word.text) for word in words) and sheet.is_picture
        seen: list[_Word] = []
        hidden: list[_Word] = []
        for word in words:
            is_seen = is_ocr if word.style.unpainted else sheet.shows(word)
            (seen if is_seen else hidden).append(word)
        runs = _runs(seen)
        is_picture = sum(len(run.text) for run in runs) < _LONGEST_STAMP_CHARS and sheet.is_picture
        return Page(runs, " ".join(run.text for run in _runs(hidden)), sheet.box[1], sheet.box[3], is_picture)


class _Sheet:
    """How the page looks. It is drawn only if it has pale text."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self.box: Box = page.get_bbox()

    def shows(self, word: _Word) -> bool:
        left, bottom, right, top = word.box
        if right < self.box[0] or left > self.box[2] or top < self.box[1] or bottom > self.box[3]:
            return False
        return word.style.size >= _SMALLEST_PT and (not word.style.pale or self._contrast(word.box) >= _LEAST_CONTRAST)

    @cached_property
    def is_picture(self) -> bool:
        # A picture inside a form has the form's coordinates, so it counts as the outermost form does, once.
        area, bounds = 0.0, (0.0, 0.0, 0.0, 0.0)
        for thing in self._page.get_objects():
            if thing.level == 0 and thing.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
                bounds = thing.get_bounds()
            if thing.type == raw.FPDF_PAGEOBJ_IMAGE:
                area, bounds = area + _area(bounds), (0.0, 0.0, 0.0, 0.0)
        return area >= _SCAN_SHARE * _area(self.box)

    @cached_property
    def _drawn(self) -> tuple[bytes, int, int, float]:
        self._page.set_rotation(0)
        scale = min(2.0, _LONGEST_SIDE_PX / max(self._page.get_size()))
        bitmap = self._page.render(scale=scale, force_bitmap_format=raw.FPDFBitmap_Gray, grayscale=True)
        return bytes(bitmap.buffer), bitmap.stride, bitmap.width, scale

    def _contrast(self, box: Box) -> int:
        """How far the lightest spot in a box is above its usual shade; pale text on a dark ground stands out."""
        pixels, stride, width, scale = self._drawn
        left, right = (min(width, max(0, round((x - self.box[0]) * scale))) for x in (box[0], box[2]))
        top, bottom = (max(0, round((self.box[3] - y) * scale)) for y in (box[3], box[1]))
        rows = range(top, min(bottom + 1, len(pixels) // stride))
        shades = sorted(b"".join(pixels[row * stride + left : row * stride + min(width, right + 1)] for row in rows))
        return shades[-1] - shades[len(shades) // 3] if shades else 0


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _words(text_page: Any) -> Iterator[_Word]:
    """Stretches without white space and in one style, in the order in which they are drawn."""
    styles: dict[bytes, _Style] = {}
    codes = [raw.FPDFText_GetUnicode(text_page, index) for index in range(raw.FPDFText_CountChars(text_page))]
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    for found in re.finditer("[^ \t\r\n\xa0\x02]+\x02?|\x02", characters):
        start, end = found.span()
        # The pointer's bytes name the object that drew the character.
        owners = [bytes(raw.FPDFText_GetTextObject(text_page, index)) for index in range(start, end)]
        cuts = [start + at for at in range(1, len(owners)) if owners[at] != owners[at - 1]]
        for first, after in zip([start, *cuts], [*cuts, end], strict=True):
            if (owner := owners[first - start]) not in styles:
                styles[owner] = _style(text_page, first)
            style, x, y = styles[owner], ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetCharOrigin(text_page, first, x, y)
            before = characters[first - 1] if first == start and first else ""
            box, baseline = _box(text_page, first, after - 1), y.value * style.cos - x.value * style.sin
            if text := _spelled(characters[first:after]):
                yield _Word(text, before, style, box, baseline)


def _box(text_page: Any, first: int, last: int) -> Box:
    one, other = raw.FS_RECTF(), raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(text_page, first, one)
    raw.FPDFText_GetLooseCharBox(text_page, last, other)
    return (
        min(one.left, other.left),
        min(one.bottom, other.bottom),
        max(one.right, other.right),
        max(one.top, other.top),
    )


def _style(text_page: Any, index: int) -> _Style:
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFontInfo(text_page, index, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(text_page, index)) * math.hypot(matrix.c, matrix.d)
    if size < _SMALLEST_PT:  # Bitmap fonts keep their scale to themselves.
        _, bottom, _, top = _box(text_page, index, index)
        size = max(size, top - bottom)
    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text_page, index))
    colour = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    (raw.FPDFText_GetStrokeColor if mode in _STROKED else raw.FPDFText_GetFillColor)(text_page, index, *colour)
    *channels, alpha = (channel.value for channel in colour)
    angle = math.atan2(matrix.b, matrix.a)
    return _Style(
        size=round(size, 1),
        cos=math.cos(angle),
        sin=math.sin(angle),
        bold=bool(_BOLD.search(font.value)),
        fixed=bool(_FIXED.search(font.value)),
        unpainted=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or alpha < _LEAST_ALPHA,
        pale=min(channels) >= _PALE,
    )


def _spelled(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").translate(_SPELLING)
    return _CONTROL.sub(lambda code: _TEX_CODES.get(code[0], "") if any(map(str.isalnum, text)) else "", text)


def _runs(words: list[_Word]) -> list[Run]:
    """Words that follow each other closely on a line. Places are measured along and across the text's direction."""
    lines: list[list[Run]] = []
    for word in words:
        style, (x0, y0, x1, y1) = word.style, word.box
        along = [x * style.cos + y * style.sin for x in (x0, x1) for y in (y0, y1)]
        new = Run(word.text, min(along), max(along), word.baseline, style.size, style.bold, style.fixed)
        last = lines[-1][-1] if lines else new
        gap, size = max(new.left - last.right, last.left - new.right), max(last.size, new.size)
        if not lines or not last.is_level_with(new) or gap > _WIDE_GAP_EM * size:
            lines.append([new])
            continue
        raised = new.size < _RAISED_SIZE_RATIO * last.size and new.baseline - last.baseline > _RAISED_EM * size
        if word.before in (" ", "\t", "\xa0") or gap > _SPACE_EM * size:
            new.text = f" {new.text}"
        elif raised and last.text[-1].isdigit() and (new.text[0].isalnum() or new.text[0] in "-−"):
            new.text = f"^{new.text}"  # Run together, 2 to the 31st would read as 231.
        lines[-1].append(new)
    return [run for run in map(_joined, lines) if run.text]


def _joined(words: list[Run]) -> Run:
    text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], "".join(word.text for word in words))
    proportional = [word for word in words if not word.fixed]
    fixed = sum(len(word.text) for word in proportional) < _PROSE_IN_CODE_SHARE * len(text)
    # Code inside a sentence is often set smaller, and must not decide the line's size.
    size = body_size(words if fixed else proportional)
    baseline = next(word.baseline for word in words if word.size == size)
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Run(text.strip(), left, right, baseline, size, all(word.bold for word in words), fixed)
