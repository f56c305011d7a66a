"""Entities, as the versions that are served to everyone name and describe them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Select, bindparam, case, delete, func, insert, select, update

from vouch.records import Span, sha256
from vouch.store.access.serving import visible
from vouch.store.database import chunks
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.graph import entities, graph_versions, mention_statements, mentions
from vouch.store.tables.wiki import topic_members
from vouch.store.wiki.articles import Place

EntityKind = Literal["person", "organisation", "tool", "project", "concept"]


@dataclass(frozen=True)
class Named:
    """An entity as one text knows it. `key` is its name without case or marks, and `acronym` is such a key too."""

    key: str
    name: str
    span: Span
    kind: EntityKind | None
    aliases: tuple[str, ...]
    acronym: str | None
    times: int
    statements: tuple[tuple[Span, int], ...]
    defines: bool


class Mention(NamedTuple):
    id: int
    version_id: int
    start: int
    end: int
    name: str
    kind: EntityKind | None
    times: int
    named_id: int
    acronym_id: int | None
    entity_id: int | None
    defines: bool | None
    document_id: str
    source_id: str

    @property
    def place(self) -> Place:
        return Place(self.version_id, self.start, self.end)


class Described(NamedTuple):
    entity_id: int
    place: Place
    bearing: int


def common_mentions(*columns: Any) -> Select[Any]:
    return visible(None, *columns).join(mentions, mentions.c.version_id == versions.c.id)


def read_keys(db: Connection) -> dict[int, str]:
    return {row.version_id: row.read_key for row in db.execute(select(graph_versions))}


def forget(db: Connection, version_ids: Sequence[int]) -> None:
    for ids in chunks(version_ids):
        db.execute(delete(graph_versions).where(graph_versions.c.version_id.in_(ids)))


def save(db: Connection, version_id: int, read_key: str, found: Sequence[Named]) -> dict[str, int]:
    """Returns the mentions' ids by key. A version that has left service, or been saved, meanwhile is passed over."""
    if db.scalar(select(graph_versions.c.version_id).where(graph_versions.c.version_id == version_id)):
        return {}
    if db.scalar(visible(None, versions.c.id).where(versions.c.id == version_id)) is None:
        return {}
    db.execute(insert(graph_versions), {"version_id": version_id, "read_key": read_key})
    if not found:
        return {}
    ids = _ids(db, (key for each in found for key in (each.key, each.acronym) if key))
    rows = [
        {"version_id": version_id, **each.span._asdict(), "name": each.name, "aliases": each.aliases}
        | {"kind": each.kind, "times": each.times, "named_id": ids[each.key], "entity_id": ids[each.key]}
        | {"acronym_id": ids.get(each.acronym or ""), "defines": each.defines}
        for each in found
    ]
    db.execute(insert(mentions), rows)
    stored = select(mentions.c.id).where(mentions.c.version_id == version_id).order_by(mentions.c.id)
    saved: dict[str, int] = dict(zip((each.key for each in found), db.scalars(stored), strict=True))
    statements = [
        {"mention_id": saved[each.key], **span._asdict(), "bearing": bearing}
        for each in found
        for span, bearing in each.statements
    ]
    if statements:
        db.execute(insert(mention_statements), statements)
    return saved


def _ids(db: Connection, keys: Iterable[str]) -> dict[str, int]:
    hashes = {key: sha256(key) for key in keys}
    query = select(entities.c.name_hash, entities.c.id).where(entities.c.name_hash.in_(hashes.values()))
    known = {row.name_hash for row in db.execute(query)}
    if new := [{"name_hash": each} for each in hashes.values() if each not in known]:
        db.execute(insert(entities), new)
    ids = {row.name_hash: row.id for row in db.execute(query)}
    return {key: ids[each] for key, each in hashes.items()}


def erase_unused_names(db: Connection) -> None:
    """For a purge: a short name can be guessed from its hash. Such a name gets a new id if it ever comes back."""
    named = select(entities.c.id).where(entities.c.name_hash.is_not(None)).correlate(None)
    # With NOT IN, PostgreSQL reads every mention for each entity once they outgrow its memory.
    unused = named.except_(select(mentions.c.named_id), select(mentions.c.acronym_id))
    db.execute(update(entities).where(entities.c.id.in_(unused)).values(name_hash=None))


