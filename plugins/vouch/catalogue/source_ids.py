"""Id generation and duplicate-URL detection for new sources."""

import re
import unicodedata
from collections.abc import Container
from itertools import count
from urllib.parse import unquote, urlsplit

from vouch.catalogue.entries import Kind
from vouch.catalogue.urls import canonical, host_of

_STOP_WORDS = frozenset("www feed feeds rss rss2 atom xml json gz index sitemap html htm php default".split())  # noqa: SIM905
_ID_CHARS = 40


def place_of(url: str) -> str:
    """Equal for URLs that differ only in scheme, `www.`, a trailing slash or tracking parameters."""
    return canonical(url).partition("://")[2].removeprefix("www.").rstrip("/")


def free_id(url: str, taken: Container[str]) -> str:
    """An unused slug made from the URL. `taken` holds ids in lower case."""
    labels, folders = host_of(url).split("."), unquote(urlsplit(url).path).strip("/").split("/")
    host = labels[:-1] if len(labels) > 1 and not labels[-1].isdigit() else labels
    named = folders[-1:] if url.startswith("file:") else folders
    text = unicodedata.normalize("NFKD", " ".join([*host, *named]))
    words = re.findall(r"[a-z0-9]+", text.encode("ascii", "ignore").decode().lower())
    stem = "-".join(word for word in words if word not in _STOP_WORDS) or "source"
    if len(stem) > _ID_CHARS:
        stem = stem[: _ID_CHARS + 1].rpartition("-")[0] or stem[:_ID_CHARS]
    ids = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(each for each in ids if each not in taken and each != Kind.ADDED)
