"""The record of what ran, and of who changed what."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Integer, Table, Text

from vouch.store.tables.base import Id, Time, counted_table, metadata, required

marks = Table("marks", metadata, Column("name", Text, primary_key=True), required("value", Text))

step_runs = counted_table(
    "step_runs",
    required("run_id", Text, index=True),
    required("step", Text),
    required("started_at", Time),
    required("duration_s", Float),
    required("counts", JSON),
    Column("error", Text),
)

# Free text stays outside the chain, so that erasing it breaks nothing.
remarks = counted_table("remarks", required("subject", Text, index=True), Column("text", Text))

audit = Table(
    "audit",
    metadata,
    Column("sequence", Integer, primary_key=True, autoincrement=False),
    required("at", Time),
    required("who", Text),
    required("action", Text),
    required("subject", Text, index=True),
    required("detail", Text, comment="The exact JSON that was hashed."),
    Column("remark_id", Id, ForeignKey("remarks.id")),
    required("hash", Text),
)

alerts = counted_table(
    "alerts",
    required("raised_at", Time),
    required("code", Text),
    required("subject", Text),
    required("message", Text),
)

# A message is worded when it is sent, so that a retry shows nothing of a source that was restricted since.
deliveries = Table(
    "deliveries",
    metadata,
    Column("kind", Text, primary_key=True, comment="alert or digest."),
    Column("key", Text, primary_key=True, comment="An alert's id, or a digest's day."),
    Column("channel", Text, primary_key=True, comment="webhook, or one email address."),
    required("queued_at", Time),
    required("tries", Integer),
    Column("tried_at", Time),
    Column("sent_at", Time),
    Column("error", Text),
)
