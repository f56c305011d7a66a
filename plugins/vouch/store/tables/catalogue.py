"""The store's copy of sources.yml. A source deleted from the file keeps its row, disabled."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text, false, true

from vouch.store.tables.base import Time, metadata, required

sources = Table(
    "sources",
    metadata,
    Column("id", Text, primary_key=True),
    required("url", Text),
    required("kind", Text),
    required("tier", Text),
    Column("name", Text),
    Column("pillar", Text),
    Column("category", Text),
    required("frequency", Text, server_default="daily"),
    required("enabled", Boolean, server_default=true()),
    required("listed", Boolean, server_default=true()),
    required("restricted", Boolean, server_default=false()),
    required("entry", JSON, comment="The whole entry, as last applied."),
    required("added_at", Time),
    Column("last_fetched_at", Time),
    Column("last_succeeded_at", Time),
    Column("last_error", Text),
    required("backlog", Integer, server_default="0", comment="New documents that the last fetch left for later."),
)

source_readers = Table(
    "source_readers",
    metadata,
    Column("source_id", Text, ForeignKey("sources.id"), primary_key=True),
    Column("user_name", Text, primary_key=True),
)
