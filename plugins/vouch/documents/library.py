"""The library: a page of documents, and one document. A reader sees only what is served to them."""

from dataclasses import dataclass, replace
from datetime import datetime

from vouch.access.roles import allows, require
from vouch.access.served import served_document
from vouch.catalogue.sync import sync
from vouch.documents.descriptions import summary_spans
from vouch.records import Document, Origin, Reason, Role, Sentence, ServedText, Span, Status, Tier, User, Version
from vouch.store.access import serving
from vouch.store.documents import library, tags, versions
from vouch.store.documents.library import Listed, Wanted
from vouch.store.documents.served_documents import find_served
from vouch.store.vetting import assessments
from vouch.text.blocks import unwrap
from vouch.vetting.inspection import Provenance, find_document, provenance_of
from vouch.workspace import Workspace

__all__ = ["Entry", "Opened", "Page", "Wanted", "browse", "history_of", "open_document", "summary_of"]

PAGE_SIZE = 20
MOST_COUNTED = 1_000
_TAGS_FROM, _TAGS_OFFERED = 300, 60


@dataclass(frozen=True)
class Entry:
    id: str
    source: str
    url: str
    title: str | None
    tier: Tier
    status: Status
    reason: Reason | None
    dated: datetime
    summary: str
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Page:
    """Without `all_counted`, more than `count` documents match. `tags` and `sources` are offered as filters."""

    entries: tuple[Entry, ...]
    count: int
    all_counted: bool
    tags: tuple[str, ...]
    sources: tuple[str, ...]


@dataclass(frozen=True)
class Opened:
    """`served` is null for a document that only operators can see."""

    document: Document
    served: ServedText | None
    summary: tuple[Span, ...]
    tags: tuple[str, ...]


def browse(ws: Workspace, user: User, wanted: Wanted, page: int = 0) -> Page:
    """Newest first. Pages count from 0."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        found = library.Listing(db, user, wanted, operating=allows(user, Role.REVIEWER))
        rows, most = found.page(page * PAGE_SIZE, PAGE_SIZE), max(MOST_COUNTED, (page + 1) * PAGE_SIZE)
        texts = serving.served_texts(db, [row.served_version_id for row in rows if row.served_version_id], user)
        spans, tagged = summary_spans(db, list(texts.values())), tags.of_documents(db, [row.id for row in rows])
        count, offered = found.count(most + 1), found.common_tags(_TAGS_FROM, _TAGS_OFFERED)
        sources = library.source_ids(db, user)
    entries = [_entry(row, texts.get(row.served_version_id or 0), spans, tagged.get(row.id, ())) for row in rows]
    return Page(tuple(entries), min(count, most), count <= most, tuple(offered), tuple(sources))


def sources_of(ws: Workspace, user: User) -> list[str]:
    with ws.store.read() as db:
        return library.source_ids(db, user)


def open_document(ws: Workspace, user: User, reference: str) -> Opened:
    operated = find_document(ws, user, reference) if allows(user, Role.REVIEWER) else None
    sync(ws, strict=False)
    with ws.store.read() as db:
        served: ServedText | None
        if operated:
            _, served = find_served(db, user, operated.id) or (None, None)
            document = operated
        else:
            document, served = served_document(db, user, reference)
        summary = summary_spans(db, [served])[served.version_id] if served else ()
        return Opened(document, served, summary, tags.of_document(db, document.id))


def summary_of(opened: Opened) -> tuple[Sentence, ...]:
    if (served := opened.served) is None:
        return ()
    return tuple(
        Sentence(unwrap(span.of(served.text)), Origin.RETRIEVED, None, (served.cite(span),)) for span in opened.summary
    )


def provenance_for_readers(ws: Workspace, served: ServedText) -> Provenance:
    """Of the version that they are served. Reviewers' names and remarks are for operators."""
    with ws.store.read() as db:
        version = versions.of_document(db, served.document_id)[served.version - 1]
        content = versions.content_of(db, version.id)
        found = provenance_of(db, version, content, assessments.load(db, version.id, content.text))
    approval = found.approval
    if approval and approval.by == "operator":
        approval = replace(approval, who="a reviewer", reason=None)
    return replace(found, approval=approval, edited_by=found.edited_by and "a reviewer")


def history_of(ws: Workspace, user: User, reference: str) -> list[Version]:
    """Oldest first."""
    require(user, Role.REVIEWER)
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        return versions.of_document(db, document.id)


def _entry(
    row: Listed, served: ServedText | None, spans: dict[int, tuple[Span, ...]], tagged: tuple[str, ...]
) -> Entry:
    return Entry(
        id=row.id,
        source=row.source,
        url=row.url,
        title=served.title if served else row.title,
        tier=Tier(row.tier),
        status=Status(row.status),
        reason=Reason(row.reason) if row.reason else None,
        dated=row.dated,
        summary=" ".join(unwrap(span.of(served.text)) for span in spans[served.version_id]) if served else "",
        tags=tagged,
    )
