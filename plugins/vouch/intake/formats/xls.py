"""Excel 97-2003 workbooks. Other files in the same container are refused by name."""

from dataclasses import replace
from io import StringIO
from struct import error as StructError
from typing import Any

from vouch.intake.attempts import Cause, ExtractError, Part, check_limit
from vouch.intake.formats.file import File
from vouch.intake.formats.packages import COMPOUND_FILE, LOCKED
from vouch.intake.sheets.grid import MOST_SHEETS, Range, Sheet
from vouch.intake.sheets.number_formats import displayed
from vouch.intake.sheets.tables import write_sheets

_WHITE = (255, 255, 255)


def recognises(file: File) -> bool:
    return file.data.startswith(COMPOUND_FILE)


def read(file: File) -> list[Part]:
    import xlrd

    if "EncryptedPackage".encode("utf-16-le") in file.data:
        raise ExtractError(Cause.UNREADABLE, LOCKED)
    if "book\0".encode("utf-16-le") not in file.data.lower():  # The stream is named Workbook, or Book.
        raise ExtractError(Cause.UNSUPPORTED, "It is in an old Office format. Save it as DOCX, PPTX, PDF or EML.")
    try:
        book = xlrd.open_workbook(
            file_contents=file.data, formatting_info=True, ragged_rows=True, on_demand=True, logfile=StringIO()
        )
        check_limit(book.nsheets, MOST_SHEETS, "sheets")
        content = write_sheets(_sheet(book, book.sheet_by_index(at)) for at in range(book.nsheets))
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, StructError, IndexError) as error:
        damaged = "It is not a whole Excel workbook. Save it again as XLSX."
        raise ExtractError(Cause.UNREADABLE, LOCKED if "encrypted" in str(error) else damaged) from None
    return [Part(replace(content, media_type="application/vnd.ms-excel"))]


def _sheet(book: Any, source: Any) -> Sheet:
    sheet = Sheet(source.name)
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value == "":
                continue
            style = book.xf_list[cell.xf_index]
            font, ground = book.font_list[style.font_index], style.background
            is_plain = not ground.fill_pattern or book.colour_map.get(ground.pattern_colour_index) == _WHITE
            unseen = font.struck_out or (is_plain and book.colour_map.get(font.colour_index) == _WHITE)
            text = _text(cell, book.format_map[style.format_key].format_str, bool(book.datemode))
            sheet.put(row, column, text or str(cell.value), shown=bool(text) and not unseen)
            if font.bold:
                sheet.bold.add((row, column))
    sheet.merged = [Range(top, left, bottom - 1, right - 1) for top, bottom, left, right in source.merged_cells]
    sheet.links = {place: link.url_or_path for place, link in source.hyperlink_map.items() if link.type == "url"}
    sheet.hidden += (note.text for note in source.cell_note_map.values())
    rows, columns = (
        [at for at, each in dimensions.items() if each.hidden and not each.outline_level]
        for dimensions in (source.rowinfo_map, source.colinfo_map)
    )
    sheet.hide(list(sheet.rows) if source.visibility else rows, columns)
    return sheet


def _text(cell: Any, code: str, from_1904: bool) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value)).upper()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return "" if code == ";;;" else str(cell.value)
    return displayed(cell.value, code, from_1904)
