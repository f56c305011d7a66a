"""Entities, and the spans that name, describe and relate them.

Every row but an entity's id hangs from `served`, so a name leaves the store when its version leaves service.
"""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text

from vouch.store.tables.base import Id, counted_table, metadata, required, span


def _mention(name: str) -> Column[Any]:
    return required(name, Id, ForeignKey("mentions.id", ondelete="CASCADE"), index=True)


entities = counted_table(
    "entities", Column("name_hash", Text, unique=True, comment="Keeps a name's id. A purge clears those out of use.")
)

graph_versions = Table(
    "graph_versions",
    metadata,
    required("version_id", Id, ForeignKey("served.version_id", ondelete="CASCADE"), primary_key=True),
    required("read_key", Text, comment="The rules and masks that it was read with."),
)

# One row for each entity of a version. Its span is the first place that gives the full name.
mentions = counted_table(
    "mentions",
    required("version_id", Id, ForeignKey("graph_versions.version_id", ondelete="CASCADE"), index=True),
    *span(),
    required("name", Text),
    required("aliases", JSON),
    Column("kind", Text, comment="Null where this version gives no sign of it."),
    required("times", Integer),
    required("named_id", Id, ForeignKey("entities.id"), comment="The entity of exactly this name."),
    Column("acronym_id", Id, ForeignKey("entities.id"), comment="The acronym that this version spells out as it."),
    Column("entity_id", Id, ForeignKey("entities.id"), index=True, comment="What it stands for; null if unclear."),
    Column("defines", Boolean, comment="This version says what it is, so its word on the name and kind counts most."),
)

mention_statements = counted_table(
    "mention_statements",
    _mention("mention_id"),
    *span(),
    required("bearing", Integer, comment="How directly the sentence says what the entity is."),
)

relations = counted_table("relations", _mention("subject_id"), required("kind", Text), _mention("object_id"), *span())
