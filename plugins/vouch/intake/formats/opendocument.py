"""OpenDocument text, presentations and spreadsheets (ODT, ODP and ODS)."""

from typing import TYPE_CHECKING, Any

from vouch.intake.attempts import Cause, ExtractError, Part, check_limit
from vouch.intake.formats.file import File
from vouch.intake.formats.packages import LOCKED, described, has_member, local_name, opened, parse_xml
from vouch.intake.sheets.grid import MOST_CELLS, Range, Sheet
from vouch.intake.sheets.tables import write_sheets

if TYPE_CHECKING:
    from vouch.intake.formats.odf_markup import Writer
    from vouch.intake.formats.slides import Slide

_FAMILY = "application/vnd.oasis.opendocument."


def recognises(file: File) -> bool:
    return has_member(file, "content.xml") and has_member(file, "META-INF/")


def read(file: File) -> list[Part]:
    from vouch.intake.formats.odf_markup import Writer
    from vouch.intake.formats.slides import write_slides
    from vouch.intake.html.fragments import read_fragment

    with opened(file.data, "OpenDocument file", "ODT, ODP or ODS") as package:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise ExtractError(Cause.UNREADABLE, LOCKED)
        root = parse_xml(package.read("content.xml"))
        shared = [parse_xml(package.read("styles.xml"))] if "styles.xml" in package.namelist() else []
        body = root.find("{*}body/*")
        writer = Writer([*shared, root], kind := local_name(body))
        if kind == "spreadsheet":
            content = write_sheets(_sheet(writer, table) for table in body.iterfind("{*}table"))
        elif kind == "text":
            content = read_fragment(writer.inside(body))
        else:
            content = write_slides([_slide(writer, page) for page in body.iterfind("{*}page")])
        return [Part(described(content, package, "meta.xml", _FAMILY + kind))]


def _slide(writer: "Writer", page: Any) -> "Slide":
    from vouch.intake.formats.odf_markup import attribute
    from vouch.intake.formats.slides import Slide

    parts = dict.fromkeys(("title", "body", "notes"), "")
    for shape in page:
        role = "notes" if local_name(shape) == "notes" else attribute(shape, "class")
        if role not in ("page-number", "date-time", "footer", "header"):
            parts[role if role in parts else "body"] += writer.markup(shape)
    is_hidden = writer.style_of(page).get("visibility") == "hidden"
    return Slide(parts["title"], parts["body"], parts["notes"], is_hidden)


def _sheet(writer: "Writer", table: Any) -> Sheet:
    """A cell holds its value as it is displayed."""
    from vouch.intake.formats.odf_markup import attribute, count_of

    sheet, row, column = Sheet(attribute(table, "name")), 0, 0
    rows, columns = list[int](), list[int]()

    def is_hidden(line: Any) -> bool:  # A folded group is only how the sheet was last looked at.
        return attribute(line, "visibility") == "collapse" and not local_name(line.getparent()).endswith("-group")

    for line in table.iter("{*}table-column"):
        repeats = min(count_of(line, "number-columns-repeated"), 16_384)
        columns += range(column, column + repeats) if is_hidden(line) else ()
        column += repeats
    for line in table.iter("{*}table-row"):
        height, column = count_of(line, "number-rows-repeated"), 0
        for cell in line:
            width = count_of(cell, "number-columns-repeated")
            if len(cell):
                check_limit(sheet.cells + height * width, MOST_CELLS, "cells")
                _put(sheet, writer, cell, Range(row, column, row + height - 1, column + width - 1))
                rows += range(row, row + height) if is_hidden(line) else ()
            column += width
        row += height
    sheet.hide(list(sheet.rows) if writer.style_of(table).get("display") == "false" else rows, columns)
    return sheet


def _put(sheet: Sheet, writer: "Writer", cell: Any, places: Range) -> None:
    from vouch.intake.formats.odf_markup import attribute, count_of
    from vouch.intake.html.fragments import read_fragment

    top, left, bottom, right = places
    if len(cell) == 1 and not len(cell[0]) and not writer.css_of(cell):  # Most are, and need no HTML.
        text = cell[0].text or ""
    else:
        content = read_fragment(writer.styled("div", cell))
        text = content.text
        sheet.hidden += content.hidden
        if content.links:
            sheet.links[top, left] = content.links[0].url
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            sheet.put(row, column, text, shown=local_name(cell) == "table-cell")
    if writer.style_of(cell).get("font-weight") == "bold":
        sheet.bold.add((top, left))
    if attribute(cell, "number-rows-spanned") or attribute(cell, "number-columns-spanned"):
        height, width = count_of(cell, "number-rows-spanned"), count_of(cell, "number-columns-spanned")
        sheet.merged.append(Range(top, left, top + height - 1, left + width - 1))
