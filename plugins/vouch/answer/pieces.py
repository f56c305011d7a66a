"""Step 4, choose the piece: the smallest part of the best passages that stands alone as an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Literal

import numpy as np

from vouch.answer.candidates import Candidate
from vouch.answer.questions import Question
from vouch.answer.rerank import Ranked
from vouch.answer.statements import Statement, completed, nodes_of, path_to, statements_in, words_of
from vouch.models import Reranker
from vouch.records import Span
from vouch.search.ranking import subject_of
from vouch.text.keywords import humps_apart, ngram_share
from vouch.text.names import mentions, names_in
from vouch.text.passages import PASSAGE_CHARS, for_models
from vouch.text.words import terms

Kind = Literal["statement", "section", "rows", "two_pages", "foreign"]

_ROWS_RERANKED, _MOST_ROWS, _ROWS_CHARS, _ROW_GAP = 16, 6, 600, 3.0
_WINDOW_CHARS, _INTRODUCTION_CHARS, _SCRAP_CHARS, _ANSWER_CHARS = 550, 200, 60, 1300
# Another passage is quoted when it has this share of the first one's chance.
_RUNNER_UP_SHARE = 0.05
_MOST_TITLE_WORDS = 8
_ENTRY_GAP = 4.0


@dataclass(frozen=True)
class Excerpt:
    passage: Ranked
    statements: Sequence[Statement]

    @property
    def span(self) -> Span:
        return Span(self.statements[0].span.start, self.statements[-1].span.end)

    @property
    def text(self) -> str:
        """With its labels, as a model should read it."""
        served = self.passage.match.served
        return f"{path_to(served, self.statements[0])}: {' '.join(words_of(served, each) for each in self.statements)}"


@dataclass(frozen=True)
class Piece:
    """The first excerpt is the direct answer. `candidate` is the statement that the reader chose, if it was asked."""

    kind: Kind
    excerpts: Sequence[Excerpt]
    candidate: Candidate | None = None


def statement_piece(candidate: Candidate, *, explaining: bool = False) -> Piece:
    """One statement or, `explaining`, as much of its paragraph from there on as fits."""
    chosen, served = [candidate.statement], candidate.served
    if explaining:
        start, end = candidate.statement.span.start, candidate.statement.node.span.end
        chosen = statements_in(served, Span(start, min(end, start + _WINDOW_CHARS)))
    return Piece("statement", [Excerpt(candidate.passage, completed(served, chosen))], candidate)


def section_of(reranker: Reranker, question: Question, passage: Ranked) -> Excerpt | None:
    """The section or entry of a passage that suits best. Of a table, that is its best rows."""
    served = passage.match.served
    statements = statements_in(served, passage.match.span)
    sections = [Excerpt(passage, list(group)) for _, group in groupby(statements, lambda each: each.node.path)]
    # A few words with no full stop are a caption or a page's furniture.
    sections = [each for each in sections if not _is_scrap(each)] or sections
    sections = [each for each in sections if question.is_defined_in(path_to(served, each.statements[0]))] or sections
    if not sections:
        return None
    texts = [for_models("", humps_apart(each.text)) for each in sections]
    scores = reranker.score(question.text, texts) if sections[1:] else [0]
    best = sections[int(np.argmax(scores))]
    rows = [each for each in best.statements if each.node.header]
    if 2 * len(rows) > len(best.statements):
        return best_rows(reranker, question, passage, rows[-1])
    # Entries that the reranker also finds relevant, as a reader's and a writer's, are for the asker to choose from.
    alike = [each for each, score in zip(sections, scores, strict=True) if score > max(scores) - _ENTRY_GAP]
    if len(alike) > 1 and all(each.statements[0].node.terms for each in alike):
        return Excerpt(passage, [statement for each in alike for statement in each.statements])
    return Excerpt(passage, completed(served, [*best.statements, *_first_subsection(best)]))


def _is_scrap(excerpt: Excerpt) -> bool:
    text = excerpt.span.of(excerpt.passage.match.served.text)
    return len(text) < _SCRAP_CHARS and not text.endswith((".", ":", "`", "|"))


def _first_subsection(excerpt: Excerpt) -> list[Statement]:
    """A short introduction, such as when to use a runbook, leads on to what it introduces."""
    end, above = excerpt.span.end, excerpt.statements[-1].node.path
    following = statements_in(excerpt.passage.match.served, Span(end, end + PASSAGE_CHARS))
    if end - excerpt.span.start > _INTRODUCTION_CHARS or not following:
        return []
    path = following[0].node.path
    is_below = len(path) > len(above) and path[: len(above)] == above
    return list(takewhile(lambda each: each.node.path == path, following)) if is_below else []


def best_rows(reranker: Reranker, question: Question, passage: Ranked, row: Statement) -> Excerpt:
    """Of the whole table that `row` is in, in the table's order."""
    served = passage.match.served
    nodes = [each for each in nodes_of(served) if each.header == row.node.header and each.span != each.header]
    rows = [Statement(each.span, each) for each in nodes if not served.hides(each.span)]
    held = {each: question.held_by(each.span.of(served.text)) for each in rows}
    in_all = frozenset.intersection(*held.values())
    rows = sorted(rows, key=lambda each: (-question.share(held[each]), not each.span.overlaps(passage.match.span)))
    rows = rows[:_ROWS_RERANKED]
    scores = reranker.score(question.text, [Excerpt(passage, [each]).text for each in rows])
    ranked = [rows[at] for at in np.argsort(-scores, kind="stable") if scores[at] >= scores.max() - _ROW_GAP]
    # Where the question picks out one row by name and mentions nothing in any other, that row is the answer.
    if held[ranked[0]] > in_all and all(held[each] == in_all for each in rows if each != ranked[0]):
        ranked = ranked[:1]
    chosen, room = list[Statement](), _ROWS_CHARS - len(Span(*row.node.header or row.span).of(served.text))
    for each in ranked[:_MOST_ROWS]:
        room -= each.span.end - each.span.start + 1
        if room >= 0 or not chosen:
            chosen.append(each)
    return Excerpt(passage, sorted(chosen, key=lambda each: each.span))


