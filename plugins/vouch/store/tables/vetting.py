"""What each stage found, and what was decided."""

from sqlalchemy import JSON, Boolean, CheckConstraint, Column, Float, ForeignKey, Integer, Table, Text, UniqueConstraint

from vouch.store.tables.base import Id, Time, counted_table, metadata, required, span, version_id

stage_results = Table(
    "stage_results",
    metadata,
    version_id(primary_key=True),
    Column("stage", Text, primary_key=True),
    required("outcome", Text, comment="passed, flagged, or error while the stage is to be tried again."),
    required("rules", Text, comment="The version of the stage's rules and models."),
    required("scores", JSON),
    required("duration_s", Float),
    required("finished_at", Time),
    required("gated", Boolean, index=True, comment="The gate after the stage has let it through."),
    Column("run_id", Text),
)

findings = counted_table(
    "findings",
    version_id(index=True),
    required("stage", Text),
    required("code", Text),
    *span(),
    required("message", Text),
    required("effect", Text),
)

decisions = counted_table(
    "decisions",
    version_id(index=True),
    required("content_hash", Text),
    required("outcome", Text),
    Column("reason", Text),
    Column("warning", Text),
    required("tier", Text),
    required("decided_by", Text),
    required("who", Text),
    required("decided_at", Time),
    Column("remark_id", Id, ForeignKey("remarks.id")),
    Column("undoes_id", Id, ForeignKey("decisions.id"), index=True),
    CheckConstraint("outcome IN ('admit', 'hold', 'reject', 'withdraw')", "outcome"),
    CheckConstraint("decided_by IN ('system', 'operator')", "decided_by"),
    CheckConstraint("outcome != 'admit' OR tier != 'blocked'", "blocked_is_never_admitted"),
    CheckConstraint("outcome != 'admit' OR tier != 'untrusted' OR decided_by = 'operator'", "untrusted_needs_operator"),
    UniqueConstraint("id", "version_id", "outcome"),
)

dismissals = counted_table(
    "dismissals",
    required("decision_id", Id, ForeignKey("decisions.id"), index=True),
    required("document_id", Text, ForeignKey("documents.id"), index=True),
    required("finding_key", Text, comment="A hash of the finding's code and of the passage that it is about."),
)

gate_results = counted_table(
    "gate_results",
    required("run_id", Text),
    required("gate", Text),
    required("checked_at", Time),
    required("suite", Text),
    required("expectation", Text),
    Column("column_name", Text),
    required("description", Text),
    required("severity", Text),
    required("success", Boolean),
    required("row_count", Integer),
    required("broken_count", Integer),
    Column("result", JSON(none_as_null=True), comment="The expectation's arguments, and its result's figures."),
)

drift_warnings = counted_table(
    "drift_warnings",
    required("run_id", Text),
    required("source_id", Text, ForeignKey("sources.id")),
    required("checked_at", Time),
    required("measure", Text),
    required("summary", Text, comment="The numbers, in words."),
    UniqueConstraint("run_id", "source_id", "measure"),
)
