"""What was taken out of service, and where copies of the workspace went."""

from sqlalchemy import JSON, Boolean, CheckConstraint, Column, ForeignKey, Table, Text

from vouch.store.tables.base import Id, Time, counted_table, metadata, required, version_id

receipts = counted_table(
    "receipts",
    required("action", Text),
    required("subject", Text, index=True, comment="A document's id, or a source's."),
    required("who", Text),
    required("started_at", Time),
    Column("finished_at", Time, comment="Null while there is work to resume."),
    Column("remark_id", Id, ForeignKey("remarks.id")),
    required("effects", JSON, comment="Ids and counts; never text."),
    CheckConstraint("action IN ('withdraw', 'purge', 'reinstate', 'quarantine', 'release')", "action"),
)

quarantines = Table(
    "quarantines",
    metadata,
    Column("source_id", Text, ForeignKey("sources.id"), primary_key=True),
    required("since", Time),
    required("was_enabled", Boolean),
)

quarantined_versions = Table(
    "quarantined_versions",
    metadata,
    version_id(primary_key=True, autoincrement=False),
    required("source_id", Text, ForeignKey("quarantines.source_id"), index=True),
    required("status", Text, comment="With `reason`, what a release puts back."),
    Column("reason", Text),
)

outside_copies = counted_table(
    "outside_copies",
    required("kind", Text),
    required("place", Text),
    required("made_at", Time),
    CheckConstraint("kind IN ('export', 'backup')", "kind"),
)
