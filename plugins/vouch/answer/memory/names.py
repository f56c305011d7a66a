"""Find people's names, by how they sound and by the words around them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from vouch.answer.memory.name_likeness import name_likeness
from vouch.answer.odds import log_ratio
from vouch.models import Models
from vouch.records import Span
from vouch.text.words import STOP_WORDS

ROLES = (
    "colleague|co-?worker|teammate|manager|boss|lead|intern|engineer|developer|analyst|designer|contractor|friend"
    "|neighbou?r|wife|husband|partner|son|daughter|sister|brother|mother|father|doctor|dentist|nurse|patient|student"
    "|teacher|accountant|lawyer|landlord|director|ceo|cto|cfo|dba|sysadmin|receptionist|hire|rep"
)
_TITLES = "mr|mrs|ms|mx|miss|dr|prof|professor|sir|dame|rev|herr|frau|mme|sra?"
_TITLE = re.compile(rf"\b(?=[A-Z])(?i:{_TITLES})(?<!MS)(?<!DR)(?<!MR)(?<!MX)\.? $")
_WORD = re.compile(r"(?<![\w\[])[^\W\d_]+(?:(?:-|['’](?!(?:s|t|d|m|ll|ve|re)\b))[^\W\d_]+)*(?!\w)")
_JOINER = re.compile(r" (?:[A-Z]\.? )*(?:(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|bin|ibn|al|el|ter) ){0,2}")
_INITIALS_BEFORE = re.compile(r"(?<![\w.])(?:[A-Z]\. ?){1,3}$")
_INITIAL_AFTER = re.compile(r" [A-HJ-Z]\b(?:\.(?= [a-z(]))?|,? [JS]r\b\.?")
_SENTENCE_START = re.compile(r"^$|[.!?:] $")
_OBJECT = re.compile(r" (?:the|an?|it|you|we|I|they|this|that|all|each|every)\b")
_LISTED = re.compile(r",? (?:and|or|&) |, ")

_PERSON_BEFORE = re.compile(
    rf"\b(?:(?:{ROLES})(?: is|,)?|ask(?:ed)?|tell|told"
    r"|remind|invite|notify|warn|meet|hired|(?:lunch|meeting|chat|paired) with"
    r"|thanks?(?: to)?,?|cc:?|ping|contact|e-?mail(?:ed)?|call|met"
    r"|according to|per|(?:talk|speak|spoke|talked|reports?) (?:to|with)|name is|i am|i['’]m|regards,?|signed,?"
    r"|(?:reported|approved|written|found|reviewed|noted|suggested|confirmed|fixed|owned|led) by) $",
    re.IGNORECASE,
)
_PERSON_AFTER = re.compile(
    r",? ?[(<]?\[(?:email|phone)| (?:at|on) \[(?:email|phone)|,? (?:who|whose)\b| and I\b| here\b"
    rf"|(?:,| is| was) (?:our|my|the|an?) (?:\w+ )?(?:{ROLES})\b|['’]s (?:laptop|desk|birthday|team|phone|{ROLES})\b"
    r"| (?:from|in) (?:the \w+ team|(?i:hr|finance|sales|legal|support|ops|marketing|accounting|accounts|security))\b"
    r"| (?:has |had |also |just )?(?:said|says|told|found|noticed|discovered|learn(?:ed|t)|thinks|thought|believes"
    r"|prefers|likes|hates|asked|wrote|mentioned|suggest(?:s|ed)|recommend(?:s|ed)|confirmed|reported|approve[sd]"
    r"|reali[sz]ed|figured|explained|decided|agreed|knows|maintains|owns|leads|lives|joined|fixed|showed|swears|warned)\b"
)
_THING_BEFORE = re.compile(
    r"\b(?:the|an?|our|my|in|into|near|on|via|use[sd]?|using|install\w*|upgrad\w+|restart\w*|runs?|running|deploy\w*"
    r"|(?:mov|migrat|switch|fl|travel)\w+ (?:to|from)|(?:editor|shell|tool|language|app|browser|city|town)(?: is)?) $",
    re.IGNORECASE,
)
_THING_NOUNS = (
    "server|cluster|database|job|pipeline|build|agent|plugin|library|package|compiler|code|app|api|model|site|script"
    "|office|branch|campus|room|building|region|street|road|avenue|square|station|airport|bridge|tower|river"
    "|university|hospital|hotel|museum|inc|ltd|gmbh|law|theorem|algorithm|test|method|simulation|transform"
    "|filter|distribution|disease|syndrome|razor|principle|effect|prize|award"
)
_THING_AFTER = re.compile(
    rf" v?\d+(?:\.\d+)*\b| (?:{_THING_NOUNS})s?\b|['’]s (?:law|theorem|algorithm|disease|razor|principle)\b"
    r"| (?:crash\w+|restarts|fails|compiles|supports|caches|stores|times out|(?:is|was|went) (?:down|slow))\b",
    re.IGNORECASE,
)
_THING_NAME = re.compile(rf"^(?:Project|Lake|Mount|San|Saint|St|Port|Fort) | (?:{_THING_NOUNS})$", re.IGNORECASE)
# Words that open a sentence or stand by a name without being part of it.
_NEVER = re.compile(
    "|".join(STOP_WORDS - {"will", "may"}) + f"|{_TITLES}|{ROLES}|ask|tell|call|e?mail|contact|ping|thanks?|per|cc|hi"
    "|dear|(?:yester|to|mon|tues|wednes|thurs|fri|satur|sun)days?|someone|user|apparently|please|meet|give|send|see",
    re.IGNORECASE,
)
# Users may be called after these, and the words must still be usable.
_EVERYDAY_WORDS = """will may mark bill grant max pat rob sue art dawn hope rose admin root test dev ops team support
info help sales security data alerts billing office mail build deploy backup reader reviewer operator guest demo"""
_EVERYDAY = frozenset(_EVERYDAY_WORDS.split())
# Given names that the embedder reads as the ordinary words that they also are.
_WORD_NAMES = """Will Mark Bill Grant Max Pat Rob Sue Art Dawn Hope Rose Grace Faith Joy Frank Jack Ray Chase
Hunter Summer Amber Holly Ivy Daisy Lily Robin Cliff Dean Drew Rich Victor Pearl Penny Sky Wade Guy Gene Nick Carol
Heather Olive"""
_ALSO_WORDS = frozenset(_WORD_NAMES.split())
_MIN_LOWER_CASE, _MIN_ALONE = 0.65, 0.25
_PERSON_CUE, _THING_CUE, _FULL_NAME, _CERTAIN = 0.6, 0.7, 0.25, 10.0
# Only phrases within this margin are put to the inference model, which is dear, and only so many of them.
_DOUBT, _MAX_DOUBTFUL = 1.2, 12
# What its log odds weigh beside a phrase's likeness.
_YES, _NO_TO_A_FULL_NAME, _NO_TO_A_WORD = 0.07, 0.08, 0.2
# How far around a phrase the inference model reads, and how far back a cue or a title may start.
_PREMISE_CHARS, _CUE_CHARS, _TITLE_CHARS = 120, 40, 12


def find_names(models: Models, text: str, known: Iterable[str]) -> list[Span]:
    """In order. `known` are words that name somebody here, such as users."""
    known = {word.casefold() for word in known}
    spans = [part for span in _candidates(text) for part in _without_opener(models, text, span, known)]
    likeness = name_likeness(models.embedder, [span.of(text) for span in spans])
    margins = {
        span: (_MIN_ALONE if span.of(text) in _ALSO_WORDS else score) + _evidence(text, span, known)
        for span, score in zip(spans, likeness, strict=True)
    }
    for span, opinion in _second_opinions(models, text, margins):
        margins[span] += opinion
    # A name is given away by the list that it stands in, or by its fuller form elsewhere.
    for one, other in pairwise(spans):
        capitals = text[one.start].isupper(), text[other.start].isupper()
        listed = all(capitals) and _LISTED.fullmatch(text, one.end, other.start)
        adjoining = not any(capitals) and text[one.end : other.start] in (" ", ".")
        if (listed or adjoining) and max(margins[one], margins[other]) > (_PERSON_CUE if listed else 0):
            weaker = min(one, other, key=margins.__getitem__)
            margins[weaker] += _PERSON_CUE / 2 if listed else _MIN_LOWER_CASE - _FULL_NAME
    sure = {word for span in spans if margins[span] > 0 for word in span.of(text).split() if word[0].isupper()}
    return _joined(text, [_widened(text, span) for span in spans if margins[span] > 0 or span.of(text) in sure])


def _second_opinions(models: Models, text: str, margins: dict[Span, float]) -> Iterator[tuple[Span, float]]:
    """The inference model calls any actor a person, so its no counts for more than its yes."""
    doubtful = [
        span for span, margin in margins.items() if -_PERSON_CUE < margin < _DOUBT and not span.of(text).islower()
    ][:_MAX_DOUBTFUL]
    pairs = [
        (text[max(0, span.start - _PREMISE_CHARS) : span.end + _PREMISE_CHARS], f"{span.of(text)} is a person.")
        for span in doubtful
    ]
    for span, (yes, _, no) in zip(doubtful, models.nli.judge(pairs), strict=True):
        log_odds = log_ratio(yes, no)
        weight_of_no = _NO_TO_A_FULL_NAME if " " in span.of(text) else _NO_TO_A_WORD
        yield span, (_YES if log_odds > 0 else weight_of_no) * log_odds


def _candidates(text: str) -> Iterator[Span]:
    """Each run of capitalised words, and each other word alone."""
    found = [word for word in _WORD.finditer(text) if len(word[0]) > 1 and not _NEVER.fullmatch(word[0])]
    runs: list[Span] = []
    for word in found:
        if word[0].islower():
            continue
        if runs and _JOINER.fullmatch(text, runs[-1].end, word.start()):
            runs[-1] = Span(runs[-1].start, word.end())
        else:
            runs.append(Span(*word.span()))
    alone = [Span(*word.span()) for word in found if not any(map(Span(*word.span()).overlaps, runs))]
    yield from sorted(runs + alone, key=lambda span: span.start)


def _without_opener(models: Models, text: str, span: Span, known: set[str]) -> list[Span]:
    """The capital of a sentence's first word does not make it part of the name after it, as in "Invite Priya"."""
    first, _, rest = span.of(text).partition(" ")
    if not _SENTENCE_START.search(text[: span.start][-3:]):
        return [span]
    if not rest:
        return [] if first in _ALSO_WORDS and _OBJECT.match(text, span.end) else [span]
    if first in _ALSO_WORDS or first.casefold() in known or _THING_NAME.search(span.of(text)):
        return [span]
    ordinary = name_likeness(models.embedder, [first])[0] < -_MIN_LOWER_CASE
    return [Span(span.end - len(rest), span.end) if ordinary else span]


