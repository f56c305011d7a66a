"""Read the graph. It holds only what is served to everyone at this moment."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from vouch.access.served import served_document
from vouch.catalogue.sync import sync
from vouch.errors import NotFoundError
from vouch.records import Citation, ServedText, User
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.wiki import articles, entities, relations
from vouch.store.wiki.articles import Place
from vouch.store.wiki.entities import EntityKind
from vouch.store.wiki.relations import RelationKind, StoredRelation
from vouch.wiki.graph.profiles import Profile, profiles_of, public_id, stored_id
from vouch.workspace import Workspace

_MOST_CITATIONS_A_RELATION = 3
_MOST_MENTIONS = 20


@dataclass(frozen=True)
class Entity:
    """`document_count` is of those that name it. If it has a card, that is the article with its id."""

    id: str
    name: str
    kind: EntityKind
    document_count: int
    has_card: bool


@dataclass(frozen=True)
class DocumentEntity(Entity):
    """`citation` is where the document first names it in full."""

    times: int
    citation: Citation


@dataclass(frozen=True)
class Relation:
    """`subject` and `object` are ids of entities. Each citation is a sentence that states the relation."""

    subject: str
    kind: RelationKind
    object: str
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Graph:
    entities: tuple[Entity, ...]
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Neighbourhood(Graph):
    """`entities` are `entity` and those related to it. `mentions` are in the documents that name it most."""

    entity: Entity
    aliases: tuple[str, ...]
    mentions: tuple[Citation, ...]


def list_entities(ws: Workspace, containing: str = "", limit: int | None = None) -> list[Entity]:
    """Those in most documents first."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        ids = entities.most_named(db, limit, containing)
        found = _entities(db, _profiles(db, ids))
    return [found[key] for key in ids]


def entities_of(ws: Workspace, user: User | None, document_id: str) -> list[DocumentEntity]:
    """Most often named first. A restricted document has none, since it stays out of the graph."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        _, served = served_document(db, user, document_id)
        own = [each for each in entities.mentions_in(db, served.version_id) if not served.hides(each.place.span)]
        found = _entities(db, _profiles(db, (each.entity_id for each in own)))
    return [
        DocumentEntity(**vars(entity), times=each.times, citation=served.cite(each.place.span))
        for each in sorted(own, key=lambda each: -each.times)
        if (entity := found.pop(each.entity_id or 0, None))
    ]


def neighbourhood(ws: Workspace, entity_id: str, limit: int = 100) -> Neighbourhood:
    """An entity, with up to `limit` of its relations, the most often stated first."""
    sync(ws, strict=False)
    key = stored_id(entity_id) or 0
    with ws.store.read() as db:
        stated = relations.common(db, key)
        profiles = _profiles(db, [key, *_ends(stated)])
        if key not in profiles:
            raise NotFoundError("There is no entity with that id. `vouch graph list` shows them.")
        edges = _relations(db, _between(profiles, stated), limit)
        known = _entities(db, profiles)
        places = [each.place for each in sorted(profiles[key].mentions, key=lambda each: -each.times)[:_MOST_MENTIONS]]
        mentions = _cited(places, serving.served_texts(db, [place.version_id for place in places], None))
        aliases = tuple(name for name in entities.aliases_of(db, key) if name != known[key].name)
    return Neighbourhood(_joined(known, edges) or (known[key],), edges, known[key], aliases, mentions)


def overview(ws: Workspace, limit: int = 40) -> Graph:
    """Up to `limit` relations, among the best connected entities."""
    sync(ws, strict=False)
    with ws.store.read() as db:
        stated = relations.common(db)
        profiles = _profiles(db, _ends(stated))
        stated = _between(profiles, stated)
        degree = Counter(key for pair in {(each.subject_id, each.object_id) for each in stated} for key in pair)
        stated.sort(key=lambda x: -degree[x.subject_id] * degree[x.object_id])
        chosen = set(list(dict.fromkeys(map(_edge, stated)))[:limit])
        edges = _relations(db, [each for each in stated if _edge(each) in chosen], limit)
        return Graph(_joined(_entities(db, profiles), edges), edges)


def _ends(stated: Iterable[StoredRelation]) -> list[int]:
    return [key for each in stated for key in (each.subject_id, each.object_id)]


def _edge(stated: StoredRelation) -> tuple[int, RelationKind, int]:
    return stated.subject_id, stated.kind, stated.object_id


def _between(profiles: Mapping[int, Profile], stated: Iterable[StoredRelation]) -> list[StoredRelation]:
    """A name whose kind is unknown has no profile, and its relations are not shown."""
    return [each for each in stated if each.subject_id in profiles and each.object_id in profiles]


def _profiles(db: Connection, entity_ids: Iterable[int | None]) -> dict[int, Profile]:
    return profiles_of(entities.mentions_of(db, list({key for key in entity_ids if key})))


def _entities(db: Connection, profiles: Mapping[int, Profile]) -> dict[int, Entity]:
    cards = articles.in_service(db)
    return {
        key: Entity(public_id(key), each.name.text, each.kind, each.document_count, public_id(key) in cards)
        for key, each in profiles.items()
    }


def _joined(known: Mapping[int, Entity], edges: Sequence[Relation]) -> tuple[Entity, ...]:
    ends = {end for edge in edges for end in (edge.subject, edge.object)}
    return tuple(entity for entity in known.values() if entity.id in ends)


def _relations(db: Connection, stated: Sequence[StoredRelation], limit: int) -> tuple[Relation, ...]:
    places = defaultdict(list)
    for each in stated:
        places[_edge(each)].append(each.place)
    ranked = sorted(places, key=lambda edge: -len(places[edge]))[:limit]
    kept = {edge: places[edge][:_MOST_CITATIONS_A_RELATION] for edge in ranked}
    texts = serving.served_texts(db, list({place.version_id for group in kept.values() for place in group}), None)
    return tuple(
        Relation(public_id(subject), kind, public_id(other), citations)
        for (subject, kind, other), group in kept.items()
        if (citations := _cited(group, texts))
    )


def _cited(places: Iterable[Place], texts: Mapping[int, ServedText]) -> tuple[Citation, ...]:
    return tuple(
        text.cite(each.span) for each in places if (text := texts.get(each.version_id)) and not text.hides(each.span)
    )
