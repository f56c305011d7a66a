"""The fetch log, and the state of each URL by which a change is detected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select, update

from vouch.records import Version
from vouch.store import marks
from vouch.store.database import chunks, upsert
from vouch.store.documents.documents import State
from vouch.store.documents.versions import as_version, select_versions
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import document_urls, documents, versions
from vouch.store.tables.fetches import fetches, retry_waits, source_fetches, url_states
from vouch.store.withdrawal import tombstones

_LOSS_CONFIRMED = "loss_confirmed:"


_LATEST = select_versions().where(documents.c.id == bindparam("id"), versions.c.id == documents.c.latest_version_id)


@dataclass(frozen=True)
class UrlState:
    """What the last reading of an address leaves for the next."""

    etag: str | None = None
    last_modified: str | None = None
    stamp: str | None = None  # A file's size and times, or what a listing said of the document's last change.
    raw_hash: str | None = None
    recipe: str | None = None  # The hash of how it was read; the above hold only while that is the same.
    conditional_fetches: int = 0
    misses: int = 0
    missed_in_run: str | None = None
    listed: Sequence[str] = ()  # The documents that a listing named, or a page's links.
    changed: Mapping[str, str] = field(default_factory=dict)  # A sitemap's addresses, each with its `lastmod`.
    is_index: bool = False  # Those addresses are sitemaps.
    from_listing: bool = False  # The document's text came from a listing, not from its own address.
    cause: str | None = None  # Why a file with this stamp could not be read.
    message: str | None = None


@dataclass(frozen=True)
class KnownDocument:
    id: str
    url: str
    state: State
    has_text: bool

    @property
    def tombstoned(self) -> bool:
        return self.state not in ("active", "gone")


@dataclass(frozen=True)
class Fetch:
    run_id: str
    source_id: str
    document_id: str | None
    url: str
    fetched_at: datetime
    outcome: str
    cause: str | None
    http_status: int | None
    size_bytes: int
    duration_s: float


@dataclass(frozen=True)
class SourceFetch:
    run_id: str
    source_id: str
    fetched_at: datetime
    outcome: str
    cause: str | None
    duration_s: float
    new: int
    changed: int
    unchanged: int
    failed: int
    gone: int
    backlog: int
    outage: bool = False


@dataclass(frozen=True)
class Contact:
    """The cause, if a source failed outright in a run, and the same for its last fetch before that counted."""

    source_id: str
    url: str
    failure: str | None
    failure_before: str | None


def known_documents(db: Connection, source_id: str) -> dict[str, KnownDocument]:
    """A source's documents, under each of their addresses."""
    query = select(document_urls.c.url.label("alias"), documents).select_from(document_urls.join(documents))
    return {
        row.alias: KnownDocument(row.id, row.url, row.state, bool(row.latest_version_id))
        for row in db.execute(query.where(document_urls.c.source_id == source_id).order_by(document_urls.c.url))
    }


def states_of(db: Connection, source_id: str) -> dict[str, UrlState]:
    query = select(url_states.c.url, url_states.c.state).where(url_states.c.source_id == source_id)
    return {url: UrlState(**state) for url, state in db.execute(query.order_by(url_states.c.url))}


def put_states(db: Connection, source_id: str, states: Mapping[str, UrlState]) -> None:
    """A purged document's address is left out, though listings go on naming it."""
    is_purged, rows = tombstones.purged_test(db, source_id), []
    for url, state in states.items():
        if not is_purged(url):
            listed = [each for each in state.listed if not is_purged(each)]
            changed = {each: stamp for each, stamp in state.changed.items() if not is_purged(each)}
            kept = _set_fields(replace(state, listed=listed, changed=changed))
            rows.append({"source_id": source_id, "url": url, "state": kept})
    upsert(db, url_states, rows)


def _set_fields(state: UrlState) -> dict[str, object]:
    return {name: value for name, value in vars(state).items() if value}


def waits(db: Connection) -> dict[str, datetime]:
    """When the wait on each origin or URL ends."""
    return {row.target: row.until for row in db.execute(select(retry_waits))}


def put_wait(db: Connection, target: str, until: datetime, now: datetime) -> None:
    db.execute(delete(retry_waits).where(retry_waits.c.until <= now))
    upsert(db, retry_waits, [{"target": target, "until": until}])


