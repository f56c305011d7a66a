"""Served documents, topics and the wiki."""

from fastapi import APIRouter

from vouch.answer.reading import ServedDocument, list_served, read_served
from vouch.api.callers import Caller, TheDesk
from vouch.api.fields import Name
from vouch.api.replies import Json, Page
from vouch.records import Document
from vouch.wiki import reading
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
    return page.of(await desk.reads.run(lambda: reading.list_topics(desk.ws)))


@router.get("/wiki", response_model=list[ArticleSummary])
async def list_articles(_: Caller, desk: TheDesk, page: Page) -> Json:
    return page.of(await desk.reads.run(lambda: reading.list_articles(desk.ws)))


@router.get("/wiki/{id}", response_model=Article)
async def read_article(id: Name, _: Caller, desk: TheDesk) -> Json:
    return Json(await desk.reads.run(lambda: reading.read_article(desk.ws, id)))
