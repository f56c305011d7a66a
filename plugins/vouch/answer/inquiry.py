"""Look single questions up in the documents that one asker may read."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from vouch.answer.candidates import PASSAGES_RERANKED, Candidate, find_candidates
from vouch.answer.confidence import Choice, choose
from vouch.answer.entries import introduction
from vouch.answer.questions import overview_subject
from vouch.answer.statements import Statement, sequel
from vouch.memory import recall
from vouch.memory.retrieval import statements_of
from vouch.records import Origin, Sentence, ServedText, Span, User
from vouch.search.aliases import aliases_for
from vouch.search.query import MAX_QUERY_CHARS
from vouch.search.retrieval import NO_FILTERS, Match, retrieve
from vouch.store import memories
from vouch.store.search.searchable import Filters
from vouch.text.blocks import unwrap
from vouch.text.probability import chance
from vouch.workspace import Workspace

# Each step of an inference has passed the usual bar. This keeps two that barely did from making an answer.
MIN_JOINT_CONFIDENCE = 0.4
_MAX_ENTRY_CHARS = 500


@dataclass(frozen=True)
class Lookup:
    question: str
    matches: Sequence[Match]
    candidates: Sequence[Candidate]
    choice: Choice | None

    @property
    def relevance(self) -> float | None:
        """The reranker's chance that the best passage is on the question's subject."""
        best = max((candidate.passage_relevance for candidate in self.candidates), default=None)
        return None if best is None else chance(best)


@dataclass(frozen=True)
class Inference:
    """An answer from several passages. `reasoning` says how they were joined."""

    sentences: tuple[Sentence, ...]
    reasoning: str
    lookups: tuple[Lookup, ...]


@dataclass
class Inquiry:
    """The lookups that one message takes. It ends with the message, so no answer is ever cached."""

    ws: Workspace
    user: User | None
    filters: Filters = NO_FILTERS
    retrieval_ms: float = 0.0
    version_ids: dict[tuple[str, int], int] = field(default_factory=dict)
    _lookups: dict[str, Lookup] = field(default_factory=dict)

    def look_up(self, question: str) -> Lookup:
        lookup = self._as_worded(question)
        if lookup.choice is None and (subject := overview_subject(question)):
            return self.look_up(f"What is {subject}?")
        if lookup.choice is None:
            # The passage that answers may know the thing by its other name only.
            for alias in aliases_for(question, [match.text for match in lookup.matches])[:1]:
                if (other := self._as_worded(alias.put_into(question))).choice:
                    return other
        return lookup

    def recall(self, question: str) -> list[Sentence]:
        """Memories are of no kind, so a filter leaves them out."""
        return list(recall(self.ws, question[:MAX_QUERY_CHARS], self.user)) if self.filters == NO_FILTERS else []

    def memories(self) -> list[str]:
        """What the asker has told Vouch in private. Shared memories name nobody."""
        if self.user is None or self.filters != NO_FILTERS:
            return []
        with self.ws.store.read() as db:
            kept = [memory for memory in memories.owned(db, self.user) if memory.confirmed and not memory.shared]
        return [statement for memory in kept for statement in statements_of(memory)]

    def _as_worded(self, question: str) -> Lookup:
        # A name put in for a pronoun must not take a question past the limit that it met as typed.
        question = question[:MAX_QUERY_CHARS]
        if question not in self._lookups:
            started = time.perf_counter()
            matches = retrieve(self.ws, question, self.user, PASSAGES_RERANKED, self.filters, by_document=False)
            self.retrieval_ms += (time.perf_counter() - started) * 1000
            self.version_ids |= {(m.served.document_id, m.served.version): m.served.version_id for m in matches}
            candidates = find_candidates(self.ws.models, question, matches)
            choice = introduction(question, matches) or choose(self.ws.models.nli, question, candidates)
            self._lookups[question] = Lookup(question, matches, candidates, choice)
        return self._lookups[question]


def quote(choice: Choice, *, explaining: bool = False) -> tuple[Sentence, ...]:
    """The chosen statement, and those that complete it."""
    served, first = choice.candidate.match.served, choice.candidate.statement
    following = sequel(first, choice.candidate.neighbours, served.text, explaining=explaining)
    return tuple(_sentence(served, each, choice.confidence) for each in (_with_label(served, first), *following))


def _with_label(served: ServedText, statement: Statement) -> Statement:
    """A sentence such as "It defaults to 9" says nothing without the entry that it is in."""
    span = Span(statement.label.start, statement.span.end) if statement.label else statement.span
    fits = span.end - span.start <= _MAX_ENTRY_CHARS and not served.hides(span)
    return replace(statement, span=span) if fits else statement


def _sentence(served: ServedText, statement: Statement, confidence: float) -> Sentence:
    citation = served.cite(statement.span)
    text = citation.quote if statement.block.kind == "code" else unwrap(citation.quote)
    return Sentence(text, Origin.RETRIEVED, round(confidence, 3), (citation,))
