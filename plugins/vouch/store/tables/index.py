"""Served versions, and the search index over them."""

from sqlalchemy import JSON, CheckConstraint, Column, ForeignKey, ForeignKeyConstraint, LargeBinary, Table, Text

from vouch.store.tables.base import Id, Time, counted_table, metadata, required, span, version_id

# The constant columns let foreign keys hold the two invariants on every path and in every database:
# a served version has a decision to admit it, and its document has no tombstone.
served = Table(
    "served",
    metadata,
    Column("document_id", Text, primary_key=True),
    required("version_id", Id, unique=True),
    required("decision_id", Id),
    required("index_key", Text, comment="The rules and model that its passages were made with."),
    required("outcome", Text, server_default="admit"),
    required("state", Text, server_default="active"),
    Column("superseded", JSON(none_as_null=True), comment="If it says that it is, how it names its successor."),
    Column("review_due", Text, comment="The ISO date by which it says that it should be reviewed."),
    CheckConstraint("outcome = 'admit' AND state = 'active'", "constants"),
    ForeignKeyConstraint(["document_id", "state"], ["documents.id", "documents.state"]),
    ForeignKeyConstraint(["version_id", "document_id"], ["versions.id", "versions.document_id"]),
    ForeignKeyConstraint(
        ["decision_id", "version_id", "outcome"], ["decisions.id", "decisions.version_id", "decisions.outcome"]
    ),
)

service_intervals = counted_table(
    "service_intervals", version_id(index=True), required("started_at", Time), Column("ended_at", Time)
)

# Passages hold masked text, and go when their version leaves service.
passages = counted_table(
    "passages",
    required("version_id", Id, ForeignKey("served.version_id", ondelete="CASCADE"), index=True),
    *span(),
    required("text_hash", Text, index=True),
    required("context", Text),
    required("text", Text, comment="As the keyword index needs it. Readers are served the span."),
)

summaries = Table(
    "summaries",
    metadata,
    required(
        "version_id", Id, ForeignKey("served.version_id", ondelete="CASCADE"), primary_key=True, autoincrement=False
    ),
    required("rules", Text, comment="The rules that chose it and the version's tags."),
    required("spans", JSON),
)

vectors = Table(
    "vectors",
    metadata,
    Column("text_hash", Text, primary_key=True),
    Column("model", Text, primary_key=True),
    required("vector", LargeBinary, comment="Little-endian float16."),
)
