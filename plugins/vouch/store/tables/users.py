"""Who may sign in, and the hashes of their tokens."""

from sqlalchemy import JSON, Boolean, CheckConstraint, Column, ForeignKey, Table, Text, false

from vouch.store.tables.base import Time, counted_table, metadata, required

# A revoked user keeps the row, so that what they own never passes to a newcomer by accident.
users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    required("role", Text),
    required("service", Boolean, server_default=false(), comment="Shared by many people, so it has no memory."),
    required("added_at", Time),
    Column("revoked_at", Time),
    Column("groups", JSON),
    Column("claimed_groups", JSON, comment="Those that their last single sign-on named."),
    CheckConstraint("role IN ('reader', 'reviewer', 'admin')", "role"),
)

tokens = counted_table(
    "tokens",
    required("token_hash", Text, unique=True),
    Column("user_name", Text, ForeignKey("users.name"), index=True),
    Column("local_name", Text, comment="The system account that a sign-in link was printed for."),
    required("issued_at", Time),
    Column("revoked_at", Time),
    CheckConstraint("(user_name IS NULL) != (local_name IS NULL)", "one_holder"),
)
