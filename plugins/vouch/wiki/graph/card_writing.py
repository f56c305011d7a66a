"""Choose and arrange the quotations of one entity's card."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vouch.records import ServedText
from vouch.store.wiki.articles import Disagreement, DraftSection, Place, Quotation, Role
from vouch.text.blocks import unwrap
from vouch.text.language import language_of
from vouch.text.words import terms, words
from vouch.wiki.entries import entries_of
from vouch.wiki.excerpts import LEAST_TASK_MERIT, Excerpt, is_particular, opening, recipes, run_from, section_openings
from vouch.wiki.graph.extracting import Bearing
from vouch.wiki.graph.profiles import Profile
from vouch.wiki.statements import ParsedText, is_personal, stands_alone

_MOST_POINTS, _MOST_FROM_A_DOCUMENT, _MOST_RELATIONS, _MOST_TASKS = 6, 2, 4, 2
_SHARED_WORDS_OF_A_REPEAT = 0.6
_IDEAL_CHARS, _LEAD_CHARS = 140, 360
_LANGUAGE_CHARS = 2_000


@dataclass(frozen=True)
class CardInputs:
    """`links` holds the kind and other end of the relation that a sentence states."""

    profile: Profile
    bearings: Mapping[Place, int]
    links: Mapping[Place, tuple[str, int]]
    disputes: tuple[Disagreement, ...]


def write_card(inputs: CardInputs, texts: Mapping[int, ServedText]) -> tuple[DraftSection, ...]:
    """A definition, what other pages say of the entity, and its relations."""
    card = _Card(inputs, texts)
    lead, relations = card.lead(), card.relations()
    parts: dict[Role, tuple[Quotation, ...]] = {"tasks": card.tasks(), "pages": card.points(), "relations": relations}
    sections = (DraftSection(None, quotations, role=role) for role, quotations in parts.items())
    return DraftSection(None, lead, role="lead"), *(each for each in sections if each.paragraphs)


def is_a_setting(profile: Profile) -> bool:
    return profile.kind == "concept" and bool(re.search(r"\w[._]\w", profile.name.text))


class _Card:
    def __init__(self, inputs: CardInputs, texts: Mapping[int, ServedText]) -> None:
        languages = {key: language_of(each.text[:_LANGUAGE_CHARS]) for key, each in texts.items()}
        usual = max(sorted(set(languages.values())), key=list(languages.values()).count, default="")
        # A translation would say it all again.
        self._inputs, self._texts = inputs, {key: each for key, each in texts.items() if languages[key] == usual}
        self._own = set(terms(inputs.profile.name.text))
        self._focus = {each.version_id: each.times for each in inputs.profile.mentions}
        self._taken: list[Place] = []
        self._own_page: ParsedText | None = None

    def lead(self) -> tuple[Quotation, ...]:
        bearings = self._inputs.bearings
        leads = [
            place for place in bearings if place.version_id in self._texts and bearings[place] >= Bearing.INTRODUCES
        ]
        # Of the ways in which it is introduced, the one whose words the others use too.
        usual = Counter(term for place in leads for term in self._terms(place))

        introductions = sum(bearings[place] == Bearing.INTRODUCES for place in leads)
        is_introduced = self._inputs.profile.kind == "person" and introductions > 1

        def merit(place: Place) -> tuple[float, ...]:
            served, own = self._texts[place.version_id], self._terms(place)
            is_its_page = self._own <= set(terms(served.title)) and len(words(served.title)) <= len(self._own) + 4
            is_usual = sum(usual[term] for term in own) / max(1, len(own)) + len(own) / 4
            wording = is_usual if bearings[place] == Bearing.INTRODUCES else min(self._focus[place.version_id], 20)
            # Several pages' word for a person outweighs one page's remark.
            is_best_kind = (
                bearings[place] == Bearing.INTRODUCES if is_introduced else bearings[place] >= Bearing.DEFINES
            )
            return (
                is_best_kind,
                served.tier.weight,
                bearings[place],
                is_its_page,
                wording,
                -place.start,
            )

        if not leads:
            return ()
        best = max(leads, key=merit)
        found = (Quotation((best,)),) if bearings[best] == Bearing.INTRODUCES else self._definition(best)
        self._taken += (place for each in found for place in each.places)
        return found

    def tasks(self) -> tuple[Quotation, ...]:
        """A command's own page shows how it is used."""
        shown = (each for each in recipes(self._own_page) if each.merit > LEAST_TASK_MERIT) if self._own_page else ()
        return tuple(each.quotation for each in sorted(shown, key=lambda each: -each.merit)[:_MOST_TASKS])

    def relations(self) -> tuple[Quotation, ...]:
        """A sentence for each relation, the most often stated first."""
        links = self._inputs.links
        times, stating = Counter(links.values()), dict[tuple[str, int], Place]()
        for place in sorted(
            (place for place in links if place.version_id in self._texts and self._inputs.bearings.get(place)),
            key=self._rank,
        ):
            said = self._words(place)
            if (
                stands_alone(said)
                and self._own <= set(terms(said))
                and not (is_particular(said, self._own) or is_personal(said))
            ):
                stating.setdefault(links[place], place)
        return self._take((stating[link] for link in sorted(stating, key=lambda link: -times[link])), _MOST_RELATIONS)

    def points(self) -> tuple[Quotation, ...]:
        """A sentence that names a setting at all says something of it. One that names a word or a person may not."""
        passed_over = [Bearing.INTRODUCES, *([] if is_a_setting(self._inputs.profile) else [Bearing.NAMES])]
        bearings = self._inputs.bearings
        places = (place for place in bearings if place.version_id in self._texts and bearings[place] not in passed_over)
        return self._take(
            sorted((each for each in places if stands_alone(self._words(each))), key=self._rank), _MOST_POINTS
        )

    def _definition(self, place: Place) -> tuple[Quotation, ...]:
        """With the sentences that carry it on. An entry's stands under its term, and brings its default."""
        parsed = ParsedText(self._texts[place.version_id])
        entry = next((each for each in entries_of(parsed) if each.description == place.span), None)
        statement = next((each for each in parsed.statements() if each.span.end == place.end), None)
        spans = (place.span, *(run_from(parsed, statement, enough_chars=_LEAD_CHARS)[1:] if statement else ()))
        if entry and entry.default and entry.default not in spans:
            spans += (entry.default,)
        if entry and entry.kind == "command" and (line := opening(parsed)):
            self._own_page = parsed
            described = next((each for each in section_openings(parsed) if not each.heading), None)
            adds = described and len(set(terms(described.text)) - set(terms(line.text))) > 2
            return tuple(each.quotation for each in (line, described if adds else None) if each)
        return (Excerpt(parsed, spans, entry.term if entry else None).quotation,)

    def _take(self, places: Iterable[Place], most: int) -> tuple[Quotation, ...]:
        """Each document's sentences together, in their order there."""
        chosen: dict[int, list[Place]] = {}
        for place in places:
            has_room = (
                sum(map(len, chosen.values())) < most and len(chosen.get(place.version_id, ())) < _MOST_FROM_A_DOCUMENT
            )
            if has_room and not any(self._repeats(place, each) for each in self._taken):
                chosen.setdefault(place.version_id, []).append(place)
                self._taken.append(place)
        return tuple(Quotation((place,)) for each in chosen.values() for place in sorted(each))

    def _words(self, place: Place) -> str:
        return unwrap(place.span.of(self._texts[place.version_id].text))

    def _terms(self, place: Place) -> set[str]:
        return set(terms(self._words(place))) - self._own

    def _repeats(self, one: Place, other: Place) -> bool:
        ours, theirs = self._terms(one), self._terms(other)
        is_an_introduction = self._inputs.bearings.get(other) == Bearing.INTRODUCES
        return len(ours & theirs) >= _SHARED_WORDS_OF_A_REPEAT * (
            len(ours) if is_an_introduction else min(len(ours), len(theirs))
        )

    def _rank(self, place: Place) -> tuple[float, float, Place]:
        """Most trusted first; then what has the entity as its subject, early in a document that dwells on it."""
        served = self._texts[place.version_id]
        merit = (
            2 * min(self._inputs.bearings.get(place, 0), Bearing.SUBJECT)
            + min(self._focus.get(place.version_id, 0), 8) / 4
        )
        merit += bool(self._own & set(terms(served.title))) + (place.start < 4 * _IDEAL_CHARS)
        return -served.tier.weight, abs(place.end - place.start - _IDEAL_CHARS) / 200 - merit, place
