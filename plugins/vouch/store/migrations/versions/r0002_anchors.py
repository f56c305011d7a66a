"""Keep a text's anchors and links, and what a served one says of its own age."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("texts", sa.Column("anchors", sa.JSON(), nullable=True))
    op.add_column("texts", sa.Column("links", sa.JSON(), nullable=True))
    op.add_column("served", sa.Column("superseded", sa.JSON(), nullable=True))
    op.add_column("served", sa.Column("review_due", sa.Text(), nullable=True))
