from datetime import date

import pytest
import xlwt
from openpyxl.comments import Comment
from openpyxl.styles import Font

from support.offices import opendocument, saved, workbook
from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract
from vouch.intake.sheets.number_formats import displayed
from vouch.text.passages import split_passages

ROWS = [("Fibre", "Load"), ("Hemp", 40), ("Sisal", 32)]
TABLE = "| Fibre | Load |\n| --- | --- |\n| Hemp | 40 |\n| Sisal | 32 |"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (2.675, "0.00", "2.68"),
        (1234567.891, '"$"#,##0.00', "$1,234,567.89"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (-5, "0;[Red]0", "-5"),
        (-5, "[$€-407] 0.00", "-€ 5.00"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "-"),
        (421, "00000", "00421"),
        (5551234, "000-0000", "555-1234"),
        (12_500_000, '0.0,,"M"', "12.5M"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1 1/2"),
        (0.5, "#.##", ".5"),
        (46023, "d mmm yyyy", "1 Jan 2026"),
        (46023, "mm-dd-yy", "2026-01-01"),
        (46023.5625, "dd/mm/yy h:mm AM/PM", "01/01/26 1:30 PM"),
        (1.25, "[h]:mm:ss", "30:00:00"),
        (7, ";;;", ""),
    ],
)
def test_a_number_reads_as_it_is_displayed(value, code, shown):
    assert displayed(value, code) == shown


def test_each_block_of_cells_is_a_table_under_its_sheets_name():
    rows = [
        ("Rope stock",),
        (),
        *(
            (*row, None, *other)
            for row, other in zip(ROWS, [("Yard", "Bays"), ("North", 3), ("South", 5)], strict=True)
        ),
    ]
    text = extract(saved(workbook(Stock=rows))).text
    assert (
        text
        == f"## Sheet: Stock\n\nRope stock\n\n{TABLE}\n\n| Yard | Bays |\n| --- | --- |\n| North | 3 |\n| South | 5 |"
    )


def test_an_empty_row_or_column_inside_a_table_does_not_cut_it():
    rows = [("Fibre", None, "Load"), ("Hemp", None, 40), (), ("Sisal", None, 32)]
    assert extract(saved(workbook(Stock=rows))).text.endswith(TABLE)


def test_merged_cells_belong_to_each_row_and_column_that_they_cover():
    book = workbook(S=[("Yard", "Load", None), (None, "Dry", "Wet"), ("North", 40, 31), (None, 32, 25)])
    for cells in ("A1:A2", "B1:C1", "A3:A4"):
        book["S"].merge_cells(cells)
    assert extract(saved(book)).text.split("\n")[2::3] == ["| Yard | Load Dry | Load Wet |", "| North | 32 | 25 |"]


def test_what_a_workbook_hides_is_kept_apart():
    book = workbook(
        Stock=[(*ROWS[0], "Cost"), *ROWS[1:], ("Jute", 12), ("Flax",), ("Coir",)], Drafts=[("Unseen sheet",)]
    )
    sheet, book["Drafts"].sheet_state = book["Stock"], "veryHidden"
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["C"].hidden = True
    sheet["A5"].font, sheet["A6"].font = Font(strike=True), Font(color="FFFFFF")
    sheet["A2"].comment = Comment("A remark", "Ann")
    content = extract(saved(book))
    assert content.text == f"## Sheet: Stock\n\n{TABLE}"
    assert all(word in " ".join(content.hidden) for word in ("Cost", "Jute", "Flax", "Coir", "Unseen sheet", "remark"))


def test_rows_that_a_filter_hides_are_read_with_links_and_unsaved_formulas():
    book = workbook(Stock=[*ROWS, ("Total", "=B2+B3"), ("Counted", date(2026, 3, 2))])
    sheet = book["Stock"]
    sheet.auto_filter.ref, sheet.row_dimensions[3].hidden = "A1:B3", True
    sheet.auto_filter.add_filter_column(0, ["Hemp"])
    sheet["A2"].hyperlink = "https://rope.example/hemp"
    content = extract(saved(book))
    assert content.text.endswith(f"{TABLE}\n| Total | =B2+B3 |\n| Counted | 2026-03-02 |")
    assert [(link.span.of(content.text), link.url) for link in content.links] == [("Hemp", "https://rope.example/hemp")]


