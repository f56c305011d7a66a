"""Read one text for its entities and relations. A pure function of the text, with no model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from vouch.records import Span
from vouch.store.wiki.entities import EntityKind, Named
from vouch.store.wiki.relations import Stated
from vouch.text.blocks import split_blocks, unwrap
from vouch.text.masks import MASK
from vouch.text.sentences import split_sentences
from vouch.wiki.graph.kinds import BYLINE, Bearing, bearing_of, could_be_a_person, kind_of
from vouch.wiki.graph.lexicon import PARTICLES
from vouch.wiki.graph.linking import End, relations_in
from vouch.wiki.graph.names import NUMBERED, Occurrence, find_names, initials, key_of
from vouch.wiki.graph.quotable import describes_its_document, is_quotable

# Raise this when the same text would give other results: every version is then read again.
RULES_VERSION = 1
MOST_SENTENCES = 5000
MOST_ENTITIES = 200
_LONGEST_SENTENCE_CHARS = 1000
_MOST_STATEMENTS = 4
_BYLINE_WITHIN, _ABSTRACT_WITHIN = 3, 30
_MOST_OCCURRENCES_JUDGED = 40


@dataclass(frozen=True)
class Extraction:
    entities: tuple[Named, ...]
    relations: tuple[Stated, ...]


def extract(text: str) -> Extraction:
    """`text` is masked already, and a sentence that touches a mask is not read."""
    clear = (x for x in split_sentences(text) if x.end - x.start <= _LONGEST_SENTENCE_CHARS and MASK not in x.of(text))
    spans = list(islice(clear, MOST_SENTENCES))
    if title := _designation(text):
        spans.insert(0, title)
    sentences = [span.of(text).replace("\n", " ") for span in spans]
    groups = _merged(find_names(sentences), sentences)
    kept = sorted(groups, key=lambda key: -len(groups[key]))[:MOST_ENTITIES]
    named = [_named(key, groups[key], sentences, spans) for key in kept]
    subject = next((each for each in named if title and each.span.start == title.start), None)
    placed = sorted(
        ((x.sentence, End(each.key, x.span, each.kind)) for each in named for x in groups[each.key]),
        key=lambda pair: (pair[0], pair[1].span),
    )
    ends_in = {number: [end for _, end in pairs] for number, pairs in groupby(placed, lambda pair: pair[0])}
    # From the last sentence to the first, so that a relation keeps the span that states it first.
    stated = {
        (one.key, kind, other.key): spans[number]
        for number, ends in reversed(ends_in.items())
        for one, kind, other in relations_in(sentences[number], ends)
    }
    if title and subject:
        named[named.index(subject)] = replace(subject, statements=_self_description(sentences, spans))
        for number, end in placed:
            if number <= _BYLINE_WITHIN and end.kind == "person" and BYLINE.match(sentences[number]):
                credit = Span(title.start, spans[number].end)
                if MASK not in credit.of(text):
                    stated[subject.key, "created by", end.key] = credit
    return Extraction(tuple(named), tuple(Stated(*edge, span) for edge, span in stated.items()))


def _designation(text: str) -> Span | None:
    """The title of a numbered document, such as a standard, which others cite by that number."""
    first = next(iter(split_blocks(text[:_LONGEST_SENTENCE_CHARS])), None)
    title = first.span.of(text) if first and first.kind == "heading" else ""
    return first.span if first and NUMBERED.match(title) and MASK not in title else None


def _self_description(sentences: Sequence[str], spans: Sequence[Span]) -> tuple[tuple[Span, int], ...]:
    """Its first sentences about "this document"."""
    own = (at for at, each in enumerate(sentences[:_ABSTRACT_WITHIN]) if describes_its_document(unwrap(each)))
    return tuple((spans[at], int(Bearing.DEFINES)) for at in islice(own, 2))


def _merged(occurrences: Sequence[Occurrence], sentences: Sequence[str]) -> dict[str, list[Occurrence]]:
    """By full name. A short form joins the one name that it fits, and is dropped if it fits several."""
    groups = defaultdict(list)
    for each in occurrences:
        groups[key_of(each.text)].append(each)
    fits = defaultdict(set)
    for key, group in groups.items():
        for short in _short_forms(group, sentences):
            fits[short].add(key)
    merged = {key: list(group) for key, group in groups.items() if key and not fits[key] - {key}}
    for key, group in groups.items():
        fuller = fits[key] - {key}
        if len(fuller) == 1 and (full := fuller.pop()) in merged:
            if any(each.acronym for each in groups[full]) or not _is_a_body(group, sentences):
                merged[full] += group
            else:
                merged[key] = group
        elif key in merged and " " not in key and any(_names_nobody(each, sentences) for each in group):
            del merged[key]
    return merged


def _names_nobody(word: Occurrence, sentences: Sequence[str]) -> bool:
    """A lone surname after a title may be anyone's, and a word that follows "this" is a common noun."""
    return word.titled or sentences[word.sentence].endswith(("This ", "this "), 0, word.span.start)


