"""Find people's names.

The NER model proposes entities. It was trained on news, and takes many tools for people and some people for companies,
so the inference model may overrule it. The thresholds were chosen on tests/benchmarks/names/tuning.txt.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from vouch.memory.truecase import is_often_proper, is_proper, respelt, truecase
from vouch.models import Models, Ner, Nli
from vouch.records import Span
from vouch.text.lexicon import HONORIFIC
from vouch.text.probability import log_ratio
from vouch.text.words import STOP_WORDS

_MIN_ENTITY, _LIKELY, _SURE = 0.3, 0.5, 0.8
# By how much, in log odds, "person" must lead "software" where the NER model saw a person, and where it did not.
_LEAD_TO_CONFIRM, _LEAD_TO_OVERRULE = -0.5, 3.0
# The inference model is slow. Past this many entities, the NER model decides alone.
_MAX_JUDGED = 16
_PREMISE_CHARS = 120

# Not the letters of a code such as ABC-123.
_WORD = re.compile(r"(?<![\w\[])(?![A-Z]+-\d)[^\W\d_]+(?:(?:-|['’](?!(?i:s|t|d|m|ll|ve|re)\b))[^\W\d_]+)*(?!\w)")
_PARTICLES = "van|von|der|den|de|del|della|di|da|dos|du|la|le|bin|binti|ibn|al|el|ter"
_WITHIN_NAME = re.compile(rf"\.|(?<=\b\w)\. | (?:(?:{_PARTICLES}) ){{0,2}}", re.IGNORECASE)
_TITLE = rf"(?:{HONORIFIC}|mrs?|dr|prof)\.? "
_TITLED = re.compile(rf"\b{_TITLE}$")
_PREFIX = re.compile(rf"(?<![\w.])(?:{_TITLE}|[A-Z]\. ?|(?:{_PARTICLES}) )+$")
_SUFFIX = re.compile(r" [A-HJ-Z]\b(?:\.(?= [a-z(]))?|,? [JS]r\b\.?")
_SENTENCE_START = re.compile(r"(?:^|[.!?:] )\W*$")
_ARTICLE = re.compile(r"\b(?:the|an?) $", re.IGNORECASE)


class _Entity(NamedTuple):
    """`person` is the NER model's probability. A `certain` one is a person whatever the inference model says."""

    span: Span
    person: float
    certain: bool


def find_names(models: Models, text: str, known: Iterable[str]) -> list[Span]:
    """Whole names with their titles, in order. `known` are words that name somebody here, such as users."""
    words = [Span(*found.span()) for found in _WORD.finditer(text)]
    cased, entities = _entities(models.ner, text, words, {word.casefold() for word in known})
    judged = [each for each in entities if not each.certain][:_MAX_JUDGED]
    names = [
        each.span
        for each in entities
        if (_is_person(models.nli, cased, each) if each in judged else each.certain or each.person >= _LIKELY)
    ]
    names += [word for word in words if _is_opening_first_name(models.nli, text, word, names[:_MAX_JUDGED])]
    # A part of a name gives it away wherever it stands.
    parts = {word for span in names for word in _WORD.findall(span.of(text)) if word[0].isupper() and len(word) > 1}
    names += [word for word in words if word.of(text) in parts]
    return _merged(text, [_with_titles(text, span) for span in names])


def _entities(ner: Ner, text: str, words: Sequence[Span], known: set[str]) -> tuple[str, list[_Entity]]:
    """The truecased text, and its entities of every kind."""
    cased = truecase(ner, text, words)
    readings = [ner.tag(each, words) for each in dict.fromkeys([text, cased])]
    person = {word: max(tags[at].person for tags in readings) for at, word in enumerate(words)}
    named = [word for word in words if _is_surely_named(ner, text, word, known)]
    tagged = [word for at, word in enumerate(words) if max(tags[at].entity for tags in readings) >= _MIN_ENTITY]
    entities = []
    for found in _merged(text, tagged + named):
        span = found
        for word, probability in _other_halves(ner, text, cased, words, found):
            span, cased = _joined(span, word), respelt(cased, word, word.of(text).title())
            person[word] = probability
        inside = [word for word in words if word.overlaps(span)]
        certain = sum(person[word] >= _SURE for word in inside) > 1 or any(word in named for word in inside)
        entities.append(_Entity(span, max(person[word] for word in inside), certain))
    return cased, entities


