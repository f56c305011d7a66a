"""Keep every document that is served to everyone in a topic. The caller holds the wiki's lock."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from vouch.store import marks
from vouch.store.wiki import topics
from vouch.store.wiki.topics import CommonVersion, Member, StoredTopic
from vouch.wiki.clustering import LARGEST_TOPIC, SETTLED_DOCUMENTS, SMALLEST_TOPIC, cluster, inherit_ids
from vouch.wiki.material import Material, Vectors, direction, document_vectors, load_material, pack, unit, unpack
from vouch.wiki.naming import Sample, Surroundings, name_group, parts_of, sample_of, title_of
from vouch.wiki.phrases import key_of
from vouch.wiki.subjects import SUBJECTS
from vouch.workspace import Workspace

_REBUILD_GROWTH = 1.5
_STRAY_SIMILARITY = 0.3
# An edited document moves only to a topic that is clearly nearer, so that small edits disturb one article.
_MOVING_MARGIN = 0.1
_SAME_TOPIC_SHARE = 0.7
_NAMING_SAMPLE = 60
_SIZE_AT_REBUILD = "topics_size_at_rebuild"


@dataclass(frozen=True)
class Placed:
    documents: int = 0
    created: int = 0
    retired: int = 0


@dataclass(frozen=True)
class _State:
    """`common` is what is served to everyone, and `ever` counts the topics made so far, retired ones too."""

    common: dict[str, CommonVersion]
    topics: dict[str, StoredTopic]
    members: dict[str, Member]
    ever: int
    size_at_rebuild: int


class _Group(NamedTuple):
    """A topic that has no id yet. `parent` is the position of its parent among the groups."""

    documents: list[str]
    parent: int | None
    is_parent: bool


def update_topics(ws: Workspace) -> Placed:
    """Place new and edited documents, and rebuild only when the topics no longer describe the base."""
    state = _read(ws)
    placed_as = {member.version_id for member in state.members.values()}
    vectors = _vectors(ws, [each for each in state.common.values() if each.version_id not in placed_as])
    if vectors and _outgrown(state, [document_id for document_id in vectors if document_id not in state.members]):
        return rebuild(ws)
    if any(topic.model != ws.settings.embedding_model for topic in state.topics.values()):
        return rebuild(ws)
    members = {key: member for key, member in state.members.items() if key in state.common}
    live = dict(state.topics)
    if vectors:
        leaves = sorted({member.topic_id for member in state.members.values()})
        centres = unpack([live[topic_id].centre for topic_id in leaves])
        for key, vector in vectors.items():
            members[key] = _nearest(state.common[key], vector, leaves, centres, members.get(key))
        if any(members[key].stray for key in vectors):
            _gather_strays(ws, state, live, members)
        sizes = _documents_by_topic(live, members)
        if any(len(sizes[members[key].topic_id]) > 2 * LARGEST_TOPIC for key in vectors if key not in state.members):
            return rebuild(ws)
    return _commit(ws, state, live, members, rebuilt=False)


def rebuild(ws: Workspace) -> Placed:
    """Group all documents afresh. Nothing is written until all is known, so a failure leaves the old topics."""
    state = _read(ws)
    vectors = _vectors(ws, list(state.common.values()))
    if state.common and not vectors:  # The index has yet to catch up with a new model.
        return Placed()
    keys = list(vectors)
    families = cluster(np.stack(list(vectors.values()))) if vectors else []
    groups: list[_Group] = []
    for family in families:
        parent = len(groups) if len(family) > 1 else None
        if parent is not None:
            groups.append(_Group([keys[row] for rows in family for row in rows], None, is_parent=True))
        groups += [_Group([keys[row] for row in rows], parent, is_parent=False) for rows in family]
    earlier = _documents_by_topic(state.topics, {k: m for k, m in state.members.items() if k in vectors})
    kept = inherit_ids([group.documents for group in groups], earlier)
    fresh = count(state.ever + 1)
    ids = [kept.get(position) or f"topic-{next(fresh)}" for position in range(len(groups))]
    live, members = dict[str, StoredTopic](), dict[str, Member]()
    for topic_id, (documents, parent, is_parent) in zip(ids, groups, strict=True):
        centre = direction(np.stack([vectors[key] for key in documents]))
        # Readers know a topic by its name, so it is kept while the topic is much the same.
        before = set(earlier.get(topic_id, ()))
        same = len(before.intersection(documents)) >= _SAME_TOPIC_SHARE * max(len(documents), len(before))
        name = state.topics[topic_id].name if same else None
        parent_id = None if parent is None else ids[parent]
        live[topic_id] = StoredTopic(topic_id, parent_id, name, ws.settings.embedding_model, pack(centre))
        if not is_parent:
            members |= {key: _member(state.common[key], topic_id, vectors[key] @ centre) for key in documents}
    return _commit(ws, state, live, members, rebuilt=True)


def _read(ws: Workspace) -> _State:
    with ws.store.read() as db:
        live = {topic.id: topic for topic in topics.live(db)}
        size = int(marks.get(db, _SIZE_AT_REBUILD) or 0)
        return _State(topics.common_versions(db), live, topics.members(db), topics.count_ever(db), size)


def _vectors(ws: Workspace, versions: Sequence[CommonVersion]) -> dict[str, Vectors]:
    found = document_vectors(ws, [each.version_id for each in versions])
    return {each.document_id: found[each.version_id] for each in versions if each.version_id in found}


def _outgrown(state: _State, arrivals: Sequence[str]) -> bool:
    if not state.members:
        return True
    provisional = state.size_at_rebuild < SETTLED_DOCUMENTS
    return bool(arrivals) and (provisional or len(state.common) >= _REBUILD_GROWTH * state.size_at_rebuild)


def _member(version: CommonVersion, topic_id: str, similarity: float | Vectors) -> Member:
    value = round(float(similarity), 4)
    return Member(version.document_id, topic_id, version.version_id, value, value < _STRAY_SIMILARITY)


def _nearest(
    version: CommonVersion, vector: Vectors, leaves: list[str], centres: Vectors, before: Member | None
) -> Member:
    similarities = centres @ vector
    stays = np.array([before is not None and before.topic_id == topic_id for topic_id in leaves])
    best = int(np.argmax(similarities + _MOVING_MARGIN * stays))
    return _member(version, leaves[best], similarities[best])


def _gather_strays(ws: Workspace, state: _State, live: dict[str, StoredTopic], members: dict[str, Member]) -> None:
    """Make a topic of each group of strays that is large enough and belongs together."""
    strays = [state.common[key] for key in state.common if key in members and members[key].stray]
    if len(strays) < SMALLEST_TOPIC or not (vectors := _vectors(ws, strays)):
        return
    keys, matrix = list(vectors), np.stack(list(vectors.values()))
    fresh = count(state.ever + 1)
    for rows in (rows for family in cluster(matrix) for rows in family):
        # Judged against the others alone: in a small group, any document is near a centre that it helps to make.
        others = unit(matrix[rows].sum(axis=0) - matrix[rows])
        rows = rows[(matrix[rows] * others).sum(axis=1) >= _STRAY_SIMILARITY]
        if len(rows) < SMALLEST_TOPIC:
            continue
        topic_id, centre = f"topic-{next(fresh)}", direction(matrix[rows])
        live[topic_id] = StoredTopic(topic_id, None, None, ws.settings.embedding_model, pack(centre))
        members |= {keys[row]: _member(state.common[keys[row]], topic_id, matrix[row] @ centre) for row in rows}


def _documents_by_topic(live: Mapping[str, StoredTopic], members: Mapping[str, Member]) -> dict[str, list[str]]:
    """Nearest first. A parent has the documents of all its sub-topics."""
    found = defaultdict(list)
    for member in sorted(members.values(), key=lambda member: (-member.similarity, member.document_id)):
        found[member.topic_id].append(member.document_id)
        if parent_id := live[member.topic_id].parent_id:
            found[parent_id].append(member.document_id)
    return dict(found)


def _commit(
    ws: Workspace, state: _State, live: dict[str, StoredTopic], members: dict[str, Member], *, rebuilt: bool
) -> Placed:
    documents = _documents_by_topic(live, members)
    live = {topic_id: topic for topic_id, topic in live.items() if topic_id in documents}
    moved = [member for key, member in members.items() if member != state.members.get(key)]
    gone = [key for key in state.members if key not in members]
    touched = {member.document_id for member in moved} | set(gone)

    @cache
    def neighbourhood(parent_id: str | None) -> list[Sample]:
        keys = documents[parent_id] if parent_id else list(members)
        return [sample_of(material) for material in _sampled(ws, [state.common[key] for key in keys])]

    for topic in sorted(live.values(), key=lambda topic: (topic.parent_id is not None, -len(documents[topic.id]))):
        # A name is taken from one document's words, so it is looked at again only when that document changes.
        if topic.name:
            needs_name = topic.name.document_id in touched
        else:
            needs_name = rebuilt or not touched.isdisjoint(documents[topic.id])
        if needs_name:
            live[topic.id] = _named(ws, topic, [state.common[key] for key in documents[topic.id]], live, neighbourhood)
    changed = [topic for topic in live.values() if topic != state.topics.get(topic.id)]
    retired = [topic_id for topic_id in state.topics if topic_id not in live]
    if moved or gone or changed or retired or rebuilt:
        with ws.store.write() as db:
            topics.save(db, changed, ws.now())
            topics.unassign(db, gone)
            topics.assign(db, moved, ws.now())
            topics.retire(db, retired, ws.now())
            if rebuilt:
                marks.put(db, _SIZE_AT_REBUILD, str(len(members)))
    return Placed(len(moved), len(live.keys() - state.topics.keys()), len(retired))


def _sampled(ws: Workspace, versions: Sequence[CommonVersion]) -> list[Material]:
    return load_material(ws, [each.version_id for each in versions[:: max(1, len(versions) // _NAMING_SAMPLE)]])


def _named(
    ws: Workspace,
    topic: StoredTopic,
    versions: Sequence[CommonVersion],
    live: Mapping[str, StoredTopic],
    neighbourhood: Callable[[str | None], list[Sample]],
) -> StoredTopic:
    """The topic under its old name if one of its documents still has those words, or else under a new one."""
    if not (materials := _sampled(ws, versions)):
        return topic
    if len(materials) == 1 and (title := title_of(materials[0])):
        return replace(topic, name=title)
    samples = [sample_of(material) for material in materials]
    if topic.name:
        # A broad subject is Vouch's own word, which no document has to use.
        words = {word for part in parts_of(topic.name.text) if part.lower() not in SUBJECTS for word in key_of(part)}
        if holder := next((sample for sample in samples if words <= set(key_of(sample.text))), None):
            return replace(topic, name=replace(topic.name, document_id=holder.document_id))
    others = [other for other in live.values() if other.id != topic.id]
    rivals = [unpack([other.centre])[0] for other in others if other.parent_id == topic.parent_id]
    taken = [other.name.text for other in others if other.name]
    parts = [unpack([other.centre])[0] for other in others if other.parent_id == topic.id]
    parent = live[topic.parent_id].name if topic.parent_id else None
    surroundings = Surroundings(rivals, taken, parts, parent.text if parent else "")
    own = {each.document_id for each in versions}
    outside = [sample for sample in neighbourhood(topic.parent_id) if sample.document_id not in own]
    vectors = np.stack([material.vector for material in materials])
    name = name_group(samples, vectors, outside, surroundings, ws.models.embedder.embed)
    return replace(topic, name=name or next(filter(None, map(title_of, materials)), None))
