"""PDF. PDFium is not thread-safe, so this is read only in a worker process, which has one file at a time."""

import re
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from vouch.intake.attempts import Cause, ExtractError, Part, check_limit
from vouch.intake.dates import parse_date
from vouch.intake.formats.file import File
from vouch.intake.workers import extend_deadline
from vouch.records import OCR_PAGES, Content

if TYPE_CHECKING:
    from vouch.intake.formats.pdf.layout import Page

MOST_PAGES, MOST_SCANNED_PAGES = 10_000, 1000
_SCANNED_PAGE_DEADLINE_S = 120
_START = re.compile(rb"\s*%PDF-|[^<]{0,1000}?%PDF-\d\.\d\s+%[\x80-\xff]")
_NO_TITLE = re.compile(r"untitled.*|microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|tex|odt|indd|qxd|rtf|txt)", re.IGNORECASE)
_DAY = re.compile(r"(?:D:)?(\d{8})")


def recognises(file: File) -> bool:
    return bool(_START.match(file.data[:2000]))


def read(file: File) -> list[Part]:
    import pypdfium2 as pdfium

    from vouch.intake.formats.pdf.layout import in_reading_order, without_running_heads
    from vouch.intake.formats.pdf.pages import read_page
    from vouch.intake.formats.pdf.prose import write

    try:
        with closing(pdfium.PdfDocument(file.data)) as document:
            check_limit(len(document), MOST_PAGES, "pages")
            about = {name.lower(): value for name, value in document.get_metadata_dict(skip_empty=True).items()}
            pages = [read_page(document, index) for index in range(len(document))]
            scanned = _recognise_scans(document, pages)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            message = "The PDF is encrypted and needs a password. Save an unlocked copy."
            raise ExtractError(Cause.UNREADABLE, message) from None
        raise ExtractError(Cause.UNREADABLE, "The PDF is damaged or incomplete. Get a fresh copy.") from None
    rows = [in_reading_order(runs) for runs in without_running_heads(pages)]
    texts, heading = write(rows)
    if not any(rows) and any(page.is_picture for page in pages):
        raise ExtractError(Cause.EMPTY, "The PDF holds only images, and OCR found no text in them.")
    metadata = {name: about[name] for name in ("title", "subject", "keywords") if name in about}
    if scanned:
        metadata[OCR_PAGES] = ", ".join(map(str, scanned))
    title, day = about.get("title", "").strip(), _DAY.match(about.get("creationdate", ""))
    content = Content(
        title=title if title and not _NO_TITLE.fullmatch(title) else heading,
        text="".join(texts),
        hidden=tuple(page.hidden for page in pages),
        metadata=metadata,
        authors=tuple(about.get("author", "").split(";")),
        published_at=parse_date(day[1] if day else None),
        page_starts=tuple(accumulate(map(len, texts[:-1]), initial=0)),
        media_type="application/pdf",
    )
    return [Part(content)]


def _recognise_scans(document: Any, pages: list["Page"]) -> list[int]:
    """Read by OCR the pages that are pictures, and return the numbers of those on which it found the text."""
    from vouch.intake.formats.pdf.layout import without_running_heads
    from vouch.intake.formats.pdf.ocr import recognise

    # A stamp or a page number over a scan is no text layer.
    bare = zip(pages, without_running_heads(pages) if any(page.is_picture for page in pages) else (), strict=False)
    scans = [index for index, (page, runs) in enumerate(bare) if page.is_picture and (not runs or page.is_covered)]
    check_limit(len(scans), MOST_SCANNED_PAGES, "scanned pages")
    numbers = []
    for index in scans:
        extend_deadline(_SCANNED_PAGE_DEADLINE_S)
        with closing(document[index]) as page:
            found = recognise(page)
        if sum(len(run.text) for run in found.runs) > 2 * sum(len(run.text) for run in pages[index].runs):
            pages[index] = replace(found, hidden=pages[index].hidden)
            numbers.append(index + 1)
    extend_deadline(_SCANNED_PAGE_DEADLINE_S)
    return numbers
