"""The one definition of what a user may be served. Every reader of admitted text goes through it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, exists, func, null, select

from vouch.records import Effect, ServedText, Span, Status, Tier, User
from vouch.store.access import restrictions
from vouch.store.database import chunks
from vouch.store.documents.versions import as_links
from vouch.store.tables.catalogue import source_readers, sources
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.store.tables.vetting import findings
from vouch.store.vetting.contested import contested_spans
from vouch.store.vetting.outdated import outdated_spans
from vouch.text.links import served_links
from vouch.text.masks import mask, masked_title

# For a query that has `documents` and `texts`.
shown_title = func.coalesce(documents.c.edited_title, texts.c.title).label("title")
_OWNER = sources.alias("owner")
_SOURCE_KIND = select(_OWNER.c.kind).where(_OWNER.c.id == documents.c.source_id).scalar_subquery().label("source_kind")
_MASKS = (
    select(findings)
    .where(findings.c.version_id.in_(bindparam("ids", expanding=True)), findings.c.effect == Effect.MASK)
    .order_by(findings.c.start)
)


@lru_cache(maxsize=256)  # Building a statement takes longer than running it.
def readable_by(user: User | None) -> ColumnElement[bool]:
    """A condition on `documents` joined to `sources`: every restriction on the document admits `user`."""
    return source_readable_by(user) & ~restrictions.excludes(user)


def source_readable_by(user: User | None) -> ColumnElement[bool]:
    """A condition on `sources`. No identity means no restricted source."""
    if user is None:
        return ~sources.c.restricted
    listed = exists().where(source_readers.c.source_id == sources.c.id, source_readers.c.user_name == user.name)
    return ~sources.c.restricted | listed


def visible(user: User | None, *columns: Any) -> Select[Any]:
    """Select from the served versions that `user` may read, joined to `versions`, `documents` and `sources`."""
    return _visible(user).add_columns(*columns)


@lru_cache(maxsize=256)
def _visible(user: User | None) -> Select[Any]:
    return (
        select()
        .select_from(served)
        .join(versions, versions.c.id == served.c.version_id)
        .join(documents, documents.c.id == served.c.document_id)
        .join(sources, sources.c.id == documents.c.source_id)
        .where(~documents.c.blocked, sources.c.tier != Tier.BLOCKED, readable_by(user))
    )


def visible_version_ids(db: Connection, user: User | None) -> list[int]:
    return list(db.scalars(visible(user, versions.c.id).order_by(versions.c.id)))


def served_texts(db: Connection, version_ids: Sequence[int], user: User | None) -> dict[int, ServedText]:
    """The masked texts of those versions that `user` may be served; the others are left out."""
    return _masked_texts(db, _served_texts(user), version_ids)


@lru_cache(maxsize=256)
def _served_texts(user: User | None) -> Select[Any]:
    return _with_texts(visible(user, versions, served.c.superseded))


def once_served_texts(db: Connection, version_ids: Sequence[int]) -> dict[int, ServedText]:
    """For history: versions served to everyone, and the earlier ones of those documents that are still admitted."""
    latest = visible(None, served.c.document_id, versions.c.number).subquery()
    query = select(versions, null().label("superseded")).join(documents, documents.c.id == versions.c.document_id)
    query = query.join(latest, latest.c.document_id == documents.c.id)
    admitted = (versions.c.number < latest.c.number) & (versions.c.status == Status.ADMITTED)
    return _masked_texts(db, _with_texts(query.where((versions.c.number == latest.c.number) | admitted)), version_ids)


def _with_texts(query: Select[Any]) -> Select[Any]:
    query = query.add_columns(documents.c.source_id, documents.c.url.label("address"), shown_title, texts.c.text)
    query = query.join(texts, texts.c.version_id == versions.c.id).add_columns(
        *texts.c["page_starts", "anchors", "links"], _SOURCE_KIND
    )
    return query.where(versions.c.id.in_(bindparam("ids", expanding=True)))


def _masked_texts(db: Connection, query: Select[Any], version_ids: Sequence[int]) -> dict[int, ServedText]:
    found, masks, contested = {}, masks_of(db, version_ids), contested_spans(db, version_ids)
    for ids in chunks(version_ids):
        for row in db.execute(query, {"ids": list(ids)}):
            # A file may have moved since, and a page may have answered from another address.
            base = row.address if row.address.startswith("file:") else row.url
            found[row.id] = ServedText(
                document_id=row.document_id,
                version_id=row.id,
                version=row.number,
                source_id=row.source_id,
                url=row.address,
                title=masked_title(row.title, row.text, masks[row.id]),
                tier=Tier(row.tier),
                content_hash=row.content_hash,
                updated_at=row.fetched_at,
                text=mask(row.text, masks[row.id]),
                masks=tuple(masks[row.id]),
                superseded=row.superseded and tuple(row.superseded),
                contested=tuple(contested[row.id]),
                permalink=row.url if row.source_kind == "git" and row.url.startswith("http") else None,
                page_starts=tuple(row.page_starts),
                links=served_links(as_links(row.links), row.text, masks[row.id], base),
                # An id repeats its heading's words, so it goes with them.
                anchors=tuple(
                    (at, id) for at, id in row.anchors or () if not _starts_masked_line(row.text, at, masks[row.id])
                ),
            )
    return found


def _starts_masked_line(text: str, at: int, masks: Sequence[Span]) -> bool:
    return any(span.end > at and "\n" not in text[at : span.start] for span in masks)


def masks_of(db: Connection, version_ids: Sequence[int]) -> defaultdict[int, list[Span]]:
    """What may not leave the store: quoted attacks, and spans that a reviewer called outdated."""
    masks = outdated_spans(db, version_ids)
    for ids in chunks(version_ids):
        for row in db.execute(_MASKS, {"ids": list(ids)}):
            masks[row.version_id].append(Span(row.start, row.end))
    return masks


def mask_reasons(db: Connection, version_id: int) -> dict[Span, str]:
    """Why each of a version's masks is there, in words that quote nothing."""
    quoted = {
        Span(row.start, row.end): "it quotes an instruction to an AI"
        for row in db.execute(_MASKS, {"ids": [version_id]})
    }
    return dict.fromkeys(outdated_spans(db, [version_id])[version_id], "a reviewer marked it as outdated") | quoted
