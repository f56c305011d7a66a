"""Choose among the candidates, and estimate the chance that the choice is right.

The weights of `_preference` and `_log_odds` are logistic fits to SQuAD 2.0 and WikiQA questions, about half of which
have no answer in the corpus, with the default models.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from vouch.answer.candidates import Candidate
from vouch.answer.explanations import SIGNATURE, gives_reason, log_odds_by_relevance, log_odds_of_steps, usefulness
from vouch.answer.questions import as_claim, restates, wants_procedure, wants_reason
from vouch.models import Nli
from vouch.models.tasks import ENTAILMENT
from vouch.text.names import mentions, names_in
from vouch.text.probability import chance, log_ratio
from vouch.text.words import terms, words

MIN_CONFIDENCE = 0.5
# Trust decides between answers that are about as good, and does not lift a much worse one.
_MAX_PREFERENCE_GAP = 1.5
# The inference model's log odds go no further than this.
_MAX_SUPPORT = 6.0
# Relevance alone cannot make an answer as sure as a checked fact.
MAX_UNCHECKED_CONFIDENCE = 0.75
_WHICH_THING = re.compile(r"(?:Which|What)(?: is the| was the)? ([a-z]+) ")
_OPENING_CHARS = 200


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    confidence: float


def choose(nli: Nli, question: str, candidates: Sequence[Candidate]) -> Choice | None:
    """The best statement of the most trusted tier that has an answer, if any has."""
    # Where a FAQ asks this very question, its answer starts right under it.
    candidates = [each for each in candidates if _opens_reply(each, question)] or candidates
    rated = (_rate(nli, question, candidate, candidates) for candidate in _contenders(question, candidates))
    every = chain(rated, _reasons(question, candidates), _page_subjects(nli, question, candidates))
    return next((choice for choice in every if choice.confidence >= MIN_CONFIDENCE), None)


def rate_alone(nli: Nli, question: str, candidate: Candidate) -> Choice | None:
    """The candidate as an answer, were it to have no rivals."""
    choice = _rate(nli, question, candidate, [candidate])
    return choice if choice.confidence >= MIN_CONFIDENCE else None


def apportion(sides: Sequence[Choice]) -> list[Choice]:
    """At most one side is right, so they share the chance. Within a tier, none gets more than the first."""
    surest = sides[0].confidence
    chances = [(min(side.confidence, surest), side.candidate.match.served.tier.weight) for side in sides]
    odds = [weight * own / (1 - own) for own, weight in chances]
    return [replace(side, confidence=own / (1 + sum(odds))) for side, own in zip(sides, odds, strict=True)]


def _reasons(question: str, candidates: Sequence[Candidate]) -> Iterator[Choice]:
    if wants_reason(question):
        for candidate in sorted(candidates, key=log_odds_by_relevance, reverse=True):
            if gives_reason(question, candidate):
                yield Choice(candidate, _unchecked(log_odds_by_relevance(candidate)))


def _page_subjects(nli: Nli, question: str, candidates: Sequence[Candidate]) -> Iterator[Choice]:
    """On a light's own page, "Oake designed it" says which light, though the reader finds no name in it."""
    asked = _WHICH_THING.match(question)
    if not asked or not candidates:
        return
    best = max(candidates, key=lambda each: each.relevance)
    served, rest = best.match.served, set(terms(question[asked.end() :]))
    is_of_the_kind = asked[1] in words(f"{served.title} {served.text[:_OPENING_CHARS]}")
    is_named = set(terms(served.title)) <= set(terms(question))
    if is_of_the_kind and not is_named and "it" in words(best.said) and rest and rest <= set(terms(best.said)):
        named = replace(best, phrase=served.title, margin=0.0)
        yield _rate(nli, question, named, [named])


def _opens_reply(candidate: Candidate, question: str) -> bool:
    statement, match = candidate.statement, candidate.match
    if not statement.opens_section or not statement.block.heading.endswith("?"):
        return False
    # A FAQ does not name its product in every heading.
    named = [name for name in names_in(question) if mentions(f"{match.served.source_id} {match.text}", name)]
    return restates(statement.block.heading, " ".join([match.served.title, *named]), question)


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
    if chance(_log_odds(candidate, share, _MAX_SUPPORT)) >= MIN_CONFIDENCE:
        entailment = float(nli.judge([(candidate.premise, as_claim(question, candidate.phrase))])[0, ENTAILMENT])
        support = log_ratio(entailment, 1 - entailment)
        confidence = chance(_log_odds(candidate, share, min(support, _MAX_SUPPORT)))
    if _opens_reply(candidate, question):
        confidence = max(confidence, _unchecked(log_odds_by_relevance(candidate)))
    elif wants_procedure(question):
        confidence = max(confidence, _unchecked(log_odds_of_steps(question, candidate)))
    return Choice(candidate, confidence)


def _preference(question: str, candidate: Candidate) -> float:
    if wants_procedure(question):
        return usefulness(question, candidate)
    return (
        0.21 * candidate.margin
        + 0.21 * candidate.relevance
        + 0.54 * candidate.passage_relevance
        + 1.14 * candidate.statement.opens_document
        + 2.0 * _is_entry_for(question, candidate)
    )


def _is_entry_for(question: str, candidate: Candidate) -> bool:
    """Whether it stands under a signature that the question names. "The default is 9" fits any entry otherwise."""
    label = candidate.statement.label
    named = SIGNATURE.match(label.of(candidate.match.served.text)) if label else None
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


def _unchecked(log_odds: float) -> float:
    return min(chance(log_odds), MAX_UNCHECKED_CONFIDENCE)
