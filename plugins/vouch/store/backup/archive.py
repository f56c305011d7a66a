"""The archive: old versions' text, compressed in its own row, where every reader and a purge find it."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, Text, exists, func, select, type_coerce, update

from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.store.tables.packed import PACKED, pack

_UNPACKED = func.substr(texts.c.text, 1, len(PACKED), type_=Text) != PACKED


def due(db: Connection, fetched_before: datetime) -> list[int]:
    """Versions that are neither their document's latest nor in service, and are not archived yet."""
    query = select(versions.c.id).join(texts).join(documents, documents.c.id == versions.c.document_id)
    superseded = (versions.c.id != documents.c.latest_version_id) & ~exists().where(
        served.c.version_id == versions.c.id
    )
    return list(db.scalars(query.where(versions.c.fetched_at < fetched_before, superseded, _UNPACKED)))


def packed_texts(db: Connection, version_ids: Sequence[int]) -> dict[int, tuple[str, int]]:
    """Each text packed, with the bytes that packing it saves."""
    query = select(texts.c.version_id, texts.c.text).where(texts.c.version_id.in_(version_ids))
    return {id: (packed := pack(text), len(text.encode()) - len(packed)) for id, text in db.execute(query)}


def put(db: Connection, version_id: int, packed: str) -> bool:
    """False if the text was purged or archived in the meantime."""
    change = update(texts).where(texts.c.version_id == version_id, _UNPACKED)
    return bool(db.execute(change.values(text=type_coerce(packed, Text))).rowcount)
