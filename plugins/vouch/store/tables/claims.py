"""Checked claims and their evidence, both as spans, and what the fact check keeps so as not to work twice."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, LargeBinary, Table, Text

from vouch.store.tables.base import Id, counted_table, metadata, required, span, version_id

claims = counted_table(
    "claims", version_id(index=True), *span(), required("verdict", Text), Column("confidence", Float)
)

evidence = counted_table(
    "evidence",
    required("claim_id", Id, ForeignKey("claims.id", ondelete="CASCADE"), index=True),
    version_id(index=True),
    *span(),
    required("stance", Text),
    required("score", Float),
)

outdated = counted_table(
    "outdated",
    required("decision_id", Id, ForeignKey("decisions.id"), index=True),
    version_id(index=True),
    *span(),
    required("block_hash", Text, comment="Finds the same paragraph in other versions."),
    required("first_word", Integer, comment="Counted in words, which wrapping does not move."),
    required("last_word", Integer),
)

pair_scores = Table(
    "pair_scores",
    metadata,
    Column("pair_hash", Text, primary_key=True, comment="Of the model's name and both texts."),
    required("scores", JSON),
)

# Hashed words can be guessed, so they go when their version leaves service, as its passages do.
evidence_terms = Table(
    "evidence_terms",
    metadata,
    Column("version_id", Id, ForeignKey("served.version_id", ondelete="CASCADE"), primary_key=True),
    required("rules", Text),
    required("terms", LargeBinary),
)
