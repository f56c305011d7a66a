"""Served sentences that verified sources contradict, and on which no operator has decided."""

import json
from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from vouch.records import Span, Verdict, sha256
from vouch.store.database import chunks
from vouch.store.tables.documents import documents, texts
from vouch.store.tables.index import served
from vouch.store.tables.vetting import dismissals, findings
from vouch.text.blocks import unwrap

_CONTRADICTED = (
    select(served.c.document_id, *findings.c["version_id", "start", "end"])
    .join_from(findings, served, served.c.version_id == findings.c.version_id)
    .where(findings.c.code == Verdict.CONTRADICTED.value)
    .order_by(findings.c.start)
)
_CONTRADICTED_AMONG = _CONTRADICTED.where(findings.c.version_id.in_(bindparam("ids", expanding=True)))


def dismissal_key(code: str, about: object) -> str:
    return sha256(json.dumps([code, about]))


def contested_spans(db: Connection, version_ids: Sequence[int] | None = None) -> defaultdict[int, list[Span]]:
    """Of these versions, or of all that are served."""
    results = (
        [db.execute(_CONTRADICTED)]
        if version_ids is None
        else (db.execute(_CONTRADICTED_AMONG, {"ids": list(ids)}) for ids in chunks(version_ids))
    )
    by_version = defaultdict(list)
    for row in (row for result in results for row in result):
        by_version[row.document_id, row.version_id].append(Span(row.start, row.end))
    found: defaultdict[int, list[Span]] = defaultdict(list)
    for (document_id, version_id), spans in by_version.items():
        text = db.scalar(select(texts.c.text).where(texts.c.version_id == version_id)) or ""
        dismissed = set[str](
            db.scalars(select(dismissals.c.finding_key).where(dismissals.c.document_id == document_id))
        )
        if kept := [
            span for span in spans if dismissal_key(Verdict.CONTRADICTED, unwrap(span.of(text))) not in dismissed
        ]:
            found[version_id] = kept
    return found


def documents_in_question(db: Connection) -> list[str]:
    """The ids of those whose latest version has such a sentence."""
    latest = (
        select(documents.c.id).where(documents.c.latest_version_id.in_(ids))
        for ids in chunks(list(contested_spans(db)))
    )
    return [row.id for query in latest for row in db.execute(query)]
