"""Read a PDF page with PDFium: visible text runs with their positions, and hidden or struck-out text."""

import ctypes
import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as raw
from pypdfium2 import PdfMatrix

from vouch.intake.formats.pdf.layout import Page, Run, body_size
from vouch.intake.formats.pdf.overlays import Box, Overlays, holds_centre, read_overlays
from vouch.intake.formats.pdf.rulings import Rulings, read_rulings
from vouch.intake.formats.pdf.tables import with_tables
from vouch.intake.notation import CONTEXT_CHARS, subscript, superscript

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
_COVERED_SHARE = 0.9
_WIDE_GAP_EM, _SPACE_EM = 1.0, 0.2
_RAISED_EM, _LOWERED_EM, _SCRIPT_SIZE_RATIO = 0.2, 0.08, 0.9
# A line strikes text out if it runs this high above the baseline, and lies almost wholly on the text.
_LOWEST_STRIKE_EM, _HIGHEST_STRIKE_EM, _OVERHANG_EM, _LEAST_STRUCK_SHARE = 0.17, 0.5, 0.7, 0.6
_PROSE_IN_CODE_SHARE = 0.06


class _Style(NamedTuple):
    size: float
    cos: float
    sin: float
    bold: bool
    fixed: bool
    unpainted: bool
    pale: bool

    @property
    def turns(self) -> int:
        """Quarter turns against the clock."""
        return round(math.atan2(self.sin, self.cos) / (math.pi / 2)) % 4


@dataclass
class _Word:
    text: str
    before: str  # The last white space before it, if any.
    style: _Style
    box: Box
    baseline: float
    owner: bytes
    places: range  # Of its characters on the page.
    struck: bool = False


