"""Keep a text's anchors and links, what a served one says of its own age, users' groups, and operators' topics."""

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
    op.add_column("topics", sa.Column("source_id", _TEXT, nullable=True))
    op.add_column("topics", sa.Column("head_id", _TEXT, nullable=True))
    op.add_column("topics", sa.Column("edited_label", _TEXT, nullable=True))
    op.add_column("topics", sa.Column("curated", sa.Boolean(), nullable=True))
    op.add_column("topics", sa.Column("merged_into", _TEXT, nullable=True))
    op.add_column("topic_members", sa.Column("pinned", sa.Boolean(), nullable=True))
    op.add_column("article_sections", sa.Column("role", _TEXT, nullable=True))
    op.add_column("mentions", sa.Column("defines", sa.Boolean(), nullable=True))
    # A stray was listed in its nearest topic, and stays there until the next publish makes the topics afresh.
    op.execute(sa.table("topic_members", sa.column("stray", sa.Boolean())).update().values(stray=False))
