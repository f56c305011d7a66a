"""Choose and arrange the sentences of one entity's card."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from vouch.records import ServedText
from vouch.store.wiki.articles import Disagreement, DraftSection, Place
from vouch.store.wiki.topics import Name
from vouch.text.blocks import unwrap
from vouch.text.lexicon import SHORT_HONORIFIC
from vouch.text.words import terms
from vouch.wiki.graph.kinds import Bearing
from vouch.wiki.graph.lexicon import FUNCTION_WORDS
from vouch.wiki.graph.profiles import Profile
from vouch.wiki.graph.quotable import is_quotable

Paragraphs = tuple[tuple[Place, ...], ...]

_MOST_SECTIONS, _MOST_IN_A_SECTION, _MOST_FROM_A_DOCUMENT, _MOST_RELATIONS = 4, 4, 3, 5
_SHARED_WORDS_OF_A_REPEAT = 0.5
_UNINTRODUCED = re.compile(
    rf"\b(?:{SHORT_HONORIFIC})\b|^[^,]{{0,40}}\b(?:its|his|her|their)\b"
    r"|\b[Tt]he (?:[a-z]+ )?(?:club|company|firm|group)\b(?! [A-Z])"
)
_IDEAL_CHARS = 140
# With this many sentences that say something of the entity, those that only name it are left out.
_ENOUGH_TELLING = 8
_LATENESS_IF_ABSENT, _CHARS_A_STEP = 3, 25
_OF_THE_MOMENT = re.compile(r"\b(?:\w{3,6}day|tonight|(?:last|this|next) (?:night|week|month)|said|says|told)\b|[\"“]")


@dataclass(frozen=True)
class CardInputs:
    """`links` holds the kind and other end of the relation that a sentence states; `topics` is by version."""

    profile: Profile
    bearings: Mapping[Place, int]
    links: Mapping[Place, tuple[str, int]]
    topics: Mapping[int, Name | None]
    disputes: tuple[Disagreement, ...]


def weakest_lead(profile: Profile) -> Bearing:
    """What a tool does says well enough what it is. A person or a body needs a role."""
    return Bearing.INTRODUCES if profile.kind in ("person", "organisation") else Bearing.CHARACTERISES


def write_card(inputs: CardInputs, texts: Mapping[int, ServedText]) -> tuple[DraftSection, ...]:
    """A lead that says what the entity is, what each topic's documents say of it, and its relations."""
    card = _Card(inputs, texts)
    sections = [DraftSection(None, card.lead())]
    relations = card.relations()
    sections += card.by_topic()
    if relations:
        sections.append(DraftSection(Name("Relations", texts[relations[0][0].version_id].document_id), relations))
    return tuple(sections)


