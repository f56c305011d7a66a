"""Keep the anchors of a text's sections, so that a citation can link to one."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("texts", sa.Column("anchors", sa.JSON(), nullable=True))
    op.add_column("texts", sa.Column("links", sa.JSON(), nullable=True))
