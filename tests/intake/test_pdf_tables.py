from io import BytesIO

import pypdfium2
import pytest

from support.bench import OPERATOR
from support.pdfs import line, lines, pdf
from vouch.intake.attempts import ExtractError
from vouch.intake.extraction import extract
from vouch.vetting.inspection import inspect

WRAPPED = [
    *(line(text, x=x, y=700) for text, x in (("Fibre", 80), ("Use", 180), ("Load", 380))),
    line("Hemp", x=80, y=680),
    *lines(["Standing rigging that is", "tarred against the rain"], x=180, y=680),
    line("40", x=380, y=680),
    *(line(text, x=x, y=648) for text, x in (("Sisal", 80), ("Baling", 180), ("32", 380))),
]
GRID = [f"72 {y} m 430 {y} l S\n" for y in (714, 694, 662, 640)] + [
    f"{x} 640 m {x} 714 l S\n" for x in (72, 172, 372, 430)
]
TABLE = (
    "| Fibre | Use | Load |\n| --- | --- | --- |\n| Hemp | Standing rigging that is tarred against the "
    "rain | 40 |\n| Sisal | Baling | 32 |"
)


def scanned(data, angle=0):
    picture = pypdfium2.PdfDocument(data)[0].render(scale=2).to_pil().convert("L")
    picture.rotate(angle, expand=True, fillcolor=255).save(out := BytesIO(), "PDF", resolution=144)
    return out.getvalue()


@pytest.mark.parametrize("rules", [GRID, []], ids=["ruled", "unruled"])
def test_a_wrapped_cell_stays_in_its_row(rules):
    assert extract(pdf([*rules, *WRAPPED])).text == TABLE


def test_a_table_goes_on_over_the_page_without_its_repeated_header():
    assert (
        extract(pdf([*GRID, *WRAPPED], [*GRID, *(each.replace("32", "33") for each in WRAPPED)])).text.count("Fibre")
        == 1
    )


def test_a_table_of_contents_is_no_table():
    rows = [(700, "Combing", "3"), (686, "Spinning", "9"), (672, "Tarring", "14")]
    assert (
        "|"
        not in extract(pdf([each for y, name, page in rows for each in (line(name, y=y), line(page, x=500, y=y))])).text
    )


def test_a_stray_letter_in_a_picture_is_not_a_document():
    with pytest.raises(ExtractError, match="OCR found no text"):
        extract(scanned(pdf([line("B", size=60)])))


def test_a_sideways_scan_is_read_and_marked_as_ocr(bench):
    bench.add_folder("scans", {"loads.pdf": scanned(pdf([*GRID, *WRAPPED]), 90)})
    bench.run("sanitise")
    detail = inspect(bench.ws, OPERATOR, bench.document("loads.pdf").id)
    assert (detail.content.text, detail.provenance.ocr_pages) == (TABLE, "1")
