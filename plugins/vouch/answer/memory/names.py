"""Find people's names, by how they sound and by the words around them."""

import re
from collections.abc import Iterable, Iterator

from vouch.answer.memory.name_likeness import name_likeness
from vouch.models import Embedder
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
_JOINER = re.compile(r" (?:(?:van|von|der|den|de|del|della|di|da|dos|du|la|le|bin|ibn|al|el|ter|ten) ){0,2}")
_INITIALS_BEFORE = re.compile(r"(?<![\w.])(?:[A-Z]\. ?){1,3}$")
_INITIAL_AFTER = re.compile(r" [A-HJ-Z]\b(?:\.(?= [a-z(]))?|,? [JS]r\b\.?")
_LISTED = re.compile(r",? (?:and|or|&) |, ")

_PERSON_BEFORE = re.compile(
    rf"\b(?:(?:{ROLES})(?: is|,)?|ask(?:ed)?|tell|told|thanks?(?: to)?,?|cc:?|ping|contact|e-?mail(?:ed)?|call|met"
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
    r"|reali[sz]ed|figured|explained|decided|agreed|knows|owns|leads|lives|joined|fixed|showed|swears|warned)\b"
)
_THING_BEFORE = re.compile(
    r"\b(?:the|an?|our|my|in|into|near|on|via|use[sd]?|using|install\w*|upgrad\w+|restart\w*|runs?|running|deploy\w*"
    r"|(?:mov|migrat|switch|fl|travel)\w+ (?:to|from)) $",
    re.IGNORECASE,
)
_THING_NOUNS = (
    "server|cluster|database|job|pipeline|build|agent|plugin|library|package|compiler|code|app|api|model|site|script"
    "|office|branch|campus|room|building|region|street|road|avenue|square|station|airport|bridge|tower|park|river"
    "|university|hospital|hotel|museum|library|inc|ltd|gmbh|law|theorem|algorithm|test|method|simulation|transform"
    "|filter|distribution|disease|syndrome|razor|principle|effect|prize|award"
)
_THING_AFTER = re.compile(
    rf" v?\d+(?:\.\d+)*\b| (?:{_THING_NOUNS})s?\b|['’]s (?:law|theorem|algorithm|disease|razor|principle)\b"
    r"| (?:crash\w+|restarts|fails|compiles|supports|caches|stores|times out|(?:is|was|went) (?:down|slow))\b",
    re.IGNORECASE,
)
_THING_NAME = re.compile(rf"^(?:Project|Lake|Mount|San|Saint|St|Port|Fort) | (?:{_THING_NOUNS})$", re.IGNORECASE)
# Words that open a sentence or stand by a name without being part of it.
_NEVER = STOP_WORDS - {"will", "may"} | frozenset(
    f"{_TITLES}|{ROLES}|ask|tell|call|email|contact|ping|thanks|thank|per|cc|hi|dear|yesterday|today|someone|user"
    "|monday|tuesday|wednesday|thursday|friday|saturday|sunday|apparently|please".split("|")
)
# Users may be called after these, and the words must still be usable.
_EVERYDAY = frozenset(
    "will may mark bill grant max pat rob sue art dawn hope rose admin root test dev ops team support info help sales "
    "security data alerts billing office mail build deploy backup reader reviewer operator guest demo".split()
)
_MIN_CAPITALISED, _MIN_OPENING, _MIN_LOWER_CASE = -0.05, 0.05, 0.6
_PERSON_CUE, _THING_CUE, _FULL_NAME, _KNOWN = 0.6, 0.7, 0.15, 1.2


def find_names(embedder: Embedder, text: str, known: Iterable[str]) -> list[Span]:
    """In order. `known` are words that name somebody here, such as users."""
    known = {word.casefold() for word in known}
    spans = list(_candidates(text))
    likeness = name_likeness(embedder, [span.of(text) for span in spans])
    margins = {span: score + _evidence(text, span, known) for span, score in zip(spans, likeness, strict=True)}
    # A name is given away by the list that it stands in, or by its fuller form elsewhere.
    for span, after in zip(spans, spans[1:], strict=False):
        if _LISTED.fullmatch(text, span.end, after.start) and text[span.start].isupper() == text[after.start].isupper():
            for one, other in ((span, after), (after, span)):
                margins[one] += _PERSON_CUE / 2 if margins[other] > _PERSON_CUE else 0
    sure = {word for span in spans if margins[span] > 0 for word in span.of(text).split() if word[0].isupper()}
    named = [span for span in spans if margins[span] > 0 or span.of(text) in sure]
    return _joined(text, [_widened(text, span) for span in _with_surnames(text, named, spans, margins)])


def _candidates(text: str) -> Iterator[Span]:
    """Each run of capitalised words, and each other word alone."""
    run: Span | None = None
    for word in _WORD.finditer(text):
        span = Span(*word.span())
        if len(word[0]) < 2 or word[0].casefold() in _NEVER:
            continue
        if run and word[0][0].isupper() and _JOINER.fullmatch(re.sub(r" [A-Z]\.?(?= )", "", text[run.end : span.start])):
            run = Span(run.start, span.end)
        elif run and _JOINER.match(text, run.end) and _JOINER.fullmatch(text, run.end, span.end + 1):
            continue
        else:
            yield from [run] if run else []
            run = span if re.match(r"(?:[ae]l-|d['’])?(.)", word[0])[1].isupper() else None  # type: ignore[index]
            yield from [] if run else [span]
    yield from [run] if run else []


def _evidence(text: str, span: Span, known: set[str]) -> float:
    """What to add to a phrase's likeness, so that a sum above zero means a person."""
    phrase, before = span.of(text), text[max(0, span.start - 40) : span.start]
    opening = not before or bool(re.search(r"[.!?:] $", before))
    parts = re.split(r"[ -]", phrase.casefold())
    is_known = bool(known.intersection(parts) - (_EVERYDAY if phrase.islower() or opening else set()))
    if _TITLE.search(before) and not phrase.islower():
        return 10
    if is_known and (phrase.islower() or len(parts) > 1):
        return 10
    person = bool(_PERSON_BEFORE.search(before)) + bool(_PERSON_AFTER.match(text, span.end))
    thing = bool(_THING_BEFORE.search(before)) + bool(_THING_AFTER.match(text, span.end))
    thing += 2 * bool(_THING_NAME.search(phrase))
    if is_known:
        return 10 if thing < 2 else _KNOWN - _THING_CUE * thing
    if phrase.islower() or (phrase.isupper() and len(parts) == 1):
        return -_MIN_LOWER_CASE + _PERSON_CUE * 0.7 * person - _THING_CUE * thing
    if len(parts) > 1:
        return _FULL_NAME + _PERSON_CUE * person - _THING_CUE * thing
    return -(_MIN_OPENING if opening else _MIN_CAPITALISED) + _PERSON_CUE * person - _THING_CUE * thing


def _with_surnames(text: str, named: list[Span], spans: list[Span], margins: dict[Span, float]) -> list[Span]:
    """Where a name is in lower case, no capital shows that the next word belongs to it."""
    ends = {span.end + 1 for span in named if span.of(text).islower() and text[span.end : span.end + 1] in " ."}
    following = [
        span
        for span in spans
        if span.start in ends and (margins[span] > -_MIN_LOWER_CASE or text[span.start - 1] == ".")
    ]
    return sorted({*named, *following}, key=lambda span: span.start)


def _widened(text: str, span: Span) -> Span:
    start = span.start
    for pattern in (_INITIALS_BEFORE, _TITLE, _TITLE):
        if found := pattern.search(text, max(0, start - 12), start):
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