def test_an_old_workbook_and_an_opendocument_one_read_the_same():
    book = xlwt.Workbook()
    sheet, draft = book.add_sheet("Stock"), book.add_sheet("Drafts")
    for row, cells in enumerate(ROWS):
        for column, value in enumerate(cells):
            sheet.write(row, column, value)
    draft.write(0, 0, "Unseen")
    draft.visibility = 1
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    padding = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in ROWS)
    tables = (
        f'<table:table table:name="Stock">{rows}{padding}</table:table><table:table table:style-name="off">'
        f"<table:table-row>{cell.format('Unseen')}</table:table-row></table:table>"
    )
    style = '<style:style style:name="off"><style:table-properties table:display="false"/></style:style>'
    for content in map(extract, (saved(book), opendocument("spreadsheet", tables, style))):
        assert (content.text, content.hidden) == (f"## Sheet: Stock\n\n{TABLE}", ("Unseen",))


@pytest.mark.parametrize(
    "data",
    [
        b"Fibre,Load\nHemp,40\nSisal,32",
        b'"Fibre";"Load"\r\n"Hemp";"40"\r\n"Sisal";"32"\r\n',
        b"```csv\nFibre,Load\nHemp,40\nSisal,32\n```\n",
        b"sep=|\nFibre|Load\nHemp|40\nSisal|32\n",
        b"Fibre, Load,\r\r\nHemp, 40,\r\r\nSisal, 32,\r\r\n",
        "Fibre\tLoad\nHemp\t40\nSisal\t32\n".encode("utf-16"),
    ],
)
def test_a_csv_is_the_same_table_however_it_was_saved(data):
    assert extract(data, name="stock.csv").text == TABLE


def test_a_header_of_two_rows_is_one():
    text = extract(b"Yard,Load,\nName,Dry,Wet\nNorth,40,31\n", name="a.csv").text
    assert text.startswith("| Yard Name | Load Dry | Load Wet |")


def test_title_rows_and_decimal_commas_do_not_mislead():
    text = extract("Stock, by fibre\n\nFibre;Load\nCafé;40,5\nSisal;32,1\n".encode("cp1252"), name="stock.csv").text
    assert text == "Stock, by fibre\n\n| Fibre | Load |\n| --- | --- |\n| Café | 40,5 |\n| Sisal | 32,1 |"


@pytest.mark.parametrize(
    ("make", "name", "said"),
    [
        (lambda: b'a,b\n1,"two\n3,4\n', "a.csv", "line 2 is never closed"),
        (lambda: b"1," * 6_000_002, "a.csv", "3,000,000 cells"),
        (lambda: saved(workbook(S=ROWS))[:-300], "a.xlsx", "not a whole Excel workbook"),
        (lambda: saved(workbook(**{f"s{n}": [] for n in range(1001)})), "a.xlsx", "1,000 sheets"),
        (
            lambda: opendocument(
                "spreadsheet",
                '<table:table><table:table-row table:number-rows-repeated="999999"><table:table-cell '
                'table:number-columns-repeated="999"><text:p>x</text:p></table:table-cell></table:table-row></table:table>',
            ),
            "a.ods",
            "3,000,000 cells",
        ),
    ],
)
def test_what_cannot_be_read_says_why(make, name, said):
    with pytest.raises(ExtractError, match=said):
        extract(make(), name=name)


def test_the_late_rows_of_a_long_table_share_one_vector():
    text = "| Part | Bin |\n| --- | --- |\n" + "".join(f"| shackle {n} | {n % 97} |\n" for n in range(20_000))
    passages = split_passages("Parts", text)
    assert len({each.text_hash for each in passages}) < 60 < len(passages)
    assert "shackle 19999" in passages[-1].text
