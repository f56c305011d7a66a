"""Compile the articles whose input hash has changed. The caller holds the wiki's lock."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from vouch.records import Span, sha256
from vouch.store.access import serving
from vouch.store.wiki import articles, topics
from vouch.store.wiki.articles import Disagreement, Draft, DraftSection, Place
from vouch.store.wiki.topics import CommonVersion, Member, StoredTopic
from vouch.text.blocks import unwrap
from vouch.wiki.composing import compose
from vouch.wiki.llm_prose import Writer
from vouch.wiki.material import load_material
from vouch.workspace import Workspace

# Raise this when the same documents would give a different page: every article is then compiled again.
COMPILER_VERSION = 2
_MOST_DOCUMENTS_READ = 120
_DOCUMENTS_FOR_AN_OVERVIEW = 40


@dataclass(frozen=True)
class _Inputs:
    """Members are most trusted and then nearest first, and `subtopics` largest first.

    `facts_hashes` has each member's share of `hash`, by version, and for a parent those of its sub-topics' members.
    """

    topic: StoredTopic
    members: list[Member]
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
    current = [m for key, m in members.items() if key in common and common[key].version_id == m.version_id]
    writer, compiled = Writer(ws), 0
    wanted = _gather(live, current, common, masks, disagreements, writer.model)
    for key, inputs in wanted.items():
        unchanged = key in revisions and revisions[key].input_hash == inputs.hash
        # One whose wording failed is tried again, and gets a revision only if that works.
        if unchanged and (writer.failure or not revisions[key].wording_failure):
            continue
        draft = writer.reword(_overview(ws, inputs) if inputs.subtopics else _article(ws, inputs))
        if not (unchanged and draft.wording_failure):
            draft = replace(draft, facts_hashes=inputs.facts_hashes)
            with ws.store.write() as db:
                articles.add_revision(db, key, "topic", inputs.topic.name, inputs.hash, draft, ws.now())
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
    disagreements: Sequence[Disagreement],
    language_model: str | None,
) -> dict[str, _Inputs]:
    """Each topic's inputs, sub-topics before their parents."""
    members_of, disagreements_of = defaultdict(list), defaultdict(list)
    disputes_over = defaultdict(list)
    for member in sorted(members, key=lambda m: (-common[m.document_id].tier.weight, -m.similarity, m.document_id)):
        members_of[member.topic_id].append(member)
    topic_of = {member.version_id: member.topic_id for member in members}
    for each in disagreements:
        for place in (each.claim, each.against):
            disputes_over[place.version_id].append(each)
        for topic_id in {topic_of.get(each.claim.version_id), topic_of.get(each.against.version_id)}:
            disagreements_of[topic_id].append(each)

    def facts_hash(member: Member) -> str:
        version = common[member.document_id]
        # The version's id counts as well as its hash: text that comes back is a new version, and spans point at one.
        where = version.document_id, version.version_id, version.url, member.stray
        marked = masks[version.version_id], disputes_over.get(version.version_id)
        return sha256(json.dumps([*where, version.content_hash, version.title, version.tier, *marked]))

    found: dict[str, _Inputs] = {}
    for topic in sorted(live, key=lambda topic: topic.parent_id is None):
        own, disputes = members_of[topic.id], disagreements_of[topic.id]
        below = sorted((x for x in found.values() if x.topic.parent_id == topic.id), key=lambda x: -len(x.members))
        name = topic.name and (topic.name.text, topic.name.document_id)
        facts = {member.version_id: facts_hash(member) for member in own}
        models = COMPILER_VERSION, topic.model, language_model
        parts = [models, name, sorted(facts.items()), [(x.topic.id, x.hash) for x in below]]
        facts |= {key: value for x in below for key, value in x.facts_hashes.items()}
        found[topic.id] = _Inputs(topic, own, disputes, below, facts, sha256(json.dumps(parts)))
    return found


def _article(ws: Workspace, inputs: _Inputs) -> Draft:
    quotable = [member for member in inputs.members if not member.stray] or inputs.members
    sections = _compose(ws, inputs, quotable[:_MOST_DOCUMENTS_READ], body=True)
    return Draft(sections, tuple(inputs.facts_hashes), tuple(inputs.disagreements))


def _overview(ws: Workspace, inputs: _Inputs) -> Draft:
    """A definition if there is one, then for each sub-topic the first paragraph there that says something new."""
    nearest = [member for rank in zip_longest(*(x.members for x in inputs.subtopics)) for member in rank if member]
    lead = _compose(ws, inputs, nearest[:_DOCUMENTS_FOR_AN_OVERVIEW], body=False) or (DraftSection(None, ()),)
    with ws.store.read() as db:
        revisions = articles.in_service(db)
        openings = {
            each.topic: [part.paragraphs[0] for part in articles.draft_of(db, revisions[each.topic.id].id).sections[:2]]
            for each in inputs.subtopics
        }
        considered = [*lead[0].paragraphs, *chain.from_iterable(openings.values())]
        texts = serving.served_texts(db, [paragraph[0].version_id for paragraph in considered], None)

    def words(paragraph: Sequence[Place]) -> set[str]:
        return {unwrap(place.span.of(texts[place.version_id].text)) for place in paragraph if place.version_id in texts}

    sections, said = [*lead], {text for paragraph in lead[0].paragraphs for text in words(paragraph)}
    for topic, paragraphs in openings.items():
        if paragraph := next((each for each in paragraphs if said.isdisjoint(words(each))), None):
            sections.append(DraftSection(topic.name, (paragraph,), topic.id))
            said |= words(paragraph)
    return Draft(tuple(sections), tuple(inputs.facts_hashes))


def _compose(ws: Workspace, inputs: _Inputs, members: Sequence[Member], *, body: bool) -> tuple[DraftSection, ...]:
    # A sentence in dispute is shown beside what disputes it, and never as plain fact.
    barred = defaultdict(list)
    for each in chain(inputs.disagreements, *(below.disagreements for below in inputs.subtopics)):
        for place in (each.claim, each.against):
            barred[place.version_id].append(place.span)
    title = inputs.topic.name.text if inputs.topic.name else ""
    materials = load_material(ws, [member.version_id for member in members])
    return compose(title, materials, barred, ws.models.embedder.embed, body=body)