def _is_a_body(group: Sequence[Occurrence], sentences: Sequence[str]) -> bool:
    """Whether a surname is used here for something else, as a firm is named after its founder."""
    return not group[0].text.isupper() and _kind(group, sentences) in ("organisation", "tool")


def _kind(group: Sequence[Occurrence], sentences: Sequence[str]) -> EntityKind | None:
    return kind_of(group[0].text, group[:_MOST_OCCURRENCES_JUDGED], sentences, surname_used=False)


def _short_forms(group: Sequence[Occurrence], sentences: Sequence[str]) -> Iterator[str]:
    name, words = group[0].text, group[0].text.split()
    yield from (key_of(each.acronym) for each in group if each.acronym)
    if len(words) == 1 or name.islower():
        return
    kind = _kind(group, sentences)
    if could_be_a_person(name) and kind in (None, "person"):
        yield key_of(words[-1])
        yield key_of(" ".join(words[next((at for at, x in enumerate(words) if x in PARTICLES), 1) :]))
        if any(each.titled for each in group):
            yield key_of(words[0])
        if len(words) > 2 and words[1].endswith("."):
            yield key_of(f"{words[0]} {words[-1]}")
    elif kind in ("organisation", "tool"):
        yield from (short.lower() for short in initials(name))


def _named(key: str, group: Sequence[Occurrence], sentences: Sequence[str], spans: Sequence[Span]) -> Named:
    first = group[0]
    surname_used = len(key.split()) > 1 and any(key.endswith(f" {key_of(each.text)}") for each in group)
    kind = kind_of(first.text, group[:_MOST_OCCURRENCES_JUDGED], sentences, surname_used)
    acronym = next((each.acronym for each in group if each.acronym), None)
    if acronym and kind == "person":
        kind = None
    acronym = acronym or next((each.text for each in group if each.text in initials(first.text)), None)
    aliases = {unwrap(each.text) for each in group} | {acronym or first.text}
    offset = spans[first.sentence].start
    return Named(
        key,
        unwrap(first.text),
        Span(offset + first.span.start, offset + first.span.end),
        kind,
        tuple(sorted(aliases - {unwrap(first.text)})),
        key_of(acronym) if acronym else None,
        len(group),
        tuple(_statements(group, sentences, spans, kind)),
    )


def _statements(
    group: Sequence[Occurrence], sentences: Sequence[str], spans: Sequence[Span], kind: EntityKind | None
) -> list[tuple[Span, int]]:
    """The sentences that say most about it and can be quoted alone, the earliest winning a tie."""
    best: dict[int, Bearing] = {}
    for each in group[:_MOST_OCCURRENCES_JUDGED]:
        sentence = sentences[each.sentence]
        if is_quotable(unwrap(sentence), opens_document=each.sentence == 0):
            best[each.sentence] = max(bearing_of(each, sentence, kind), best.get(each.sentence, Bearing.NAMES))
    return [(spans[at], int(best[at])) for at in sorted(best, key=lambda at: (-best[at], at))[:_MOST_STATEMENTS]]
