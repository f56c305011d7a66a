"""Change a document's address, and look up what a moved one can be recognised by."""

import json
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, func, select, update

from vouch.records import Reason, Status, Version
from vouch.store import marks
from vouch.store.documents.documents import add_alias, state_of
from vouch.store.tables.documents import document_urls, documents, versions
from vouch.store.tables.index import served
from vouch.store.tables.operations import audit
from vouch.store.tables.withdrawals import receipts
from vouch.store.withdrawal.tombstones import tombstone_url
from vouch.store.withdrawal.withdrawals import forget_validators


def source_urls(db: Connection, source_id: str) -> list[str]:
    """Every `url` that the source has had, newest first."""
    query = select(audit.c.detail).where(
        audit.c.subject == source_id, audit.c.action.in_(["source.added", "source.changed"])
    )
    urls: list[str] = []
    for detail in map(json.loads, db.scalars(query.order_by(audit.c.sequence))):
        urls += [detail["entry"]["url"]] if "entry" in detail else detail["changes"].get("url", [])
    return list(dict.fromkeys(reversed(urls)))


def move(db: Connection, source_id: str, document_id: str, url: str) -> None:
    """The old address stays as an alias, until `release` gives it to another file."""
    add_alias(db, source_id, url, document_id)
    if state_of(db, document_id) != "purged":
        old: str = db.execute(select(documents.c.url).filter_by(id=document_id)).scalar_one()
        forget_validators(db, source_id, [old.partition("#")[0]])
        db.execute(update(documents).filter_by(id=document_id).values(url=url))
        # Its file name is among its keywords.
        db.execute(update(served).filter_by(document_id=document_id).values(index_key=""))
        marks.advance_generation(db)


def release(db: Connection, source_id: str, url: str) -> None:
    db.execute(
        delete(document_urls).filter_by(source_id=source_id).where(document_urls.c.url.in_([url, tombstone_url(url)]))
    )


def last_fetched(db: Connection, source_id: str) -> dict[str, tuple[int, str]]:
    """The id and content hash of each document's latest version that is not an operator's edit."""
    latest = (
        select(func.max(versions.c.id))
        .join(documents, documents.c.id == versions.c.document_id)
        .where(documents.c.source_id == source_id, versions.c.edited_by.is_(None))
        .group_by(versions.c.document_id)
    )
    query = select(*versions.c["document_id", "id", "content_hash"]).where(versions.c.id.in_(latest))
    return {row.document_id: (row.id, row.content_hash) for row in db.execute(query)}


def purged_by_hash(db: Connection) -> dict[str, str]:
    """Purged documents by the hashes of their texts, and of their bytes, which a later extractor may read otherwise."""
    purges = db.execute(select(receipts.c.subject, receipts.c.effects).filter_by(action="purge")).all()
    found = {raw_hash: document_id for document_id, effects in purges for raw_hash in effects.get("raw_hashes", ())}
    purged = select(documents.c.id).filter_by(state="purged")
    query = select(versions.c.content_hash, versions.c.document_id).where(versions.c.document_id.in_(purged))
    return found | {row.content_hash: row.document_id for row in db.execute(query)}


def is_removed_elsewhere(db: Connection, version: Version) -> bool:
    """Whether an operator has withdrawn or rejected this text as another document."""
    return db.scalar(_removed_copy(), {"hash": version.content_hash, "id": version.document_id}) is not None


@cache  # Every decision asks, and building a statement takes longer than running it.
def _removed_copy() -> Select[Any]:
    rejected = (versions.c.status == Status.REJECTED) & (versions.c.reason == Reason.OPERATOR)
    withdrawn = (documents.c.state == "withdrawn") & (versions.c.id == documents.c.latest_version_id)
    query = select(versions.c.id).join(documents, documents.c.id == versions.c.document_id)
    query = query.where(versions.c.content_hash == bindparam("hash"), documents.c.id != bindparam("id"))
    return query.where(rejected | withdrawn).limit(1)
