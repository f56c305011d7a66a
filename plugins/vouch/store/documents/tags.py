"""Documents' tags. A merged or removed tag is remembered by its hash, so its words are kept nowhere."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, Connection, Select, delete, func, select, update

from vouch.records import User, sha256
from vouch.store.access.serving import readable_by, visible
from vouch.store.database import chunks, upsert
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import document_tags, documents, tag_merges, tag_removals

_tag = document_tags.c.tag


def tidy(tag: str) -> str:
    """Tags that differ only in case or spacing are one tag."""
    return " ".join(tag.encode(errors="replace").decode().casefold().split())


def current_names(db: Connection, tags: Iterable[str]) -> list[str]:
    """What these tags are called after every merge, without repeats."""
    names = {sha256(name): name for name in map(tidy, tags) if name}
    merged = dict(db.execute(select(tag_merges).where(tag_merges.c.tag_hash.in_(names))).all())
    return list(dict.fromkeys((names | merged).values()))


def add(db: Connection, document_id: str, tags: Iterable[str]) -> None:
    """An operator's tags, which stay from version to version."""
    row = {"document_id": document_id, "by_operator": True, "version_id": None}
    upsert(db, document_tags, [row | {"tag": name} for name in current_names(db, tags)])


def remove(db: Connection, document_id: str, tags: Iterable[str]) -> None:
    """Vouch never chooses these for the document again."""
    names = current_names(db, tags)
    db.execute(delete(document_tags).where(document_tags.c.document_id == document_id, _tag.in_(names)))
    upsert(db, tag_removals, [{"document_id": document_id, "tag_hash": sha256(name)} for name in names])


def choose(db: Connection, document_id: str, version_id: int, tags: Iterable[str]) -> None:
    """Replace the tags that Vouch chose, within what operators have merged and removed."""
    removed: set[str] = set(
        db.scalars(select(tag_removals.c.tag_hash).where(tag_removals.c.document_id == document_id))
    )
    db.execute(delete(document_tags).where(document_tags.c.document_id == document_id, ~document_tags.c.by_operator))
    row = {"document_id": document_id, "by_operator": False, "version_id": version_id}
    names = current_names(db, (tag for tag in tags if sha256(tidy(tag)) not in removed))
    upsert(db, document_tags, [row | {"tag": name} for name in names if sha256(name) not in removed], replace=False)


def merge(db: Connection, tag: str, into: str) -> None:
    """Both are current names, except that `into` may be one that was merged into `tag`, which turns that round."""
    rows = [dict(row) | {"tag": into} for row in db.execute(select(document_tags).where(_tag == tag)).mappings()]
    upsert(db, document_tags, [row for row in rows if row["by_operator"]])
    upsert(db, document_tags, [row for row in rows if not row["by_operator"]], replace=False)
    db.execute(delete(document_tags).where(_tag == tag))
    refusing = select(tag_removals.c.document_id).where(tag_removals.c.tag_hash == sha256(tag))
    refusing = refusing.where(tag_removals.c.document_id.not_in(carrying([into])))
    upsert(db, tag_removals, [{"document_id": row[0], "tag_hash": sha256(into)} for row in db.execute(refusing)])
    db.execute(delete(tag_merges).where(tag_merges.c.tag_hash == sha256(into)))
    db.execute(update(tag_merges).where(tag_merges.c.into_tag == tag).values(into_tag=into))
    upsert(db, tag_merges, [{"tag_hash": sha256(tag), "into_tag": into}])


def carrying(names: Sequence[str]) -> Select[str]:
    """The ids of the documents that have any of these tags."""
    return select(document_tags.c.document_id).where(_tag.in_(names))


def of_document(db: Connection, document_id: str) -> tuple[str, ...]:
    return of_documents(db, [document_id]).get(document_id, ())


def of_documents(db: Connection, document_ids: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Operators' tags come first. The caller has checked who may read the documents."""
    found = defaultdict(list)
    query = select(document_tags.c.document_id, _tag).order_by(~document_tags.c.by_operator, _tag)
    for ids in chunks(document_ids):
        for document_id, tag in db.execute(query.where(document_tags.c.document_id.in_(ids))):
            found[document_id].append(tag)
    return {document_id: tuple(names) for document_id, names in found.items()}


def served_counts(db: Connection, user: User | None, limit: int | None = None) -> dict[str, int]:
    """How many of the documents served to `user` carry each tag, the commonest first."""
    return _counts(db, document_tags.c.document_id.in_(visible(user, documents.c.id)), limit)


def operated_counts(db: Connection, user: User, limit: int | None = None) -> dict[str, int]:
    """The same over every document that the operator may see, served or not."""
    seen = select(documents.c.id).join(sources, sources.c.id == documents.c.source_id)
    return _counts(db, document_tags.c.document_id.in_(seen if user.local else seen.where(readable_by(user))), limit)


def _counts(db: Connection, among: ColumnElement[bool], limit: int | None) -> dict[str, int]:
    query = select(_tag, func.count()).where(among).group_by(_tag).order_by(func.count().desc(), _tag)
    return dict(db.execute(query.limit(limit)).all())
