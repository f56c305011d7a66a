"""Compare two things by a figure that the sources give for each. Code compares; no model does."""

import re
from dataclasses import dataclass

from vouch.answer.inquiry import MIN_JOINT_CONFIDENCE, Inference, Inquiry, Lookup, quote
from vouch.answer.questions import as_question
from vouch.records import Origin, Sentence, Span
from vouch.text.probability import joint
from vouch.text.words import terms
from vouch.vetting.factcheck.values import DATE, Value, values_of

# What to ask of each thing, and whether the greater figure wins.
_MEASURES = {
    "longer": ("how long is", True),
    "shorter": ("how long is", False),
    "taller": ("how tall is", True),
    "higher": ("how high is", True),
    "lower": ("how high is", False),
    "deeper": ("how deep is", True),
    "wider": ("how wide is", True),
    "heavier": ("how heavy is", True),
    "lighter": ("how heavy is", False),
    "larger": ("how large is", True),
    "bigger": ("how large is", True),
    "smaller": ("how large is", False),
    "faster": ("how fast is", True),
    "slower": ("how fast is", False),
}
_AGES = ("older", "younger", "newer")
_BEGINNINGS = ("born", "built", "opened", "founded", "released")
_ADJECTIVE = "|".join(_MEASURES)
_ADJECTIVE_OR_AGE = "|".join([*_MEASURES, *_AGES])
_PAIR = r"[,:] (?P<one>.{1,80}?) or (?P<other>.{1,80})\?"
_WHICH = r"(?:Which|Who|What)(?: \w+)??"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"{_WHICH} (?:is|was) (?P<word>{_ADJECTIVE_OR_AGE}){_PAIR}",
        rf"(?:Is|Was) (?P<one>.{{1,80}}?) (?P<word>{_ADJECTIVE_OR_AGE}) than (?P<other>.{{1,80}})\?",
        rf"{_WHICH} has (?:the|a) (?P<word>{_ADJECTIVE}) (?P<part>[\w ]{{1,40}}){_PAIR}",
        rf"{_WHICH} has (?P<word>more|fewer) (?P<counted>[\w ]{{1,40}}){_PAIR}",
        rf"{_WHICH} (?P<event>(?:was )?\w+) (?P<word>first|earlier|later|last){_PAIR}",
    )
]


@dataclass(frozen=True)
class _Side:
    thing: str
    lookup: Lookup
    sentence: Sentence
    value: Value


def compare(inquiry: Inquiry, question: str) -> Inference | None:
    """Both statements, the winner's first. None unless each gives one figure, of the same kind."""
    form = next(filter(None, (each.fullmatch(question) for each in _FORMS)), None)
    if not form:
        return None
    templates, greater_wins = _measure(form.groupdict())
    compared = (
        _by(inquiry, template, form["one"], form["other"], form["word"], greater_wins) for template in templates
    )
    return next(filter(None, compared), None)


def _by(inquiry: Inquiry, template: str, one: str, other: str, word: str, greater_wins: bool) -> Inference | None:
    sides = []
    for thing in (one, other):
        lookup = inquiry.look_up(as_question(template.replace("…", thing)))
        side = _side(thing, lookup)
        if not side or (side.value.kind == DATE) != template.startswith("when"):
            return None
        sides.append(side)
    winner, loser = sorted(sides, key=lambda side: side.value.low, reverse=greater_wins)
    first, second = winner.sentence, loser.sentence
    confidence = joint(first.confidence, second.confidence)
    if (
        winner.value.kind != loser.value.kind
        or first.citations == second.citations
        or confidence < MIN_JOINT_CONFIDENCE
    ):
        return None
    figures = f"{winner.value.span.of(first.text)} against {loser.value.span.of(second.text)}"
    verdict = "Too close to tell" if winner.value.agrees_with(loser.value) else f"{word.capitalize()}: {winner.thing}"
    sentence = Sentence(f"{first.text} {second.text}", Origin.INFERRED, confidence, first.citations + second.citations)
    return Inference((sentence,), f"{verdict}, with {figures}.", (winner.lookup, loser.lookup))


def _measure(form: dict[str, str]) -> tuple[list[str], bool]:
    """The questions to try on both things, and whether the greater figure wins."""
    word = form["word"]
    if event := form.get("event"):
        return [f"when was … {event.removeprefix('was ')}"], word in ("later", "last")
    if counted := form.get("counted"):
        return [f"how many {counted} does … have"], word == "more"
    if word in _AGES:
        return [f"when was … {event}" for event in _BEGINNINGS], word != "older"
    asking, greater_wins = _MEASURES[word]
    return [f"{asking} the {form['part']} of …" if "part" in form else f"{asking} …"], greater_wins


def _side(thing: str, lookup: Lookup) -> _Side | None:
    """The figure of the answering phrase is read in its statement, which may hold the unit."""
    if not lookup.choice:
        return None
    sentence, candidate = quote(lookup.choice)[0], lookup.choice.candidate
    start = sentence.text.find(phrase := candidate.phrase.strip())
    if start < 0 or not set(terms(thing)) <= set(terms(candidate.premise)):
        return None
    values = [value for value in values_of(sentence.text) if value.span.overlaps(Span(start, start + len(phrase)))]
    if not values or not all(value.agrees_with(values[0]) for value in values):
        return None
    return _Side(thing, lookup, sentence, values[0])
