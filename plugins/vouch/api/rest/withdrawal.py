"""REST routes to withdraw and reinstate documents, which need the reviewer role. A purge needs an admin."""

from fastapi import APIRouter
from pydantic import Field

from vouch import withdrawal
from vouch.api.dependencies import Body, Caller, TheService
from vouch.api.responses import Json, Page
from vouch.api.schemas import Name, Text
from vouch.withdrawal import Done, Receipt

router = APIRouter(tags=["withdrawal"])


class Act(Body):
    dry_run: bool = Field(default=False, description="Show what it would touch, and change nothing.")


class Withdrawal(Act):
    reason: Text
    purge: bool = Field(default=False, description="Also erase it from every file. This is final.")


class Reinstatement(Act):
    reason: Text | None = None


@router.post("/documents/{id}/withdraw", response_model=Done)
async def withdraw(id: Name, body: Withdrawal, user: Caller, service: TheService) -> Json:
    """Take a document out of service, and keep it out. After a 503, repeat the request to finish the work."""
    if body.dry_run:
        return Json(await service.reads.run(lambda: withdrawal.preview(service.ws, user, id, purge=body.purge)))
    return Json(
        await service.writes.run(lambda: withdrawal.withdraw(service.ws, user, id, body.reason, purge=body.purge))
    )


@router.post("/documents/{id}/reinstate", response_model=Done)
async def reinstate(id: Name, user: Caller, service: TheService, body: Reinstatement | None = None) -> Json:
    """Put a withdrawn document back where it stood."""
    given = body or Reinstatement()
    if given.dry_run:
        return Json(await service.reads.run(lambda: withdrawal.preview_reinstating(service.ws, user, id)))
    return Json(await service.writes.run(lambda: withdrawal.reinstate(service.ws, user, id, given.reason)))


@router.get("/receipts", response_model=list[Receipt])
async def list_receipts(user: Caller, service: TheService, page: Page, subject: Name | None = None) -> Json:
    """Newest first. `subject` is a document's id or a source's."""
    return page.of(await service.reads.run(lambda: withdrawal.list_receipts(service.ws, user, subject)))
