"""A version's checked claims."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, delete, exists, func, insert, select

from vouch.records import Claim, Evidence, Span, Verdict, Version
from vouch.store.access.serving import served_texts
from vouch.store.database import chunks, upsert
from vouch.store.documents.versions import id_of
from vouch.store.tables.claims import claims, evidence, pair_scores
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.store.vetting.evidence import awaiting_service, in_service
from vouch.store.vetting.outdated import outdated_spans
from vouch.text.blocks import unwrap
from vouch.text.outline import outline


def replace(db: Connection, version_id: int, checked: Sequence[Claim]) -> None:
    db.execute(delete(claims).where(claims.c.version_id == version_id))

    def row(claim: Claim) -> dict[str, object]:
        place = {"version_id": version_id, "start": claim.start, "end": claim.end}
        return place | {"verdict": claim.verdict, "confidence": claim.confidence}

    # Most claims have no evidence, so nothing needs their ids and one statement stores them all.
    if bare := [row(claim) for claim in checked if not claim.evidence]:
        db.execute(insert(claims), bare)
    for claim in (claim for claim in checked if claim.evidence):
        claim_id = db.scalar(insert(claims).returning(claims.c.id), row(claim))
        for found in claim.evidence:
            place = {"version_id": id_of(db, found.document, found.version), "start": found.start, "end": found.end}
            db.execute(insert(evidence), place | {"claim_id": claim_id, "stance": found.stance, "score": found.score})


def load(db: Connection, version_id: int, text: str) -> tuple[Claim, ...]:
    """Evidence is quoted only while it is in service."""
    rows = db.execute(
        select(evidence).join(claims).where(claims.c.version_id == version_id).order_by(evidence.c.id)
    ).all()
    cited = sorted({row.version_id for row in rows})
    sources = served_texts(db, cited, None)
    dates = select(versions.c.id, func.coalesce(versions.c.published_at, versions.c.fetched_at).label("at"))
    dated = {row.id: row.at for ids in chunks(cited) for row in db.execute(dates.where(versions.c.id.in_(ids)))}
    by_claim, outlines = defaultdict(list), {id: outline(source.text) for id, source in sources.items()}
    for row in rows:
        if source := sources.get(row.version_id):
            where = source.document_id, source.version, source.source_id, source.url, row.start, row.end
            above = (node.path for node in outlines[row.version_id] if node.span.end > row.start)
            label = "".join(unwrap(each.of(source.text)) for each in next(above, ())[-1:])
            quote = source.text[row.start : row.end]
            by_claim[row.claim_id].append(Evidence(*where, quote, row.stance, row.score, dated[row.version_id], label))
    return tuple(
        Claim(
            unwrap(text[row.start : row.end]),
            row.start,
            row.end,
            Verdict(row.verdict),
            row.confidence,
            tuple(by_claim[row.id]),
        )
        for row in db.execute(
            select(claims).where(claims.c.version_id == version_id).order_by(claims.c.start, claims.c.id)
        )
    )


def contested_before(db: Connection, version: Version) -> set[str]:
    """The claims that had evidence against them in the document's last earlier version that had such claims."""
    contested = claims.c.verdict.in_([Verdict.CONTRADICTED, Verdict.DISPUTED])
    earlier = (versions.c.document_id == version.document_id) & (versions.c.id < version.id)
    last = db.scalar(select(func.max(versions.c.id)).join(claims).where(earlier, contested))
    text = last and db.scalar(select(texts.c.text).where(texts.c.version_id == last))
    if not text:
        return set()
    spans = db.execute(select(claims.c.start, claims.c.end).where(claims.c.version_id == last, contested))
    return {unwrap(text[row.start : row.end]) for row in spans}


def resting_on_lost_evidence(db: Connection) -> list[int]:
    """The latest and the served versions with a claim whose evidence no longer counts."""
    query = (
        select(claims.c.version_id.label("claimant_id"), *evidence.c["version_id", "start", "end"])
        .join_from(evidence, claims)
        .join(versions, versions.c.id == claims.c.version_id)
        .join(documents, documents.c.id == versions.c.document_id)
        .where(documents.c.state == "active")
        .where((documents.c.latest_version_id == versions.c.id) | exists().where(served.c.version_id == versions.c.id))
    )
    rows = db.execute(query).all()
    cited = sorted({row.version_id for row in rows})
    counting = {
        id
        for ids in chunks(cited)
        for witnesses in (in_service, awaiting_service)
        for id in db.scalars(witnesses(versions.c.id).where(versions.c.id.in_(ids)))
    }
    outdated = outdated_spans(db, cited)
    return sorted(
        {
            row.claimant_id
            for row in rows
            if row.version_id not in counting or any(map(Span(row.start, row.end).overlaps, outdated[row.version_id]))
        }
    )


def load_scores(db: Connection, pair_hashes: Sequence[str]) -> dict[str, list[float]]:
    return {
        row.pair_hash: row.scores
        for hashes in chunks(pair_hashes)
        for row in db.execute(select(pair_scores).where(pair_scores.c.pair_hash.in_(hashes)))
    }


def save_scores(db: Connection, by_pair_hash: Mapping[str, list[float]]) -> None:
    rows = [{"pair_hash": pair_hash, "scores": scores} for pair_hash, scores in by_pair_hash.items()]
    upsert(db, pair_scores, rows, replace=False)
