"""CSV and TSV, whatever their separator."""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from io import StringIO
from itertools import islice

from vouch.intake.attempts import Cause, ExtractError, Part, check_limit
from vouch.intake.formats.file import File
from vouch.intake.sheets.grid import MOST_CELLS, Sheet
from vouch.intake.sheets.tables import write_sheets

# In a tie the first wins: a comma inside a value is common, and a tab or semicolon in every row is not.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's own first line.
_SAMPLE_ROWS = 200
_MEDIA_TYPES = ("text/csv", "text/tab-separated-values")


def recognises(file: File) -> bool:
    return file.is_labelled((".csv", ".tsv", ".tab"), _MEDIA_TYPES) and bool(file.data_text)


def read(file: File) -> list[Part]:
    csv.field_size_limit(sys.maxsize)
    declared = _DECLARED.match(file.data_text)
    text = file.data_text[declared.end() if declared else 0 :].rstrip("\0\x1a")
    # The csv module's sniffer is misled by title rows and by decimal commas.
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda each: _regularity(text, each))
    if not declared and not _regularity(text, separator):
        separator = "\0"
    check_limit(text.count(separator) / 2, MOST_CELLS, "cells")  # Quickly, with room for empty ones.
    sheet, row, previous = Sheet(), 0, 0
    for cells in _rows(text, separator):
        # An empty line is how some programs end every row. It parts two tables only where their widths differ.
        if cells:
            row, previous = row + (1 if len(cells) == abs(previous) or previous > 0 else 3), len(cells)
        else:
            previous = -abs(previous)
        for column, cell in enumerate(cells):
            sheet.put(row, column, cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell)
    return [Part(replace(write_sheets([sheet], side_by_side=False), media_type="text/csv"))]


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Raises ExtractError if a quote is never closed, since the rest of the file would be taken for one cell."""
    lines = StringIO(f"{text}\n\ufdd0")  # No text has this character, so it is a row of its own unless it is quoted.
    quoting = csv.QUOTE_NONE if separator == "\t" and not re.search(r'"(?:\t|\n|$)', text) else csv.QUOTE_MINIMAL
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]
    start = 1
    for cells in reader:
        if cells == ["\ufdd0"]:
            return
        if cells and cells[-1].endswith("\ufdd0"):
            raise ExtractError(Cause.UNREADABLE, f"A quotation mark on line {start} is never closed.")
        yield cells
        start = reader.line_num + 1


def _regularity(text: str, separator: str) -> float:
    """The share of the first rows that the separator cuts into their usual number of cells, or 0 if few are cut."""
    reader = csv.reader(StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
    rows = [cells for cells in islice(reader, _SAMPLE_ROWS) if cells]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths or (len(rows[0]) == 1 and 3 * widths.total() < len(rows)):
        return 0
    width, count = widths.most_common(1)[0]
    # A quotation mark that is left at a cell's edge shows that the cut fell inside a quoted value.
    stray = sum(cell.count('"') % 2 for cells in rows for cell in cells)
    return max(count + widths.total() / 10 - stray / 2, 0.1) / len(rows) + min(width, 10) / 1000 * (width > 3)
