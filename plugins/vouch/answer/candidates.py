"""Have the reader and the reranker score each statement of the best passages as the answer to a question of fact."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vouch.answer.questions import Question
from vouch.answer.rerank import Ranked
from vouch.answer.statements import Statement, nodes_of, path_to, statements_in, words_of
from vouch.models import Models, linear
from vouch.models.engine import softmax
from vouch.records import ServedText, Span
from vouch.search.retrieval import Match

_PREMISE_LEAD_CHARS = 120
_MOST_STATEMENTS_A_PASSAGE = 20


@dataclass(frozen=True)
class Candidate:
    """`relevance` is the reranker's logit, and `margin` the reader's for its `phrase`. The `chance`s add up to 1.

    `premise` is the statement with enough before it to say what it is about.
    """

    passage: Ranked
    statement: Statement
    relevance: float
    margin: float
    phrase: str
    premise: str
    chance: float = 0.0

    @property
    def match(self) -> Match:
        return self.passage.match

    @property
    def served(self) -> ServedText:
        return self.passage.match.served

    @property
    def said(self) -> str:
        return words_of(self.served, self.statement)

    @property
    def is_contested(self) -> bool:
        """A verified source has come to contradict it, so it may be shown as a side but never leads."""
        return self.served.contests(self.statement.span)

    @property
    def opens_page(self) -> bool:
        return self.statement.span.start == next(each.span.start for each in nodes_of(self.served) if not each.is_label)


def find_candidates(
    models: Models, question: Question, passages: Sequence[Ranked], *, together: bool = False
) -> list[Candidate]:
    """The likeliest first. The reader sees each passage alone or, `together`, all as one text."""
    texts: list[str] = []
    places: list[dict[tuple[Ranked, Statement], Span]] = []
    for passage in passages:
        if not (together and texts):
            texts.append("")
            places.append({})
        served, path = passage.match.served, ""
        for statement in statements_in(served, passage.match.span, contested_too=True)[:_MOST_STATEMENTS_A_PASSAGE]:
            if path != (path := path_to(served, statement)):
                texts[-1] += f"{path}. "
            start, words = len(texts[-1]), words_of(served, statement)
            texts[-1] += f"{words} "
            if not words.endswith("?"):
                places[-1][passage, statement] = Span(start, start + len(words))
    readings = models.reader.read_parts(question.text, texts, [list(each.values()) for each in places])
    found, labelled = [], []
    for text, parts, read in zip(texts, places, readings, strict=True):
        for ((passage, statement), span), reading in zip(parts.items(), read, strict=True):
            path = path_to(passage.match.served, statement)
            before = text[max(0, span.start - _PREMISE_LEAD_CHARS) : span.start].rpartition(f"{path}. ")
            premise = f"{path}. {before[2] if before[1] else before[2].partition(' ')[2]}{span.of(text)}"
            found.append(Candidate(passage, statement, 0, reading.margin, text[reading.start : reading.end], premise))
            labelled.append(f"{path}: {span.of(text)}")
    if not found:
        return []
    relevances = models.reranker.score(question.text, labelled).tolist()
    found = [replace(each, relevance=relevance) for each, relevance in zip(found, relevances, strict=True)]
    chances = softmax(linear.logit("statement", statement_features(found))).tolist()
    rated = [replace(each, chance=chance) for each, chance in zip(found, chances, strict=True)]
    return sorted(rated, key=lambda each: (each.is_contested, -each.chance))


def statement_features(candidates: Sequence[Candidate]) -> dict[str, np.ndarray]:
    return {
        "passage": np.log([each.passage.chance for each in candidates]),
        "margin": np.array([each.margin for each in candidates]),
        "relevance": np.array([each.relevance for each in candidates]),
        "opens_page": np.array([each.opens_page for each in candidates], float),
    }
