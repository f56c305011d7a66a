"""Ask each close page for its answer to a question of fact, and weigh whether one of them really differs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vouch.answer.candidates import Candidate, find_candidates
from vouch.answer.confidence import is_manual
from vouch.answer.disagreeing import same_subject
from vouch.answer.lookup import Lookup
from vouch.answer.questions import as_claim, wants_explanation
from vouch.models import Models, linear
from vouch.models.tasks import CONTRADICTION, ENTAILMENT
from vouch.text.words import terms
from vouch.vetting.factcheck.values import values_of

_PAGES_POLLED, _RIVALS_WEIGHED = 8, 3
_LEAST_RELEVANCE, _FURTHEST_BEHIND, _LEAST_MARGIN, _MOST_MARGIN = 2.0, 5.0, 2.0, 12.0
_STEM_LETTERS = 4


@dataclass(frozen=True)
class Rival:
    candidate: Candidate
    features: dict[str, float]


@dataclass(frozen=True)
class Poll:
    """`seconds` are other answers that agree with the `lead`, and `rivals` those that share nothing with it."""

    lead: Candidate
    seconds: Sequence[Candidate]
    rivals: Sequence[Rival]

    @property
    def dissenters(self) -> list[Candidate]:
        scored = [(linear.logit("disagreement", each.features), at) for at, each in enumerate(self.rivals)]
        return [self.rivals[at].candidate for logit, at in sorted(scored, reverse=True)[:1] if logit > 0]


def poll(models: Models, lookup: Lookup) -> Poll | None:
    """The lead is the chosen statement or, with no answer, the reader's surest. In a manual, many answers hold."""
    standing = [each for each in lookup.candidates if not each.is_contested and each.margin >= _LEAST_MARGIN]
    lead = lookup.chosen if lookup.piece else max(standing, key=lambda each: each.margin, default=None)
    if lead is None or is_manual(lead.served) or lead.statement.node.header or wants_explanation(lookup.question.text):
        return None
    answers = [each for each in _answers(models, lookup, lead) if each.margin >= _LEAST_MARGIN]
    seconds = [each for each in answers if _same_answer(lookup.question.text, lead, each)]
    differing = [each for each in answers if each not in seconds and same_subject(lookup.question.text, lead, each)]
    differing.sort(key=lambda each: -each.margin - each.relevance)
    return Poll(
        lead, seconds, [Rival(each, _features(models, lookup, lead, each)) for each in differing[:_RIVALS_WEIGHED]]
    )


def _answers(models: Models, lookup: Lookup, chosen: Candidate) -> list[Candidate]:
    least = max(_LEAST_RELEVANCE, chosen.passage.relevance - _FURTHEST_BEHIND)
    pages = {each.match.served.document_id: each for each in reversed(lookup.passages) if each.relevance >= least}
    pages.pop(chosen.served.document_id, None)
    close = sorted(pages.values(), key=lambda each: -each.chance)[:_PAGES_POLLED]
    read = [each for each in lookup.candidates if each.passage in close]
    if unread := [each for each in close if all(each is not other.passage for other in read)]:
        read += find_candidates(models, lookup.question, unread)
    return list({each.served.document_id: each for each in sorted(read, key=lambda each: each.margin)}.values())


def _same_answer(question: str, one: Candidate, other: Candidate) -> bool:
    ours, theirs = values_of(one.phrase), values_of(other.phrase)
    if ours and theirs:
        return any(
            value.agrees_with(each) or (value.low, value.high) == (each.low, each.high)
            for value in ours
            for each in theirs
        )
    asked, own, others = (
        {term[:_STEM_LETTERS] for term in terms(text)} for text in (question, one.phrase, other.phrase)
    )
    return not (own - asked and others - asked) or bool((own & others) - asked)


def _features(models: Models, lookup: Lookup, lead: Candidate, rival: Candidate) -> dict[str, float]:
    ours, theirs = (as_claim(lookup.question.text, each.phrase) for each in (lead, rival))
    own, against_ours, against_theirs = models.nli.judge(
        [(rival.premise, theirs), (rival.premise, ours), (lead.premise, theirs)]
    )
    return {
        "bias": 1,
        "margin": min(rival.margin, _MOST_MARGIN) / _MOST_MARGIN,
        "relevance_behind": (lead.relevance - rival.relevance) / _FURTHEST_BEHIND,
        "supported": float(own[ENTAILMENT]),
        "contradicts": float(against_ours[CONTRADICTION] + against_theirs[CONTRADICTION]) / 2,
        "same_kind": _kind(lead.phrase) == _kind(rival.phrase) != "",
    }


def _kind(phrase: str) -> str:
    if values := values_of(phrase):
        return values[0].kind
    return "name" if re.match(r"\W*(?:the )?[A-Z]", phrase) else ""
