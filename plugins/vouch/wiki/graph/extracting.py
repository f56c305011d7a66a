"""Read one text for its entities and relations. The result depends on that text and the models alone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice

from vouch.models import Models
from vouch.records import ServedText, Span
from vouch.store.wiki.entities import Named
from vouch.store.wiki.relations import Stated
from vouch.text.lexicon import SHORT_HONORIFIC
from vouch.text.words import terms
from vouch.wiki.excerpts import is_particular
from vouch.wiki.graph.kinds import is_a_role
from vouch.wiki.graph.linking import End, relations_in
from vouch.wiki.graph.mentions import Thing, find_things, name_key
from vouch.wiki.material import Embed
from vouch.wiki.phrases import SMALL_WORDS, singular
from vouch.wiki.statements import ParsedText, Statement, is_personal, leans, speaks_of_itself

# Raise this when the same text would give other results: every version is then read again.
RULES_VERSION = 2
MOST_SENTENCES = 5000
MOST_ENTITIES = 200
_LONGEST_SENTENCE_CHARS = 1000
_MOST_STATEMENTS = 3
_ROLE_WORDS = 4
_BEFORE_A_SUBJECT = re.compile(r"(?:[^,]{3,30}, )?(?:(?:[Aa]n?|[Tt]he|[Ee]ach) )?(?:[A-Z]\w+(?:['’]s)? |`)?")
_UNINTRODUCED = re.compile(rf"\b(?:{SHORT_HONORIFIC}|he|she|his|her|these|those)\b")
_ROLE_BEFORE = re.compile(r"(?:The )?((?:[\w'’-]+ ){1,6}?)$")
_ROLE_AFTER = re.compile(r", (?:the|an?|one of|[A-Z]\w+['’]s) [^,()\"“”]{8,80}(?=, )")


class Bearing(IntEnum):
    """How directly a span says what an entity is. A headword's definition is under a heading that names it."""

    NAMES = 0
    SUBJECT = 1
    INTRODUCES = 2
    DEFINES = 3
    HEADWORD = 4


@dataclass(frozen=True)
class Extraction:
    entities: tuple[Named, ...]
    relations: tuple[Stated, ...]


@dataclass(frozen=True)
class _Use:
    """`span` is within the whole text."""

    statement: Statement
    span: Span


def extract(served: ServedText, models: Models) -> Extraction:
    """A sentence that touches a mask is not read."""
    parsed = ParsedText(served)
    statements = list(
        islice((x for x in parsed.statements() if len(x.text) <= _LONGEST_SENTENCE_CHARS), MOST_SENTENCES)
    )
    things = {_key(each, served): each for each in find_things(parsed, statements, models)}
    uses = _uses(parsed, statements, things)
    kept = sorted(
        (key for key in things if uses[key] or things[key].term),
        key=lambda key: (not things[key].definition, -len(uses[key])),
    )
    named = tuple(_named(parsed, key, things[key], uses[key], models.embedder.embed) for key in kept[:MOST_ENTITIES])
    ends = defaultdict(list)
    for each in named:
        for use in uses[each.key]:
            ends[use.statement].append(End(each.key, use.span, each.kind, not things[each.key].is_common_noun))
    defined = {thing.definition.end: key for key, thing in things.items() if thing.definition and thing.is_headword}
    about = next((each.key for each in named if name_key(re.sub(r"\(\d\)$", "", served.title)) == each.key), None)
    stated: dict[tuple[str, str, str], Stated] = {}
    for statement in statements:
        subject = defined.get(statement.span.end) or _entry_above(parsed, statement, things) or about
        for found in relations_in(served, statement, sorted(ends[statement], key=lambda end: end.span), subject):
            stated.setdefault(found[:3], found)
    return Extraction(named, tuple(stated.values()))


def _key(thing: Thing, served: ServedText) -> str:
    """An index is one thing to a database and another to Git, so a common noun is an entity of its source alone."""
    return f"{served.source_id}/{name_key(thing.name)}" if thing.is_common_noun else name_key(thing.name)


def _entry_above(parsed: ParsedText, statement: Statement, things: dict[str, Thing]) -> str | None:
    labels = parsed.nodes[statement.node].path[-1:]
    return next((key for key, each in things.items() if each.term and any(map(each.term.overlaps, labels))), None)


