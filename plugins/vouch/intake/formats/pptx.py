"""PowerPoint presentations, with their speaker's notes."""

from dataclasses import replace
from io import BytesIO

from vouch.intake.attempts import Part, check_limit
from vouch.intake.formats.file import File
from vouch.intake.formats.packages import described, has_member, opened

_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.presentationml.presentation"


def recognises(file: File) -> bool:
    return has_member(file, "ppt/")


def read(file: File) -> list[Part]:
    from pptx.package import Package

    from vouch.intake.formats.drawingml import slide_of
    from vouch.intake.formats.slides import MOST_SLIDES, write_slides

    with opened(file.data, "presentation", "PPTX") as package:
        check_limit(sum(name.startswith("ppt/slides/slide") for name in package.namelist()), MOST_SLIDES, "slides")
        deck = Package.open(BytesIO(file.data)).main_document_part.presentation
        content = write_slides([slide_of(each, deck.slide_width, deck.slide_height) for each in deck.slides])
        about = described(content, package, "docProps/core.xml", _MEDIA_TYPE)
    # The title among its properties is usually its template's.
    return [Part(replace(about, title=content.title, metadata={**about.metadata, "title": about.title}))]
