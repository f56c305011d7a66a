"""Workbooks, presentations and other packages, written as their own programs write them."""

import zipfile
from io import BytesIO

import openpyxl
import pptx


def saved(document):
    document.save(data := BytesIO())
    return data.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def deck(*slides):
    """Each slide is its title and then its bullets."""
    made = pptx.Presentation()
    for title, *bullets in slides:
        slide = made.slides.add_slide(made.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, "\n".join(bullets)
    return made


def zipped(members):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, text in members.items():
            package.writestr(name, text)
    return data.getvalue()


def opendocument(kind, body, styles=""):
    prefixes = ("office", "text", "table", "draw", "style", "presentation", "fo", "xlink")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in prefixes)
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return zipped({"META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def epub(*chapters, css=""):
    items = "".join(
        f'<item id="c{n}" href="c{n}.xhtml" media-type="application/xhtml+xml"/>' for n in range(len(chapters))
    )
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    page = '<html><head><link rel="stylesheet" href="book.css"/></head><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
            "book/book.opf": f"<package><title>Ropework</title>{items}{spine}</package>",
            "book/book.css": css,
            **{f"book/c{n}.xhtml": page.format(text) for n, text in reversed(list(enumerate(chapters)))},
        }
    )