def _uses(
    parsed: ParsedText, statements: Sequence[Statement], things: dict[str, Thing]
) -> defaultdict[str, list[_Use]]:
    """Where each is named. The longest name that fits wins."""
    keys: dict[str, str] = {}
    for key, thing in things.items():
        spellings = {thing.name, *thing.aliases}
        if thing.is_common_noun:
            one = " ".join([*thing.name.split()[:-1], singular(thing.name.split()[-1])])
            spellings |= {form for each in (thing.name, one, f"{one}s") for form in (each, each.capitalize())}
        keys = dict.fromkeys(spellings, key) | keys
    found = defaultdict[str, list[_Use]](list)
    if keys:
        names = "|".join(re.escape(name).replace(r"\ ", r"\s+") for name in sorted(keys, key=len, reverse=True))
        pattern = re.compile(rf"(?<![\w./-])(?:{names})(?![\w/]|[.-]\w)")
        for statement in statements:
            for each in pattern.finditer(parsed.text, *statement.span):
                found[keys[" ".join(each[0].split())]].append(_Use(statement, Span(*each.span())))
    return found


def _named(parsed: ParsedText, key: str, thing: Thing, uses: Sequence[_Use], embed: Embed) -> Named:
    in_full = (use.span for use in uses if parsed.words(use.span) not in thing.aliases)
    span = thing.term or next(in_full, uses[0].span)
    said = dict(sorted(_statements(parsed, thing, uses, embed), key=lambda pair: pair[1]))
    if thing.definition:
        said[thing.definition] = Bearing.HEADWORD if thing.is_headword else Bearing.DEFINES
    best = sorted(said.items(), key=lambda pair: (-pair[1], pair[0]))[: _MOST_STATEMENTS + bool(thing.definition)]
    acronym = name_key(thing.acronym) if thing.acronym else None
    statements = tuple((place, int(bearing)) for place, bearing in best)
    return Named(
        key,
        thing.name,
        span,
        thing.kind,
        (*sorted(thing.aliases),),
        acronym,
        len(uses) or 1,
        statements,
        bool(thing.definition),
    )


def _statements(parsed: ParsedText, thing: Thing, uses: Sequence[_Use], embed: Embed) -> Iterator[tuple[Span, Bearing]]:
    for use in uses:
        statement, is_short_form = use.statement, parsed.words(use.span) in thing.aliases - {thing.acronym}
        before = parsed.text[statement.span.start : use.span.start]
        if (
            thing.kind in ("person", "organisation")
            and not is_short_form
            and (role := _role(parsed, thing, use, before, embed))
        ):
            yield role, Bearing.INTRODUCES
        is_plain = not (is_personal(statement.text) or speaks_of_itself(statement.text) or '"' in statement.text)
        is_plain = is_plain and (thing.kind == "person" or not _UNINTRODUCED.search(statement.text))
        if statement.stands_alone and is_plain and parsed.is_body(statement.node):
            has_a_role = thing.kind in ("person", "organisation") and SMALL_WORDS.isdisjoint(before.lower().split())
            is_subject = bool(
                _BEFORE_A_SUBJECT.fullmatch(before) or (has_a_role and len(before.split()) <= _ROLE_WORDS)
            )
            is_subject = is_subject and not is_particular(statement.text, set(terms(thing.name)))
            yield statement.span, Bearing.SUBJECT if is_subject else Bearing.NAMES


def _role(parsed: ParsedText, thing: Thing, use: _Use, before: str, embed: Embed) -> Span | None:
    """The name with the words in apposition to it: "the shipping firm Norvale", "Tess Oduya, the pilot"."""
    if after := _ROLE_AFTER.match(parsed.text, use.span.end, use.statement.span.end):
        return None if before else Span(use.span.start, after.end())
    if not (found := _ROLE_BEFORE.fullmatch(before)) or leans(before):
        return None
    # Words that open a sentence and run straight into a name describe it, unless one of them is a verb.
    said = found[1].split()
    is_a_noun = len(said) > 1 and not re.search(r"(?:ing|ly|[^s]s) $|(?<![\w-])[a-z]+ed |\B- ", found[1])
    is_plain = SMALL_WORDS.isdisjoint(word.lower() for word in said if word.islower() or word == said[0])
    is_whole = parsed.text[use.span.end : use.span.end + 2].lstrip(" ").islower() or parsed.text.startswith(
        ",", use.span.end
    )
    is_a_role_here = (
        is_a_noun
        and is_plain
        and is_whole
        and (thing.kind == "person" if said[-1].istitle() else is_a_role(said[-1], embed))
    )
    return Span(use.statement.span.start, use.span.end) if is_a_role_here else None
