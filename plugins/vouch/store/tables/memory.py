"""Users' memories."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text

from vouch.store.tables.base import Id, Time, metadata, required, span

memories = Table(
    "memories",
    metadata,
    Column("id", Text, primary_key=True, comment="Random, so that it tells nothing of other memories."),
    required("owner", Text, index=True, comment="A user's name, or the local operator's, who has no row."),
    required("text", Text, comment="Generalised already, if shared. For a saved turn, the user's message."),
    required("shared", Boolean, index=True),
    required("by_assistant", Boolean),
    required("confirmed", Boolean),
    required("tags", JSON),
    required("created_at", Time),
    Column("model", Text),
    Column("vector", LargeBinary, comment="Little-endian float16. Null when the text states nothing."),
)

# A saved turn points at what its answer cited, so that the source keeps control of its words.
memory_spans = Table(
    "memory_spans",
    metadata,
    Column("memory_id", Text, ForeignKey("memories.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    required("version_id", Id, ForeignKey("versions.id", ondelete="CASCADE"), index=True),
    *span(),
)