def read_page(document: Any, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        sheet = _Sheet(page)
        words = list(_words(text_page.raw))
        if struck := _struck_places(text_page.raw, words, sheet.overlays):
            words = list(_words(text_page.raw, struck))
        unpainted_chars = sum(len(word.text) for word in words if word.style.unpainted)
        # OCR lays unpainted text over the picture of the page.
        is_ocr = unpainted_chars * 2 > sum(len(word.text) for word in words) and sheet.is_picture
        shown = [is_ocr if word.style.unpainted else sheet.shows(word) for word in words]
        turns = Counter(word.style.turns for word in words).most_common(1)[0][0] if words else 0
        # Struck words keep their room in the line, so that the gap is not taken for a table's.
        runs = _runs([word for word, is_shown in zip(words, shown, strict=True) if is_shown], turns)
        rulings = read_rulings(page.raw, PdfMatrix().rotate(90 * turns)) if runs else Rulings([], [])
        hidden = [
            replace(word, struck=False)
            for word, is_shown in zip(words, shown, strict=True)
            if word.struck or not is_shown
        ]
        is_picture = sum(len(run.text) for run in runs) < _LONGEST_STAMP_CHARS and sheet.is_picture
        return Page(
            with_tables(runs, rulings, _joined),
            " ".join(run.text for run in _runs(hidden)),
            sheet.box[1],
            sheet.box[3],
            is_picture,
            is_picture and sheet.pictured_share > _COVERED_SHARE,
        )


class _Sheet:
    """How the page looks. It is drawn only if it has pale text, or a shape that may cover some."""

    def __init__(self, page: Any) -> None:
        self._page = page
        self.box: Box = page.get_bbox()
        self.overlays = read_overlays(page.raw)

    def shows(self, word: _Word) -> bool:
        left, bottom, right, top = word.box
        if right < self.box[0] or left > self.box[2] or top < self.box[1] or bottom > self.box[3]:
            return False
        if word.style.size < _SMALLEST_PT:
            return False
        if word.style.pale:  # On a dark ground it stands out above the usual shade.
            shades = self._shades(word.box)
            return bool(shades) and shades[-1] - shades[len(shades) // 3] >= _LEAST_CONTRAST
        return not (self.overlays.may_cover(word.box, word.owner) and self._is_blanked(word))

    def _is_blanked(self, word: _Word) -> bool:
        """Whether the middle of a word is one flat shade, as under a redaction's box."""
        left, bottom, right, top = word.box
        across, up = 0.2 * (right - left), 0.3 * (top - bottom)
        shades = self._shades((left + across, bottom + up, right - across, top - up))
        return any(map(str.isalnum, word.text)) and bool(shades) and shades[-1] - shades[0] < _LEAST_CONTRAST

    @property
    def is_picture(self) -> bool:
        return self.pictured_share >= _SCAN_SHARE

    @cached_property
    def pictured_share(self) -> float:
        # A picture inside a form has the form's coordinates, so it counts as the outermost form does, once.
        area, bounds = 0.0, (0.0, 0.0, 0.0, 0.0)
        for thing in self._page.get_objects():
            if thing.level == 0 and thing.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
                bounds = thing.get_bounds()
            if thing.type == raw.FPDF_PAGEOBJ_IMAGE:
                area, bounds = area + _area(bounds), (0.0, 0.0, 0.0, 0.0)
        return area / (_area(self.box) or 1)

    @cached_property
    def _drawn(self) -> tuple[bytes, int, int, float]:
        self._page.set_rotation(0)
        scale = min(2.0, _LONGEST_SIDE_PX / max(self._page.get_size()))
        bitmap = self._page.render(scale=scale, force_bitmap_format=raw.FPDFBitmap_Gray, grayscale=True)
        return bytes(bitmap.buffer), bitmap.stride, bitmap.width, scale

    def _shades(self, box: Box) -> list[int]:
        """Of the pixels in a box, darkest first."""
        pixels, stride, width, scale = self._drawn
        left, right = (min(width, max(0, round((x - self.box[0]) * scale))) for x in (box[0], box[2]))
        top, bottom = (max(0, round((self.box[3] - y) * scale)) for y in (box[3], box[1]))
        rows = range(top, min(bottom + 1, len(pixels) // stride))
        return sorted(b"".join(pixels[row * stride + left : row * stride + min(width, right + 1)] for row in rows))


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _struck_places(text_page: Any, words: list[_Word], overlays: Overlays) -> frozenset[int]:
    """The characters that a line runs through. A rule or a chart's grid reaches past the text that it crosses."""

    def within(chosen: list[_Word], left: float, right: float) -> dict[int, Box]:
        boxes = {place: _box(text_page, place, place) for word in chosen for place in word.places}
        return {place: box for place, box in boxes.items() if left <= (box[0] + box[2]) / 2 <= right}

    struck: set[int] = set()
    for box in overlays.struck:
        level = [word for word in words if holds_centre((-math.inf, box[1], math.inf, box[3]), word.box)]
        struck.update(within(level, box[0], box[2]))
    upright = sorted((word for word in words if word.style.cos > 0.99), key=lambda word: word.baseline)
    baselines, largest = [word.baseline for word in upright], max((word.style.size for word in upright), default=0)
    for left, bottom, right, top in overlays.lines:
        height = (bottom + top) / 2
        crossed = [
            word
            for word in upright[bisect_left(baselines, height - largest) : bisect_right(baselines, height)]
            if _LOWEST_STRIKE_EM <= (height - word.baseline) / word.style.size <= _HIGHEST_STRIKE_EM
            and word.box[0] < right
            and left < word.box[2]
        ]
        if boxes := within(crossed, left, right):
            overhang = max(min(box[0] for box in boxes.values()) - left, right - max(box[2] for box in boxes.values()))
            share = sum(box[2] - box[0] for box in boxes.values()) / (right - left)
            if overhang <= _OVERHANG_EM * crossed[0].style.size and share >= _LEAST_STRUCK_SHARE:
                struck.update(boxes)
    return frozenset(struck)


def _words(text_page: Any, struck: frozenset[int] = frozenset()) -> Iterator[_Word]:
    """Stretches without white space and in one style, in the order in which they are drawn."""
    styles: dict[bytes, _Style] = {}
    codes = [raw.FPDFText_GetUnicode(text_page, index) for index in range(raw.FPDFText_CountChars(text_page))]
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    for found in re.finditer("[^ \t\r\n\xa0\x02]+\x02?|\x02", characters):
        start, end = found.span()
        # The pointer's bytes name the object that drew the character.
        owners = [bytes(raw.FPDFText_GetTextObject(text_page, index)) for index in range(start, end)]
        looks = [(owner, place in struck) for place, owner in enumerate(owners, start)]
        cuts = [start + at for at in range(1, len(looks)) if looks[at] != looks[at - 1]]
        for first, after in zip([start, *cuts], [*cuts, end], strict=True):
            if (owner := owners[first - start]) not in styles:
                styles[owner] = _style(text_page, first)
            style, x, y = styles[owner], ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetCharOrigin(text_page, first, x, y)
            before = characters[first - 1] if first == start and first else ""
            box, baseline = _box(text_page, first, after - 1), y.value * style.cos - x.value * style.sin
            if text := _spelled(characters[first:after]):
                yield _Word(text, before, style, box, baseline, owner, range(first, after), first in struck)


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


def _runs(words: list[_Word], turns: int = 0) -> list[Run]:
    """Words that follow each other closely on a line. Places are measured along and across the text's direction."""
    lines: list[list[Run]] = []
    for word in words:
        style, (x0, y0, x1, y1) = word.style, word.box
        along = [x * style.cos + y * style.sin for x in (x0, x1) for y in (y0, y1)]
        text = "" if word.struck else word.text
        new = Run(
            text, min(along), max(along), word.baseline, style.size, style.bold, style.fixed, style.turns == turns
        )
        last = lines[-1][-1] if lines else new
        gap, size = max(new.left - last.right, last.left - new.right), max(last.size, new.size)
        if not lines or not last.is_level_with(new) or gap > _WIDE_GAP_EM * size:
            lines.append([new])
            continue
        if word.before in (" ", "\t", "\xa0") or gap > _SPACE_EM * size:
            new.text = f" {new.text}"
        lines[-1].append(new)
    return [_joined(line) for line in lines if any(run.text.strip() for run in line)]


def _line_text(words: list[Run]) -> str:
    """With its raised and lowered words written as powers, marks and subscripts."""
    base, shifts = words[0], []
    for word in words:
        rise_em = (word.baseline - base.baseline) / (base.size or 1)
        is_small = word.size < _SCRIPT_SIZE_RATIO * base.size
        shifts.append(is_small * ((rise_em > _RAISED_EM) - (rise_em < -_LOWERED_EM)))
        base = base if shifts[-1] else word
    groups = groupby(zip(shifts, words, strict=True), key=lambda pair: pair[0])
    pieces = [(shift, "".join(word.text for _, word in group)) for shift, group in groups]
    text = ""
    for (shift, piece), (next_shift, after) in zip(pieces, [*pieces[1:], (0, "")], strict=True):
        if shift:
            text += " " * piece.startswith(" ")
            write = superscript if shift > 0 else subscript
            piece = write(text[-CONTEXT_CHARS:], piece.lstrip(), "" if next_shift else after)
        text += piece
    return re.sub("  +", " ", text)


def _joined(words: list[Run]) -> Run:
    text = _LOOSE_ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], _line_text(words))
    proportional = [word for word in words if not word.fixed]
    fixed = sum(len(word.text) for word in proportional) < _PROSE_IN_CODE_SHARE * len(text)
    # Code inside a sentence is often set smaller, and must not decide the line's size.
    size = body_size(words if fixed else proportional)
    baseline = next(word.baseline for word in words if word.size == size)
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Run(
        text.strip(), left, right, baseline, size, all(word.bold for word in words), fixed, words[0].upright, words
    )
