"""REST routes for served documents, topics and the wiki."""

from typing import Annotated

from fastapi import APIRouter, Query

from vouch.api.dependencies import Caller, TheService
from vouch.api.responses import Json, Page
from vouch.api.schemas import Name
from vouch.documents.served import ServedDocument, list_served, read_served
from vouch.records import Document
from vouch.wiki import history, reading
from vouch.wiki.pages import Article, ArticleSummary, Topic

router = APIRouter(tags=["reading"])


@router.get("/documents", response_model=list[Document])
async def list_documents(user: Caller, service: TheService, page: Page, source: Name | None = None) -> Json:
    """The documents that you may be served, each at its served version. The others are under `/api/review`."""
    return page.of(await service.reads.run(lambda: list_served(service.ws, user, source)))


@router.get("/documents/{id}", response_model=ServedDocument)
async def read_document(id: Name, user: Caller, service: TheService) -> Json:
    """The served text, with quoted attacks masked."""
    return Json(await service.reads.run(lambda: read_served(service.ws, user, id, door="http")))


@router.get("/topics", response_model=list[Topic])
async def list_topics(_: Caller, service: TheService, page: Page) -> Json:
    """Largest first, each followed by its sub-topics."""
    return page.of(await service.reads.run(lambda: reading.list_topics(service.ws)))


@router.get("/wiki", response_model=list[ArticleSummary])
async def list_articles(_: Caller, service: TheService, page: Page) -> Json:
    """Topics' articles and entities' cards."""
    return page.of(await service.reads.run(lambda: reading.list_articles(service.ws)))


@router.get("/wiki/{id}", response_model=Article)
async def read_article(id: Name, _: Caller, service: TheService) -> Json:
    """An article, with a citation on every statement."""
    return Json(await service.reads.run(lambda: reading.read_article(service.ws, id)))


@router.get("/wiki/{id}/history", response_model=list[history.PastRevision])
async def list_revisions(id: Name, _: Caller, service: TheService, page: Page) -> Json:
    """An article's revisions, newest first, with the sources that caused each."""
    return page.of(await service.reads.run(lambda: history.list_revisions(service.ws, id)))


@router.get("/wiki/{id}/diff", response_model=history.Comparison)
async def compare_revisions(
    id: Name,
    _: Caller,
    service: TheService,
    earlier: Annotated[int | None, Query(alias="from", description="By default the revision before `to`.")] = None,
    later: Annotated[int | None, Query(alias="to", description="By default the latest revision.")] = None,
) -> Json:
    """The sentences that an article gained and lost between two revisions, and why."""
    return Json(await service.reads.run(lambda: history.compare(service.ws, id, earlier, later)))
