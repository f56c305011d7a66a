"""Narrow the retrieved passages down to statements, and have the models score each as an answer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vouch.answer.questions import wants_procedure
from vouch.answer.statements import Statement, can_answer, statements_from
from vouch.models import Models
from vouch.records import Span
from vouch.search.retrieval import Match
from vouch.text.blocks import unwrap

# Each step is dearer than the one before it, and sees less.
PASSAGES_RERANKED = 8
_MIN_SHARE_OF_BEST_SCORE = 0.55
_PASSAGES_READ = 3
# A manual has many passages on one subject, and the reranker does not put the one with the steps first.
_PASSAGES_READ_FOR_STEPS = 6
_MIN_RELEVANCE = -3.0
_MAX_RELEVANCE_GAP = 4.0
_PREMISE_LEAD_CHARS = 120


@dataclass(frozen=True)
class Candidate:
    """`neighbours` are the statements around it. The relevances are the reranker's logits, `margin` the reader's.

    `phrase` is the reader's answer, and `premise` the statement with enough before it to say what it is about.
    """

    match: Match
    statement: Statement
    neighbours: Sequence[Statement]
    passage_relevance: float
    relevance: float
    margin: float
    phrase: str
    premise: str

    @property
    def said(self) -> str:
        return self.statement.span.of(self.match.served.text)


def find_candidates(models: Models, question: str, matches: Sequence[Match]) -> list[Candidate]:
    if not matches:
        return []
    fits = [match.score / match.served.tier.weight for match in matches]
    matches = [match for match, fit in zip(matches, fits, strict=True) if fit >= _MIN_SHARE_OF_BEST_SCORE * max(fits)]
    texts = [unwrap(f"{match.context}: {match.text}" if match.context else match.text) for match in matches]
    relevances = models.reranker.score(question, texts)
    least = max(_MIN_RELEVANCE, float(relevances.max()) - _MAX_RELEVANCE_GAP)
    count = _PASSAGES_READ_FOR_STEPS if wants_procedure(question) else _PASSAGES_READ
    best = [index for index in np.argsort(-relevances, kind="stable")[:count] if relevances[index] > least]
    return _score(models, question, [_Excerpt.of(matches[index], float(relevances[index])) for index in best])


@dataclass(frozen=True)
class _Excerpt:
    """A passage as the reader sees it: under its title, unwrapped, in whole statements."""

    match: Match
    relevance: float
    neighbours: Sequence[Statement]
    text: str
    parts: dict[Statement, Span]

    @classmethod
    def of(cls, match: Match, relevance: float) -> "_Excerpt":
        served = match.served
        neighbours = statements_from(served.text, match.span, served.masks)
        text, parts = f"{match.context or served.title}.", {}
        for statement in neighbours:
            if statement.span.overlaps(match.span):
                start, text = len(text) + 1, f"{text} {unwrap(statement.span.of(served.text))}"
                if can_answer(statement, served.text):
                    parts[statement] = Span(start, len(text))
        return cls(match, relevance, neighbours, text, parts)

    def premise(self, statement: Statement) -> str:
        above, (start, end) = f"{self.match.context or self.match.served.title}.", self.parts[statement]
        before = self.text[max(len(above), start - _PREMISE_LEAD_CHARS) : start].partition(" ")[2]
        return f"{above} {before}{self.text[start:end]}"

    def in_context(self, statement: Statement) -> str:
        served = self.match.served
        above = " › ".join(dict.fromkeys(filter(None, (served.title, statement.block.heading))))
        label = statement.label.of(served.text) if statement.label and not statement.opens_entry else ""
        return unwrap(f"{above}: {label} {statement.span.of(served.text)}")


def _score(models: Models, question: str, excerpts: Sequence[_Excerpt]) -> list[Candidate]:
    texts, parts = [each.text for each in excerpts], [list(each.parts.values()) for each in excerpts]
    readings = [reading for found in models.reader.read_parts(question, texts, parts) for reading in found]
    statements = [(excerpt, statement) for excerpt in excerpts for statement in excerpt.parts]
    relevances = models.reranker.score(question, [excerpt.in_context(statement) for excerpt, statement in statements])
    return [
        Candidate(
            match=excerpt.match,
            statement=statement,
            neighbours=excerpt.neighbours,
            passage_relevance=excerpt.relevance,
            relevance=float(relevance),
            margin=reading.margin,
            phrase=excerpt.text[reading.start : reading.end],
            premise=excerpt.premise(statement),
        )
        for (excerpt, statement), reading, relevance in zip(statements, readings, relevances, strict=True)
    ]
