"""A document as a reviewer sees it through every door: text, findings, claims, provenance and labels."""

from dataclasses import dataclass, replace

from vouch.documents import library
from vouch.documents import operator_edits as document_labels
from vouch.records import Bias, Claim, Document, Finding, Sentence, User
from vouch.vetting.inspection import Detail, Provenance, inspect
from vouch.workspace import Workspace


@dataclass(frozen=True)
class Dossier(Document):
    """One version, whose `text` is not masked. Only the served version has a summary.

    A document that was never read has no provenance, and a purged one has no text.
    """

    latest_version: int | None
    text: str | None
    findings: tuple[Finding, ...]
    bias: Bias
    claims: tuple[Claim, ...]
    provenance: Provenance | None
    tags: tuple[str, ...]
    summary: tuple[Sentence, ...]
    note: str | None


def dossier_of(ws: Workspace, user: User, reference: str, version: int | None = None) -> Dossier:
    """The latest version, unless `version` names another."""
    detail = inspect(ws, user, reference, version)
    opened = library.open_document(ws, user, detail.document.id)
    labels = document_labels.labels_of(ws, user, detail.document.id)
    is_served = opened.served and detail.version and opened.served.version_id == detail.version.id
    own_title, text = (detail.content.title, detail.content.text) if detail.content else (None, None)
    return Dossier(
        **vars(replace(_at_its_version(detail), title=labels.title or own_title)),
        **vars(detail.assessment),
        latest_version=detail.document.version,
        text=text,
        provenance=detail.provenance,
        tags=detail.tags,
        summary=library.summary_of(opened) if is_served else (),
        note=labels.note,
    )


def _at_its_version(detail: Detail) -> Document:
    """A document shows its latest version's status, so an earlier version puts its own in."""
    version = detail.version
    if version is None or version.number == detail.document.version:
        return detail.document
    return replace(
        detail.document,
        version=version.number,
        status=version.status,
        reason=version.reason,
        content_hash=version.content_hash,
        published_at=version.published_at,
    )
