"""Small PDFs, written operator by operator."""

_FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "C": "Courier"}


def line(text, x=72, y=700, size=10, font="F", before=""):
    return f"q {before} BT /{font} {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET Q\n"


def lines(texts, x=72, y=700, **style):
    return [line(text, x, y - 12 * number, **style) for number, text in enumerate(texts)]


SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID EE> EI Q\n"


def pdf(*pages, trailer="", page=""):
    """Each page is a list of drawing operations. `page` adds entries to every page's dictionary."""
    fonts = "".join(
        f"/{key} <</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>" for key, name in _FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]>>",
    ]
    for drawn in pages:
        stream = "".join(drawn)
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<<{fonts}>>>>{contents}{page}>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    ending = f"trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{ending}".encode()