def _evidence(text: str, span: Span, known: set[str]) -> float:
    """What to add to a phrase's likeness, so that a sum above zero means a person."""
    phrase, before = span.of(text), text[max(0, span.start - _CUE_CHARS) : span.start]
    parts = re.split(r"[ -]", phrase.casefold())
    if _TITLE.search(before) and not phrase.islower():
        return _CERTAIN
    person = bool(_PERSON_BEFORE.search(before)) + bool(_PERSON_AFTER.match(text, span.end))
    thing = bool(_THING_BEFORE.search(before)) + bool(_THING_AFTER.match(text, span.end))
    if known.intersection(parts) - _EVERYDAY or (known.intersection(parts) and person):
        return _CERTAIN
    cues = _PERSON_CUE * person - _THING_CUE * (thing + 2 * bool(_THING_NAME.search(phrase)))
    if phrase.islower() or (phrase.isupper() and len(parts) == 1):
        return cues - _MIN_LOWER_CASE
    return cues + (_FULL_NAME if len(parts) > 1 else -_MIN_ALONE)


def _widened(text: str, span: Span) -> Span:
    start = span.start
    for pattern in (_INITIALS_BEFORE, _TITLE, _TITLE):  # A name may have two, as in "Prof. Dr. Weiss".
        if found := pattern.search(text, max(0, start - _TITLE_CHARS), start):
            start = found.start()
    after = _INITIAL_AFTER.match(text, span.end)
    return Span(start, after.end() if after else span.end)


def _joined(text: str, spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for span in spans:
        if joined and text[joined[-1].end : span.start] in ("", " ", "."):
            joined[-1] = Span(joined[-1].start, span.end)
        else:
            joined.append(span)
    return joined
