"""PDF. PDFium is not thread-safe, so this is read only in a worker process, which has one file at a time."""

import re
from contextlib import closing
from itertools import accumulate

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.dates import parse_date
from vouch.intake.formats.file import File
from vouch.records import Content

MOST_PAGES = 10_000
UNREAD_PAGES = "scanned pages"  # The metadata that lists the pages whose text is only a picture.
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
            if len(document) > MOST_PAGES:
                raise ExtractError(Cause.TOO_LARGE, f"It has more than {MOST_PAGES:,} pages. Split it.")
            about = {name.lower(): value for name, value in document.get_metadata_dict(skip_empty=True).items()}
            pages = [read_page(document, index) for index in range(len(document))]
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            message = "The PDF is encrypted and needs a password. Save an unlocked copy."
            raise ExtractError(Cause.UNREADABLE, message) from None
        raise ExtractError(Cause.UNREADABLE, "The PDF is damaged or incomplete. Get a fresh copy.") from None
    rows = [in_reading_order(runs) for runs in without_running_heads(pages)]
    texts, heading = write(rows)
    scanned = [number for number, page in enumerate(pages, 1) if page.is_picture and not rows[number - 1]]
    if scanned and not any(texts):
        raise ExtractError(Cause.EMPTY, "The PDF is a scan or an image, with no text layer. Run OCR on it first.")
    metadata = {name: about[name] for name in ("title", "subject", "keywords") if name in about}
    if scanned:
        metadata[UNREAD_PAGES] = ", ".join(map(str, scanned))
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
