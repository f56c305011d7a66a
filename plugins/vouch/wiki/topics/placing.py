"""Keep the topics in step with what is served to everyone. The caller holds the wiki's lock."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from vouch.store import marks
from vouch.store.wiki import topics
from vouch.store.wiki.topics import CommonVersion, Member, Name, StoredTopic
from vouch.wiki.material import Vectors, direction, document_vectors, pack, unpack
from vouch.wiki.topics.clustering import LARGEST_TOPIC, SETTLED_DOCUMENTS, SMALLEST_TOPIC, inherit_ids
from vouch.wiki.topics.grouping import Group, by_field, group_pages, joins_manual
from vouch.wiki.topics.naming import field_of, full_name
from vouch.wiki.topics.renaming import documents_by_topic, name_topics
from vouch.wiki.topics.sitemap import Page, links_among, read_sitemap
from vouch.workspace import Workspace

# Raise this when the same documents would be grouped or named differently: topics are then rebuilt.
RULES = "2"
_REBUILD_GROWTH = 1.5
_STRAY_SIMILARITY = 0.3
_STRAY_SHARE = 0.02
_SAME_TOPIC_SHARE = 0.7
_RULES, _SIZE_AT_REBUILD, _STRAYS_AT_REBUILD = "topics_rules", "topics_size_at_rebuild", "topics_strays_at_rebuild"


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
    rules: str | None
    size_at_rebuild: int
    strays_at_rebuild: int


def update_topics(ws: Workspace) -> Placed:
    """Place new documents, and rebuild only when the topics no longer describe the base. An edited one stays."""
    state = _read(ws)
    placed_as = {member.version_id for member in state.members.values()}
    vectors = _vectors(ws, [each for each in state.common.values() if each.version_id not in placed_as])
    arrivals = [key for key in vectors if key not in state.members or state.members[key].stray]
    if _outdated(ws, state) or (arrivals and _outgrown(state, arrivals)):
        return rebuild(ws)
    members = {key: member for key, member in state.members.items() if key in state.common}
    for key in vectors.keys() - arrivals:
        similarity = vectors[key] @ unpack([state.topics[members[key].topic_id].centre])[0]
        members[key] = replace(members[key], version_id=state.common[key].version_id, similarity=_rounded(similarity))
    if arrivals:
        finder = _Finder(read_sitemap(ws), state.topics, members)
        members |= {key: finder.place(state.common[key], vectors[key]) for key in arrivals}
        if _misfits(state, members, arrivals):
            return rebuild(ws)
    return _commit(ws, state, dict(state.topics), members, {})


def rebuild(ws: Workspace) -> Placed:
    """Group all documents afresh. Nothing is written until all is known, so a failure leaves the old topics."""
    state = _read(ws)
    vectors = _vectors(ws, list(state.common.values()))
    if state.common and not vectors:  # The index has yet to catch up with a new model.
        return Placed()
    known = {key: member for key, member in state.members.items() if key in vectors and not member.stray}
    tops = _grouped(ws, state, vectors)
    parents = {part: top for top in tops for part in top.parts}
    earlier = documents_by_topic(state.topics, known)
    ids = _ids([group for top in tops for group in (top, *top.parts)], earlier, known, state)
    home = {key: topic_id for group, topic_id in ids.items() for key in group.documents}
    home |= {key: each.topic_id for key, each in known.items() if each.pinned or state.topics[each.topic_id].curated}
    live = dict(state.topics)
    for group, topic_id in ids.items():
        before = state.topics.get(topic_id)
        if not (before and before.curated):
            parent_id = ids[parents[group]] if group in parents else None
            name = _name(group, earlier.get(topic_id, ()), before if state.rules == RULES else None)
            live[topic_id] = StoredTopic(topic_id, parent_id, name, "", b"", group.source_id, group.head)
    live = _two_levels(live)
    members = {key: _member(state.common[key], topic_id, 0) for key, topic_id in home.items()}
    centres = {
        topic_id: direction(np.stack([vectors[key] for key in documents]))
        for topic_id, documents in documents_by_topic(live, members).items()
    }
    model = ws.settings.embedding_model
    live = {key: replace(live[key], model=model, centre=pack(centre)) for key, centre in centres.items()}
    filled = sorted(set(home.values()))
    for key, vector in vectors.items() if filled else ():
        topic_id = home.get(key) or max(filled, key=lambda each: float(centres[each] @ vector))
        member = _member(state.common[key], topic_id, centres[topic_id] @ vector, stray=key not in home)
        members[key] = replace(member, pinned=key in known and known[key].pinned)
    return _commit(ws, state, live, members, {topic_id: group.prefix for group, topic_id in ids.items()}, rebuilt=True)


def _grouped(ws: Workspace, state: _State, vectors: Mapping[str, Vectors]) -> list[Group]:
    def links_of(keys: Sequence[str]) -> list[set[int]]:
        return links_among(ws, [state.common[key].version_id for key in keys])

    def field(group: Group) -> str:
        return field_of(direction(np.stack([vectors[key] for key in group.everything])), ws.models.embedder.embed)

    return by_field(group_pages(read_sitemap(ws), vectors, links_of), field)


def _ids(
    groups: Sequence[Group], earlier: Mapping[str, Sequence[str]], known: Mapping[str, Member], state: _State
) -> dict[Group, str]:
    """A group that is mostly pages of a topic that an operator shaped is that topic, however many such there are."""
    kept = inherit_ids([group.everything for group in groups], earlier)
    fresh, ids = count(state.ever + 1), {}
    for position, group in enumerate(groups):
        homes = Counter(known[key].topic_id for key in group.documents if key in known and not known[key].pinned)
        shaped = (key for key, pages in homes.items() if state.topics[key].curated and 2 * pages > homes.total())
        ids[group] = (None if group.parts else next(shaped, None)) or kept.get(position) or f"topic-{next(fresh)}"
    return ids


def _name(group: Group, earlier: Sequence[str], before: StoredTopic | None) -> Name | None:
    """The authors' label. Failing that, readers know a topic by its name, so it is kept while it is much the same."""
    documents = group.everything
    if group.subject:
        return Name(full_name(group.prefix, group.subject), group.head or documents[0])
    same = len(set(earlier).intersection(documents)) >= _SAME_TOPIC_SHARE * max(len(documents), len(earlier))
    return before.name if before and same else None


