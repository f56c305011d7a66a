"""Keep a text's anchors and links, what a served one says of its own age, groups, operators' topics, and questions."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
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
    op.add_column("gate_results", sa.Column("result", sa.JSON(), nullable=True))
    _create_questions()
    # A stray was listed in its nearest topic, and stays there until the next publish makes the topics afresh.
    op.execute(sa.table("topic_members", sa.column("stray", sa.Boolean())).update().values(stray=False))


def _create_questions() -> None:
    op.create_table(
        "questions",
        sa.Column("id", _ID, nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.Column("page", _TEXT, nullable=True),
        sa.Column("answer", _TEXT, nullable=True),
        sa.Column("answerable", sa.Boolean(), nullable=False),
        sa.Column("user_name", _TEXT, nullable=True),
        sa.Column("in_set", sa.Boolean(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=True),
        sa.Column("answered_when_sent", _TEXT, nullable=True),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_questions")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "question_documents",
        sa.Column("question_id", _ID, nullable=False),
        sa.Column("document_id", _TEXT, nullable=False),
        *_keys("question_documents"),
        sa.PrimaryKeyConstraint("question_id", "document_id", name=op.f("pk_question_documents")),
    )
    op.create_index(op.f("ix_question_documents_document_id"), "question_documents", ["document_id"])
    op.create_table(
        "question_results",
        sa.Column("id", _ID, nullable=False),
        sa.Column("question_id", _ID, nullable=False),
        sa.Column("run_id", _TEXT, nullable=False),
        sa.Column("evaluated_at", sa.DateTime(), nullable=False),
        sa.Column("outcome", _TEXT, nullable=False),
        sa.Column("cause", _TEXT, nullable=True),
        sa.Column("document_id", _TEXT, nullable=True),
        sa.Column("version", sa.Integer(), nullable=True),
        *_keys("question_results"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_question_results")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_question_results_question_id"), "question_results", ["question_id"])


def _keys(table: str) -> list[sa.ForeignKeyConstraint]:
    return [
        sa.ForeignKeyConstraint([f"{each}_id"], [f"{each}s.id"], name=op.f(f"fk_{table}_{each}_id"))
        for each in ("question", "document")
    ]
