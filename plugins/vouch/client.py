"""The Python API: what the commands do, as methods that return the records behind their JSON."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from vouch import memory, withdrawal
from vouch.access.roles import require
from vouch.access.users import find_user, local_operator
from vouch.answer import asking, locating
from vouch.answer.answers import Answer
from vouch.documents.dossier import Dossier, dossier_of
from vouch.errors import UsageError
from vouch.pipeline import add as add_steps
from vouch.pipeline import review
from vouch.pipeline.run import RunReport, run
from vouch.records import Claim, Document, NoteKind, Role, Tier, User
from vouch.search.hits import Filters, Hit, search
from vouch.vetting import inspection, queue
from vouch.vetting.dry_run import Trial, Trials, typed
from vouch.wiki import pages, reading
from vouch.workspace import create_workspace, open_workspace

Word = TypeVar("Word", bound=StrEnum)
Words = str | Sequence[str]


class Vouch:
    """An open workspace. `user` is the command line's `--as`; other keywords override settings."""

    def __init__(
        self, home: str | PathLike[str] | None = None, *, user: str | None = None, create: bool = False, **settings: Any
    ) -> None:
        self._ws = (create_workspace if create else open_workspace)(Path(home) if home else None, **settings)
        self._user_name = user

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._ws.store.close()

    def run(
        self, *, source: str | None = None, force: bool = False, until: Literal["index", "wiki"] | None = None
    ) -> RunReport:
        if until not in (None, "index", "wiki"):
            raise UsageError(f"`until` is {until!r}; use 'index' or 'wiki'.")
        require(self._operator(), Role.ADMIN)
        return run(self._ws, source, force, until)

    def add(self, *references: str | PathLike[str], tier: str | None = None, tags: Words = ()) -> list[Document]:
        given = _word(Tier, tier) if tier else None
        return add_steps.add(self._ws, self._operator(), [fspath(each) for each in references], given, _several(tags))

    def add_note(self, text: str, /, *, kind: str = "note", tier: str | None = None, tags: Words = ()) -> Document:
        given = _word(Tier, tier) if tier else None
        return add_steps.add_note(self._ws, self._operator(), text, _word(NoteKind, kind), given, _several(tags))

    def documents(self, *, source: str | None = None) -> list[Document]:
        return inspection.list_documents(self._ws, self._operator(), source)

    def document(self, doc: str, /, *, version: int | None = None) -> Dossier:
        return dossier_of(self._ws, self._operator(), doc, version)

    def check(self, text: str, /, *, tier: str = "standard") -> Trial:
        return Trials(self._ws).check(typed(text), _word(Tier, tier))

    def verify(self, claim: str, /) -> Claim:
        return Trials(self._ws).verify(claim)

    def held(self) -> list[queue.Waiting]:
        return queue.with_recommendations(self._ws, queue.queue(self._ws, self._operator()))

    def approve(
        self, doc: str, /, *, reason: str | None = None, version: int | None = None, last_decision: str | None = None
    ) -> Document:
        who = self._operator()
        return review.approve(self._ws, who, doc, version=version, last_decision=last_decision, remark=reason)

    def reject(
        self, doc: str, /, *, reason: str, version: int | None = None, last_decision: str | None = None
    ) -> Document:
        return review.reject(self._ws, self._operator(), doc, reason, version=version, last_decision=last_decision)

    def undo(self, doc: str, /, *, last_decision: str | None = None) -> Document:
        return review.undo(self._ws, self._operator(), doc, last_decision=last_decision)

    def withdraw(self, doc: str, /, *, reason: str, purge: bool = False, dry_run: bool = False) -> withdrawal.Done:
        if dry_run:
            return withdrawal.preview(self._ws, self._operator(), doc, purge=purge)
        return withdrawal.withdraw(self._ws, self._operator(), doc, reason, purge=purge)

    def reinstate(self, doc: str, /, *, reason: str | None = None, dry_run: bool = False) -> withdrawal.Done:
        if dry_run:
            return withdrawal.preview_reinstating(self._ws, self._operator(), doc)
        return withdrawal.reinstate(self._ws, self._operator(), doc, reason)

    def quarantine(
        self, source: str, /, *, since: datetime, reason: str | None = None, dry_run: bool = False
    ) -> withdrawal.Receipt:
        since = _zoned("since", since)
        if dry_run:
            return withdrawal.preview_quarantine(self._ws, self._operator(), source, since)
        return withdrawal.quarantine(self._ws, self._operator(), source, since, reason)

    def release(self, source: str, /, *, reason: str | None = None, dry_run: bool = False) -> withdrawal.Receipt:
        if dry_run:
            return withdrawal.preview_release(self._ws, self._operator(), source)
        return withdrawal.release(self._ws, self._operator(), source, reason)

    def receipts(self, subject: str | None = None, /) -> list[withdrawal.Receipt]:
        return withdrawal.list_receipts(self._ws, self._operator(), subject)

    def search(
        self,
        query: str,
        /,
        *,
        limit: int = 10,
        source: Words = (),
        tier: Words = (),
        pillar: Words = (),
        kind: Words = (),
        tag: Words = (),
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> list[Hit]:
        filters = Filters(
            sources=_several(source),
            tiers=tuple(_word(Tier, each) for each in _several(tier)),
            pillars=_several(pillar),
            kinds=_several(kind),
            tags=_several(tag),
            since=since and _zoned("since", since),
            until=until and _zoned("until", until),
        )
        return search(self._ws, query, self._asker(), limit, filters, door="python")

    def locate(self, question: str, /, *, kind: str | None = None) -> locating.Location:
        return locating.locate(self._ws, question, self._asker(), kind)

    def ask(self, question: str, /) -> Answer:
        return asking.ask(self._ws, question, self._asker(), door="python")

    def remember(self, text: str, /, *, shared: bool = False) -> memory.Memory:
        return memory.remember(self._ws, self._owner(), text, shared=shared)

    def memories(self) -> list[memory.Memory]:
        return memory.list_memories(self._ws, self._owner())

    def confirm(self, memory_id: str, /) -> memory.Memory:
        return memory.confirm(self._ws, self._owner(), memory_id)

    def forget(self, memory_id: str, /) -> None:
        memory.forget(self._ws, self._owner(), memory_id)

    def topics(self) -> list[pages.Topic]:
        return reading.list_topics(self._ws)

    def articles(self) -> list[pages.ArticleSummary]:
        return reading.list_articles(self._ws)

    def article(self, article_id: str, /) -> pages.Article:
        return reading.read_article(self._ws, article_id)

    def _asker(self) -> User | None:
        # Looked up on every call, so that revoking a user reaches a long-lived program.
        return None if self._user_name is None else find_user(self._ws, self._user_name)

    def _operator(self) -> User:
        return self._asker() or local_operator()

    def _owner(self) -> User:
        if (owner := self._asker()) is None:
            raise UsageError("Memory belongs to a user. Open the workspace with `user=NAME`.")
        return owner


def _word(words: type[Word], given: str) -> Word:
    try:
        return words(given.lower())
    except ValueError:
        raise UsageError(f"{given!r} is not one of {', '.join(words)}.") from None


def _zoned(name: str, time: datetime) -> datetime:
    if time.tzinfo is None:
        raise UsageError(f"`{name}` has no time zone. Give one, such as `tzinfo=datetime.UTC`.")
    return time


def _several(values: Words) -> tuple[str, ...]:
    """One string is one value, not a sequence of letters."""
    return (values,) if isinstance(values, str) else tuple(values)