def _two_levels(live: Mapping[str, StoredTopic]) -> dict[str, StoredTopic]:
    """A topic that an operator shaped keeps its old parent, which may since have been given one itself."""
    return {
        key: replace(topic, parent_id=None) if topic.parent_id and live[topic.parent_id].parent_id else topic
        for key, topic in live.items()
    }


class _Finder:
    """Finds the topic for one more page."""

    def __init__(
        self, pages: Mapping[str, Page], live: Mapping[str, StoredTopic], members: Mapping[str, Member]
    ) -> None:
        self._pages, self._members = pages, members
        self._filed = defaultdict(set)
        self._products: dict[str, str] = {}
        for key, member in members.items():
            if (page := pages.get(key)) and not (member.stray or member.pinned):
                is_its_manual = live[member.topic_id].source_id == page.source_id
                if is_its_manual or (page.trail and not live[member.topic_id].source_id):
                    for depth in range(not page.product, len(page.trail) + 1):
                        self._filed[_shelf(page), page.trail[:depth], depth == len(page.trail)].add(member.topic_id)
                if is_its_manual:
                    self._products[member.topic_id] = page.product
        self._ids = sorted({member.topic_id for member in members.values()} or live)
        self._centres = unpack([live[topic_id].centre for topic_id in self._ids])

    def place(self, version: CommonVersion, vector: Vectors) -> Member:
        """With its other editions, or in a manual that it is about, or beside its neighbours, or by meaning."""
        similarity = dict(zip(self._ids, self._centres @ vector, strict=True))
        page = self._pages.get(version.document_id) or Page(version.document_id, "", "")
        original = self._members.get(page.edition_of or "")
        manuals = {key: product for key, product in self._products.items() if product and product != page.product}
        shelves = [(page.trail, True), *((page.trail[:depth], False) for depth in range(len(page.trail), -1, -1))]
        choices = (
            [original.topic_id] if original and not original.stray else [],
            [key for key, product in manuals.items() if joins_manual(page, product, similarity[key])],
            *(self._filed.get((_shelf(page), *shelf), ()) for shelf in shelves),
            [key for key in self._ids if key not in self._products and similarity[key] >= _STRAY_SIMILARITY],
        )
        fitting = next(filter(None, choices), None)
        best = max(sorted(fitting or self._ids), key=lambda key: similarity[key])
        return _member(version, best, similarity[best], stray=not fitting)


