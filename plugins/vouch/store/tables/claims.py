"""Checked claims and their evidence, both as spans."""

from sqlalchemy import Column, Float, ForeignKey, Text

from vouch.store.tables.base import Id, counted_table, required, span, version_id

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
