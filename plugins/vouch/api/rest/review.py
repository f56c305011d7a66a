"""REST routes for the review queue and its decisions, which need the reviewer role."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from vouch.api.dependencies import Body, Caller, TheService
from vouch.api.responses import Json, Page
from vouch.api.schemas import AnyCase, Name, Text
from vouch.documents.dossier import Dossier, dossier_of
from vouch.pipeline import review
from vouch.records import Document, Reason, Status
from vouch.vetting import queue
from vouch.vetting.dry_run import typed

router = APIRouter(prefix="/review", tags=["review"])


class Seen(Body):
    last_decision: Name | None = Field(
        default=None,
        description="The document's, as you saw it. Refuse with 409 if another has followed. "
        "Without it, overruling a different operator is refused.",
    )


class Ruling(Seen):
    version: int | None = Field(default=None, description="Refuse with 409 unless this is still the latest version.")


class Admission(Ruling):
    reason: Name | None = None
    evidence_outdated: bool = Field(default=False, description="Also retire every statement of what contradicts it.")


class Rejection(Ruling):
    reason: Name


class Edit(Ruling):
    text: Text = Field(description="The whole corrected text. An opening `#` heading becomes its title.")
    reason: Name | None = None


@router.get("", response_model=list[queue.Waiting | Document])
async def list_held(
    user: Caller,
    service: TheService,
    page: Page,
    source: Name | None = None,
    reason: Annotated[Reason | None, AnyCase] = None,
    status: Annotated[Status, AnyCase] = Status.HELD,
) -> Json:
    """The documents that wait for review, each with a recommendation, or those of another status."""

    def listed() -> Sequence[Document]:
        found = queue.queue(service.ws, user, source, reason, status)
        return queue.with_recommendations(service.ws, found) if status is Status.HELD else found

    return page.of(await service.reads.run(listed))


@router.get("/{id}", response_model=Dossier)
async def inspect(id: Name, user: Caller, service: TheService, version: int | None = None) -> Json:
    """Text, findings and provenance, as in `vouch docs show`. The text is not masked: show it to people, not models."""
    return Json(await service.reads.run(lambda: dossier_of(service.ws, user, id, version)))


@router.post("/{id}/approve", response_model=review.Approved)
async def approve(id: Name, user: Caller, service: TheService, body: Admission | None = None) -> Json:
    """Admit the latest version. It is in service on return."""
    given = body or Admission()

    def admit() -> Document:
        return review.approve(
            service.ws,
            user,
            id,
            version=given.version,
            last_decision=given.last_decision,
            remark=given.reason,
            evidence_outdated=given.evidence_outdated,
        )

    return Json(await service.writes.run(admit))


@router.post("/{id}/reject", response_model=Document)
async def reject(id: Name, body: Rejection, user: Caller, service: TheService) -> Json:
    """Keep the latest version out. An earlier admitted one stays in service."""

    def refuse() -> Document:
        return review.reject(service.ws, user, id, body.reason, version=body.version, last_decision=body.last_decision)

    return Json(await service.writes.run(refuse))


@router.post("/{id}/edit", response_model=Document)
async def edit(id: Name, body: Edit, user: Caller, service: TheService) -> Json:
    """Approve your own text as a new version. It is scanned first, and the original is kept."""

    def store() -> Document:
        return review.edit(
            service.ws,
            user,
            id,
            typed(body.text),
            version=body.version,
            last_decision=body.last_decision,
            remark=body.reason,
        )

    return Json(await service.writes.run(store))


@router.post("/{id}/undo", response_model=Document)
async def undo(id: Name, user: Caller, service: TheService, body: Seen | None = None) -> Json:
    """Take back an operator's last decision."""
    seen = body or Seen()
    return Json(await service.writes.run(lambda: review.undo(service.ws, user, id, last_decision=seen.last_decision)))