def _is_person(nli: Nli, cased: str, entity: _Entity) -> bool:
    name = entity.span.of(cased)
    person, software = _log_odds(nli, cased, entity.span, f"{name} is a person.", f"{name} is software.")
    if entity.person < _LIKELY:
        return person - max(software, 0) > _LEAD_TO_OVERRULE
    # A bare denial clears only an eponym, such as a law's: people are called machines and bottlenecks too.
    is_eponym = person < 0 and cased.startswith(("'s", "’s"), entity.span.end)
    return not is_eponym and (software < 0 or person - software > _LEAD_TO_CONFIRM)


def _is_opening_first_name(nli: Nli, text: str, word: Span, names: Sequence[Span]) -> bool:
    """A sentence's first word has a capital anyway, so the NER model misses one that is an ordinary word too."""
    precedes_name = any(text[word.end : name.start] == " " for name in names)
    if not precedes_name or word.of(text).lower() in STOP_WORDS or not _SENTENCE_START.search(text[: word.start]):
        return False
    return _log_odds(nli, text, word, f"The person's first name is {word.of(text).title()}.")[0] > 0


def _log_odds(nli: Nli, text: str, span: Span, *hypotheses: str) -> list[float]:
    premise = text[max(0, span.start - _PREMISE_CHARS) : span.end + _PREMISE_CHARS]
    return [log_ratio(yes, no) for yes, _, no in nli.judge([(premise, each) for each in hypotheses])]


def _is_surely_named(ner: Ner, text: str, span: Span, known: set[str]) -> bool:
    """It has a title or is a user's. Where a user is called after an ordinary word, the models decide."""
    word, before = span.of(text), text[: span.start]
    if _TITLED.search(before) and is_proper(ner, word):
        return True
    is_known = not known.isdisjoint(word.casefold().split("-"))
    return is_known and ner.rarity(word.lower()).tokens > 1 and not (word.islower() and _ARTICLE.search(before))


def _other_halves(ner: Ner, text: str, cased: str, words: Sequence[Span], entity: Span) -> Iterator[tuple[Span, float]]:
    """The words beside an entity that belong to it, each with its probability of being a person's name."""
    for at, span in enumerate(words):
        word, is_before = span.of(text), text[span.end : entity.start] == " "
        if not (is_before or text[entity.end : span.start] == " "):
            continue
        # Two auxiliaries are also given names.
        if word.lower() in STOP_WORDS and not (is_before and word.lower() in ("will", "may")):
            continue
        if word.istitle() and (is_proper(ner, word) or not _SENTENCE_START.search(text[: span.start])):
            yield span, 0.0
        elif is_often_proper(ner, word):
            person = ner.tag(respelt(cased, span, word.title()), words)[at].person
            if person >= _SURE:
                yield span, person


def _with_titles(text: str, span: Span) -> Span:
    before, after = _PREFIX.search(text, max(0, span.start - _PREMISE_CHARS), span.start), _SUFFIX.match(text, span.end)
    return Span(before.start() if before else span.start, after.end() if after else span.end)


def _merged(text: str, spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and (span.start <= merged[-1].end or _WITHIN_NAME.fullmatch(text, merged[-1].end, span.start)):
            span = _joined(merged.pop(), span)
        merged.append(span)
    return merged


def _joined(one: Span, other: Span) -> Span:
    return Span(min(one.start, other.start), max(one.end, other.end))
