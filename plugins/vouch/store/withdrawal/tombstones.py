"""Tombstones of purged addresses. An address can hold purged text, so only its hash is kept."""

from collections.abc import Callable

from sqlalchemy import Connection, select

from vouch.records import sha256
from vouch.store.tables.documents import document_urls

PREFIX = "purged:"


def tombstone_url(url: str) -> str:
    return url if url.startswith(PREFIX) else PREFIX + sha256(url)[:32]


def purged_test(db: Connection, source_id: str) -> Callable[[str], bool]:
    """Returns a test of whether an address of this source was purged, and so must not be stored again."""
    # A range, which an index serves, and not LIKE, which reads every row.
    query = select(document_urls.c.url).where(document_urls.c.url.between(f"{PREFIX}0", f"{PREFIX}g"))
    tombstones: set[str] = set(db.scalars(query.where(document_urls.c.source_id == source_id)))
    return lambda url: bool(tombstones) and tombstone_url(url) in tombstones
