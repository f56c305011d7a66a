"""The path of one question through the documents: understand, retrieve, rerank, choose the piece, decide."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vouch.answer import pieces, successors
from vouch.answer.candidates import Candidate, find_candidates
from vouch.answer.confidence import confidence_of, is_manual, least_confidence
from vouch.answer.pieces import Piece
from vouch.answer.questions import Question, in_english, understand, wants_explanation, wants_fact
from vouch.answer.rerank import Ranked, rerank
from vouch.answer.statements import quote
from vouch.models import Models, Nli
from vouch.records import Origin, Sentence, User
from vouch.search.query import is_task
from vouch.search.retrieval import Match, retrieve
from vouch.search.rewrites import Alias
from vouch.store.search.searchable import Filters
from vouch.text.language import shares_foreign_language
from vouch.workspace import Workspace

# Each step is dearer than the one before it, and sees less.
_PASSAGES_RERANKED, _MOST_A_PAGE, _PASSAGES_READ = 16, 5, 3
_LEAST_FIT, _LEAST_CHANCE_READ = -8.0, 0.01
# In a manual, one statement is enough only where the reader has found the phrase and no other comes near.
_SURE_MARGIN, _SURE_CHANCE = 4.0, 0.6
_MOST_BY_SUCCESSION = 0.6  # No model has found the answer in the successor's own words.


@dataclass(frozen=True)
class Lookup:
    """`piece` is None if nothing surely answers."""

    question: Question
    passages: Sequence[Ranked]
    retrieval_ms: float
    candidates: Sequence[Candidate] = ()
    piece: Piece | None = None
    confidence: float = 0.0
    aliases: Sequence[Alias] = ()

    @property
    def chosen(self) -> Candidate | None:
        """The one statement that answers, if that is what does."""
        return self.piece.candidate if self.piece and self.piece.kind == "statement" else None


def look_up(ws: Workspace, text: str, user: User | None, filters: Filters) -> Lookup:
    started, models = time.perf_counter(), ws.models
    found = retrieve(ws, text, user, _PASSAGES_RERANKED, filters, most_a_page=_MOST_A_PAGE)
    retrieval_ms = (time.perf_counter() - started) * 1000
    question = understand(found, models.embedder.knows)
    if not found.matches:
        return Lookup(question, (), retrieval_ms)

    is_foreign = any(shares_foreign_language(question.text, each.text) for each in found.matches[:_PASSAGES_READ])
    if not is_foreign and (identifiers := in_english(text)) != text:
        return look_up(ws, identifiers, user, filters)
    asked = Lookup(question, (), retrieval_ms, aliases=found.aliases)
    if not (replaced := successors.replaced_in(found, filters)):
        return _decided(models, asked, found.matches, is_foreign)
    current = successors.with_successors(ws, found, replaced, user, filters)
    lookup = _decided(models, asked, current or found.matches, is_foreign)
    if not lookup.piece and (old := _decided(models, asked, replaced, is_foreign)).piece:
        piece = successors.counterpart(old.piece, lookup.passages)
        return replace(lookup, piece=piece, confidence=min(old.confidence, _MOST_BY_SUCCESSION) if piece else 0)
    return lookup


def _decided(models: Models, asked: Lookup, matches: Sequence[Match], is_foreign: bool) -> Lookup:
    question = asked.question
    # Each page keeps its best passage, since a second page may fit the question as a whole badly.
    best = {match.served.version_id: match for match in reversed(matches)}
    matches = [match for match in matches if match.fit >= _LEAST_FIT or match is best[match.served.version_id]]
    passages = rerank(None if is_foreign else models.reranker, question, matches)
    candidates = []
    if wants_fact(question.text) and not is_foreign:
        read = [each for each in passages[:_PASSAGES_READ] if each.chance >= _LEAST_CHANCE_READ]
        candidates = find_candidates(models, question, read)

    unanswered = replace(asked, passages=passages, candidates=candidates)
    options = [pieces.foreign_piece(question, passages)] if is_foreign else _pieces(models, unanswered)
    for piece in filter(None, options):
        least = least_confidence(question, piece)
        if (confidence := confidence_of(models.nli, question, piece, candidates, least)) >= least:
            return replace(unanswered, piece=piece, confidence=confidence)
    return unanswered


def _pieces(models: Models, lookup: Lookup) -> Iterator[Piece | None]:
    """Two pages, where the question seems to need them, and then the best that one page has."""
    question, passages, reranker = lookup.question, lookup.passages, models.reranker
    standing = [each for each in lookup.candidates if not each.is_contested]
    best = standing[0] if standing else None
    if best and wants_explanation(question.text) and len(best.statement.node.headings) > 1:
        best = None  # The author has put the explanation under a heading of its own.
    if not is_task(question.text) and (second := pieces.second_page(question, passages)):
        yield pieces.two_pages(find_candidates(models, question, [passages[0], second], together=True))
    if best and best.statement.node.header:
        yield Piece("rows", [pieces.best_rows(reranker, question, best.passage, best.statement)], best)
    elif best and ((best.margin >= _SURE_MARGIN and best.chance >= _SURE_CHANCE) or not is_manual(best.served)):
        yield pieces.statement_piece(best, explaining=wants_explanation(question.text))
        # The reranker favours the statement that repeats the question, which may only lead to the answer.
        if (readers := max(standing, key=lambda each: each.margin)) is not best and readers.margin > 0:
            yield pieces.statement_piece(readers)
    elif first := pieces.section_of(reranker, question, best.passage if best else passages[0]):
        kind: pieces.Kind = "rows" if first.statements[0].node.header else "statement" if best else "section"
        yield Piece(kind, [first, *pieces.runners_up(reranker, question, first, passages)], best)


def sentences_of(piece: Piece, confidence: float) -> list[Sentence]:
    """A runner-up has the lower confidence that its passage's chance gives it."""
    first, sentences = piece.excerpts[0], list[Sentence]()
    for excerpt in piece.excerpts:
        share = 1 if piece.kind == "two_pages" else min(1, excerpt.passage.chance / first.passage.chance)
        sentences += quote(excerpt.passage.match.served, excerpt.statements, confidence * share)
    if piece.kind == "two_pages":
        sentences[0] = replace(
            sentences[0], origin=Origin.INFERRED, citations=sentences[0].citations + sentences[-1].citations
        )
    return sentences


def rate_alone(nli: Nli, lookup: Lookup, candidate: Candidate) -> float | None:
    """The confidence in a statement, were it to have no rivals. None if it would not be an answer even so."""
    alone = replace(candidate, passage=replace(candidate.passage, chance=1.0))
    least = least_confidence(lookup.question, piece := pieces.statement_piece(alone))
    confidence = confidence_of(nli, lookup.question, piece, least=least)
    return confidence if confidence >= least else None
