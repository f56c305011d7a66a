"""Sealed addresses. An address can hold what was purged, so its tombstone keeps only a hash to recognise it by."""

from collections.abc import Callable

from sqlalchemy import Connection, select

from vouch.records import sha256
from vouch.store.tables.documents import document_urls

SEAL = "purged:"


def sealed(url: str) -> str:
    return url if url.startswith(SEAL) else SEAL + sha256(url)[:32]


def seal_test(db: Connection, source_id: str) -> Callable[[str], bool]:
    """Tells whether an address of this source was sealed, and so must not be stored again."""
    # A range, which an index serves, and not LIKE, which reads every row.
    query = select(document_urls.c.url).where(document_urls.c.url.between(f"{SEAL}0", f"{SEAL}g"))
    seals: set[str] = set(db.scalars(query.where(document_urls.c.source_id == source_id)))
    return lambda url: bool(seals) and sealed(url) in seals
