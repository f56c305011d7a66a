"""Find the relations that a sentence states outright between two names that follow each other in it.

A missed relation costs little and a wrong one misleads, so the words between the names must match a pattern whole.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from vouch.records import Span
from vouch.store.wiki.entities import EntityKind
from vouch.store.wiki.relations import RelationKind
from vouch.text.lexicon import HONORIFIC, NEGATION
from vouch.wiki.graph.lexicon import FUNCTION_WORDS, NOUNS, ROLES, either


@dataclass(frozen=True)
class End:
    key: str
    span: Span
    kind: EntityKind | None


@dataclass(frozen=True)
class _Rule:
    kind: RelationKind
    between: re.Pattern[str]
    backwards: bool = False


_MOST_CHARS_BETWEEN, _CLAUSE_OPENING_CHARS = 90, 40
_THING = either(NOUNS["tool"] | NOUNS["project"] | NOUNS["concept"] | NOUNS["organisation"])
_PLAIN_WORD = rf"(?!{either(FUNCTION_WORDS)} )[\w-]+ "
_OPENING = rf"(?: [\d.]+)?(?: {_THING})?(?: \([^()]{{1,30}}\))?(?:,? (?:which|who))?"
_ADVERB = r"(?:(?:also|already|currently|now|still|originally|first|recently|heavily|largely|mainly|itself) )?"
_CLOSING = rf" (?:the |an? )?(?:(?:{_PLAIN_WORD}){{0,3}}{either(NOUNS['organisation'])} )?"


def _active(kind: RelationKind, verbs: str, backwards: bool = False) -> _Rule:
    return _Rule(kind, re.compile(rf"{_OPENING} (?:has |have |had |is )?{_ADVERB}(?:{verbs}){_CLOSING}"), backwards)


def _passive(kind: RelationKind, phrases: str, backwards: bool = False) -> _Rule:
    link = rf"(?:,| -| is| is being| was| are| has been)(?: an? (?:{_PLAIN_WORD}){{0,3}}{_THING})?"
    return _Rule(kind, re.compile(rf"{_OPENING}{link} {_ADVERB}(?:{phrases}){_CLOSING}"), backwards)


_MADE = "created|developed|designed|founded|co-founded|invented|built|launched"
_VERBAL = (
    _active("uses", "uses|use|used|using|makes (?:extensive |heavy )?use of|adopted"),
    _passive("uses", "written in|implemented (?:in|using)|powered by"),
    _passive("uses", "used (?:by|in)", backwards=True),
    _active("depends on", "depends (?:on|upon)|relies (?:on|upon)|requires|builds (?:on|upon)"),
    _passive("depends on", "built (?:on|upon)|built on top of|dependent on"),
    _passive("depends on", "required by", backwards=True),
    _passive(
        "created by",
        rf"(?:{_MADE}|written|co-written|(?:written and )?directed|made|set up|established)(?: in \d{{4}})? by",
    ),
    _active("created by", f"{_MADE}|wrote|set up", backwards=True),
    _passive("belongs to", "(?:a )?part of|owned by|(?:an?|the) (?:unit|subsidiary|division|member|arm) of"),
    _passive("belongs to", rf"(?:an?|the) (?:{_PLAIN_WORD}){{0,3}}{_THING} at"),
    _active("belongs to", "belongs to|works (?:for|at)|plays for"),
    _active("belongs to", "owns", backwards=True),
    _passive("belongs to", "the (?:parent company|owner) of", backwards=True),
    _active(
        "related to",
        "replace[sd]|supersede[sd]|extends|bought|acquired|sued|suing|merged with|(?:teamed up|partnered) with"
        "|competes with|runs on|took over|taken over",
    ),
    _passive(
        "related to",
        "similar to|(?:replaced|superseded|inspired|bought|acquired|sued) by"
        "|derived from|based on|modell?ed (?:on|after)|compatible with",
    ),
)
_STAFF = either(ROLES - {"champion", "star", "author", "actor", "actress", "singer", "writer", "creator", "inventor"})
_RANK = (
    r"(?:(?:chief|senior|managing|executive|deputy|vice|general|technical|finance|financial|marketing|research) ){0,2}"
)
_STAFF_BEFORE = re.compile(rf"(?: \(\w+\))?(?:['’]s?)? {_RANK}({_STAFF}),? (?:(?:{HONORIFIC}|Lord) )?", re.IGNORECASE)
_STAFF_AFTER = re.compile(rf"(?:,| is) (?:an? |the )?{_RANK}({_STAFF}|member) (?:of|at|for|with){_CLOSING}")
_PRODUCT = re.compile(r"['’]s ")
_DOUBT = re.compile(
    r"\b(?:if|unless|whether|suppose|assum\w+|imagine|den(?:y|ies|ied)|rumou?r\w*|alleg\w+"
    rf"|claim\w*|say|false\w*|myth|propos\w+|should|would|could|might)\b|{NEGATION}",
    re.IGNORECASE,
)
_NO_LONGER = re.compile(
    r"\b(?:former|ex|then|one-time|onetime|old|outgoing|sacked|ousted)\b[^,;]{0,40}$", re.IGNORECASE
)
# The first name must open its clause: in "users of X use Y", X uses nothing.
_OPENS_CLAUSE = re.compile(
    rf"(?:^|[,;:(\"“] ?|\b(?:that|but|because|since|while|when|as|said|{_THING}) )(?:[Tt]he )?$", re.IGNORECASE
)
# The second must end its phrase: in "X uses Y developers", X does not use Y.
_ENDS_PHRASE = re.compile(
    rf"(?: [\d.]*[\dx])?(?: {_THING})?(?:$|[,.;:)](?!\w)| [(-]| (?:{either(FUNCTION_WORDS - {'s'})}|said|says|told)\b)"
)


def relations_in(sentence: str, ends: Sequence[End]) -> Iterator[tuple[End, RelationKind, End]]:
    if sentence.endswith("?"):
        return
    for first, second in pairwise(ends):
        before, after = sentence[: first.span.start], sentence[second.span.end :]
        between = sentence[first.span.end : second.span.start]
        if first.key == second.key or len(between) > _MOST_CHARS_BETWEEN or _DOUBT.search(before):
            continue
        if found := _staff(first, second, before, between, after) or _verbal(first, second, before, between, after):
            yield found


def _staff(first: End, second: End, before: str, between: str, after: str) -> tuple[End, RelationKind, End] | None:
    if second.kind == "person" != first.kind and (found := _STAFF_BEFORE.fullmatch(between)):
        person, body = second, first
    elif first.kind == "person" != second.kind and (found := _STAFF_AFTER.fullmatch(between)):
        person, body = first, second
        if not _ENDS_PHRASE.match(after):
            return None
    else:
        return None
    if found[1].lower().endswith("founder"):
        return body, "created by", person
    return None if _NO_LONGER.search(before) or body.kind == "concept" else (person, "belongs to", body)


def _verbal(first: End, second: End, before: str, between: str, after: str) -> tuple[End, RelationKind, End] | None:
    if not _ENDS_PHRASE.match(after):
        return None
    if (first.kind, second.kind) == ("organisation", "tool") and _PRODUCT.fullmatch(between):
        return second, "belongs to", first
    if not _OPENS_CLAUSE.search(before, max(0, len(before) - _CLAUSE_OPENING_CHARS)):
        return None
    for rule in _VERBAL:
        if rule.between.fullmatch(between):
            subject, other = (second, first) if rule.backwards else (first, second)
            made_a_person = rule.kind == "created by" and subject.kind == "person"
            return None if made_a_person else (subject, rule.kind, other)
    return None
