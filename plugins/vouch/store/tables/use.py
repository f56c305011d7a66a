"""Usage records. No question is kept here, and a null user is an asker with no identity."""

from sqlalchemy import CheckConstraint, Column, Float, ForeignKey, Integer, Table, Text

from vouch.store.tables.base import Time, counted_table, metadata, required, version_id

queries = counted_table(
    "queries",
    required("asked_at", Time, index=True),
    required("door", Text),
    required("status", Text),
    required("retrieved", Integer, comment="This and the next three count the answer's sentences by origin."),
    required("inferred", Integer),
    required("user_provided", Integer),
    required("suggestion", Integer),
    required("retrieval_ms", Float),
    Column("relevance", Float, comment="The reranker's chance that the best passage is relevant."),
    Column("confidence", Float),
    CheckConstraint("status IN ('answered', 'unknown', 'ambiguous')", "status"),
)

gaps = counted_table(
    "gaps",
    required("asked_at", Time, index=True),
    Column("user_name", Text, index=True),
    Column("topic_id", Text, comment="The topic of the nearest relevant document, if there is one."),
)

reads = counted_table(
    "reads",
    required("read_at", Time),
    Column("user_name", Text, index=True),
    version_id(index=True),
    required("door", Text),
    required("manner", Text, comment="Listed by a search, used in an answer, or opened."),
    CheckConstraint("manner IN ('listed', 'quoted', 'opened')", "manner"),
)

# One flag for each user and version, so that nobody can sink a source by repeating themselves.
flags = Table(
    "flags",
    metadata,
    version_id(primary_key=True),
    Column("user_name", Text, primary_key=True),
    required("document_id", Text, ForeignKey("documents.id"), index=True),
    required("source_id", Text, ForeignKey("sources.id"), index=True),
    required("flagged_at", Time),
    Column("remark", Text, comment="The user's own words, which may quote the document."),
)
