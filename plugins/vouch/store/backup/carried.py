"""Removals that a restore took from a ledger, of text that the backup lacked. They apply when it is fetched."""

import json
from collections.abc import Mapping
from typing import Literal, cast

from sqlalchemy import Connection, select

from vouch.records import Version, sha256
from vouch.store import marks
from vouch.store.database import upsert
from vouch.store.tables.operations import marks as marks_table

Tombstone = Literal["withdrawn", "purged"]
Stop = Literal["hold", "reject"]
_PREFIX = "carried:"
_ALL = select(marks_table).where(marks_table.c.name.between(f"{_PREFIX}0", f"{_PREFIX}g"))


def key(*parts: str) -> str:
    """How a ledger names a thing without saying it."""
    return sha256(json.dumps(parts))[:32]


def put(db: Connection, verdicts: Mapping[str, Tombstone | Stop]) -> None:
    upsert(db, marks_table, [{"name": _PREFIX + name, "value": value} for name, value in verdicts.items()])


def remove(db: Connection, *keys: str) -> None:
    for name in keys:
        marks.remove(db, _PREFIX + name)


def verdicts(db: Connection) -> dict[str, Tombstone | Stop]:
    return {name.removeprefix(_PREFIX): value for name, value in db.execute(_ALL)}


def any_waits(db: Connection) -> bool:
    return db.execute(_ALL.limit(1)).first() is not None


def tombstone(db: Connection, *keys: str) -> Tombstone | None:
    """The keys are a document's id, or the key of a source and a content hash. A purge outweighs a withdrawal."""
    found = {marks.get(db, _PREFIX + name) for name in keys}
    return "purged" if "purged" in found else "withdrawn" if "withdrawn" in found else None


def stop(db: Connection, version: Version) -> Stop | None:
    return cast("Stop | None", marks.get(db, _PREFIX + key(version.document_id, version.content_hash)))