def _mentions() -> Select[Any]:
    return common_mentions(*mentions.c[Mention._fields[:-2]], versions.c.document_id, documents.c.source_id)


def all_mentions(db: Connection) -> list[Mention]:
    return sorted(map(Mention._make, db.execute(_mentions())))


def mentions_in(db: Connection, version_id: int) -> list[Mention]:
    return sorted(map(Mention._make, db.execute(_mentions().where(mentions.c.version_id == version_id))))


def mentions_of(db: Connection, entity_ids: Sequence[int]) -> list[Mention]:
    queries = (_mentions().where(mentions.c.entity_id.in_(ids)) for ids in chunks(entity_ids))
    return sorted(Mention._make(row) for query in queries for row in db.execute(query))


def aliases_of(db: Connection, entity_id: int) -> list[str]:
    rows = db.execute(common_mentions(mentions.c.name, mentions.c.aliases).where(mentions.c.entity_id == entity_id))
    return sorted({name for row in rows for name in (row.name, *row.aliases)})


def most_named(db: Connection, limit: int | None, containing: str = "") -> list[int]:
    """Entities of a known kind, those in most documents first."""
    query = common_mentions(mentions.c.entity_id).where(mentions.c.entity_id.is_not(None))
    if containing:
        query = query.having(func.count(case((mentions.c.name.icontains(containing, autoescape=True), 1))) > 0)
    query = query.group_by(mentions.c.entity_id).having(func.count(mentions.c.kind) > 0)
    return list(
        db.scalars(query.order_by(func.count(versions.c.id.distinct()).desc(), mentions.c.entity_id).limit(limit))
    )


def point(db: Connection, entity_ids: Mapping[int, int | None]) -> None:
    """Say, by mention, which entity it stands for."""
    rows = [{"mention": key, "entity": entity_id} for key, entity_id in entity_ids.items()]
    db.execute(
        update(mentions).where(mentions.c.id == bindparam("mention")).values(entity_id=bindparam("entity")), rows
    )


def statements_of(db: Connection, entity_ids: Sequence[int]) -> list[Described]:
    query = common_mentions(mentions.c.entity_id, versions.c.id, *mention_statements.c["start", "end", "bearing"])
    query = query.join(mention_statements, mention_statements.c.mention_id == mentions.c.id)
    return sorted(
        Described(entity_id, Place(*place), bearing)
        for ids in chunks(entity_ids)
        for entity_id, *place, bearing in db.execute(query.where(mentions.c.entity_id.in_(ids)))
    )


def documents_by_topic(db: Connection, entity_ids: Sequence[int]) -> list[tuple[int, str, int]]:
    """For each entity and topic, how many of the topic's documents name the entity."""
    pair = mentions.c.entity_id, topic_members.c.topic_id
    query = common_mentions(*pair, func.count()).join(topic_members, topic_members.c.document_id == documents.c.id)
    query = query.where(~topic_members.c.stray).group_by(*pair).order_by(*pair)
    return [(*row,) for ids in chunks(entity_ids) for row in db.execute(query.where(mentions.c.entity_id.in_(ids)))]


def subjects_of(db: Connection, topic_id: str, fewest_documents: int, limit: int) -> list[str]:
    """The entities and phrases that several of a topic's documents name. What they dwell on comes first."""
    query = common_mentions(func.max(mentions.c.name)).join(
        topic_members, topic_members.c.document_id == documents.c.id
    )
    query = query.where(topic_members.c.topic_id == topic_id, ~topic_members.c.stray).group_by(mentions.c.entity_id)
    query = query.having((func.count(mentions.c.kind) > 0) | func.max(mentions.c.name).contains(" "))
    dwelling = func.sum(case((mentions.c.times > 2, 2), else_=1))
    return list(
        db.scalars(
            query.having(func.count() >= fewest_documents)
            .order_by(dwelling.desc(), func.max(mentions.c.name))
            .limit(limit)
        )
    )
