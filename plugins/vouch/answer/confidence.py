"""Choose among the candidates, and estimate the chance that the choice is right.

The weights of `_preference` and `_log_odds` are logistic fits to SQuAD 2.0 and WikiQA questions, about half of which
have no answer in the corpus, with the default models.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from vouch.answer.candidates import Candidate
from vouch.answer.questions import as_claim, restates, wants_procedure
from vouch.models import Nli
from vouch.text.words import terms, words

MIN_CONFIDENCE = 0.5
# Trust decides between answers that are about as good, and does not lift a much worse one.
_MAX_PREFERENCE_GAP = 1.5
# The inference model's log odds go no further than this.
_MAX_SUPPORT = 6.0
# Relevance alone cannot make an answer as sure as a checked fact.
MAX_UNCHECKED_CONFIDENCE = 0.75
_EVEN_RELEVANCE = 4.0
_SIGNATURE = re.compile(r"(?:[a-z]+ )?(?:\w+\.)+(\w+)(?:\(|$)|(\w+_\w+)(?: ?\(|$)")


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    confidence: float


def choose(nli: Nli, question: str, candidates: Sequence[Candidate]) -> Choice | None:
    """The best statement of the most trusted tier that has an answer, if any has."""
    # Where a FAQ asks this very question, its answer starts right under it.
    candidates = [each for each in candidates if _opens_reply(each, question)] or candidates
    rated = (_rate(nli, question, candidate, candidates) for candidate in _contenders(question, candidates))
    return next((choice for choice in rated if choice.confidence >= MIN_CONFIDENCE), None)


def rate_alone(nli: Nli, question: str, candidate: Candidate) -> Choice | None:
    """The candidate as an answer, were it to have no rivals."""
    choice = _rate(nli, question, candidate, [candidate])
    return choice if choice.confidence >= MIN_CONFIDENCE else None


def _opens_reply(candidate: Candidate, question: str) -> bool:
    statement = candidate.statement
    return statement.opens_section and restates(statement.block.heading, candidate.match.served.title, question)


def _contenders(question: str, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The best candidate of each tier, the most trusted first."""
    preference = partial(_preference, question)
    ranked = sorted(candidates, key=preference)
    best = {candidate.match.served.tier: candidate for candidate in ranked}
    close = [each for each in best.values() if preference(each) >= preference(ranked[-1]) - _MAX_PREFERENCE_GAP]
    return sorted(close, key=lambda candidate: -candidate.match.served.tier.weight)


def _rate(nli: Nli, question: str, candidate: Candidate, candidates: Sequence[Candidate]) -> Choice:
    share = _share(question, candidate, candidates)
    confidence = 0.0
    # The inference model is the dearest, so it is asked only where it could tip the balance.
    if _chance(_log_odds(candidate, share, _MAX_SUPPORT)) >= MIN_CONFIDENCE:
        entailment = float(nli.judge([(candidate.premise, as_claim(question, candidate.phrase))])[0, 0])
        support = math.log((entailment + 1e-6) / (1 - entailment + 1e-6))
        confidence = _chance(_log_odds(candidate, share, min(support, _MAX_SUPPORT)))
    if wants_procedure(question) or _opens_reply(candidate, question):
        # Steps and explanations are not a phrase, so the reader and the inference model often miss them.
        relevance = (candidate.relevance + candidate.passage_relevance) / 2 + 0.2 * max(candidate.margin, 0)
        by_relevance = _chance(0.4 * (relevance - _EVEN_RELEVANCE))
        confidence = max(confidence, min(by_relevance, MAX_UNCHECKED_CONFIDENCE))
    return Choice(candidate, confidence)


def _preference(question: str, candidate: Candidate) -> float:
    if wants_procedure(question):
        return _usefulness(question, candidate)
    return (
        0.21 * candidate.margin
        + 0.21 * candidate.relevance
        + 0.54 * candidate.passage_relevance
        + 1.14 * candidate.statement.opens_document
        + 2.0 * _is_entry_for(question, candidate)
    )


def _usefulness(question: str, candidate: Candidate) -> float:
    """For "how do I", set by hand: what uses the question's words, and brings code or a signature with it."""
    statement, text = candidate.statement, candidate.match.served.text
    asked = set(terms(question))
    covered = len(asked.intersection(terms(statement.span.of(text)))) / max(len(asked), 1)
    following = candidate.neighbours[candidate.neighbours.index(statement) + 1 :][:1]
    shows_code = any(each.block.kind == "code" for each in following) or (
        statement.opens_entry and bool(_SIGNATURE.match(statement.span.of(text)))
    )
    scores = 0.08 * candidate.margin + 0.25 * candidate.relevance + 0.54 * candidate.passage_relevance
    return scores + 2.0 * covered + 1.0 * shows_code


def _is_entry_for(question: str, candidate: Candidate) -> bool:
    """Whether it stands under a signature that the question names. "The default is 9" fits any entry otherwise."""
    label = candidate.statement.label
    named = _SIGNATURE.match(label.of(candidate.match.served.text)) if label else None
    return bool(named and (named[1] or named[2]).casefold() in words(question))


def _share(question: str, chosen: Candidate, candidates: Sequence[Candidate]) -> float:
    """How far it stands out. Statements that give the same phrase are on its side; less trusted ones are no rivals."""
    weight = chosen.match.served.tier.weight
    rivals = [each for each in candidates if each.match.served.tier.weight >= weight]
    odds = [(math.exp(_preference(question, each)), words(each.phrase) == words(chosen.phrase)) for each in rivals]
    return sum(value for value, agrees in odds if agrees) / sum(value for value, _ in odds)


def _log_odds(candidate: Candidate, share: float, support: float) -> float:
    return (
        0.052 * candidate.margin
        + 0.115 * candidate.relevance
        + 1.64 * share
        + 0.5 * candidate.statement.opens_document
        + 0.22 * support
        - 2.73
    )


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
