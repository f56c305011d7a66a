"""Claims whose contrary evidence has left service. A finding marks each, so that its return can be noticed."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, exists, select

from vouch.records import Outcome, Reason, Span, Status, Tier, Verdict, Version, sha256
from vouch.store import marks
from vouch.store.tables.catalogue import sources
from vouch.store.tables.claims import claims
from vouch.store.tables.documents import documents, texts, versions
from vouch.store.tables.index import served
from vouch.store.tables.vetting import decisions, findings
from vouch.store.vetting import outdated
from vouch.store.vetting.evidence import in_service
from vouch.text.blocks import unwrap

CODE = "evidence_left"
_MARK = "lost_evidence_checked"
_MARKED = (
    select(findings.c.version_id, findings.c.start, findings.c.end, claims.c.verdict)
    .join(claims, (claims.c.version_id == findings.c.version_id) & (claims.c.start == findings.c.start))
    .join(versions, versions.c.id == findings.c.version_id)
    .join(documents, documents.c.id == versions.c.document_id)
    .join(sources, sources.c.id == documents.c.source_id)
    .where(findings.c.code == CODE, versions.c.set_aside_by.is_(None), versions.c.status != Status.WITHDRAWN)
    .where(documents.c.state == "active", ~documents.c.blocked, sources.c.tier != Tier.BLOCKED)
)


def marked_claims(db: Connection) -> dict[int, dict[Span, Verdict]]:
    """Those of the latest and the served versions, by version."""
    current = (documents.c.latest_version_id == versions.c.id) | exists().where(served.c.version_id == versions.c.id)
    found: defaultdict[int, dict[Span, Verdict]] = defaultdict(dict)
    for row in db.execute(_MARKED.where(current)):
        found[row.version_id][Span(row.start, row.end)] = Verdict(row.verdict)
    return dict(found)


def fallbacks_of(db: Connection, document_id: str) -> set[int]:
    """The document's admitted versions with such a claim. Each would be served if the later ones were held."""
    return set(db.scalars(_MARKED.where(documents.c.id == document_id, versions.c.status == Status.ADMITTED)))


def claims_once_held(db: Connection, version: Version) -> set[str]:
    """The claims for which this version, or an earlier one of its document, has been held."""
    held = exists().where(
        decisions.c.version_id == versions.c.id,
        decisions.c.outcome == Outcome.HOLD,
        decisions.c.reason == Reason.CONTRADICTED,
    )
    query = (
        select(texts.c.text, findings.c.start, findings.c.end)
        .select_from(versions.join(texts).join(findings, findings.c.version_id == versions.c.id))
        .where(versions.c.document_id == version.document_id, versions.c.id <= version.id, held)
        .where(findings.c.code.in_([Verdict.CONTRADICTED.value, CODE]))
    )
    return {unwrap(row.text[row.start : row.end]) for row in db.execute(query)}


def fingerprint(db: Connection, version_ids: Iterable[int]) -> str:
    """Equal for as long as these versions would be checked against the same evidence."""
    witnesses = sorted(db.scalars(in_service(versions.c.id)))
    return sha256(repr((sorted(version_ids), witnesses, outdated.marked_places(db))))


def last_checked(db: Connection) -> str | None:
    return marks.get(db, _MARK)


def note_checked(db: Connection, fingerprint: str) -> None:
    marks.put(db, _MARK, fingerprint)
