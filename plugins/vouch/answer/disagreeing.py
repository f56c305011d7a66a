"""Notice when two answers to one question cannot both be right. In doubt, they are not said to disagree."""

from vouch.answer.candidates import Candidate
from vouch.answer.confidence import Choice, rate_alone
from vouch.answer.inquiry import Lookup, quote
from vouch.answer.names import mentions, subjects_in
from vouch.answer.questions import wants_explanation
from vouch.models import Nli
from vouch.text.blocks import unwrap
from vouch.text.words import terms
from vouch.vetting.factcheck.values import clashes, values_of

_MIN_CONTRADICTION = 0.9
_MIN_CONTRADICTION_OF_FIGURES = 0.5
_MIN_SHARED_WORDING = 0.6
_RIVALS_JUDGED = 2


def dissenters(nli: Nli, lookup: Lookup) -> list[Choice]:
    """Statements of other documents that answer as well, about the same subject, with something else."""
    if not lookup.choice or wants_explanation(lookup.question):
        return []
    chosen = lookup.choice.candidate
    best = {each.match.served.document_id: each for each in sorted(lookup.candidates, key=lambda each: each.margin)}
    del best[chosen.match.served.document_id]
    rivals = [each for each in best.values() if each.margin > 0 and _same_matter(lookup.question, chosen, each)]
    rated = filter(None, (rate_alone(nli, lookup.question, rival) for rival in rivals[:_RIVALS_JUDGED]))
    return [each for each in rated if differ(nli, _said(chosen), _said(each.candidate))]


def differ(nli: Nli, one: str, other: str) -> bool:
    """For two statements that are known to answer the same question."""
    ours, theirs = values_of(unwrap(one)), values_of(unwrap(other))
    clash = bool(clashes(ours, theirs))
    # Models cannot convert or round, and take 412 metres and 1,350 feet for a contradiction.
    if one == other or (ours and theirs and not clash and all(any(map(each.agrees_with, theirs)) for each in ours)):
        return False
    contradictions = nli.judge([(one, other), (other, one)])[:, 2]
    return bool(contradictions.min() >= (_MIN_CONTRADICTION_OF_FIGURES if clash else _MIN_CONTRADICTION))


def _same_matter(question: str, one: Candidate, other: Candidate) -> bool:
    phrases = [set(terms(each.phrase)) for each in (one, other)]
    if phrases[0] <= phrases[1] or phrases[1] <= phrases[0]:
        return False
    rests = [_said(each).replace(each.phrase.strip(), " ") for each in (one, other)]
    # Other figures beside the answer mean another year, version or case.
    if clashes(values_of(rests[0]), values_of(rests[1])):
        return False
    named = subjects_in(question)
    if not all(mentions(each.premise, name) for each in (one, other) for name in named):
        return False
    # Where the question names nothing, the pages' titles may be all that says what each statement is about.
    about = [
        rest if named else f"{each.match.context} . {rest}" for each, rest in zip((one, other), rests, strict=True)
    ]
    if _names_another(about[0], other) and _names_another(about[1], one):
        return False
    ours, theirs = (set(terms(rest)) for rest in rests)
    return len(ours & theirs) >= _MIN_SHARED_WORDING * max(min(len(ours), len(theirs)), 1)


def _names_another(text: str, candidate: Candidate) -> bool:
    """Whether `text` has a name that the candidate's passage lacks. A capital that only opens it makes no name."""
    names = [name for name in subjects_in(text) if not (name.istitle() and text.startswith(name) and " " not in name)]
    return not all(mentions(f"{candidate.premise} {candidate.match.text}", name) for name in names)


def _said(candidate: Candidate) -> str:
    return quote(Choice(candidate, 0.0))[0].text
