"""The service behind REST, chat and MCP: one workspace, its work queues and its metrics."""

from collections.abc import Callable
from typing import TypeVar

from vouch.answer import asking, locating
from vouch.answer.answers import Answer
from vouch.api.limits import Queue
from vouch.api.metrics import Metrics
from vouch.pipeline import add as add_steps
from vouch.records import Claim, Document, NoteKind, Tier, User
from vouch.search import hits as search_hits
from vouch.search.retrieval import NO_FILTERS
from vouch.store.search.searchable import Filters
from vouch.vetting.drafts import verify_draft
from vouch.workspace import Workspace

T = TypeVar("T")
_INGEST_WAIT_S = 20


class Service:
    """The queues are apart so that a search never waits for answers, nor an answer for the store's write lock."""

    def __init__(self, ws: Workspace) -> None:
        self.ws, self.metrics = ws, Metrics()
        self.answers, self.reads, self.writes = (self._queue(name) for name in ("answers", "reads", "writes"))
        self._proposals = self._queue("proposals")

    async def search(
        self, user: User | None, query: str, limit: int, filters: Filters, door: str
    ) -> list[search_hits.Hit]:
        hits = await self._timed(
            "search", self.reads, lambda: search_hits.search(self.ws, query, user, limit, filters, door=door)
        )
        self.metrics.relevance.observe(hits[0].score if hits else 0)
        return hits

    async def locate(self, user: User | None, question: str, kind: str | None, door: str) -> locating.Location:
        return await self._timed(
            "locate", self.answers, lambda: locating.locate(self.ws, question, user, kind, door=door)
        )

    async def ask(self, user: User | None, question: str, door: str, filters: Filters = NO_FILTERS) -> Answer:
        answer = await self._timed("ask", self.answers, lambda: asking.ask(self.ws, question, user, filters, door=door))
        self.metrics.count(answer, door)
        return answer

    async def verify(self, user: User | None, text: str, door: str) -> list[Claim]:
        return await self._timed("verify", self.answers, lambda: verify_draft(self.ws, text, user, door=door))

    async def propose(self, user: User, text: str, kind: NoteKind) -> Document:
        """Only ever text: a path or an address in it is not opened."""

        def add() -> Document:
            # An ingest may take an hour, and a client gives up after a minute without learning what happened.
            with self.ws.store.lock("ingest", wait_s=_INGEST_WAIT_S):
                return add_steps.add_note(self.ws, user, text, kind, Tier.UNTRUSTED)

        return await self._proposals.run(add)

    async def _timed(self, operation: str, queue: Queue, work: Callable[[], T]) -> T:
        return await queue.run(self.metrics.retrieval_seconds.labels(operation).time()(work))

    def _queue(self, name: str) -> Queue:
        queue = Queue(self.ws.settings.api_parallel_requests, self.ws.settings.api_max_queued)
        self.metrics.queued.labels(name).set_function(lambda: queue.length)
        return queue
