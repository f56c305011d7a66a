"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from vouch.intake.attempts import Part, check_limit
from vouch.intake.formats.file import File
from vouch.intake.formats.packages import MOST_UNPACKED_MB, described, has_member, opened, parse_xml
from vouch.intake.sheets.grid import MOST_CELLS, MOST_SHEETS, Range, Sheet
from vouch.intake.sheets.number_formats import displayed, general
from vouch.intake.sheets.tables import write_sheets

_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SMALLEST_PT, _LAST_COLUMN = 2, 16_384
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


@dataclass(frozen=True)
class _Style:
    code: str
    bold: bool
    erased: bool  # Struck out, or too small to read.
    white_on_white: bool


def recognises(file: File) -> bool:
    return has_member(file, "xl/workbook.xml")


def read(file: File) -> list[Part]:
    from openpyxl import load_workbook

    # Its sheets are streamed, so their XML may be as large as the package.
    with (
        opened(file.data, "Excel workbook", "XLSX", MOST_UNPACKED_MB) as package,
        warnings.catch_warnings(action="ignore"),
    ):
        sheets = [name for name in package.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")]
        check_limit(len(sheets), MOST_SHEETS, "sheets")
        check_limit(sum(package.read(name).count(b"</c>") for name in sheets), MOST_CELLS, "cells")
        book = load_workbook(BytesIO(file.data), read_only=True, keep_links=False)
        content = write_sheets(_sheet(package, book, each) for each in book.worksheets)
        return [Part(described(content, package, "docProps/core.xml", _MEDIA_TYPE))]


def _sheet(package: ZipFile, book: Any, source: Any) -> Sheet:
    from openpyxl.utils import range_boundaries

    def area(name: str) -> Range:
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(name))
        return Range(top, left, bottom, right)

    sheet, white = Sheet(source.title), list[tuple[int, int, str]]()
    style_of = cache(lambda id: _style(source, id))
    with package.open(source._worksheet_path) as xml:
        parser = _parser(xml, source._shared_strings)
        for _, cells in parser.parse():
            for cell in cells:
                if (value := cell["value"]) is None:
                    continue
                style, place = style_of(cell["style_id"]), (cell["row"], cell["column"])
                text = _text(value, style.code, book.epoch.year == 1904)
                if style.white_on_white:
                    white.append((*place, text))
                else:
                    sheet.put(*place, text or str(value), shown=bool(text) and not style.erased)
                if style.bold:
                    sheet.bold.add(place)
    related = dict(_related(package, source._worksheet_path))
    # A table's style, or a rule, may put a dark ground under white text.
    has_grounds = bool(parser.formatting) or any(each.Type.endswith("/table") for each in related.values())
    for row, column, text in white:
        sheet.put(row, column, text, shown=has_grounds)
    sheet.merged = [area(each.ref) for each in (parser.merged_cells.mergeCell if parser.merged_cells else ())]
    sheet.links = {area(each.ref)[:2]: related[each.id].Target for each in parser.hyperlinks.hyperlink if each.id}
    for each in related.values():
        if each.Type.lower().endswith(("/comments", "/threadedcomment")):
            sheet.hidden += ("".join(note.itertext()) for note in parse_xml(package.read(each.Target)).iter("{*}text"))
    sheet.hide(*(_unseen(parser) if source.sheet_state == "visible" else (list(sheet.rows), ())))
    return sheet


def _parser(xml: Any, strings: Any) -> Any:
    """openpyxl's streaming parser, used directly: its read-only sheets drop merged cells, links and hidden rows."""
    from openpyxl.worksheet._reader import WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            # A script saves formulas without their results.
            if cell["value"] is None and element.get("t") != "str" and (formula := element.findtext(f"{_MAIN}f")):
                cell["value"] = f"={formula}"
            return cell

    return Parser(xml, strings, data_only=True)


def _related(package: ZipFile, member: str) -> Iterator[tuple[str, Any]]:
    from openpyxl.packaging.relationship import get_dependents, get_rels_path

    if (path := get_rels_path(member)) in package.namelist():
        yield from ((each.Id, each) for each in get_dependents(package, path))


def _unseen(parser: Any) -> tuple[list[int], list[int]]:
    """Hidden rows and columns. A filter or a folded group is only how the sheet was last looked at."""

    def is_hidden(dimension: dict[str, str]) -> bool:
        return dimension.get("hidden") in ("1", "true") and dimension.get("outlineLevel", "0") == "0"

    filtered = getattr(getattr(parser, "auto_filter", None), "filterColumn", None)
    filtered = filtered or getattr(getattr(parser, "sheet_properties", None), "filterMode", None)
    rows = [int(row) for row, each in parser.row_dimensions.items() if is_hidden(each) and not filtered]
    spans = [each for each in parser.column_dimensions.values() if is_hidden(each)]
    return rows, [at for each in spans for at in range(int(each["min"]), min(int(each["max"]), _LAST_COLUMN) + 1)]


def _style(source: Any, style_id: int) -> _Style:
    from openpyxl.cell.read_only import ReadOnlyCell

    cell = ReadOnlyCell(source, 1, 1, None, style_id=style_id)
    font, fill = cell.font, cell.fill
    is_plain = getattr(fill, "patternType", "gradient") is None or _is_white(getattr(fill, "fgColor", None))
    erased = bool(font.strike) or (font.sz or _SMALLEST_PT) < _SMALLEST_PT
    return _Style(cell.number_format, bool(font.b), erased, is_plain and _is_white(font.color))


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint < 0:
        return False
    return (colour.type, colour.value) in (("theme", 0), ("indexed", 9)) or str(colour.value)[-6:].upper() == "FFFFFF"


def _text(value: object, code: str, from_1904: bool) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return general(value) if code == "General" else displayed(value, code, from_1904)
    return "" if code == ";;;" else str(unescape(str(value)))