def runners_up(reranker: Reranker, question: Question, first: Excerpt, ranked: Sequence[Ranked]) -> list[Excerpt]:
    """The next best passages, one of another page among them, where they have a fair chance too."""
    others = [each for each in ranked if each != first.passage and each.chance >= _RUNNER_UP_SHARE * ranked[0].chance]
    elsewhere = [each for each in others if each.match.served is not first.passage.match.served]
    found, said = [], {words_of(first.passage.match.served, each) for each in first.statements}
    for passage in dict.fromkeys([*others[:2], *elsewhere[:1]]):
        if excerpt := section_of(reranker, question, passage):
            fresh = [each for each in excerpt.statements if words_of(passage.match.served, each) not in said]
            said |= {words_of(passage.match.served, each) for each in fresh}
            found += [Excerpt(passage, fresh)] if 2 * len(fresh) > len(excerpt.statements) else []
    # Few readers get further than this, so another page comes before more of the same one would reach it.
    kept, room = [], _ANSWER_CHARS - (first.span.end - first.span.start)
    waiting = next((each for each in found if each.passage in elsewhere), None)
    for each in found:
        size = each.span.end - each.span.start
        if each is waiting or (size < room if waiting else room > 0):
            kept.append(each)
            room, waiting = room - size, None if each is waiting else waiting
    return kept


def second_page(question: Question, ranked: Sequence[Ranked]) -> Ranked | None:
    """A passage of another page that is linked to the best by name, where each has a part of the question to itself."""
    first, *others = ranked

    def is_linked(other: Ranked) -> bool:
        ours, theirs = _subject(first), _subject(other)
        both_named = mentions(question.text, ours) and mentions(question.text, theirs)
        return both_named or mentions(first.match.text, theirs) or mentions(other.match.text, ours)

    def adds(one: Ranked, other: Ranked) -> float:
        return question.share(one.held & other.match.lacks)

    partners = [
        each
        for each in others
        if terms(_subject(each)) != terms(_subject(first))
        and adds(each, first)
        and adds(first, each)
        and is_linked(each)
    ]
    return max(partners, key=lambda each: adds(each, first) + each.chance, default=None)


def two_pages(candidates: Sequence[Candidate]) -> Piece | None:
    """The answering statement, and from each page the one that links them and the one that is most relevant."""
    passages = list(dict.fromkeys(each.passage for each in candidates))
    if len(passages) < 2:
        return None
    answer = max(candidates, key=lambda each: each.margin)
    excerpts = []
    for passage, other in (passages, passages[::-1])[:: 1 if answer.passage == passages[0] else -1]:
        own = sorted((each for each in candidates if each.passage == passage), key=lambda each: -each.relevance)
        linking = [each for each in own if mentions(each.said, _subject(other))]
        chosen = {each.statement for each in (*linking[:1], *own[:1], max(own, key=lambda each: each.margin))}
        excerpts.append(Excerpt(passage, sorted(chosen, key=lambda each: each.span)))
    return Piece("two_pages", excerpts, answer)


def _subject(passage: Ranked) -> str:
    """Its page's title or, where that is a whole sentence as a note's is, the first name in that."""
    title = subject_of(passage.match.served.title)
    is_sentence = title.endswith(".") or len(title.split()) > _MOST_TITLE_WORDS
    return next(iter(names_in(title)), title) if is_sentence else title


def foreign_piece(question: Question, ranked: Sequence[Ranked]) -> Piece | None:
    """With no reranker, the order within a page is less sure, so a close second passage of it comes along."""
    first, close = ranked[0], _RUNNER_UP_SHARE * ranked[0].chance
    others = [each for each in ranked[1:] if each.match.served is first.match.served and each.chance >= close]
    excerpts = list(filter(None, (_window(question, each) for each in (first, *others[:1]))))
    return Piece("foreign", excerpts) if excerpts else None


def _window(question: Question, passage: Ranked) -> Excerpt | None:
    """No model knows its language, so this is the sentence with most of the question's n-grams, and its neighbours."""
    served = passage.match.served
    if not (statements := statements_in(served, passage.match.span)):
        return None
    shares = ngram_share(question.text, [words_of(served, each) for each in statements])
    first = last = int(np.argmax(shares))
    while True:
        beside = [at for at in (last + 1, first - 1) if 0 <= at < len(statements)]
        spans = {at: (statements[min(first, at)].span.start, statements[max(last, at)].span.end) for at in beside}
        if not (fitting := [at for at, (start, end) in spans.items() if end - start <= _WINDOW_CHARS]):
            return Excerpt(passage, completed(served, statements[first : last + 1]))
        grown = max(fitting, key=shares.__getitem__)
        first, last = min(first, grown), max(last, grown)
