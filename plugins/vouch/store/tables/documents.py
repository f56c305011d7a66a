"""Documents, their numbered versions, and the erasable text of each."""

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from vouch.store.tables.base import Id, Time, address_key, counted_table, metadata, required, version_id
from vouch.store.tables.packed import PackableText

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    required("source_id", Text, ForeignKey("sources.id"), index=True),
    required("url", Text),
    required("state", Text, server_default="active", comment="Anything but active and gone is a tombstone."),
    required("blocked", Boolean, server_default=false(), comment="Its address is blocked by the catalogue."),
    Column("latest_version_id", Id),
    Column("tier", Text, comment="The tier that an operator gave it, in place of its source's."),
    Column("kind", Text, comment="The kind of a typed note."),
    Column("duplicate_of", Text, ForeignKey("documents.id"), index=True, comment="The first of its copies."),
    Column("edited_title", Text, comment="An operator's title, which stands in for that of every version."),
    Column("note", Text, comment="An operator's words for other operators. They are never served."),
    required("first_seen_at", Time),
    Column("confirmed_at", Time, comment="When a fetch last read it or found it unchanged."),
    Column("last_error", Text),
    CheckConstraint("state IN ('active', 'gone', 'withdrawn', 'purged')", "state"),
    UniqueConstraint("id", "state"),
    Index("ix_documents_newest", "first_seen_at", "id"),
)

document_urls = Table(
    "document_urls",
    metadata,
    address_key("url"),
    Column("source_id", Text, ForeignKey("sources.id"), primary_key=True),
    required("document_id", Text, ForeignKey("documents.id"), index=True),
)

document_tags = Table(
    "document_tags",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    Column("tag", Text, primary_key=True, index=True),
    required("by_operator", Boolean),
    # A tag that Vouch chose is words of the served version, so it leaves service with them.
    Column("version_id", Id, ForeignKey("served.version_id", ondelete="CASCADE"), index=True),
)

tag_removals = Table(
    "tag_removals",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    Column("tag_hash", Text, primary_key=True),
)

tag_merges = Table("tag_merges", metadata, Column("tag_hash", Text, primary_key=True), required("into_tag", Text))

versions = counted_table(
    "versions",
    required("document_id", Text, ForeignKey("documents.id")),
    required("number", Integer),
    required("url", Text),
    required("redirects", JSON),
    required("fetched_at", Time),
    Column("published_at", Time),
    required("content_hash", Text, index=True),
    required("scan_hash", Text),
    Column("raw_hash", Text, index=True),
    required("media_type", Text),
    required("length_chars", Integer),
    required("tier", Text),
    required("status", Text, index=True, comment="The outcome of its last decision."),
    Column("reason", Text),
    Column("set_aside_by", Text, comment="The gate whose invariant it broke."),
    Column("edited_by", Text),
    Column("run_id", Text),
    CheckConstraint("status IN ('undecided', 'admitted', 'held', 'rejected', 'withdrawn')", "status"),
    UniqueConstraint("document_id", "number"),
    UniqueConstraint("id", "document_id"),
)

texts = Table(
    "texts",
    metadata,
    version_id(primary_key=True, autoincrement=False),
    required("title", Text),
    required("extractor", Text),
    required("authors", JSON),
    required("page_starts", JSON),
    required("metadata", JSON),
    required("hidden", JSON),
    required("text", PackableText),
    Column("anchors", JSON, comment="Pairs of an offset and the id that a link to it ends with."),
    Column("links", JSON, comment="The start, end and address of each link. Null if stored before links were kept."),
)
