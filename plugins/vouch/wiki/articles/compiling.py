"""Compile the articles whose input hash has changed. The caller holds the wiki's lock."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from vouch.records import Span, sha256
from vouch.store.access import serving
from vouch.store.catalogue import editions
from vouch.store.vetting.contested import contested_spans
from vouch.store.wiki import articles, filing, topics
from vouch.store.wiki.articles import PROSE, Disagreement, Draft, DraftSection, Quotation
from vouch.store.wiki.topics import CommonVersion, Member, StoredTopic
from vouch.text.blocks import unwrap
from vouch.wiki.articles.composing import compose
from vouch.wiki.articles.llm_prose import Writer
from vouch.wiki.articles.subject import Subject
from vouch.wiki.entries import GLOSSARY
from vouch.wiki.material import load_material
from vouch.wiki.topics.naming import parts_of
from vouch.workspace import Workspace

# Raise this when the same documents would give a different page: every article is then compiled again.
COMPILER_VERSION = 3
_MOST_DOCUMENTS_READ = 120
_DOCUMENTS_FOR_AN_OVERVIEW = 40


@dataclass(frozen=True)
class _Inputs:
    """Members are most trusted and then nearest first, and `subtopics` largest first.

    `heads` are the versions that introduce it and its parent.

    `facts_hashes` has each member's share of `hash`, by version, and for a parent those of its sub-topics' members.
    """

    topic: StoredTopic
    members: list[Member]
    heads: list[int]
    glossaries: list[int]
    is_vague: bool
    disagreements: list[Disagreement]
    subtopics: list["_Inputs"]
    facts_hashes: dict[int, str]
    hash: str


def compile_changed(ws: Workspace) -> int:
    """Each article is committed as it is done, so an interrupted run resumes. Returns how many were compiled."""
    with ws.store.read() as db:
        revisions, live, members = articles.in_service(db), topics.live(db), topics.members(db)
        common, disagreements = topics.common_versions(db), articles.disagreements(db)
        masks = serving.masks_of(db, [each.version_id for each in common.values()])
        contested = contested_spans(db, [each.version_id for each in common.values()])
    current = [
        m for key, m in members.items() if key in common and common[key].version_id == m.version_id and not m.stray
    ]
    writer, compiled = Writer(ws), 0
    wanted = _gather(live, current, common, masks, contested, disagreements, writer.model)
    for key, inputs in wanted.items():
        unchanged = key in revisions and revisions[key].input_hash == inputs.hash
        # One whose wording failed is tried again, and gets a revision only if that works.
        if unchanged and (writer.failure or not revisions[key].wording_failure):
            continue
        draft = writer.reword(_draft(ws, inputs))
        if not (unchanged and draft.wording_failure):
            draft = replace(draft, facts_hashes=inputs.facts_hashes)
            name = inputs.topic.name and replace(inputs.topic.name, text=_title(inputs.topic))
            with ws.store.write() as db:
                articles.add_revision(db, key, "topic", name, inputs.hash, draft, ws.now())
            compiled += 1
    if retired := [key for key, revision in revisions.items() if revision.kind == "topic" and key not in wanted]:
        with ws.store.write() as db:
            articles.retire(db, retired)
    return compiled


def _gather(
    live: Sequence[StoredTopic],
    members: Sequence[Member],
    common: Mapping[str, CommonVersion],
    masks: Mapping[int, Sequence[Span]],
    contested: Mapping[int, Sequence[Span]],
    disagreements: Sequence[Disagreement],
    language_model: str | None,
) -> dict[str, _Inputs]:
    """Each topic's inputs, sub-topics before their parents."""
    members_of, disagreements_of = defaultdict(list), defaultdict(list)
    disputes_over = defaultdict(list)
    for member in sorted(members, key=lambda m: (-common[m.document_id].tier.weight, -m.similarity, m.document_id)):
        members_of[member.topic_id].append(member)
    by_document = {member.document_id: member for member in members}
    topic_of = {member.version_id: member.topic_id for member in members}
    for each in disagreements:
        for place in (each.claim, each.against):
            disputes_over[place.version_id].append(each)
        for topic_id in {topic_of.get(each.claim.version_id), topic_of.get(each.against.version_id)}:
            disagreements_of[topic_id].append(each)

    def facts_hash(member: Member) -> str:
        version = common[member.document_id]
        # The version's id counts as well as its hash: text that comes back is a new version, and spans point at one.
        where = version.document_id, version.version_id, version.url
        marked = masks[version.version_id], contested[version.version_id], disputes_over.get(version.version_id)
        return sha256(json.dumps([*where, version.content_hash, version.title, version.tier, *marked]))

    found: dict[str, _Inputs] = {}
    by_title, manual_of = {(each.source_id, _title(each)): each for each in live}, {x.id: x.source_id for x in live}
    glossaries = defaultdict(list)
    for member in members:
        if manual_of.get(member.topic_id) and GLOSSARY.search(common[member.document_id].title):
            glossaries[manual_of[member.topic_id]].append(member)
    subjects = Counter((topic.source_id, parts_of(_title(topic))[1]) for topic in live)
    for topic in sorted(live, key=lambda topic: topic.parent_id is None):
        own, disputes = members_of[topic.id], disagreements_of[topic.id]
        below = sorted((x for x in found.values() if x.topic.parent_id == topic.id), key=lambda x: -len(x.members))
        name = topic.name and (topic.name.text, topic.name.document_id)
        # "Ray Core API" is introduced by "Ray Core", wherever that is filed.
        wider = by_title.get((topic.source_id, _title(topic).rpartition(" ")[0])) if topic.source_id else None
        named = (each.head_id for each in live if each.id in (topic.id, topic.parent_id) or each is wider)
        heads = [by_document[key] for key in named if key in by_document]
        facts = {member.version_id: facts_hash(member) for member in (*own, *heads, *glossaries[topic.source_id])}
        is_vague = topic.source_id is not None and subjects[topic.source_id, parts_of(_title(topic))[1]] > 1
        is_vague = is_vague or bool(wider and not parts_of(_title(topic))[0] and " " in _title(wider))
        models = COMPILER_VERSION, topic.model, language_model
        parts = [
            models,
            name,
            topic.edited_label,
            topic.source_id,
            is_vague,
            sorted(facts.items()),
            [(x.topic.id, x.hash) for x in below],
        ]
        facts |= {key: value for x in below for key, value in x.facts_hashes.items()}
        introducing, defining = ([each.version_id for each in x] for x in (heads, glossaries[topic.source_id]))
        found[topic.id] = _Inputs(
            topic, own, introducing, defining, is_vague, disputes, below, facts, sha256(json.dumps(parts))
        )
    return found


