"""Keep a text's anchors and links, what a served one says of its own age, and users' groups."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("texts", sa.Column("anchors", sa.JSON(), nullable=True))
    op.add_column("texts", sa.Column("links", sa.JSON(), nullable=True))
    op.add_column("served", sa.Column("superseded", sa.JSON(), nullable=True))
    op.add_column("served", sa.Column("review_due", _TEXT, nullable=True))
    op.add_column("users", sa.Column("groups", sa.JSON(), nullable=True))
    op.add_column("users", sa.Column("claimed_groups", sa.JSON(), nullable=True))
