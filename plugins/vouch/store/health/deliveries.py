"""The outbox's rows: messages due to each channel, and each attempt's result."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import Connection, delete, select, update

from vouch.store.database import chunks, upsert
from vouch.store.tables.catalogue import sources
from vouch.store.tables.documents import documents
from vouch.store.tables.operations import alerts, deliveries

ALERT, DIGEST = "alert", "digest"


@dataclass(frozen=True)
class Delivery:
    kind: str
    key: str
    channel: str
    queued_at: datetime
    tries: int
    tried_at: datetime | None
    error: str | None


@dataclass(frozen=True)
class Alert:
    """`source_id` is that of the document that it is about, if it is about one."""

    code: str
    message: str
    source_id: str | None
    restricted: bool | None


def queue(db: Connection, kind: str, keys: Sequence[str], channels: Sequence[str], at: datetime) -> None:
    """What was queued before stays as it is, so that nothing is sent twice."""
    row = {"kind": kind, "queued_at": at, "tries": 0}
    upsert(db, deliveries, [row | {"key": key, "channel": name} for key in keys for name in channels], replace=False)


def drop_unsent_digests(db: Connection, but: str) -> None:
    unsent = (deliveries.c.kind == DIGEST) & deliveries.c.sent_at.is_(None)
    db.execute(delete(deliveries).where(unsent, deliveries.c.key != but))


def unsent(db: Connection, channels: Sequence[str] | None = None) -> list[Delivery]:
    query = select(*(deliveries.c[each.name] for each in fields(Delivery))).where(deliveries.c.sent_at.is_(None))
    if channels is not None:
        query = query.where(deliveries.c.channel.in_(channels))
    return [Delivery(*row) for row in db.execute(query.order_by(deliveries.c.queued_at, deliveries.c.key))]


def note_try(db: Connection, kind: str, keys: Sequence[str], channel: str, at: datetime, error: str | None) -> None:
    values = {"tries": deliveries.c.tries + 1, "tried_at": at, "sent_at": None if error else at, "error": error}
    for some in chunks(keys):
        these = update(deliveries).filter_by(kind=kind, channel=channel).where(deliveries.c.key.in_(some))
        db.execute(these.values(values))


def alert_keys(db: Connection, since: datetime) -> list[str]:
    return [str(row.id) for row in db.execute(select(alerts.c.id).where(alerts.c.raised_at > since))]


def was_raised(db: Connection, code: str, subject: str) -> bool:
    return db.scalar(select(alerts.c.id).filter_by(code=code, subject=subject).limit(1)) is not None


def read_alerts(db: Connection, keys: Sequence[str]) -> list[Alert]:
    about = alerts.outerjoin(documents, documents.c.id == alerts.c.subject).outerjoin(sources)
    query = select(alerts.c.code, alerts.c.message, sources.c.id, sources.c.restricted).select_from(about)
    ids = sorted(map(int, keys))
    query = query.order_by(alerts.c.id)
    return [Alert(*row) for some in chunks(ids) for row in db.execute(query.where(alerts.c.id.in_(some)))]