def _draft(ws: Workspace, inputs: _Inputs) -> Draft:
    sections = compose(_subject(ws, inputs))
    # Where no author introduces it, its sub-topics say what it is, and its own pages are only those left over.
    at = len(sections) if inputs.topic.head_id else 1
    sections = (*sections[:at], *_summaries(ws, inputs, sections), *sections[at:])
    return Draft(sections, tuple(inputs.facts_hashes), tuple(inputs.disagreements))


def _subject(ws: Workspace, inputs: _Inputs) -> Subject:
    # A sentence in dispute is shown beside what disputes it, and never as plain fact.
    barred = defaultdict(list)
    for each in chain(inputs.disagreements, *(part.disagreements for part in inputs.subtopics)):
        for place in (each.claim, each.against):
            barred[place.version_id].append(place.span)
    own, manual = [member.version_id for member in inputs.members[:_MOST_DOCUMENTS_READ]], inputs.topic.source_id
    in_turn = (member for rank in zip_longest(*(x.members for x in inputs.subtopics)) for member in rank if member)
    below = [member.version_id for member in islice(in_turn, _DOCUMENTS_FOR_AN_OVERVIEW)]
    loaded = {
        each.served.version_id: each
        for each in load_material(ws, list(dict.fromkeys([*own, *inputs.heads, *inputs.glossaries, *below])))
    }
    with ws.store.read() as db:
        replaced = filing.replaced_versions(db, own)
        earlier = serving.once_served_texts(db, list(replaced.values()))
        team = filing.team_sources(db) - {manual, *editions.other_versions(db, manual)} if manual else set()
    return Subject(
        _title(inputs.topic),
        [loaded[key] for key in own if key in loaded],
        [loaded[key] for key in inputs.heads if key in loaded],
        [loaded[key] for key in below if key in loaded],
        [loaded[key] for key in inputs.glossaries if key in loaded],
        manual is not None,
        inputs.is_vague,
        frozenset(key for key, each in loaded.items() if each.served.source_id in team),
        barred,
        {key: earlier[before] for key, before in replaced.items() if before in earlier},
    )


def _summaries(ws: Workspace, inputs: _Inputs, own: Sequence[DraftSection]) -> tuple[DraftSection, ...]:
    """For each sub-topic, its lead if that says something new."""
    if not inputs.subtopics:
        return ()
    quoted = [each for section in own for each in section.paragraphs]
    with ws.store.read() as db:
        revisions, openings = articles.in_service(db), {}
        for below in inputs.subtopics:
            prose = (
                part for part in articles.draft_of(db, revisions[below.topic.id].id).sections if part.role in PROSE
            )
            openings[below.topic] = {each: part.role for part in prose for each in part.paragraphs[:2]}
        considered = [*quoted, *chain.from_iterable(openings.values())]
        texts = serving.served_texts(db, [each.places[0].version_id for each in considered], None)

    def words(quotation: Quotation) -> set[str]:
        return {unwrap(at.span.of(texts[at.version_id].text)) for at in quotation.places if at.version_id in texts}

    sections, said = [], {text for each in quoted for text in words(each)}
    # Where some have a lead, the others are better described by what they cover than by one of their pages.
    roles = ("lead",) if any("lead" in each.values() for each in openings.values()) else PROSE
    for topic, paragraphs in openings.items():
        new = [each for each, role in paragraphs.items() if role in roles and said.isdisjoint(words(each))][:1]
        sections.append(DraftSection(topic.name, tuple(new), topic.id, role=paragraphs[new[0]] if new else "lead"))
        said.update(*map(words, new))
    return tuple(sections)


def _title(topic: StoredTopic) -> str:
    return topic.edited_label or (topic.name.text if topic.name else "")
