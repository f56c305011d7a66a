"""Compile a card for each prominent entity whose input hash has changed. No model is needed."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from vouch.records import Span, sha256
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.wiki import articles, entities, relations, topics
from vouch.store.wiki.articles import Disagreement, Draft, Place
from vouch.store.wiki.entities import Mention
from vouch.store.wiki.topics import CommonVersion
from vouch.wiki.graph.card_writing import CardInputs, is_a_setting, write_card
from vouch.wiki.graph.extracting import RULES_VERSION, Bearing
from vouch.wiki.graph.profiles import Profile, profiles_of, public_id
from vouch.workspace import Workspace

# Raise this when the same inputs would give a different card.
CARD_VERSION = 2
MOST_CARDS = 500
FEWEST_DOCUMENTS = 2
FEWEST_STATEMENTS = 3
_MOST_DOCUMENTS_READ = 60


def compile_cards(ws: Workspace, mentions: Sequence[Mention]) -> int:
    """Each card is committed as it is done. Returns how many were compiled. The caller holds the wiki's lock."""
    with ws.store.read() as db:
        revisions = {key: each for key, each in articles.in_service(db).items() if each.kind == "entity"}
        common = {each.version_id: each for each in topics.common_versions(db).values()}
        masks = serving.masks_of(db, list(common))
        wanted = {public_id(each.profile.id): each for each in _prominent(db, mentions, common)}
    if retired := [key for key in revisions if key not in wanted]:
        with ws.store.write() as db:
            articles.retire(db, retired)
    compiled = 0
    for key, inputs in wanted.items():
        facts = {x.version_id: _facts_hash(common[x.version_id], masks[x.version_id]) for x in inputs.profile.mentions}
        input_hash = _hash(inputs, facts)
        if key not in revisions or revisions[key].input_hash != input_hash:
            with ws.store.read() as db:
                texts = serving.served_texts(db, _worth_reading(inputs, common), None)
            draft = Draft(write_card(inputs, texts), tuple(facts), inputs.disputes, facts)
            with ws.store.write() as db:
                articles.add_revision(db, key, "entity", inputs.profile.name, input_hash, draft, ws.now())
            compiled += 1
    return compiled


def _prominent(db: Connection, mentions: Sequence[Mention], common: Mapping[int, CommonVersion]) -> list[CardInputs]:
    """Those that several documents name, and that some sentence introduces: a card has to say what its subject is."""
    profiles = {key: each for key, each in profiles_of(mentions).items() if each.document_count >= FEWEST_DOCUMENTS}
    disputes = defaultdict(list)
    for dispute in articles.disagreements(db):
        for side in (dispute.claim, dispute.against):
            disputes[side.version_id].append((side.span, dispute))

    def disputed(place: Place) -> list[Disagreement]:
        return [dispute for span, dispute in disputes.get(place.version_id, ()) if span.overlaps(place.span)]

    said: dict[int, dict[Place, int]] = defaultdict(dict)
    linked: dict[int, dict[Place, tuple[str, int]]] = defaultdict(dict)
    contested = defaultdict(set)
    for key, place, bearing in entities.statements_of(db, list(profiles)):
        contested[key].update(against := disputed(place))
        if not against:
            said[key][place] = bearing
    for subject, kind, other, place in relations.common(db):
        if not disputed(place):
            linked[subject][place], linked[other][place] = (kind, other), (kind, subject)
    chosen = [profiles[key] for key, bearings in said.items() if _has_enough_to_say(bearings, profiles[key])]
    chosen = [each for each in chosen if all(mention.version_id in common for mention in each.mentions)]
    return [
        CardInputs(profile, said[profile.id], linked[profile.id], tuple(sorted(contested[profile.id])))
        for profile in sorted(chosen, key=lambda each: (-each.document_count, each.id))[:MOST_CARDS]
    ]


def _has_enough_to_say(bearings: Mapping[Place, int], profile: Profile) -> bool:
    """Some page has to say what it is, and others more. A headword's own entry says much."""
    # Manuals include one paragraph in many pages, and its length tells it well enough.
    counts = Counter(bearing for bearing, _ in {(bearing, at.end - at.start) for at, bearing in bearings.items()})
    if counts[Bearing.HEADWORD]:
        others = counts[Bearing.SUBJECT] + counts[Bearing.NAMES] * is_a_setting(profile)
        return others > 1 or (profile.kind == "tool" and profile.document_count > FEWEST_DOCUMENTS and others > 0)
    is_defined = counts[Bearing.DEFINES] or counts[Bearing.INTRODUCES]
    return bool(is_defined) and counts[Bearing.SUBJECT] >= FEWEST_STATEMENTS


def _facts_hash(version: CommonVersion, masks: Sequence[Span]) -> str:
    return sha256(
        json.dumps([version.version_id, version.url, version.content_hash, version.title, version.tier, masks])
    )


def _hash(inputs: CardInputs, facts: Mapping[int, str]) -> str:
    name = inputs.profile.name
    subject = CARD_VERSION, RULES_VERSION, name.text, name.document_id, inputs.profile.kind
    said = [*inputs.bearings.items()], [*inputs.links.items()], inputs.disputes
    return sha256(json.dumps([subject, sorted(facts.items()), said]))


def _worth_reading(inputs: CardInputs, common: Mapping[int, CommonVersion]) -> list[int]:
    ranked = sorted(inputs.bearings, key=lambda at: (-inputs.bearings[at], -common[at.version_id].tier.weight))
    best = list(dict.fromkeys(place.version_id for place in ranked))[:_MOST_DOCUMENTS_READ]
    return list({*best, *(place.version_id for place in list(inputs.links)[:_MOST_DOCUMENTS_READ])})
