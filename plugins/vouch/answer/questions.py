"""What the form of a question says."""

import re

from vouch.text.words import terms

_EXPLANATION = re.compile(
    r"\bwhy\b|\bhow (?:to|do|does|did|can|could|should|would|is|are|was|were)\b|^(?:explain|describe|tell me about)\b"
    r"|\bway to\b",
    re.IGNORECASE,
)
_PROCEDURE = re.compile(r"\bhow (?:to|(?:do|does|can|could|should|would) (?:i|we|you|one))\b|\bway to\b", re.IGNORECASE)
_ASKING = re.compile(
    r"\b(?:how (?:many|much|long|old|far|often|big|large|tall|high)|what|which|whom|whose|who|when|where|why|how)\b",
    re.IGNORECASE,
)
_OVERVIEW = re.compile(r"(?:Tell me about|What do you know about|Describe|Explain) (?!(?:how|why|wh\w+) )(.+)\?")
_INVERTED = re.compile(r"((?:\w+ ){0,3}?)(?:did|does|do) (.*)", re.IGNORECASE)
# A question word still leads its question after a short preposition, as in "In which year".
_LEADING_CHARS = len("In ")
_MIN_SHARE_OF_HEADING = 0.6


def as_question(text: str) -> str:
    """The models were trained on questions with a capital and a question mark."""
    return text[:1].upper() + text[1:].rstrip(" ?.!") + "?"


def as_claim(question: str, phrase: str) -> str:
    """The question with `phrase` in the place of what it asks for. Rough grammar does not trouble the model."""
    body, phrase = question.removesuffix("?"), phrase.strip(" .,")
    asking = _ASKING.search(body)
    if not asking:
        return f"{body} {phrase}."
    rest, leads = body[asking.end() :].strip(), asking.start() <= _LEADING_CHARS
    if leads and (inverted := _INVERTED.match(rest)):
        parts = [inverted[2], phrase, inverted[1]]
    elif leads and asking[0].lower() in ("when", "where", "why", "how"):
        parts = [rest, phrase]
    else:
        parts = [body[: asking.start()], phrase, rest]
    claim = " ".join(" ".join(parts).split())
    return f"{claim[:1].upper()}{claim[1:]}."


def restates(heading: str, title: str, question: str) -> bool:
    """Whether a heading, with the help of its page's title, asks the same thing as the question."""
    openers = [(found := _ASKING.search(text)) and found[0].lower() for text in (heading, question)]
    asked, headed, titled = (set(terms(text)) for text in (question, heading, title))
    same_words = bool(asked) and asked <= headed | titled and len(headed & asked) >= _MIN_SHARE_OF_HEADING * len(headed)
    return heading.endswith("?") and openers[0] == openers[1] and same_words and not _reverses(heading, question)


def _reverses(one: str, other: str) -> bool:
    """Whether one goes from A to B, and the other from B to A."""
    ends = [[terms(side) for side in re.split(r" (?:to|into) ", text)[-2:]] for text in (one, other)]
    if not all(len(sides) == 2 and all(sides) for sides in ends):
        return False
    (source, target), (other_source, other_target) = ends
    return target[-1] != other_target[-1] and target[-1] in other_source and other_target[-1] in source


def overview_subject(question: str) -> str | None:
    """The thing in "tell me about" a thing."""
    found = _OVERVIEW.fullmatch(question)
    return found[1] if found else None


def wants_procedure(question: str) -> bool:
    return bool(_PROCEDURE.search(question))


def task_of(question: str) -> str:
    """What comes after "how do I"."""
    return _PROCEDURE.split(question, maxsplit=1)[-1]


def wants_reason(question: str) -> bool:
    return question.startswith("Why ")


def wants_explanation(question: str) -> bool:
    """How and why are answered by a few sentences, where when and how many are answered by a phrase."""
    return bool(_EXPLANATION.search(question))
