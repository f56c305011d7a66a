"""Word documents, as they read with every tracked change accepted."""

import zipfile
import zlib
from dataclasses import replace
from io import BytesIO
from typing import Any

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.dates import parse_date
from vouch.intake.formats.file import File

MOST_MEMBERS, MOST_UNPACKED_MB, MOST_MARKUP_MB = 20_000, 500, 100
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_PARTS = ("styles", "numbering", "footnotes", "endnotes", "comments", "core-properties")


def recognises(file: File) -> bool:
    return file.data.startswith(_OLD_OFFICE) or (file.data.startswith(b"PK\x03\x04") and b"word/" in file.data)


def read(file: File) -> list[Part]:
    from vouch.intake.formats.wordml import Writer
    from vouch.intake.html.fragments import read_fragment

    if file.data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in file.data:
            raise ExtractError(Cause.UNREADABLE, "It is encrypted and needs a password. Save an unlocked copy.")
        raise ExtractError(Cause.UNSUPPORTED, "It is in an old Office format. Save it as DOCX, PDF or EML.")
    parts = _open(file.data)
    writer = Writer(parts)
    content = read_fragment(writer.markup())
    about = {field.tag.rpartition("}")[2]: field.text or "" for field in parts["core-properties"].iter("{*}*")}
    content = replace(
        content,
        title=about.get("title", "").strip() or content.title,
        hidden=(*writer.hidden, *content.hidden),
        metadata={**content.metadata, **{name: about.get(name, "") for name in ("subject", "keywords", "description")}},
        authors=tuple(about.get("creator", "").split(";")),
        published_at=parse_date(about.get("created")),
        media_type="application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    )
    return [Part(content)]


def _open(data: bytes) -> dict[str, Any]:
    """The XML of the document and of each of `_PARTS`. python-docx's parser resolves no entity."""
    from docx.opc.package import OpcPackage
    from docx.oxml.parser import parse_xml
    from lxml import etree

    try:
        _check_size(data)
        package = OpcPackage.open(BytesIO(data))
        main = package.main_document_part
        links = [link for link in (*package.rels.values(), *main.rels.values()) if not link.is_external]
        found = {link.reltype.rpartition("/")[2]: link.target_part for link in links} | {"document": main}
        parts = {}
        for name in ("document", *_PARTS):
            element = getattr(found.get(name), "element", None)
            parts[name] = parse_xml(found[name].blob if name in found else "<none/>") if element is None else element
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from None
        problem = "nested more than 256 deep" if "depth" in str(error) else "damaged"
        raise ExtractError(Cause.UNREADABLE, f"The Word document's XML is {problem}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        raise ExtractError(Cause.UNREADABLE, "It is not a whole Word document. Save it again as DOCX.") from None
    return parts


def _check_size(data: bytes) -> None:
    """The stated sizes can be trusted, because zipfile refuses a member that is larger."""
    members = zipfile.ZipFile(BytesIO(data)).infolist()
    markup = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    for amount, limit, what in (
        (len(members), MOST_MEMBERS, "files"),
        (sum(member.file_size for member in markup) / 2**20, MOST_MARKUP_MB, "MiB of XML"),
        (sum(member.file_size for member in members) / 2**20, MOST_UNPACKED_MB, "MiB"),
    ):
        if amount > limit:
            raise ExtractError(Cause.TOO_LARGE, f"It unpacks to more than {limit:,} {what}.")
