"""The ZIP packages of Office, OpenDocument and EPUB: their limits, their XML and what they say of themselves."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import Any

from vouch.intake.attempts import Cause, ExtractError
from vouch.intake.dates import parse_date
from vouch.intake.formats.file import File
from vouch.records import Content

MOST_MEMBERS, MOST_UNPACKED_MB, MOST_MARKUP_MB = 20_000, 500, 100
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # Old Office formats, and encrypted new ones.
LOCKED = "It is encrypted and needs a password. Save an unlocked copy."
_ZIP = b"PK\x03\x04"


def has_member(file: File, start: str) -> bool:
    """Whether it is a package with a member whose name starts so. One that was cut short is judged by its bytes."""
    if not file.data.startswith(_ZIP):
        return False
    try:
        return any(name.startswith(start) for name in zipfile.ZipFile(BytesIO(file.data)).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return start.encode() in file.data


@contextmanager
def opened(data: bytes, kind: str, suffix: str, most_markup_mb: int = MOST_MARKUP_MB) -> Iterator[zipfile.ZipFile]:
    """The package. Damage that is met while it is open becomes an ExtractError."""
    from lxml import etree

    try:
        with zipfile.ZipFile(BytesIO(data)) as package:
            _check_size(package.infolist(), most_markup_mb)
            yield package
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from None
        problem = "nested more than 256 deep" if "depth" in str(error) else "damaged"
        raise ExtractError(Cause.UNREADABLE, f"The {kind}'s XML is {problem}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, OSError):
        raise ExtractError(Cause.UNREADABLE, f"It is not a whole {kind}. Save it again as {suffix}.") from None


def parse_xml(data: bytes) -> Any:
    """No entity is resolved."""
    from lxml import etree

    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def described(content: Content, package: zipfile.ZipFile, member: str, media_type: str) -> Content:
    """With the Dublin Core properties in a member, which all three families of format use."""
    about: dict[str, list[str]] = {}
    for each in parse_xml(package.read(member)).iter("{*}*") if member in package.namelist() else ():
        about.setdefault(local_name(each), []).append((each.text or "").strip())

    def said(*names: str) -> str:
        return ";".join(next((about[name] for name in names if name in about), []))

    return replace(
        content,
        title=about.get("title", [""])[0] or content.title,
        metadata={**content.metadata, **{name: said(name) for name in ("subject", "keywords", "description")}},
        authors=tuple(said("initial-creator", "creator").split(";")),
        published_at=parse_date(said("created", "creation-date", "date").partition(";")[0]),
        media_type=media_type,
    )


def _check_size(members: list[zipfile.ZipInfo], most_markup_mb: int) -> None:
    """The stated sizes can be trusted, because zipfile refuses a member that is larger."""
    if any(member.flag_bits & 1 for member in members):
        raise ExtractError(Cause.UNREADABLE, LOCKED)
    markup = [member for member in members if member.filename.endswith((".xml", ".rels", "html"))]
    for amount, limit, what in (
        (len(members), MOST_MEMBERS, "files"),
        (sum(member.file_size for member in markup) / 2**20, most_markup_mb, "MiB of XML"),
        (sum(member.file_size for member in members) / 2**20, MOST_UNPACKED_MB, "MiB"),
    ):
        if amount > limit:
            raise ExtractError(Cause.TOO_LARGE, f"It unpacks to more than {limit:,} {what}.")
