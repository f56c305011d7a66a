"""Summaries, as spans of served versions."""

import json
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from vouch.records import Role, Span, Tier, User
from vouch.store.access import restrictions
from vouch.store.database import upsert
from vouch.store.tables.catalogue import source_readers, sources
from vouch.store.tables.documents import documents
from vouch.store.tables.index import served, summaries


def pending(db: Connection, rules: str, document_ids: Sequence[str] | None = None) -> dict[User | None, list[int]]:
    """The served versions that lack a summary by `rules`, each under someone who may read it."""
    reader = select(func.min(source_readers.c.user_name)).where(source_readers.c.source_id == sources.c.id)
    query = (
        select(served.c.version_id, reader.scalar_subquery(), restrictions.readers_mark())
        .join(documents, documents.c.id == served.c.document_id)
        .join(sources, sources.c.id == documents.c.source_id)
        .outerjoin(summaries, summaries.c.version_id == served.c.version_id)
        .where(summaries.c.rules.is_distinct_from(rules), ~documents.c.blocked, sources.c.tier != Tier.BLOCKED)
        .order_by(served.c.version_id)
    )
    if document_ids is not None:
        query = query.where(documents.c.id.in_(document_ids))
    found: defaultdict[User | None, list[int]] = defaultdict(list)
    for version_id, own_reader, narrowed in db.execute(query):
        name = own_reader if narrowed is None else min(json.loads(narrowed), default=None)
        if narrowed is not None and name is None:
            continue
        found[None if name is None else User(name, Role.READER)].append(version_id)
    return dict(found)


def save(db: Connection, version_id: int, rules: str, spans: Sequence[Span]) -> None:
    upsert(db, summaries, [{"version_id": version_id, "rules": rules, "spans": [list(span) for span in spans]}])


def of_versions(db: Connection, version_ids: Sequence[int]) -> dict[int, tuple[Span, ...]]:
    rows = db.execute(select(summaries).where(summaries.c.version_id.in_(version_ids)))
    return {row.version_id: tuple(Span(*pair) for pair in row.spans) for row in rows}
