"""Estimate the chance that a remembered statement answers a question.

The reader rejects questions about "I", so both sides are retold about a stand-in first. The weights of `_log_odds` come
from a logistic fit to the cases in tests/support/recollections.py, with the default models.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vouch.memory.third_person import ROLES, speaks_of_self, third_person
from vouch.models import Models
from vouch.text.probability import chance
from vouch.text.words import terms

MIN_CONFIDENCE = 0.5
_MAX_CONFIDENCE = 0.97
_STAND_INS = ("Alex", "Robin", "Morgan")
# A statement that the reranker puts this low is hardly ever an answer, so the reader is spared it.
_MIN_RELEVANCE = 1.0
_MAX_MARGIN = 8.0
_WANTS_PHRASE = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.IGNORECASE)
_PREAMBLE = re.compile(
    r"^(?:(?:please|(?:can|could) you|do you (?:know|remember)|(?:tell|remind|show|give) me(?: of| about)?),? )+",
    re.IGNORECASE,
)
_THE_USER = re.compile(r"^(?:the )?user\b(?=['’]s| \w+s\b)", re.IGNORECASE)
_LABEL = re.compile(r"^((?:\w+ ){0,3}\w+): ")
_NAMED = re.compile(r"(?<=[\w,] )[A-Z][\w-]+|(?<![Mm]y )(?<![Oo]ur )\b[\w-]+(?=['’]s\b)")
_OWNED = re.compile(r"\b[A-Z]\w+(?<!What)(?<!Who)(?<!Where)(?<!When)(?<!How)['’]s\b")
_RELATIVE = re.compile(rf"\bmy (?:\w+['’]s\b|(?:{ROLES}) (?!is\b)[a-z]+s\b)", re.IGNORECASE)
_ROLE = re.compile(rf"\b(?:who|{ROLES})s?\b", re.IGNORECASE)
_ASKS_OWN_NAME = re.compile(r"\b(?:my name|am i called)\b", re.IGNORECASE)
_GIVES_OWN_NAME = re.compile(
    r"\b(?:my|user['’]s) (?:\w+ )?name|\bcall me|\bi go by|\bi(?: a|['’])m\b|^name", re.IGNORECASE
)
_MANNER = re.compile(r"\bhow (?:\w+ )?(?:to|do|does|can|should)\b", re.IGNORECASE)
_TIME = re.compile(r"\d:\d\d|^\d+$|\d ?[ap]m\b|day\b")
_FILLERS = frozenset(terms("name called like use again currently usually best many long kind get know say said"))


@dataclass(frozen=True)
class Signals:
    """The reranker's logit, the reader's margin, and the share of the question's words that the statement lacks."""

    relevance: float
    margin: float
    missing: float


def chances(models: Models, question: str, statements: Sequence[str]) -> list[float]:
    found = signals(models, question, statements)
    return [min(chance(_log_odds(each)), _MAX_CONFIDENCE) if each else 0.0 for each in found]


def signals(models: Models, question: str, statements: Sequence[str]) -> list[Signals | None]:
    question = _PREAMBLE.sub("", question) or question
    return [_signals(models, question, statement) for statement in statements]


def _signals(models: Models, question: str, statement: str) -> Signals | None:
    if _about_different_subjects(question, statement):
        return None
    name = next((each for each in _STAND_INS if each not in question + statement), _STAND_INS[0])
    asked, told = _retold(question, name), _retold(_THE_USER.sub(name, statement), name)
    if speaks_of_self(question) and told == statement:
        # A note such as "Favourite colour: green" names no owner, so the question must name none either.
        asked = re.sub(r"\b(?:[Mm]y|[Oo]ur)\b(?![./-]\w)", "the", question)
    told = _LABEL.sub(lambda found: f"The {found[1].lower()} is ", told).rstrip(".") + "."
    relevance = float(models.reranker.score(asked, [told])[0])
    if relevance < _MIN_RELEVANCE:
        return None
    wanted = set(terms(question)) - _FILLERS
    missing = len(wanted - set(terms(statement))) / len(wanted) if wanted else 0.0
    return Signals(relevance, _margin(models, asked, told, name, missing), missing)


def _about_different_subjects(question: str, statement: str) -> bool:
    """The models forgive a swapped name or relative, since every other word fits."""
    named = {term for each in _NAMED.findall(question) for term in terms(each)}
    if named and not named & set(terms(statement)) and (_OWNED.search(question) or not speaks_of_self(question)):
        return True
    if _ASKS_OWN_NAME.search(question):
        return not _GIVES_OWN_NAME.search(statement)
    theirs = _RELATIVE.match(statement)
    return bool(theirs) and speaks_of_self(question) and not _RELATIVE.search(question) and not _ROLE.search(question)


def _margin(models: Models, asked: str, told: str, name: str, missing: float) -> float:
    by_words = _MAX_MARGIN * (1 - 2 * missing)
    if not _WANTS_PHRASE.search(asked):
        # Yes-or-no questions and bare keywords have no phrase to find, so only their words can speak for them.
        return by_words
    (reading,) = models.reader.read(asked, [told])
    phrase = told[reading.start : reading.end].strip(" .")
    if (phrase == name and missing) or (asked.lower().startswith("where") and _TIME.search(phrase)):
        return -_MAX_MARGIN
    # Steps and manners are not a phrase either.
    floor = 0.0 if not missing and _MANNER.search(asked) else -2 * _MAX_MARGIN
    return max(floor, min(reading.margin, _MAX_MARGIN))


def _retold(text: str, name: str) -> str:
    """People say "my" and "our" of the same thing, so both become the stand-in's."""
    return third_person(text, name, name)


def _log_odds(found: Signals) -> float:
    # A word is unaccounted for and the reader finds nothing: the question is most likely about something else.
    doubted = found.missing >= 0.5 and found.margin < 0
    return 0.36 * found.relevance + 0.23 * found.margin - 0.73 * found.missing - doubted - 1.0
