"""What the quarterly review proposed, and what operators made of it."""

from sqlalchemy import JSON, CheckConstraint, Column, ForeignKey, Text

from vouch.store.tables.base import Time, counted_table, required

proposals = counted_table(
    "proposals",
    required("source_id", Text, ForeignKey("sources.id"), index=True),
    required("action", Text),
    required("proposed_at", Time),
    required("entry_hash", Text, comment="Of the parts of the source's entry that the proposal assumes."),
    required("facts", JSON, comment="The counts, rates and codes behind it; never text."),
    required("state", Text),
    Column("decided_by", Text),
    Column("decided_at", Time),
    CheckConstraint("state IN ('open', 'applied', 'dismissed')", "state"),
)
