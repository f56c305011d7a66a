"""Ask a question whose answer is known, and say whether Vouch was right, and if not, why."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from vouch.access.roles import require
from vouch.answer.asking import answer_plainly
from vouch.answer.inquiry import Inquiry
from vouch.catalogue.sync import sync
from vouch.quality.causes import WHY
from vouch.records import Citation, Document, Role, ServedText, Status, User
from vouch.search.retrieval import retrieve
from vouch.store import questions
from vouch.store.access import serving
from vouch.store.documents import documents, versions
from vouch.store.questions import Cause, Outcome, Question
from vouch.workspace import Workspace

_PAGES_SEARCHED, _STOPPED_READ = 20, 500
_STOPPED = Status.HELD, Status.REJECTED, Status.UNDECIDED


@dataclass(frozen=True)
class Scored:
    """`document` is the one that has the answer. `quoted` is the one that was cited first, at `quoted_version`."""

    question: str
    outcome: Outcome
    cause: Cause | None = None
    why: str | None = None
    document: str | None = None
    quoted: str | None = None
    quoted_version: int | None = None


@dataclass(frozen=True)
class Evaluation:
    results: tuple[Scored, ...]
    right: int
    missed: int
    wrong: int
    right_share: float


def evaluate(
    ws: Workspace, user: User, asked: Sequence[Question], on_progress: Callable[[int], None] = lambda done: None
) -> Evaluation:
    """Nothing is recorded. The local operator asks with no identity, as at any other door."""
    require(user, Role.REVIEWER)
    results = []
    for question in asked:
        results.append(score(ws, None if user.local else user, question))
        on_progress(len(results))
    return totalled(results)


def totalled(results: Sequence[Scored]) -> Evaluation:
    count = Counter(each.outcome for each in results)
    return Evaluation((*results,), count["right"], count["missed"], count["wrong"], count["right"] / len(results))


def score(ws: Workspace, asker: User | None, question: Question) -> Scored:
    sync(ws, strict=False)
    inquiry = Inquiry(ws, asker, remembers=False)
    answer = answer_plainly(inquiry, question.text)
    cited = [each for sentence in answer.sentences for each in sentence.citations if answer.status == "answered"]
    scored = _quoting(Scored(question.text, "right"), cited)
    if not question.answerable:
        return _failed(scored, "not_declined") if cited else scored
    pages = pages_of(ws, asker, question)
    fitting = [each for each in cited if not question.page or each.document in {page.id for page in pages}]
    if fitting and _has(" ".join(each.text for each in answer.sentences), question.answer):
        best = sorted(fitting, key=lambda each: not _has(each.quote, question.answer))
        return replace(_quoting(scored, best), document=best[0].document)
    passages = [each.match for lookup in inquiry.lookups.values() for each in lookup.passages]
    if not (question.page or question.answer):
        return _failed(scored, "declined" if answer.passages else "no_source")
    retrieved = {each.served.document_id: each.served for each in passages}
    holders = [
        each.document_id
        for each in _served(ws, asker, question, pages, [*retrieved.values()])
        if _has(each.text, question.answer)
    ]
    for each in passages:
        if each.served.document_id in holders and _has(each.text, question.answer):
            return _failed(scored, "other_text" if cited else "declined", each.served.document_id)
    if holders:
        return _failed(scored, "not_retrieved", holders[0])
    if stopped := _stopped(ws, asker, question, pages):
        state = stopped.status if stopped.reason is None else f"{stopped.status}: {stopped.reason.replace('_', ' ')}"
        return replace(_failed(scored, "not_served", stopped.id), why=f"Its page is not in service ({state}).")
    return _failed(scored, "no_source", pages[0].id if pages else None)


def pages_of(ws: Workspace, asker: User | None, question: Question) -> list[Document]:
    if not question.page:
        return []
    with ws.store.read() as db:
        ids = {key for page in (question.page, quote(question.page)) for key in questions.documents_at(db, page)}
        return documents.find(db, _with_access_of(asker), *sorted(ids)[:_STOPPED_READ])


def _quoting(scored: Scored, cited: Sequence[Citation]) -> Scored:
    return replace(scored, quoted=cited[0].document, quoted_version=cited[0].version) if cited else scored


def _failed(scored: Scored, cause: Cause, document: str | None = None) -> Scored:
    outcome: Outcome = "wrong" if scored.quoted else "missed"
    return replace(scored, outcome=outcome, cause=cause, why=WHY[cause], document=document)


def _served(
    ws: Workspace, asker: User | None, question: Question, pages: Sequence[Document], retrieved: Sequence[ServedText]
) -> list[ServedText]:
    """The texts in service that might hold the answer. With no page named, a search for the answer finds them."""
    if not question.page:
        found = retrieve(ws, question.answer or question.text, asker, _PAGES_SEARCHED).matches
        return [*retrieved, *(each.served for each in found)]
    with ws.store.read() as db:
        ids = [versions.id_of(db, each.id, each.served_version) for each in pages if each.served_version]
        return list(serving.served_texts(db, ids, asker).values())


def _stopped(ws: Workspace, asker: User | None, question: Question, pages: Sequence[Document]) -> Document | None:
    """A document that would answer, were its latest text in service."""
    with ws.store.read() as db:
        if not question.page:
            who = _with_access_of(asker)
            pages = [
                each for state in _STOPPED for each in documents.list_documents(db, who, None, state, _STOPPED_READ)
            ]
        for page in pages:
            if page.status in (Status.FAILED, Status.WITHDRAWN):
                return page
            is_stopped = page.version and page.version != page.served_version and page.status is not Status.GONE
            if is_stopped and _has(
                versions.content_of(db, versions.id_of(db, page.id, page.version or 0)).text, question.answer
            ):
                return page
    return None


def _with_access_of(asker: User | None) -> User:
    return asker or User("", Role.READER)


def _has(text: str, answer: str | None) -> bool:
    """Whole words in order, whatever their case and punctuation, so that 25 is not found in 250."""
    return f" {_words(answer)} " in f" {_words(text)} " if answer and _words(answer) else (answer or "") in text


def _words(text: str) -> str:
    # Chinese and Japanese have no spaces, so each of their characters stands as a word.
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", unicodedata.normalize("NFKC", text).casefold())
    return " ".join(re.findall(r"\d+(?:\.\d+)*|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+", plain))
