"""Relations between entities, each with the sentence that states it."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, insert

from vouch.records import Span
from vouch.store.tables.graph import mentions, relations
from vouch.store.wiki.articles import Place
from vouch.store.wiki.entities import common_mentions

RelationKind = Literal["uses", "belongs to", "depends on", "created by", "related to"]


class Stated(NamedTuple):
    """A relation within one text, between the keys of two names."""

    subject: str
    kind: RelationKind
    object: str
    span: Span


class StoredRelation(NamedTuple):
    subject_id: int
    kind: RelationKind
    object_id: int
    place: Place


def save(db: Connection, mention_ids: Mapping[str, int], found: Sequence[Stated]) -> None:
    rows = [
        {"subject_id": mention_ids[subject], "kind": kind, "object_id": mention_ids[other], **span._asdict()}
        for subject, kind, other, span in found
        if subject in mention_ids and other in mention_ids
    ]
    if rows:
        db.execute(insert(relations), rows)


def common(db: Connection, entity_id: int | None = None) -> list[StoredRelation]:
    """Those stated by versions served to everyone: all of them, or the ones that touch an entity."""
    other = mentions.alias()
    query = (
        common_mentions(mentions.c.entity_id, relations.c.kind, other.c.entity_id, mentions.c.version_id)
        .add_columns(relations.c.start, relations.c.end)
        .join(relations, relations.c.subject_id == mentions.c.id)
        .join(other, other.c.id == relations.c.object_id)
        .where(mentions.c.entity_id != other.c.entity_id)
    )
    if entity_id is not None:
        query = query.where((mentions.c.entity_id == entity_id) | (other.c.entity_id == entity_id))
    return sorted(StoredRelation(row[0], row[1], row[2], Place(*row[3:])) for row in db.execute(query))
