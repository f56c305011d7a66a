"""Word documents, as they read with every tracked change accepted."""

from dataclasses import replace
from io import BytesIO
from typing import Any

from vouch.intake.attempts import Part
from vouch.intake.formats.file import File
from vouch.intake.formats.packages import described, has_member, opened

_PARTS = ("styles", "numbering", "footnotes", "endnotes", "comments")
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def recognises(file: File) -> bool:
    return has_member(file, "word/")


def read(file: File) -> list[Part]:
    from vouch.intake.formats.wordml import Writer
    from vouch.intake.html.fragments import read_fragment

    with opened(file.data, "Word document", "DOCX") as package:
        writer = Writer(_parts(file.data))
        content = read_fragment(writer.markup())
        content = replace(content, hidden=(*writer.hidden, *content.hidden))
        return [Part(described(content, package, "docProps/core.xml", _MEDIA_TYPE))]


def _parts(data: bytes) -> dict[str, Any]:
    """The XML of the document and of each of `_PARTS`. python-docx's parser resolves no entity."""
    from docx.opc.package import OpcPackage
    from docx.oxml.parser import parse_xml

    from vouch.intake.formats.word_links import mark_links

    main = OpcPackage.open(BytesIO(data)).main_document_part
    links = [link for link in main.rels.values() if not link.is_external]
    found = {link.reltype.rpartition("/")[2]: link.target_part for link in links} | {"document": main}
    parts = {}
    for name in ("document", *_PARTS):
        element = getattr(found.get(name), "element", None)
        parts[name] = parse_xml(found[name].blob if name in found else "<none/>") if element is None else element
        if name in found:
            mark_links(parts[name], {id: each.target_ref for id, each in found[name].rels.items() if each.is_external})
    return parts