def _shelf(page: Page) -> str:
    return page.product.casefold() or page.source_id


def _read(ws: Workspace) -> _State:
    with ws.store.read() as db:
        live = {topic.id: topic for topic in topics.live(db)}
        size, strays = (int(marks.get(db, name) or 0) for name in (_SIZE_AT_REBUILD, _STRAYS_AT_REBUILD))
        stored = topics.common_versions(db), live, topics.members(db), topics.count_ever(db)
        return _State(*stored, marks.get(db, _RULES), size, strays)


def _vectors(ws: Workspace, versions: Sequence[CommonVersion]) -> dict[str, Vectors]:
    found = document_vectors(ws, [each.version_id for each in versions])
    return {each.document_id: found[each.version_id] for each in versions if each.version_id in found}


def _outdated(ws: Workspace, state: _State) -> bool:
    return any(topic.model != ws.settings.embedding_model or state.rules != RULES for topic in state.topics.values())


def _outgrown(state: _State, arrivals: Sequence[str]) -> bool:
    if state.members.keys().isdisjoint(state.common):
        return True
    is_provisional = state.size_at_rebuild < SETTLED_DOCUMENTS
    has_grown = len(state.common) >= _REBUILD_GROWTH * state.size_at_rebuild
    return (is_provisional or has_grown) and any(key not in state.members for key in arrivals)


def _misfits(state: _State, members: Mapping[str, Member], arrivals: Sequence[str]) -> bool:
    """Whether enough pages fit nowhere to make a topic, or the arrivals have made one too large."""
    strays = sum(member.stray for member in members.values()) - state.strays_at_rebuild
    now, before = (Counter(m.topic_id for m in each.values() if not m.stray) for each in (members, state.members))
    grown = (members[key].topic_id for key in arrivals)
    is_too_large = any(before[key] <= 2 * LARGEST_TOPIC < now[key] for key in grown)
    return is_too_large or strays >= max(SMALLEST_TOPIC, _STRAY_SHARE * len(members))


def _member(version: CommonVersion, topic_id: str, similarity: float | Vectors, *, stray: bool = False) -> Member:
    return Member(version.document_id, topic_id, version.version_id, _rounded(similarity), stray)


def _rounded(similarity: float | Vectors) -> float:
    return round(float(similarity), 4)


def _commit(
    ws: Workspace,
    state: _State,
    live: dict[str, StoredTopic],
    members: dict[str, Member],
    prefixes: Mapping[str, str],
    *,
    rebuilt: bool = False,
) -> Placed:
    documents = documents_by_topic(live, members)
    live = {topic_id: topic for topic_id, topic in live.items() if topic_id in documents}
    # A stray whose nearest topic has gone is placed again by the next publish.
    members = {key: member for key, member in members.items() if member.topic_id in live}
    moved = [member for key, member in members.items() if member != state.members.get(key)]
    # A pin outlasts a time out of service.
    gone = [key for key, member in state.members.items() if key not in members and not member.pinned]
    touched = {member.document_id for member in moved} | set(gone)
    live = name_topics(ws, live, documents, state.common, prefixes, touched)
    changed = [topic for topic in live.values() if topic != state.topics.get(topic.id)]
    retired = [topic_id for topic_id in state.topics if topic_id not in live]
    if moved or gone or changed or retired or rebuilt:
        with ws.store.write() as db:
            topics.save(db, changed, ws.now())
            topics.unassign(db, gone)
            topics.assign(db, moved, ws.now())
            topics.retire(db, retired, ws.now())
            if rebuilt:
                marks.put(db, _RULES, RULES)
                marks.put(db, _SIZE_AT_REBUILD, str(len(members)))
                marks.put(db, _STRAYS_AT_REBUILD, str(sum(member.stray for member in members.values())))
    return Placed(len(moved), len(live.keys() - state.topics.keys()), len(retired))
