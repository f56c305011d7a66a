"""What is known of how the pages that everyone may read were filed, without their text."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select

from vouch.records import BREADCRUMBS, MENU_LABEL, SITE_NAME, Status
from vouch.store.access import serving
from vouch.store.access.serving import shown_title, visible
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents, texts, versions

_FIELDS = BREADCRUMBS, MENU_LABEL, SITE_NAME


@dataclass(frozen=True, eq=False)
class Filed:
    """`product` and `edition` are those that its source declares."""

    document_id: str
    version_id: int
    source_id: str
    url: str
    product: str | None
    edition: str | None
    length_chars: int
    title: str
    metadata: Mapping[str, str | None]


def by_source(db: Connection) -> dict[str, list[Filed]]:
    """In the order of their addresses."""
    declared = (sources.c.entry[name].as_string() for name in ("product", "version"))
    where = documents.c.id, versions.c.id, documents.c.source_id, documents.c.url
    query = visible(
        None,
        *where,
        *declared,
        versions.c.length_chars,
        shown_title,
        *(texts.c.metadata[name].as_string() for name in _FIELDS),
    )
    query = query.join(texts, texts.c.version_id == versions.c.id).order_by(documents.c.source_id, documents.c.url)
    rows = db.execute(query).all()
    masked = [key for key, spans in serving.masks_of(db, [row[1] for row in rows]).items() if spans]
    # A title may repeat what is masked in the text, and so may its label in a menu.
    titles = {key: served.title for key, served in serving.served_texts(db, masked, None).items()}
    found = defaultdict(list)
    for row in rows:
        each = Filed(*row[: -len(_FIELDS)], metadata=dict(zip(_FIELDS, row[-len(_FIELDS) :], strict=True)))  # type: ignore[misc]
        if titles.get(each.version_id, each.title) != each.title:
            each = replace(each, title=titles[each.version_id], metadata={**each.metadata, MENU_LABEL: None})
        found[each.source_id].append(each)
    return dict(found)


def replaced_versions(db: Connection, version_ids: Sequence[int]) -> dict[int, int]:
    """For a few versions, the admitted one before each. The same bytes, read by a newer extractor, are no change."""
    before = versions.alias("before")
    query = (
        select(versions.c.id, func.max(before.c.id))
        .join(before, (before.c.document_id == versions.c.document_id) & (before.c.id < versions.c.id))
        .where(versions.c.id.in_(version_ids), before.c.status == Status.ADMITTED)
        .group_by(versions.c.id)
    )
    pairs = dict(db.execute(query).all())
    raw = dict(
        db.execute(select(versions.c.id, versions.c.raw_hash).where(versions.c.id.in_([*pairs, *pairs.values()]))).all()
    )
    return {after: earlier for after, earlier in pairs.items() if raw[after] is None or raw[after] != raw[earlier]}


def team_sources(db: Connection) -> set[str]:
    """Those of the kinds that a team writes in, and that are declared as no product's manual."""
    own = sources.c.kind.in_(("folder", "git", "confluence", "added"))
    return set(db.scalars(select(sources.c.id).where(own, sources.c.entry["product"].as_string().is_(None))))
