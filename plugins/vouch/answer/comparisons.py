"""Compare two things by a figure that the sources give for each. Code compares; no model does."""

import re

from vouch.answer.bridges import MIN_JOINT_CONFIDENCE
from vouch.answer.confidence import Choice
from vouch.answer.inquiry import Inference, Inquiry, quote
from vouch.answer.questions import as_question
from vouch.records import Origin, Sentence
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
_ADJECTIVE = "|".join(_MEASURES)
_PAIR = r"[,:] (?P<one>.{1,80}?) or (?P<other>.{1,80})\?"
_WHICH = r"(?:Which|Who|What)(?: \w+)??"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"{_WHICH} (?:is|was) (?P<word>{_ADJECTIVE}){_PAIR}",
        rf"(?:Is|Was) (?P<one>.{{1,80}}?) (?P<word>{_ADJECTIVE}) than (?P<other>.{{1,80}})\?",
        rf"{_WHICH} has (?:the|a) (?P<word>{_ADJECTIVE}) (?P<part>[\w ]{{1,40}}){_PAIR}",
        rf"{_WHICH} has (?P<word>more|fewer) (?P<counted>[\w ]{{1,40}}){_PAIR}",
        rf"{_WHICH} (?P<event>(?:was )?\w+) (?P<word>first|earlier|later|last){_PAIR}",
    )
]


def compare(inquiry: Inquiry, question: str) -> Inference | None:
    """Both statements, the winner's first. None unless each gives one figure, of the same kind."""
    form = next(filter(None, (each.fullmatch(question) for each in _FORMS)), None)
    if not form:
        return None
    template, greater_wins = _measure(form.groupdict())
    things = form["one"], form["other"]
    lookups = tuple(inquiry.look_up(as_question(template.replace("…", thing))) for thing in things)
    sides = [
        (value, thing, lookup.choice)
        for thing, lookup in zip(things, lookups, strict=True)
        if lookup.choice and (value := _figure(lookup.choice, thing))
    ]
    if (
        len(sides) < 2
        or sides[0][0].kind != sides[1][0].kind
        or (sides[0][0].kind == DATE) != ("event" in form.re.groupindex)
    ):
        return None
    (value, thing, choice), (other_value, _, other) = sorted(sides, key=lambda side: side[0].low, reverse=greater_wins)
    first, second = quote(choice)[0], quote(other)[0]
    confidence = round(choice.confidence * other.confidence, 3)
    if first.citations == second.citations or confidence < MIN_JOINT_CONFIDENCE:
        return None
    figures = f"{choice.candidate.phrase.strip(' .,')} against {other.candidate.phrase.strip(' .,')}"
    verdict = (
        "the figures do not tell them apart" if value.agrees_with(other_value) else f"“{form['word']}” fits {thing}"
    )
    sentence = Sentence(f"{first.text} {second.text}", Origin.INFERRED, confidence, first.citations + second.citations)
    return Inference((sentence,), f"With {figures}, {verdict}.", lookups)


def _measure(form: dict[str, str]) -> tuple[str, bool]:
    word = form["word"]
    if event := form.get("event"):
        return f"when was … {event.removeprefix('was ')}", word in ("later", "last")
    if counted := form.get("counted"):
        return f"how many {counted} does … have", word == "more"
    asking, greater_wins = _MEASURES[word]
    return f"{asking} the {form['part']} of …" if "part" in form else f"{asking} …", greater_wins


def _figure(choice: Choice, thing: str) -> Value | None:
    """The figure of the answering phrase, read in its statement, which may hold the unit."""
    said, phrase = quote(choice)[0].text, choice.candidate.phrase.strip()
    start = said.find(phrase)
    if start < 0 or not set(terms(thing)) <= set(terms(choice.candidate.premise)):
        return None
    values = [value for value in values_of(said) if value.span.start < start + len(phrase) and start < value.span.end]
    return values[0] if values and all(value.agrees_with(values[0]) for value in values) else None