class _Card:
    def __init__(self, inputs: CardInputs, texts: Mapping[int, ServedText]) -> None:
        self._inputs, self._texts = inputs, texts
        places = (place for place in (*inputs.bearings, *inputs.links) if place.version_id in texts)
        self._words = {place: unwrap(place.span.of(texts[place.version_id].text)) for place in places}
        own = set(terms(inputs.profile.name.text))
        self._terms = {place: set(terms(words)) - own for place, words in self._words.items()}
        self._focus = {each.version_id: each.times for each in inputs.profile.mentions}
        self._ranked = sorted((place for place in inputs.bearings if place in self._words), key=self._rank)
        self._taken: list[Place] = []

    def lead(self) -> Paragraphs:
        bearings = self._inputs.bearings
        introducing = [place for place in self._ranked if bearings[place] >= weakest_lead(self._inputs.profile)]
        first = self._take(sorted(introducing, key=self._rank_as_lead), 1)
        general = (place for place in self._ranked if bearings[place] in (Bearing.DEFINES, Bearing.CHARACTERISES))
        return _paragraphs([*first, *self._take(general, 2)])

    def relations(self) -> Paragraphs:
        """A sentence for each relation that the lead has not stated, the most often stated first."""
        links = self._inputs.links
        stated, times = {links.get(place) for place in self._taken}, Counter(links.values())
        stating = defaultdict(list)
        for place in sorted((place for place in links if place in self._words), key=self._rank):
            if links[place] not in stated and is_quotable(self._words[place], opens_document=False):
                stating[links[place]].append(place)
        ranked = sorted(stating, key=lambda link: -times[link])[:_MOST_RELATIONS]
        return tuple((place,) for link in ranked for place in self._take(stating[link], 1))

    def by_topic(self) -> list[DraftSection]:
        """A section for each topic that has two things to say. What remains goes into one more."""
        telling = [place for place in self._ranked if self._inputs.bearings[place] > Bearing.NAMES]
        pool = [
            place
            for place in (telling if len(telling) >= _ENOUGH_TELLING else self._ranked)
            if place not in self._taken
        ]
        filed = defaultdict(list)
        for place in pool:
            filed[self._inputs.topics[place.version_id]].append(place)
        names = sorted((name for name in filed if name and len(filed[name]) > 1), key=lambda name: -len(filed[name]))
        sections, rest = [], []
        for name in names[:_MOST_SECTIONS]:
            if len(chosen := self._take(filed[name], _MOST_IN_A_SECTION)) > 1:
                sections.append(DraftSection(name, _paragraphs(sorted(chosen, key=self._reading_order))))
            else:
                rest += chosen
        unfiled = (place for place in pool if self._inputs.topics[place.version_id] not in names)
        if rest := rest + self._take(unfiled, _MOST_SECTIONS - len(sections)):
            name = Name("In other topics" if sections else "Details", self._texts[rest[0].version_id].document_id)
            sections.append(DraftSection(name, _paragraphs(sorted(rest, key=self._reading_order))))
        return sections

    def _take(self, places: Iterable[Place], most: int) -> list[Place]:
        chosen: list[Place] = []
        for place in places:
            crowded = sum(each.version_id == place.version_id for each in chosen) >= _MOST_FROM_A_DOCUMENT
            if len(chosen) < most and not crowded and not any(self._repeats(place, each) for each in self._taken):
                chosen.append(place)
                self._taken.append(place)
        return chosen

    def _repeats(self, one: Place, other: Place) -> bool:
        shared = len(self._terms[one] & self._terms[other])
        return shared >= _SHARED_WORDS_OF_A_REPEAT * min(len(self._terms[one]), len(self._terms[other]))

    def _reading_order(self, place: Place) -> tuple[float, Place]:
        return -self._texts[place.version_id].tier.weight, place

    def _rank(self, place: Place) -> tuple[float, float, Place]:
        """Most trusted first; then lasting facts, from documents that dwell on the entity."""
        words = self._words[place]
        # The weights here and in `_rank_as_lead` are set by hand, in steps of one bearing.
        dwelling = min(self._focus[place.version_id], 8) / 4
        merit = min(self._inputs.bearings.get(place, 0), Bearing.CHARACTERISES) + dwelling
        merit -= bool(_OF_THE_MOMENT.search(words)) + 1.5 * bool(_UNINTRODUCED.search(words))
        merit -= abs(len(words) - _IDEAL_CHARS) / 200
        return -self._texts[place.version_id].tier.weight, -merit, place

    def _rank_as_lead(self, place: Place) -> tuple[float, float, Place]:
        """A definition beats an aside, and the name should come whole and early."""
        trust, demerit, _ = self._rank(place)
        at = self._words[place].find(self._inputs.profile.name.text)
        lateness = 0.0
        if self._inputs.bearings[place] != Bearing.DEFINES:
            lateness = _LATENESS_IF_ABSENT if at < 0 else at / _CHARS_A_STEP
        # After "of" or "against", the sentence is about someone else.
        lateness += not FUNCTION_WORDS.isdisjoint(set(self._words[place][: max(at, 0)].split()) - {"and", "the"})
        return trust, demerit + lateness - 2 * self._inputs.bearings[place] - (place in self._inputs.links), place


def _paragraphs(places: Iterable[Place]) -> Paragraphs:
    """A paragraph holds sentences of one document, in their order there."""
    return tuple(tuple(sorted(group)) for _, group in groupby(places, lambda place: place.version_id))
