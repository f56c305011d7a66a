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
from vouch.vetting import drafts, inspection, queue
from vouch.vetting.dry_run import DryRun, Trial, typed
from vouch.wiki import pages, reading
from vouch.workspace import create_workspace, open_workspace

Word = TypeVar("Word", bound=StrEnum)
Words = str | Sequence[str]


class Vouch:
    """An open workspace.

    Every expected failure is a `VouchError`, and the methods name its subclasses in `vouch.errors`. Any of them may
    also raise StoreError, ModelError if it needs a model, and UsageError if `user` is unknown or was revoked.

    Args:
        home: The workspace's folder; by default, the one that the command line would use.
        user: The user to act as, like `--as`. Without one, nothing private is read, and the local operator acts.
        create: Create the workspace if there is none.
        settings: Values that override the workspace's settings.

    Raises:
        UsageError: There is no workspace at `home`, or a setting is wrong.
    """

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
        """Close the store's connections. Leaving a `with` block does this."""
        self._ws.store.close()

    def run(
        self, *, source: str | None = None, force: bool = False, until: Literal["index", "wiki"] | None = None
    ) -> RunReport:
        """Fetch the sources that are due, vet and index what changed, and publish. A dead source is only reported.

        Args:
            source: The id of the only source to fetch.
            force: Fetch sources that are not due as well.
            until: Stop after "index" or "wiki".

        Raises:
            UsageError: `source`, `until` or sources.yml is wrong.
            ForbiddenError: The user is not an admin.
            StageError, GateError: Some versions stay undecided or were set aside. The others are in service.
        """
        if until not in (None, "index", "wiki"):
            raise UsageError(f"`until` is {until!r}; use 'index' or 'wiki'.")
        require(self._operator(), Role.ADMIN)
        return run(self._ws, source, force, until)

    def add(self, *references: str | PathLike[str], tier: str | None = None, tags: Words = ()) -> list[Document]:
        """Read files, pages or papers once, and vet them. One that cannot be read comes back with `last_error`.

        Args:
            references: Paths of files, addresses within an enabled source, or arXiv ids.
            tier: The tier of the files, "standard" by default. A page or paper has its source's.
            tags: One tag or several, for each document.

        Raises:
            UsageError: A reference or the tier is not allowed. Then none is read.
            ForbiddenError: The user is not an admin.
        """
        given = _word(Tier, tier) if tier else None
        return add_steps.add(self._ws, self._operator(), [fspath(each) for each in references], given, _several(tags))

    def add_note(self, text: str, /, *, kind: str = "note", tier: str | None = None, tags: Words = ()) -> Document:
        """Store a text as a document, and vet it.

        Args:
            text: The note.
            kind: "fact", "decision", "pattern", "progress" or "note".
            tier: "standard" by default, which needs a reviewer. "verified" needs an admin, and "untrusted" any user.
            tags: One tag or several.

        Raises:
            UsageError: The text is empty or too long, or the kind or tier is wrong.
            ForbiddenError: The user's role does not allow the tier.
        """
        given = _word(Tier, tier) if tier else None
        return add_steps.add_note(self._ws, self._operator(), text, _word(NoteKind, kind), given, _several(tags))

    def documents(self, *, source: str | None = None) -> list[Document]:
        """List documents, whether served or not.

        Args:
            source: The id of the only source to list.

        Raises:
            UsageError: There is no such source.
            ForbiddenError: The user is not a reviewer.
        """
        return inspection.list_documents(self._ws, self._operator(), source)

    def document(self, doc: str, /, *, version: int | None = None) -> Dossier:
        """Return a document with its findings, claims and provenance. Quoted injections in `text` are not masked.

        Args:
            doc: A document's id or address.
            version: The version's number; the latest by default.

        Raises:
            NotFoundError: There is no such document or version.
            UsageError: Several sources hold that address.
            ForbiddenError: The user is not a reviewer.
        """
        return dossier_of(self._ws, self._operator(), doc, version)

    def check(self, text: str, /, *, tier: str = "standard") -> Trial:
        """Vet a text and return what would be decided, with the findings. Nothing is stored.

        Args:
            text: Plain text or Markdown.
            tier: The tier whose rules decide.

        Raises:
            UsageError: There is no such tier.
        """
        return DryRun(self._ws).check(typed(text), _word(Tier, tier))

    def verify(self, claim: str, /) -> Claim:
        """Check one claim against the verified sources, and return its verdict and evidence. Nothing is stored.

        Args:
            claim: One statement.

        Raises:
            UsageError: It is too long for one claim; use `check`.
        """
        return DryRun(self._ws).verify(claim)

    def verify_draft(self, text: str, /) -> list[Claim]:
        """Check each statement of a text against everything that you may read. Nothing of it is stored.

        Args:
            text: A draft, such as an assistant's answer.

        Raises:
            UsageError: It is too long, or states nothing.
        """
        return drafts.verify_draft(self._ws, text, self._asker(), door="python")

    def held(self) -> list[queue.Waiting]:
        """List the documents that wait for review, by source and reason, each with a recommendation.

        Raises:
            ForbiddenError: The user is not a reviewer.
        """
        return queue.with_recommendations(self._ws, queue.queue(self._ws, self._operator()))

    def approve(
        self, doc: str, /, *, reason: str | None = None, version: int | None = None, last_decision: str | None = None
    ) -> Document:
        """Admit a document's latest version.

        Args:
            doc: A document's id or address.
            reason: A remark that is kept with the decision.
            version: The version that you looked at, which must still be the latest.
            last_decision: The document's `last_decision` as you saw it. It is needed to overrule another operator.

        Raises:
            NotFoundError: There is no such document.
            ConflictError: It has changed since you saw it, or is blocked, withdrawn or not yet vetted.
            ForbiddenError: The user is not a reviewer.
        """
        who = self._operator()
        return review.approve(self._ws, who, doc, version=version, last_decision=last_decision, remark=reason)

    def reject(
        self, doc: str, /, *, reason: str, version: int | None = None, last_decision: str | None = None
    ) -> Document:
        """Reject a document's latest version.

        Args:
            doc: A document's id or address.
            reason: Why; it is kept with the decision.
            version: The version that you looked at, which must still be the latest.
            last_decision: The document's `last_decision` as you saw it. It is needed to overrule another operator.

        Raises:
            UsageError: The reason is empty.
            NotFoundError: There is no such document.
            ConflictError: It has changed since you saw it, or is blocked, withdrawn or not yet vetted.
            ForbiddenError: The user is not a reviewer.
        """
        return review.reject(self._ws, self._operator(), doc, reason, version=version, last_decision=last_decision)

    def undo(self, doc: str, /, *, last_decision: str | None = None) -> Document:
        """Take back the last operator's decision on a document's latest version.

        Args:
            doc: A document's id or address.
            last_decision: The document's `last_decision` as you saw it. It is needed to overrule another operator.

        Raises:
            NotFoundError: There is no such document.
            ConflictError: No operator has decided on it, or it has changed since you saw it.
            ForbiddenError: The user is not a reviewer.
        """
        return review.undo(self._ws, self._operator(), doc, last_decision=last_decision)

    def withdraw(self, doc: str, /, *, reason: str, purge: bool = False, dry_run: bool = False) -> withdrawal.Done:
        """Take a document out of service, and return it with the receipt. Repeat the call to resume one that failed.

        Args:
            doc: A document's id or address.
            reason: Why; it goes on the receipt.
            purge: Erase its text too, which cannot be undone.
            dry_run: Change nothing, and return a preview of the receipt.

        Raises:
            UsageError: The reason is empty or too long.
            NotFoundError: There is no such document.
            ConflictError: It was purged, so nothing is left to withdraw.
            ForbiddenError: The user is not a reviewer or, for a purge, an admin.
        """
        if dry_run:
            return withdrawal.preview(self._ws, self._operator(), doc, purge=purge)
        return withdrawal.withdraw(self._ws, self._operator(), doc, reason, purge=purge)

    def reinstate(self, doc: str, /, *, reason: str | None = None, dry_run: bool = False) -> withdrawal.Done:
        """Undo a document's withdrawal, and return it with the receipt.

        Args:
            doc: A document's id or address.
            reason: Why; it goes on the receipt.
            dry_run: Change nothing, and return a preview of the receipt.

        Raises:
            NotFoundError: There is no such document.
            ConflictError: It is not withdrawn, was purged, or is in its source's quarantine.
            ForbiddenError: The user is not a reviewer.
        """
        if dry_run:
            return withdrawal.preview_reinstating(self._ws, self._operator(), doc)
        return withdrawal.reinstate(self._ws, self._operator(), doc, reason)

    def quarantine(
        self, source: str, /, *, since: datetime, reason: str | None = None, dry_run: bool = False
    ) -> withdrawal.Receipt:
        """Disable a source and withdraw the versions that it has sent since a given time.

        Args:
            source: The source's id.
            since: The time from which it is suspect, with a zone.
            reason: Why; it goes on the receipt.
            dry_run: Change nothing, and return a preview of the receipt.

        Raises:
            UsageError: `since` has no zone or is in the future.
            NotFoundError: There is no such source.
            ForbiddenError: The user is not an admin.
        """
        since = _zoned("since", since)
        if dry_run:
            return withdrawal.preview_quarantine(self._ws, self._operator(), source, since)
        return withdrawal.quarantine(self._ws, self._operator(), source, since, reason)

    def release(self, source: str, /, *, reason: str | None = None, dry_run: bool = False) -> withdrawal.Receipt:
        """End a quarantine: the versions return, and the source is enabled if it was before.

        Args:
            source: The source's id.
            reason: Why; it goes on the receipt.
            dry_run: Change nothing, and return a preview of the receipt.

        Raises:
            NotFoundError: There is no such source.
            ConflictError: It is not in quarantine.
            ForbiddenError: The user is not an admin.
        """
        if dry_run:
            return withdrawal.preview_release(self._ws, self._operator(), source)
        return withdrawal.release(self._ws, self._operator(), source, reason)

    def receipts(self, subject: str | None = None, /) -> list[withdrawal.Receipt]:
        """List the receipts of withdrawals, purges, quarantines and their reversals, newest first.

        Args:
            subject: The id of the only document or source to list them for.

        Raises:
            ForbiddenError: The user is not a reviewer.
        """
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
        document: Words = (),
    ) -> list[Hit]:
        """Find up to `limit` served documents by keywords and meaning, best first, each with its best passage.

        Each filter is one word or several. `since` and `until` need a time zone. With one `document`, given by its id
        or URL, the hits are that one's passages.

        Raises:
            UsageError: The query is too long, a tier is unknown, or a time has no zone.
        """
        filters = _filters(source, tier, pillar, kind, tag, since, until, document)
        return search(self._ws, query, self._asker(), limit, filters, door="python")

    def locate(self, question: str, /, *, kind: str | None = None) -> locating.Location:
        """Say for each part of a question whether Vouch holds its answer, looking only in `kind` if that is given.

        Raises:
            UsageError: The question is too long, or `kind` is no kind of note or source.
        """
        return locating.locate(self._ws, question, self._asker(), kind, door="python")

    def ask(
        self,
        question: str,
        /,
        *,
        source: Words = (),
        tier: Words = (),
        pillar: Words = (),
        kind: Words = (),
        tag: Words = (),
        since: datetime | None = None,
        until: datetime | None = None,
        document: Words = (),
    ) -> Answer:
        """Answer with a citation or a label on every sentence, and the closest other passages.

        The filters are those of `search`, and any of them leaves memory out.

        Raises:
            UsageError: The question is too long, a tier is unknown, or a time has no zone.
        """
        filters = _filters(source, tier, pillar, kind, tag, since, until, document)
        return asking.ask(self._ws, question, self._asker(), filters, door="python")

    def remember(self, text: str, /, *, shared: bool = False) -> memory.Memory:
        """Keep a short statement in the user's memory.

        Args:
            text: A statement that stands alone.
            shared: Keep it for everyone, with names and identifiers redacted.

        Raises:
            UsageError: There is no `user`, or the text is empty, too long or unfit to share.
            ForbiddenError: The user is a service, which has no memory.
            ConflictError: The user has as many memories as are allowed.
        """
        return memory.remember(self._ws, self._owner(), text, shared=shared)

    def memories(self) -> list[memory.Memory]:
        """List the user's memories, shared ones included, newest first.

        Raises:
            UsageError: The workspace was opened without `user`.
        """
        return memory.list_memories(self._ws, self._owner())

    def confirm(self, memory_id: str, /) -> memory.Memory:
        """Make a memory that an assistant wrote count as the user's own word.

        Args:
            memory_id: The `id` of one of `memories()`.

        Raises:
            UsageError: The workspace was opened without `user`.
            NotFoundError: The user has no such memory.
        """
        return memory.confirm(self._ws, self._owner(), memory_id)

    def forget(self, memory_id: str, /) -> None:
        """Erase one of the user's memories. An admin may also erase any shared one.

        Args:
            memory_id: The memory's `id`.

        Raises:
            UsageError: The workspace was opened without `user`.
            NotFoundError: There is no such memory that the user may erase.
            StoreError: It is forgotten, but its text is still in the database's files. Repeat the call.
        """
        memory.forget(self._ws, self._owner(), memory_id)

    def topics(self) -> list[pages.Topic]:
        """List the topics into which the documents that everyone may read are grouped."""
        return reading.list_topics(self._ws)

    def articles(self) -> list[pages.ArticleSummary]:
        """List the wiki's articles, without their text."""
        return reading.list_articles(self._ws)

    def article(self, article_id: str, /) -> pages.Article:
        """Return a wiki article with its cited sentences.

        Args:
            article_id: The `id` of one of `articles()`.

        Raises:
            NotFoundError: There is no such article.
        """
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


def _filters(
    source: Words,
    tier: Words,
    pillar: Words,
    kind: Words,
    tag: Words,
    since: datetime | None,
    until: datetime | None,
    document: Words,
) -> Filters:
    return Filters(
        sources=_several(source),
        tiers=tuple(_word(Tier, each) for each in _several(tier)),
        pillars=_several(pillar),
        kinds=_several(kind),
        tags=_several(tag),
        since=since and _zoned("since", since),
        until=until and _zoned("until", until),
        documents=_several(document),
    )


def _zoned(name: str, time: datetime) -> datetime:
    if time.tzinfo is None:
        raise UsageError(f"`{name}` has no time zone. Give one, such as `tzinfo=datetime.UTC`.")
    return time


def _several(values: Words) -> tuple[str, ...]:
    """One string is one value, not a sequence of letters."""
    return (values,) if isinstance(values, str) else tuple(values)
