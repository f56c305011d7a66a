"""REST routes for search, ask, locate, flags on wrong answers, and questions for the operators."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from vouch.answer import feedback
from vouch.answer.answers import Answer
from vouch.answer.locating import Location
from vouch.api.dependencies import Body, Caller, TheService
from vouch.api.responses import Json, Paging
from vouch.api.schemas import Name, Names, Question, Text, Tiers
from vouch.quality import sent
from vouch.records import Claim
from vouch.search.hits import Hit
from vouch.search.query import filters_of

MAX_RESULTS = 1_000

router = APIRouter(tags=["asking"])


class Filtered(Body):
    source: Names = Field(default_factory=list)
    tier: Tiers = Field(default_factory=list)
    pillar: Names = Field(default_factory=list)
    kind: Names = Field(default_factory=list)
    tag: Names = Field(default_factory=list)
    since: Name | None = Field(default=None, description="An ISO date or time.")
    until: Name | None = Field(default=None, description="An ISO date or time.")
    document: Names = Field(default_factory=list, description="Ids or URLs. Within one, a search lists its passages.")


class Search(Filtered):
    q: Question = Field(description="Plain words; nothing in them is an operator.")
    limit: int = Field(default=10, ge=1, le=100)
    offset: int = Field(default=0, ge=0, lt=MAX_RESULTS)


class Ask(Filtered):
    question: Question


class Locate(Body):
    question: Question
    kind: Name | None = Field(default=None, description="Look only in this kind of source or note.")


class Draft(Body):
    text: Text


class NewQuestion(Body):
    question: Question


class NewFlag(Body):
    documents: Names = Field(description="The ids or URLs of the documents that the wrong answer cited.")
    reason: Text | None = None


@router.get("/search", response_model=list[Hit])
async def search(wanted: Annotated[Search, Query()], request: Request, user: Caller, service: TheService) -> Json:
    """One row a document, best first. A filter may be repeated."""
    filters = filters_of(service.ws, **wanted.model_dump(exclude={"q", "limit", "offset"}))
    hits = await service.search(user, wanted.q, min(wanted.offset + wanted.limit + 1, MAX_RESULTS), filters, "http")
    return Paging(request, wanted.limit, wanted.offset).of(hits, complete=False)


@router.post("/ask", response_model=Answer)
async def ask(body: Ask, user: Caller, service: TheService) -> Json:
    """Answer with each sentence's origin and citations, and the closest passages. It takes the filters of search."""
    filters = filters_of(service.ws, **body.model_dump(exclude={"question"}))
    return Json(await service.ask(user, body.question, "http", filters))


@router.post("/locate", response_model=Location)
async def locate(body: Locate, user: Caller, service: TheService) -> Json:
    """Say, for each part of a question, whether the store holds an answer."""
    return Json(await service.locate(user, body.question, body.kind, "http"))


@router.post("/verify", response_model=list[Claim])
async def verify(body: Draft, user: Caller, service: TheService) -> Json:
    """Say, for each statement of a draft, whether what the caller may read supports or contradicts it."""
    return Json(await service.verify(user, body.text, "http"))


@router.post("/flags", response_model=feedback.Flags)
async def flag(body: NewFlag, user: Caller, service: TheService) -> Json:
    """Say that an answer was wrong. Flags add up by source."""
    return Json(await service.writes.run(lambda: feedback.flag(service.ws, user, body.documents, body.reason)))


@router.post("/questions", response_model=sent.Sent)
async def send_question(body: NewQuestion, user: Caller, service: TheService) -> Json:
    """Send the operators a question that Vouch should be able to answer. No other question's words are kept."""
    return Json(await service.writes.run(lambda: sent.send(service.ws, user, body.question)))
