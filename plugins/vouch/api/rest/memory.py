"""The caller's own memory, and what everybody shares."""

from fastapi import APIRouter
from pydantic import Field

from vouch.answer import memory
from vouch.api.callers import Body, Caller, TheDesk
from vouch.api.fields import Name, Text
from vouch.api.replies import Json, Page

router = APIRouter(prefix="/memory", tags=["memory"])


class Statement(Body):
    text: Text


class NewMemory(Statement):
    shared: bool = Field(default=False, description="Remove personal details, and let all users read it.")


@router.get("", response_model=list[memory.Memory])
async def list_memories(user: Caller, desk: TheDesk, page: Page) -> Json:
    """Yours, newest first."""
    return page.of(await desk.reads.run(lambda: memory.list_memories(desk.ws, user)))


@router.get("/shared", response_model=list[memory.SharedMemory])
async def list_shared(_: Caller, desk: TheDesk, page: Page) -> Json:
    """What anybody shared, with no sign of who or when."""
    return page.of(await desk.reads.run(lambda: memory.list_shared(desk.ws)))


@router.post("", response_model=memory.Memory)
async def remember(body: NewMemory, user: Caller, desk: TheDesk) -> Json:
    """Keep a short statement that stands alone."""
    return Json(await desk.writes.run(lambda: memory.remember(desk.ws, user, body.text, shared=body.shared)))


@router.post("/preview", response_model=Statement)
async def preview_shared(body: Statement, user: Caller, desk: TheDesk) -> Json:
    """What others would read if this were shared. Nothing is kept."""
    return Json({"text": await desk.reads.run(lambda: memory.preview_shared(desk.ws, user, body.text))})


@router.post("/{id}/confirm", response_model=memory.Memory)
async def confirm(id: Name, user: Caller, desk: TheDesk) -> Json:
    """Accept a memory that an assistant wrote as your own word."""
    return Json(await desk.writes.run(lambda: memory.confirm(desk.ws, user, id)))


@router.delete("/{id}")
async def forget(id: Name, user: Caller, desk: TheDesk) -> Json:
    """Erase a memory of yours or, as an admin, a shared one. This cannot be undone."""
    await desk.writes.run(lambda: memory.forget(desk.ws, user, id))
    return Json({"id": id})
