"""Notice when two answers to one question cannot both be right. In doubt, they are not said to disagree."""

import re

from vouch.answer.candidates import Candidate
from vouch.answer.lookup import Lookup, rate_alone
from vouch.answer.questions import as_claim, wants_explanation
from vouch.models import Nli
from vouch.models.tasks import CONTRADICTION
from vouch.text.blocks import unwrap
from vouch.text.names import mentions, subjects_in
from vouch.text.words import terms
from vouch.vetting.factcheck.values import clashes, values_of

_MIN_CONTRADICTION = 0.9
_MIN_CONTRADICTION_OF_FIGURES = 0.5
_MIN_SHARED_WORDING = 0.6
_RIVALS_JUDGED = 2
_PROPERTIES = frozenset(terms("length height width depth size weight population cost price age date town city"))
_ONE_ANSWER = re.compile(r"Who (?:[a-z]+ed|wrote|built) |Where (?:was|were) ")
# Without shared wording, only the reader's certainty says that two statements give the same property.
_MIN_MARGIN_IN_OTHER_WORDS = 8.0


def dissenters(nli: Nli, lookup: Lookup) -> list[tuple[Candidate, float]]:
    """Statements of other documents that answer as well, about the same subject, with something else."""
    chosen, question = lookup.chosen, lookup.question.text
    if not chosen or wants_explanation(question):
        return []
    best = {each.served.document_id: each for each in sorted(lookup.candidates, key=lambda each: each.margin)}
    del best[chosen.served.document_id]
    rivals = [each for each in best.values() if each.margin > 0 and _same_matter(question, chosen, each)]
    rated = [(rival, rate_alone(nli, lookup, rival)) for rival in rivals[:_RIVALS_JUDGED]]
    return [
        (rival, confidence) for rival, confidence in rated if confidence and _conflict(nli, question, chosen, rival)
    ]


def differ(nli: Nli, one: str, other: str) -> bool:
    """For two statements that are known to answer the same question."""
    ours, theirs = values_of(unwrap(one)), values_of(unwrap(other))
    clash = bool(clashes(ours, theirs))
    # Models cannot convert or round, and take 412 metres and 1,350 feet for a contradiction.
    if one == other or (ours and theirs and not clash and all(any(map(each.agrees_with, theirs)) for each in ours)):
        return False
    contradictions = nli.judge([(one, other), (other, one)])[:, CONTRADICTION]
    return bool(contradictions.min() >= (_MIN_CONTRADICTION_OF_FIGURES if clash else _MIN_CONTRADICTION))


def _conflict(nli: Nli, question: str, one: Candidate, other: Candidate) -> bool:
    if _worded_alike(one, other):
        return differ(nli, one.said, other.said)
    if not subjects_in(question) or min(one.margin, other.margin) < _MIN_MARGIN_IN_OTHER_WORDS:
        return False
    # Many answers to "what" or "who is" can hold at once. A figure, or whoever did a thing, is usually one.
    if not clashes(values_of(one.phrase), values_of(other.phrase)) and not _ONE_ANSWER.match(question):
        return False
    claims = [as_claim(question, each.phrase) for each in (one, other)]
    verdicts = nli.judge([(one.premise, claims[1]), (other.premise, claims[0])])
    return bool(verdicts[:, CONTRADICTION].min() >= _MIN_CONTRADICTION)


def _same_matter(question: str, one: Candidate, other: Candidate) -> bool:
    phrases = [set(terms(each.phrase)) for each in (one, other)]
    if phrases[0] <= phrases[1] or phrases[1] <= phrases[0]:
        return False
    rests = [_rest(one), _rest(other)]
    # Other figures beside the answer mean another year, version or case.
    if clashes(values_of(rests[0]), values_of(rests[1])):
        return False
    named = subjects_in(question)
    if not all(mentions(each.premise, name) for each in (one, other) for name in named):
        return False
    if any(_narrowing(one, name, question) != _narrowing(other, name, question) for name in named):
        return False
    # Where the question names nothing, the pages' titles may be all that says what each statement is about.
    about = [
        rest if named else f"{each.match.context} . {rest}" for each, rest in zip((one, other), rests, strict=True)
    ]
    return not (_names_another(about[0], other) and _names_another(about[1], one))


def same_subject(question: str, one: Candidate, other: Candidate) -> bool:
    """A looser test than `_same_matter`, for answers in other words: neither is about a part of what was asked for."""
    named = [name for name in subjects_in(question) if mentions(one.premise, name)]
    is_narrowed = any(_narrowing(one, name, question) != _narrowing(other, name, question) for name in named)
    return all(mentions(other.premise, name) for name in named) and not is_narrowed


def _narrowing(candidate: Candidate, name: str, question: str) -> set[str]:
    """What makes the name mean something else here, as in "the lamps of" a bridge, or a town's "Rowing Club"."""
    around = (
        rf"(?:[Tt]he ((?:[a-z]+ ){{1,3}})(?:of|at) )?(?:[Tt]he ([a-z]+ )?)?{re.escape(name)}(['’]s \w+|(?: [A-Z]\w+)+)?"
    )
    found = re.search(around, _rest(candidate))
    return set(terms(" ".join(found.groups("")))) - set(terms(question)) - _PROPERTIES if found else set()


def _worded_alike(one: Candidate, other: Candidate) -> bool:
    ours, theirs = set(terms(_rest(one))), set(terms(_rest(other)))
    return len(ours & theirs) >= _MIN_SHARED_WORDING * max(min(len(ours), len(theirs)), 1)


def _names_another(text: str, candidate: Candidate) -> bool:
    """Whether `text` has a name that the candidate's passage lacks. A capital that only opens it makes no name."""
    names = [name for name in subjects_in(text) if not (name.istitle() and text.startswith(name) and " " not in name)]
    return not all(mentions(f"{candidate.premise} {candidate.match.text}", name) for name in names)


def _rest(candidate: Candidate) -> str:
    return candidate.said.replace(candidate.phrase.strip(), " ")
