"""A version's checked claims."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, delete, insert, select

from vouch.records import Claim, Evidence, Verdict
from vouch.store.serving import served_texts
from vouch.store.tables.claims import claims, evidence
from vouch.text.blocks import unwrap


def replace(db: Connection, version_id: int, checked: Sequence[Claim]) -> None:
    db.execute(delete(claims).where(claims.c.version_id == version_id))
    for claim in checked:
        row = {"version_id": version_id, "start": claim.start, "end": claim.end}
        row |= {"verdict": claim.verdict, "confidence": claim.confidence}
        claim_id = db.scalar(insert(claims).returning(claims.c.id), row)
        for found in claim.evidence:
            place = {"version_id": found.version_id, "start": found.start, "end": found.end}
            db.execute(insert(evidence), place | {"claim_id": claim_id, "stance": found.stance, "score": found.score})


def load(db: Connection, version_id: int, text: str) -> tuple[Claim, ...]:
    """Evidence is quoted only while it is in service."""
    rows = db.execute(select(evidence).join(claims).where(claims.c.version_id == version_id)).all()
    sources = served_texts(db, sorted({row.version_id for row in rows}), None)
    by_claim = defaultdict(list)
    for row in rows:
        if source := sources.get(row.version_id):
            where = source.document_id, source.version_id, source.source_id, source.url, row.start, row.end
            quote = source.text[row.start : row.end]
            by_claim[row.claim_id].append(Evidence(*where, quote, row.stance, row.score, source.updated_at))
    return tuple(
        Claim(
            unwrap(text[row.start : row.end]),
            row.start,
            row.end,
            Verdict(row.verdict),
            row.confidence,
            tuple(by_claim[row.id]),
        )
        for row in db.execute(select(claims).where(claims.c.version_id == version_id).order_by(claims.c.start))
    )
