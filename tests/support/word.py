"""Small Word documents, written from their XML."""

import zipfile
from io import BytesIO

SPACES = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'
SPACES += ' xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body, doctype="", **parts):
    def links(targets):
        each = (f'<Relationship Id="{k}" Type="{LINKS}/{k}" Target="{v}.xml"/>' for k, v in targets.items())
        return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(each)}</Relationships>'

    defaults = '<Default Extension="xml" ContentType="application/xml"/>'
    with zipfile.ZipFile(saved := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{PACKAGE}/content-types">{defaults}</Types>')
        archive.writestr("_rels/.rels", links({"officeDocument": "word/document"}))
        archive.writestr("word/_rels/document.xml.rels", links({name: name for name in parts}))
        archive.writestr("word/document.xml", f"{doctype}<w:document {SPACES}><w:body>{body}</w:body></w:document>")
        for name, inner in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {SPACES}>{inner}</w:{name}>")
    return saved.getvalue()
