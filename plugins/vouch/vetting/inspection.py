"""Everything on record about a document, for operators. Its text is not masked."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from vouch.access.roles import require
from vouch.catalogue.sync import stored_sources, sync
from vouch.catalogue.urls import canonical
from vouch.errors import NotFoundError, UsageError
from vouch.records import OCR_PAGES, Assessment, Content, Document, Outcome, Reason, Role, Status, Tier, User, Version
from vouch.store import Connection
from vouch.store.documents import documents, tags, versions
from vouch.store.health import problems
from vouch.store.vetting import assessments, decisions
from vouch.store.vetting.assessments import StageRecord
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Approval:
    by: Literal["system", "operator"]
    who: str
    at: datetime
    reason: str | None
    warning: Reason | None


@dataclass(frozen=True)
class Provenance:
    source: str
    url: str
    redirects: tuple[str, ...]
    fetched_at: datetime
    content_hash: str
    raw_hash: str | None
    extractor: str | None
    edited_by: str | None
    tier: Tier
    pillar: str | None
    stages: tuple[StageRecord, ...]
    bias_score: float | None
    fact_check_confidence: float | None
    approval: Approval | None
    ocr_pages: str | None = None  # The pages whose text was recognised in a scan, and may be misread.


@dataclass(frozen=True)
class Detail:
    """One version of a document. A document that was never read has no version; a purged one has no content."""

    document: Document
    version: Version | None = None
    content: Content | None = None
    assessment: Assessment = field(default_factory=Assessment)
    provenance: Provenance | None = None
    tags: tuple[str, ...] = ()


def list_documents(
    ws: Workspace, user: User, source_id: str | None = None, status: Status | None = None, limit: int | None = None
) -> list[Document]:
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        # A source that is closed to the user must look like one that does not exist.
        if source_id is not None and source_id not in problems.visible_source_ids(db, user):
            raise UsageError(f"There is no source `{source_id}`. `vouch sources list` names them.")
        return documents.list_documents(db, user, source_id, status, limit)


def find_document(ws: Workspace, user: User, reference: str) -> Document:
    """The document with this id, URL or path."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        found = documents.find(db, user, *_spellings(reference))
    if not found:
        raise NotFoundError(f"There is no document `{reference}`. `vouch docs list` shows them all.")
    if len(found) > 1:
        choices = ", ".join(f"{document.id} ({document.source})" for document in found)
        raise UsageError(f"Several sources hold that address. Name one by its id: {choices}.")
    return found[0]


def inspect(ws: Workspace, user: User, reference: str, number: int | None = None) -> Detail:
    """The latest version, unless `number` names another."""
    document = find_document(ws, user, reference)
    with ws.store.read() as db:
        history = versions.of_document(db, document.id)
        if number is not None and not 1 <= number <= len(history):
            raise NotFoundError(
                f"Document {document.id} has no version {number}; it has {len(history)}. Name another, or none."
            )
        if not history:
            return Detail(document)
        version = history[(number or len(history)) - 1]
        content = None if documents.state_of(db, document.id) == "purged" else versions.content_of(db, version.id)
        assessment = assessments.load(db, version.id, content.text) if content else Assessment()
        provenance = provenance_of(db, version, content, assessment)
        return Detail(document, version, content, assessment, provenance, tags.of_document(db, document.id))


def _spellings(reference: str) -> list[str]:
    try:
        other = canonical(reference) if "://" in reference else Path(reference).resolve().as_uri()
    except (ValueError, OSError):
        return [reference]
    return [reference, other]


def provenance_of(db: Connection, version: Version, content: Content | None, assessment: Assessment) -> Provenance:
    approval = None
    for last in decisions.in_force(db, version.id)[-1:]:
        if last.decision.outcome is Outcome.ADMIT:
            reason = last.remark if last.operator else f"The {version.tier} tier's rules admit it."
            by: Literal["system", "operator"] = "operator" if last.operator else "system"
            approval = Approval(by, last.operator or "system", last.at, reason, last.decision.warning)
    return Provenance(
        source=version.source_id,
        url=version.url,
        redirects=version.redirects,
        fetched_at=version.fetched_at,
        content_hash=version.content_hash,
        raw_hash=version.raw_hash,
        extractor=content.extractor if content else None,
        edited_by=version.edited_by,
        tier=version.tier,
        pillar=stored_sources(db)[version.source_id].pillar,
        stages=tuple(assessments.stages_of(db, version.id)),
        bias_score=assessment.bias.overall,
        fact_check_confidence=assessment.fact_check_confidence,
        approval=approval,
        ocr_pages=content.metadata.get(OCR_PAGES) if content and content.page_starts else None,
    )
