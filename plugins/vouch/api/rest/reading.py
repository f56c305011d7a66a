"""Served documents, topics and the wiki."""

from typing import Annotated

from fastapi import APIRouter, Query

from vouch.answer.reading import ServedDocument, list_served, read_served
from vouch.api.callers import Caller, TheDesk
from vouch.api.fields import Name
from vouch.api.replies import Json, Page
from vouch.records import Document
from vouch.wiki import history, reading
from vouch.wiki.pages import Article, ArticleSummary, Topic

router = APIRouter(tags=["reading"])


@router.get("/documents", response_model=list[Document])
async def list_documents(user: Caller, desk: TheDesk, page: Page, source: Name | None = None) -> Json:
    """The documents that you may be served, each at its served version. The others are under `/api/review`."""
    return page.of(await desk.reads.run(lambda: list_served(desk.ws, user, source)))


@router.get("/documents/{id}", response_model=ServedDocument)
async def read_document(id: Name, user: Caller, desk: TheDesk) -> Json:
    """The served text, with quoted attacks masked."""
    return Json(await desk.reads.run(lambda: read_served(desk.ws, user, id, door="http")))


@router.get("/topics", response_model=list[Topic])
async def list_topics(_: Caller, desk: TheDesk, page: Page) -> Json:
    """Largest first, each followed by its sub-topics."""
    return page.of(await desk.reads.run(lambda: reading.list_topics(desk.ws)))


@router.get("/wiki", response_model=list[ArticleSummary])
async def list_articles(_: Caller, desk: TheDesk, page: Page) -> Json:
    """Topics' articles and entities' cards."""
    return page.of(await desk.reads.run(lambda: reading.list_articles(desk.ws)))


@router.get("/wiki/{id}", response_model=Article)
async def read_article(id: Name, _: Caller, desk: TheDesk) -> Json:
    """An article, with a citation on every statement."""
    return Json(await desk.reads.run(lambda: reading.read_article(desk.ws, id)))


@router.get("/wiki/{id}/history", response_model=list[history.PastRevision])
async def list_revisions(id: Name, _: Caller, desk: TheDesk, page: Page) -> Json:
    """An article's revisions, newest first, with the sources that caused each."""
    return page.of(await desk.reads.run(lambda: history.list_revisions(desk.ws, id)))


@router.get("/wiki/{id}/diff", response_model=history.Comparison)
async def compare_revisions(
    id: Name,
    _: Caller,
    desk: TheDesk,
    earlier: Annotated[int | None, Query(alias="from", description="By default the revision before `to`.")] = None,
    later: Annotated[int | None, Query(alias="to", description="By default the latest revision.")] = None,
) -> Json:
    """The sentences that an article gained and lost between two revisions, and why."""
    return Json(await desk.reads.run(lambda: history.compare(desk.ws, id, earlier, later)))
