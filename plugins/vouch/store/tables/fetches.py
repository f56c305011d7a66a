"""Every attempt to fetch, and what the next attempt needs to know."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Float,
    ForeignKey,
    Integer,
    Table,
    Text,
    false,
)

from vouch.store.tables.base import Id, Time, address_key, counted_table, metadata, required

fetches = counted_table(
    "fetches",
    required("run_id", Text, index=True),
    required("source_id", Text, ForeignKey("sources.id"), index=True),
    Column("document_id", Text, ForeignKey("documents.id"), index=True, comment="Null for a listing or a refusal."),
    required("url", Text),
    required("fetched_at", Time),
    required("outcome", Text),
    Column("cause", Text, comment="A stable code, for anything that was not read."),
    Column("http_status", Integer),
    required("size_bytes", Id),
    required("duration_s", Float),
    CheckConstraint("outcome IN ('new', 'changed', 'unchanged', 'failed', 'gone', 'listed', 'refused')", "outcome"),
)

source_fetches = counted_table(
    "source_fetches",
    required("run_id", Text, index=True),
    required("source_id", Text, ForeignKey("sources.id"), index=True),
    required("fetched_at", Time),
    required("outcome", Text, comment="Partial means that some documents were read and some failed."),
    Column("cause", Text),
    required("duration_s", Float),
    *(required(count, Integer) for count in ("new", "changed", "unchanged", "failed", "gone")),
    required("backlog", Integer, comment="New documents left for later runs."),
    required("outage", Boolean, server_default=false(), comment="We reached no host, so it counts against no source."),
    CheckConstraint("outcome IN ('succeeded', 'partial', 'failed')", "outcome"),
)

url_states = Table(
    "url_states",
    metadata,
    Column("source_id", Text, ForeignKey("sources.id"), primary_key=True),
    address_key("url"),
    required("state", JSON, comment="Validators and counters; never text."),
)

compared = Table(
    "compared",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    required("content_hash", Text, index=True, comment="The text for which its `duplicate_of` holds."),
)

copy_bands = Table(
    "copy_bands",
    metadata,
    Column("band", BigInteger, primary_key=True, comment="A hash of four MinHash values of an original's text."),
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True, index=True),
)

# A target is an origin or a URL.
retry_waits = Table(
    "retry_waits",
    metadata,
    address_key("target"),
    required("until", Time),
)
