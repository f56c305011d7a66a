"""EPUB books."""

import posixpath
from dataclasses import replace
from urllib.parse import unquote
from zipfile import ZipFile

from vouch.intake.attempts import Cause, ExtractError, Part
from vouch.intake.contents import concatenated
from vouch.intake.formats.file import File
from vouch.intake.formats.packages import described, has_member, opened, parse_xml
from vouch.records import Content


def recognises(file: File) -> bool:
    return has_member(file, "META-INF/container.xml")


def read(file: File) -> list[Part]:
    with opened(file.data, "EPUB book", "EPUB") as package:
        index = parse_xml(package.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
        listing = parse_xml(package.read(index))
        items = {item.get("id"): item for item in listing.iter("{*}item")}
        spine = [items[each.get("idref")] for each in listing.iter("{*}itemref")]
        pages = [
            item for item in spine if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "")
        ]
        chapters = list(dict.fromkeys(_beside(index, item.get("href")) for item in pages))
        if "META-INF/encryption.xml" in package.namelist():
            locked = parse_xml(package.read("META-INF/encryption.xml")).iter("{*}CipherReference")
            if any(unquote(each.get("URI", "")) in chapters for each in locked):
                raise ExtractError(Cause.UNREADABLE, "The book is locked with DRM. Get an unlocked copy.")
        content = concatenated([_chapter(package, name) for name in chapters])
        return [Part(described(content, package, index, "application/epub+zip"))]


def _chapter(package: ZipFile, name: str) -> Content:
    from vouch.intake.decoding import decode
    from vouch.intake.html.fragments import read_tree
    from vouch.intake.html.styles import inline_stylesheets
    from vouch.intake.html.tree import parse

    def stylesheet(href: str) -> str | None:
        member = _beside(name, href)
        return decode(package.read(member)) if member in package.namelist() else None

    root = parse(decode(package.read(name), "application/xhtml+xml") or "")
    inline_stylesheets(root, stylesheet)
    content = read_tree(root)
    # Places inside the book have no address outside it.
    return replace(content, anchors=(), links=tuple(link for link in content.links if ":" in link.url))


def _beside(member: str, href: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(href.partition("#")[0])))
