"""The review queue and its decisions, which need the reviewer role."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field

from vouch.api.callers import Body, Caller, TheDesk
from vouch.api.fields import AnyCase, Name, Text
from vouch.api.replies import Json, Page
from vouch.pipeline import reviewing
from vouch.records import Document, Reason, Status
from vouch.vetting import queue, review
from vouch.vetting.trial import typed
from vouch.wiki.dossier import Dossier, dossier_of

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
    desk: TheDesk,
    page: Page,
    source: Name | None = None,
    reason: Annotated[Reason | None, AnyCase] = None,
    status: Annotated[Status, AnyCase] = Status.HELD,
) -> Json:
    """The documents that wait for review, each with a recommendation, or those of another status."""

    def listed() -> Sequence[Document]:
        found = queue.queue(desk.ws, user, source, reason, status)
        return queue.with_recommendations(desk.ws, found) if status is Status.HELD else found

    return page.of(await desk.reads.run(listed))


@router.get("/{id}", response_model=Dossier)
async def inspect(id: Name, user: Caller, desk: TheDesk, version: int | None = None) -> Json:
    """Text, findings and provenance, as in `vouch docs show`. The text is not masked: show it to people, not models."""
    return Json(await desk.reads.run(lambda: dossier_of(desk.ws, user, id, version)))


@router.post("/{id}/approve", response_model=review.Approved)
async def approve(id: Name, user: Caller, desk: TheDesk, body: Admission | None = None) -> Json:
    """Admit the latest version. It is in service on return."""
    given = body or Admission()

    def admit() -> Document:
        return reviewing.approve(
            desk.ws,
            user,
            id,
            version=given.version,
            last_decision=given.last_decision,
            remark=given.reason,
            evidence_outdated=given.evidence_outdated,
        )

    return Json(await desk.writes.run(admit))


@router.post("/{id}/reject", response_model=Document)
async def reject(id: Name, body: Rejection, user: Caller, desk: TheDesk) -> Json:
    """Keep the latest version out. An earlier admitted one stays in service."""

    def refuse() -> Document:
        return reviewing.reject(desk.ws, user, id, body.reason, version=body.version, last_decision=body.last_decision)

    return Json(await desk.writes.run(refuse))


@router.post("/{id}/edit", response_model=Document)
async def edit(id: Name, body: Edit, user: Caller, desk: TheDesk) -> Json:
    """Approve your own text as a new version. It is scanned first, and the original is kept."""

    def store() -> Document:
        return reviewing.edit(
            desk.ws,
            user,
            id,
            typed(body.text),
            version=body.version,
            last_decision=body.last_decision,
            remark=body.reason,
        )

    return Json(await desk.writes.run(store))


@router.post("/{id}/undo", response_model=Document)
async def undo(id: Name, user: Caller, desk: TheDesk, body: Seen | None = None) -> Json:
    """Take back an operator's last decision."""
    seen = body or Seen()
    return Json(await desk.writes.run(lambda: reviewing.undo(desk.ws, user, id, last_decision=seen.last_decision)))
