"""Entities, their relations and cards, and related documents."""

from vouch.wiki.graph.reading import (
    DocumentEntity,
    Entity,
    Graph,
    Neighbourhood,
    Relation,
    entities_of,
    list_entities,
    neighbourhood,
    overview,
)
from vouch.wiki.graph.related import RelatedDocument, related_documents

__all__ = [
    "DocumentEntity",
    "Entity",
    "Graph",
    "Neighbourhood",
    "RelatedDocument",
    "Relation",
    "entities_of",
    "list_entities",
    "neighbourhood",
    "overview",
    "related_documents",
]