def last_fetched_version(db: Connection, document_id: str) -> Version | None:
    """The latest version that came from the source, and not from an operator's edit."""
    query = select_versions().where(versions.c.document_id == document_id, versions.c.edited_by.is_(None))
    row = db.execute(query.order_by(versions.c.number.desc()).limit(1)).one_or_none()
    return as_version(row) if row else None


def latest_version(db: Connection, document_id: str) -> Version | None:
    row = db.execute(_LATEST, {"id": document_id}).one_or_none()
    return as_version(row) if row else None


def confirm(db: Connection, document_ids: Sequence[str], at: datetime) -> None:
    for ids in chunks(document_ids):
        db.execute(update(documents).where(documents.c.id.in_(ids)).values(confirmed_at=at, last_error=None))


def note_error(db: Connection, document_id: str, message: str) -> None:
    unpurged = (documents.c.id == document_id) & (documents.c.state != "purged")
    db.execute(update(documents).where(unpurged).values(last_error=message))


def record(db: Connection, attempts: Sequence[Fetch]) -> None:
    """The attempts are all of one source."""
    if attempts:
        is_purged = tombstones.purged_test(db, attempts[0].source_id)
        kept = [
            replace(each, url=tombstones.tombstone_url(each.url)) if is_purged(each.url) else each for each in attempts
        ]
        db.execute(insert(fetches), [vars(attempt) for attempt in kept])


def record_source(db: Connection, outcome: SourceFetch) -> None:
    db.execute(insert(source_fetches), vars(outcome))


def contacts_of(db: Connection, run_id: str) -> list[Contact]:
    this, earlier = source_fetches, source_fetches.alias("earlier")
    failure, failure_before = (case((rows.c.outcome == "failed", rows.c.cause)) for rows in (this, earlier))
    counted = (earlier.c.source_id == this.c.source_id) & (earlier.c.run_id != run_id) & ~earlier.c.outage
    before = select(failure_before).where(counted).order_by(earlier.c.id.desc()).limit(1).scalar_subquery()
    query = select(sources.c.id, sources.c.url, failure, before).select_from(this.join(sources))
    return [Contact(*row) for row in db.execute(query.where(this.c.run_id == run_id).order_by(this.c.id))]


def mark_outage(db: Connection, run_id: str, source_ids: Sequence[str]) -> None:
    """Of this run's fetches, those of these sources fell in an outage, and no others."""
    of_run = update(source_fetches).where(source_fetches.c.run_id == run_id)
    db.execute(of_run.where(source_fetches.c.outage).values(outage=False))
    for ids in chunks(source_ids):
        db.execute(of_run.where(source_fetches.c.source_id.in_(ids)).values(outage=True))


def history_of(db: Connection, source_id: str) -> list[SourceFetch]:
    """Oldest first."""
    query = select(*source_fetches.c[tuple(SourceFetch.__annotations__)]).where(source_fetches.c.source_id == source_id)
    return [SourceFetch(*row) for row in db.execute(query.order_by(source_fetches.c.id))]


def confirm_loss(db: Connection, source_id: str) -> None:
    """An operator says that a folder has really lost all its files. It holds for one fetch."""
    marks.put(db, _LOSS_CONFIRMED + source_id, "yes")


def is_loss_confirmed(db: Connection, source_id: str) -> bool:
    return marks.get(db, _LOSS_CONFIRMED + source_id) is not None


def clear_loss(db: Connection, source_id: str) -> None:
    marks.remove(db, _LOSS_CONFIRMED + source_id)


def read_in_unfinished_visits(db: Connection, source_id: str, since: datetime) -> set[str]:
    """Since its last whole visit. A crawl that is cut off records its pages, and no visit."""
    own = fetches.c.source_id == source_id
    finished = select(source_fetches.c.run_id).where(source_fetches.c.source_id == source_id)
    last = db.scalar(select(func.max(fetches.c.id)).where(own, fetches.c.run_id.in_(finished))) or 0
    read = fetches.c.outcome.in_(("new", "changed", "unchanged"))
    return set(db.scalars(select(fetches.c.url).where(own, read, fetches.c.id > last, fetches.c.fetched_at > since)))
