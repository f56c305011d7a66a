"""REST routes for the caller's own memory, and for shared memory."""

from fastapi import APIRouter
from pydantic import Field

from vouch import memory
from vouch.api.dependencies import Body, Caller, TheService
from vouch.api.responses import Json, Page
from vouch.api.schemas import Name, Text

router = APIRouter(prefix="/memory", tags=["memory"])


class Statement(Body):
    text: Text


class NewMemory(Statement):
    shared: bool = Field(default=False, description="Remove personal details, and let all users read it.")


@router.get("", response_model=list[memory.Memory])
async def list_memories(user: Caller, service: TheService, page: Page) -> Json:
    """Yours, newest first."""
    return page.of(await service.reads.run(lambda: memory.list_memories(service.ws, user)))


@router.get("/shared", response_model=list[memory.SharedMemory])
async def list_shared(_: Caller, service: TheService, page: Page) -> Json:
    """What anybody shared, with no sign of who or when."""
    return page.of(await service.reads.run(lambda: memory.list_shared(service.ws)))


@router.post("", response_model=memory.Memory)
async def remember(body: NewMemory, user: Caller, service: TheService) -> Json:
    """Keep a short statement that stands alone."""
    return Json(await service.writes.run(lambda: memory.remember(service.ws, user, body.text, shared=body.shared)))


@router.post("/preview", response_model=Statement)
async def preview_shared(body: Statement, user: Caller, service: TheService) -> Json:
    """What others would read if this were shared. Nothing is kept."""
    return Json({"text": await service.reads.run(lambda: memory.preview_shared(service.ws, user, body.text))})


@router.post("/{id}/confirm", response_model=memory.Memory)
async def confirm(id: Name, user: Caller, service: TheService) -> Json:
    """Accept a memory that an assistant wrote as your own word."""
    return Json(await service.writes.run(lambda: memory.confirm(service.ws, user, id)))


@router.delete("/{id}")
async def forget(id: Name, user: Caller, service: TheService) -> Json:
    """Erase a memory of yours or, as an admin, a shared one. This cannot be undone."""
    await service.writes.run(lambda: memory.forget(service.ws, user, id))
    return Json({"id": id})
