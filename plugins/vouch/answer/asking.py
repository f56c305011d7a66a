"""The one path from a question to an answer, for every door."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from vouch.answer.answers import Answer
from vouch.answer.closest import closest_passages
from vouch.answer.gaps import gaps_in
from vouch.answer.inquiry import Inquiry
from vouch.answer.phrasing import reword
from vouch.answer.resolving import Resolution, resolve
from vouch.records import Citation, Origin, Sentence, User
from vouch.search.query import clean_query
from vouch.search.retrieval import NO_FILTERS
from vouch.search.usage import note, reads
from vouch.store.search import usage
from vouch.store.search.searchable import Filters
from vouch.text.probability import chance
from vouch.workspace import Workspace

_PASSAGES_SENT = 8


def ask(
    ws: Workspace, question: str, user: User | None = None, filters: Filters = NO_FILTERS, *, door: str = "cli"
) -> Answer:
    inquiry = Inquiry(ws, user, filters)
    parts = resolve(inquiry, question)
    if not parts:
        return Answer("unknown")
    answer = _joined(parts)
    if answer.status != "ambiguous":
        answer = _worded(ws, clean_query(question), answer, parts)
        answer = replace(answer, passages=closest_passages(parts, answer.sentences))
    _record(inquiry, door, answer, parts)
    return answer


def answer_plainly(inquiry: Inquiry, question: str) -> Answer:
    """In the sources' own words, and with no record of use."""
    if not (parts := resolve(inquiry, question)):
        return Answer("unknown")
    answer = _joined(parts)
    return replace(answer, passages=closest_passages(parts, answer.sentences))


def _joined(parts: Sequence[Resolution]) -> Answer:
    """What can be answered is. Only a message with no answered part gets the question back as its status."""
    statuses = {part.status for part in parts}
    if "answered" not in statuses and (unclear := next((part for part in parts if part.asks_back), None)):
        return Answer("ambiguous", options=unclear.options, notes=unclear.notes)
    answered = "answered" in statuses
    # A sentence that answers two parts is said once, with the confidence that it had first.
    sentences: dict[tuple[str, tuple[Citation, ...]], Sentence] = {}
    for sentence in (each for part in parts for each in part.sentences):
        sentences.setdefault((sentence.text, sentence.citations), sentence)
    notes = [each for part in parts for each in part.notes]
    notes += [f"Nothing answers “{part.question}”" for part in parts if answered and part.status == "unknown"]
    return Answer(
        "answered" if answered else "unknown",
        tuple(sorted(sentences.values(), key=lambda sentence: sentence.origin is Origin.SUGGESTION)),
        notes=tuple(dict.fromkeys(notes)),
        disagreements=tuple(dict.fromkeys(each for part in parts for each in part.disagreements)),
    )


def _worded(ws: Workspace, question: str, answer: Answer, parts: Sequence[Resolution]) -> Answer:
    # Sides that disagree keep their own words, so that no model can blend them.
    if answer.disagreements:
        return answer
    matches = [each.match for part in parts for lookup in part.lookups for each in lookup.passages[:_PASSAGES_SENT]]
    worded = reword(ws, question, answer.sentences, [(match.served, match.span) for match in matches])
    is_sourced = any(sentence.origin is not Origin.SUGGESTION for sentence in worded.sentences)
    return replace(
        answer,
        status="answered" if is_sourced else "unknown",
        sentences=worded.sentences,
        notes=(*answer.notes, *worded.notes),
    )


def _record(inquiry: Inquiry, door: str, answer: Answer, parts: Sequence[Resolution]) -> None:
    ws, user = inquiry.ws, inquiry.user
    origins = Counter(sentence.origin for sentence in answer.sentences)
    passages = [each for lookup in inquiry.lookups.values() for each in lookup.passages]
    query = usage.Query(
        asked_at=ws.now(),
        door=door,
        status=answer.status,
        retrieved=origins[Origin.RETRIEVED],
        inferred=origins[Origin.INFERRED],
        user_provided=origins[Origin.USER_PROVIDED],
        suggestion=origins[Origin.SUGGESTION],
        retrieval_ms=sum(lookup.retrieval_ms for lookup in inquiry.lookups.values()),
        relevance=max((chance(each.relevance) for each in passages), default=None),
        confidence=answer.sentences[0].confidence if answer.status == "answered" else None,
    )
    cited = inquiry.version_ids(each for said in answer.sentences for each in said.citations)
    listed = inquiry.version_ids(answer.passages)
    # What one source or tier lacks, another may hold.
    gaps = gaps_in(ws, user, parts, locating=False) if inquiry.filters == NO_FILTERS else []
    note(ws, [query, *gaps, *reads(ws, user, cited, door, "quoted"), *reads(ws, user, listed, door, "listed")])
