"""Served pages that have aged: contradicted, superseded, or past the date that they give for their review."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection

from vouch.records import User
from vouch.store.access.serving import visible
from vouch.store.tables.documents import documents
from vouch.store.tables.index import served
from vouch.store.vetting.contested import contested_spans


@dataclass(frozen=True)
class AgedPage:
    source: str
    document: str
    url: str
    contradicted: bool
    superseded: bool
    overdue: bool


def aged_pages(db: Connection, user: User, today: date) -> list[AgedPage]:
    """By source."""
    signs = (
        served.c.version_id.in_(list(contested_spans(db))),
        served.c.superseded.is_not(None),
        served.c.review_due.is_not(None) & (served.c.review_due < today.isoformat()),
    )
    query = visible(user, *documents.c["source_id", "id", "url"], *(sign.label(None) for sign in signs))
    rows = db.execute(query.where(signs[0] | signs[1] | signs[2]).order_by(documents.c.source_id, documents.c.url))
    return [AgedPage(source, id, url, *map(bool, found)) for source, id, url, *found in rows]
