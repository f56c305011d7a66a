"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# Text sorts by code point, as in SQLite, whatever the server's locale.
_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_POSTGRESQL_PARTS = """
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = 'decisions are append-only';
END $$;
CREATE TRIGGER decisions_refuse_change BEFORE UPDATE OR DELETE ON decisions
    FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE TRIGGER decisions_refuse_truncate BEFORE TRUNCATE ON decisions EXECUTE FUNCTION refuse_change();

-- A B-tree refuses a key of over 2,700 bytes, and an address can be longer.
ALTER TABLE document_urls DROP CONSTRAINT pk_document_urls, REPLICA IDENTITY FULL;
CREATE UNIQUE INDEX pk_document_urls ON document_urls (source_id, hashtextextended(url, 0));
CREATE INDEX hashed_document_urls ON document_urls USING hash (url);
CREATE INDEX sealed_document_urls ON document_urls (url) WHERE url BETWEEN 'purged:0' AND 'purged:g';
ALTER TABLE url_states DROP CONSTRAINT pk_url_states, REPLICA IDENTITY FULL;
CREATE UNIQUE INDEX pk_url_states ON url_states (source_id, hashtextextended(url, 0));
ALTER TABLE retry_waits DROP CONSTRAINT pk_retry_waits, REPLICA IDENTITY FULL;
CREATE UNIQUE INDEX pk_retry_waits ON retry_waits (hashtextextended(target, 0));

CREATE TABLE keywords (
    passage_id bigint PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    version_id bigint NOT NULL,
    length_words integer NOT NULL,
    words tsvector NOT NULL
);
CREATE INDEX ix_keywords_words ON keywords USING gin (words) WITH (gin_pending_list_limit = 512);
CREATE INDEX ix_keywords_version_id ON keywords (version_id);
CREATE TABLE keyword_counts (word text COLLATE "C" PRIMARY KEY, passages bigint NOT NULL) WITH (fillfactor = 70);
CREATE TABLE keyword_totals (passages bigint NOT NULL, length_words bigint NOT NULL);
INSERT INTO keyword_totals VALUES (0, 0);
CREATE FUNCTION uncount_keywords() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE keyword_totals SET
        passages = passages - (SELECT count(*) FROM removed),
        length_words = length_words - (SELECT coalesce(sum(removed.length_words), 0) FROM removed);
    INSERT INTO keyword_counts AS kept
        SELECT word, -count(*) FROM removed, unnest(tsvector_to_array(words)) AS word GROUP BY word
        ON CONFLICT (word) DO UPDATE SET passages = kept.passages + excluded.passages;
    DELETE FROM keyword_counts
        WHERE word = ANY (ARRAY(SELECT unnest(tsvector_to_array(words)) FROM removed)) AND passages <= 0;
    RETURN NULL;
END $$;
CREATE TRIGGER keywords_removed AFTER DELETE ON keywords REFERENCING OLD TABLE AS removed
    EXECUTE FUNCTION uncount_keywords();

CREATE TABLE meanings (
    passage_id bigint PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    version_id bigint NOT NULL,
    model text COLLATE "C" NOT NULL,
    width integer NOT NULL,
    vector halfvec NOT NULL
);
ALTER TABLE meanings ALTER vector SET STORAGE MAIN;
CREATE INDEX ix_meanings_version_id ON meanings (version_id);
CREATE INDEX ix_meanings_model_width ON meanings (model, width);
"""


def upgrade() -> None:
    _create_tables()
    if op.get_bind().dialect.name == "sqlite":
        _create_sqlite_parts()
    else:
        op.execute(_POSTGRESQL_PARTS)


def _create_sqlite_parts() -> None:
    op.execute(
        "CREATE VIRTUAL TABLE keywords USING fts5(context, text, content='passages', content_rowid='id',"
        " tokenize='porter unicode61 remove_diacritics 2')"
    )
    op.execute(
        "CREATE TRIGGER passages_added AFTER INSERT ON passages BEGIN"
        " INSERT INTO keywords(rowid, context, text) VALUES (new.id, new.context, new.text); END"
    )
    op.execute(
        "CREATE TRIGGER passages_removed AFTER DELETE ON passages BEGIN"
        " INSERT INTO keywords(keywords, rowid, context, text) VALUES ('delete', old.id, old.context, old.text); END"
    )
    for change in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER decisions_refuse_{change.lower()} BEFORE {change} ON decisions BEGIN"
            " SELECT RAISE(ABORT, 'decisions are append-only'); END"
        )


def _create_tables() -> None:
    op.create_table(
        "alerts",
        sa.Column("id", _ID, nullable=False),
        sa.Column("raised_at", sa.DateTime(), nullable=False),
        sa.Column("code", _TEXT, nullable=False),
        sa.Column("subject", _TEXT, nullable=False),
        sa.Column("message", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "articles",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("revision_id", _ID, nullable=True),
        sa.Column("written_hash", _TEXT, nullable=True),
        sa.CheckConstraint("kind IN ('topic', 'entity')", name=op.f("ck_articles_kind")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_articles")),
    )
    op.create_table(
        "deliveries",
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("key", _TEXT, nullable=False),
        sa.Column("channel", _TEXT, nullable=False),
        sa.Column("queued_at", sa.DateTime(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("tried_at", sa.DateTime(), nullable=True),
        sa.Column("sent_at", sa.DateTime(), nullable=True),
        sa.Column("error", _TEXT, nullable=True),
        sa.PrimaryKeyConstraint("kind", "key", "channel", name=op.f("pk_deliveries")),
    )
    op.create_table(
        "entities",
        sa.Column("id", _ID, nullable=False),
        sa.Column("name_hash", _TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entities")),
        sa.UniqueConstraint("name_hash", name=op.f("uq_entities_name_hash")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "gaps",
        sa.Column("id", _ID, nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("user_name", _TEXT, nullable=True),
        sa.Column("topic_id", _TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_gaps")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_gaps_asked_at"), "gaps", ["asked_at"], unique=False)
    op.create_index(op.f("ix_gaps_user_name"), "gaps", ["user_name"], unique=False)
    op.create_table(
        "gate_results",
        sa.Column("id", _ID, nullable=False),
        sa.Column("run_id", _TEXT, nullable=False),
        sa.Column("gate", _TEXT, nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.Column("suite", _TEXT, nullable=False),
        sa.Column("expectation", _TEXT, nullable=False),
        sa.Column("column_name", _TEXT, nullable=True),
        sa.Column("description", _TEXT, nullable=False),
        sa.Column("severity", _TEXT, nullable=False),
        sa.Column("success", sa.Boolean(), nullable=False),
        sa.Column("row_count", sa.Integer(), nullable=False),
        sa.Column("broken_count", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_gate_results")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "marks",
        sa.Column("name", _TEXT, nullable=False),
        sa.Column("value", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_marks")),
    )
    op.create_table(
        "memories",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("owner", _TEXT, nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("by_assistant", sa.Boolean(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("model", _TEXT, nullable=True),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_memories")),
    )
    op.create_index(op.f("ix_memories_owner"), "memories", ["owner"], unique=False)
    op.create_index(op.f("ix_memories_shared"), "memories", ["shared"], unique=False)
    op.create_table(
        "outside_copies",
        sa.Column("id", _ID, nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("place", _TEXT, nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.CheckConstraint("kind IN ('export', 'backup')", name=op.f("ck_outside_copies_kind")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outside_copies")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "pair_scores",
        sa.Column("pair_hash", _TEXT, nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("pair_hash", name=op.f("pk_pair_scores")),
    )
    op.create_table(
        "queries",
        sa.Column("id", _ID, nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("door", _TEXT, nullable=False),
        sa.Column("status", _TEXT, nullable=False),
        sa.Column("retrieved", sa.Integer(), nullable=False),
        sa.Column("inferred", sa.Integer(), nullable=False),
        sa.Column("user_provided", sa.Integer(), nullable=False),
        sa.Column("suggestion", sa.Integer(), nullable=False),
        sa.Column("retrieval_ms", sa.Float(), nullable=False),
        sa.Column("relevance", sa.Float(), nullable=True),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.CheckConstraint("status IN ('answered', 'unknown', 'ambiguous')", name=op.f("ck_queries_status")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_queries")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_queries_asked_at"), "queries", ["asked_at"], unique=False)
    op.create_table(
        "remarks",
        sa.Column("id", _ID, nullable=False),
        sa.Column("subject", _TEXT, nullable=False),
        sa.Column("text", _TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_remarks")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_remarks_subject"), "remarks", ["subject"], unique=False)
    op.create_table(
        "retry_waits",
        sa.Column("target", _TEXT, nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("target", name=op.f("pk_retry_waits")),
    )
    op.create_table(
        "sources",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("url", _TEXT, nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("tier", _TEXT, nullable=False),
        sa.Column("name", _TEXT, nullable=True),
        sa.Column("pillar", _TEXT, nullable=True),
        sa.Column("category", _TEXT, nullable=True),
        sa.Column("frequency", _TEXT, server_default="daily", nullable=False),
        sa.Column("enabled", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("listed", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("restricted", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("entry", sa.JSON(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("last_fetched_at", sa.DateTime(), nullable=True),
        sa.Column("last_succeeded_at", sa.DateTime(), nullable=True),
        sa.Column("last_error", _TEXT, nullable=True),
        sa.Column("backlog", sa.Integer(), server_default="0", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sources")),
    )
    op.create_table(
        "step_runs",
        sa.Column("id", _ID, nullable=False),
        sa.Column("run_id", _TEXT, nullable=False),
        sa.Column("step", _TEXT, nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("duration_s", sa.Float(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("error", _TEXT, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_step_runs")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_step_runs_run_id"), "step_runs", ["run_id"], unique=False)
    op.create_table(
        "tag_merges",
        sa.Column("tag_hash", _TEXT, nullable=False),
        sa.Column("into_tag", _TEXT, nullable=False),
        sa.PrimaryKeyConstraint("tag_hash", name=op.f("pk_tag_merges")),
    )
    op.create_table(
        "users",
        sa.Column("name", _TEXT, nullable=False),
        sa.Column("role", _TEXT, nullable=False),
        sa.Column("service", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("added_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.CheckConstraint("role IN ('reader', 'reviewer', 'admin')", name=op.f("ck_users_role")),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_users")),
    )
    op.create_table(
        "vectors",
        sa.Column("text_hash", _TEXT, nullable=False),
        sa.Column("model", _TEXT, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("text_hash", "model", name=op.f("pk_vectors")),
    )
    op.create_table(
        "audit",
        sa.Column("sequence", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("who", _TEXT, nullable=False),
        sa.Column("action", _TEXT, nullable=False),
        sa.Column("subject", _TEXT, nullable=False),
        sa.Column("detail", _TEXT, nullable=False),
        sa.Column("remark_id", _ID, nullable=True),
        sa.Column("hash", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["remark_id"], ["remarks.id"], name=op.f("fk_audit_remark_id")),
        sa.PrimaryKeyConstraint("sequence", name=op.f("pk_audit")),
    )
    op.create_index(op.f("ix_audit_subject"), "audit", ["subject"], unique=False)
    op.create_table(
        "documents",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("url", _TEXT, nullable=False),
        sa.Column("state", _TEXT, server_default="active", nullable=False),
        sa.Column("blocked", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("latest_version_id", _ID, nullable=True),
        sa.Column("tier", _TEXT, nullable=True),
        sa.Column("kind", _TEXT, nullable=True),
        sa.Column("duplicate_of", _TEXT, nullable=True),
        sa.Column("edited_title", _TEXT, nullable=True),
        sa.Column("note", _TEXT, nullable=True),
        sa.Column("first_seen_at", sa.DateTime(), nullable=False),
        sa.Column("confirmed_at", sa.DateTime(), nullable=True),
        sa.Column("last_error", _TEXT, nullable=True),
        sa.CheckConstraint("state IN ('active', 'gone', 'withdrawn', 'purged')", name=op.f("ck_documents_state")),
        sa.ForeignKeyConstraint(["duplicate_of"], ["documents.id"], name=op.f("fk_documents_duplicate_of")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_documents_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_documents")),
        sa.UniqueConstraint("id", "state", name=op.f("uq_documents_id_state")),
    )
    op.create_index(op.f("ix_documents_duplicate_of"), "documents", ["duplicate_of"], unique=False)
    op.create_index("ix_documents_newest", "documents", ["first_seen_at", "id"], unique=False)
    op.create_index(op.f("ix_documents_source_id"), "documents", ["source_id"], unique=False)
    op.create_table(
        "drift_warnings",
        sa.Column("id", _ID, nullable=False),
        sa.Column("run_id", _TEXT, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.Column("measure", _TEXT, nullable=False),
        sa.Column("summary", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_drift_warnings_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drift_warnings")),
        sa.UniqueConstraint("run_id", "source_id", "measure", name=op.f("uq_drift_warnings_run_id_source_id_measure")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "proposals",
        sa.Column("id", _ID, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("action", _TEXT, nullable=False),
        sa.Column("proposed_at", sa.DateTime(), nullable=False),
        sa.Column("entry_hash", _TEXT, nullable=False),
        sa.Column("facts", sa.JSON(), nullable=False),
        sa.Column("state", _TEXT, nullable=False),
        sa.Column("decided_by", _TEXT, nullable=True),
        sa.Column("decided_at", sa.DateTime(), nullable=True),
        sa.CheckConstraint("state IN ('open', 'applied', 'dismissed')", name=op.f("ck_proposals_state")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_proposals_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_proposals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_proposals_source_id"), "proposals", ["source_id"], unique=False)
    op.create_table(
        "quarantines",
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("was_enabled", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_quarantines_source_id")),
        sa.PrimaryKeyConstraint("source_id", name=op.f("pk_quarantines")),
    )
    op.create_table(
        "receipts",
        sa.Column("id", _ID, nullable=False),
        sa.Column("action", _TEXT, nullable=False),
        sa.Column("subject", _TEXT, nullable=False),
        sa.Column("who", _TEXT, nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.Column("remark_id", _ID, nullable=True),
        sa.Column("effects", sa.JSON(), nullable=False),
        sa.CheckConstraint(
            "action IN ('withdraw', 'purge', 'reinstate', 'quarantine', 'release')", name=op.f("ck_receipts_action")
        ),
        sa.ForeignKeyConstraint(["remark_id"], ["remarks.id"], name=op.f("fk_receipts_remark_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_receipts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_receipts_subject"), "receipts", ["subject"], unique=False)
    op.create_table(
        "source_fetches",
        sa.Column("id", _ID, nullable=False),
        sa.Column("run_id", _TEXT, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("outcome", _TEXT, nullable=False),
        sa.Column("cause", _TEXT, nullable=True),
        sa.Column("duration_s", sa.Float(), nullable=False),
        sa.Column("new", sa.Integer(), nullable=False),
        sa.Column("changed", sa.Integer(), nullable=False),
        sa.Column("unchanged", sa.Integer(), nullable=False),
        sa.Column("failed", sa.Integer(), nullable=False),
        sa.Column("gone", sa.Integer(), nullable=False),
        sa.Column("backlog", sa.Integer(), nullable=False),
        sa.Column("outage", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.CheckConstraint("outcome IN ('succeeded', 'partial', 'failed')", name=op.f("ck_source_fetches_outcome")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_source_fetches_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_source_fetches")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_source_fetches_run_id"), "source_fetches", ["run_id"], unique=False)
    op.create_index(op.f("ix_source_fetches_source_id"), "source_fetches", ["source_id"], unique=False)
    op.create_table(
        "source_readers",
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("user_name", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_source_readers_source_id")),
        sa.PrimaryKeyConstraint("source_id", "user_name", name=op.f("pk_source_readers")),
    )
    op.create_table(
        "tokens",
        sa.Column("id", _ID, nullable=False),
        sa.Column("token_hash", _TEXT, nullable=False),
        sa.Column("user_name", _TEXT, nullable=True),
        sa.Column("local_name", _TEXT, nullable=True),
        sa.Column("issued_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.CheckConstraint("(user_name IS NULL) != (local_name IS NULL)", name=op.f("ck_tokens_one_holder")),
        sa.ForeignKeyConstraint(["user_name"], ["users.name"], name=op.f("fk_tokens_user_name")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tokens")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_tokens_token_hash")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tokens_user_name"), "tokens", ["user_name"], unique=False)
    op.create_table(
        "url_states",
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("url", _TEXT, nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_url_states_source_id")),
        sa.PrimaryKeyConstraint("source_id", "url", name=op.f("pk_url_states")),
    )
    op.create_table(
        "article_revisions",
        sa.Column("id", _ID, nullable=False),
        sa.Column("article_id", _TEXT, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("title", _TEXT, nullable=True),
        sa.Column("name_document_id", _TEXT, nullable=True),
        sa.Column("input_hash", _TEXT, nullable=False),
        sa.Column("compiled_at", sa.DateTime(), nullable=False),
        sa.Column("language_model", _TEXT, nullable=True),
        sa.Column("wording_failure", _TEXT, nullable=True),
        sa.ForeignKeyConstraint(["article_id"], ["articles.id"], name=op.f("fk_article_revisions_article_id")),
        sa.ForeignKeyConstraint(
            ["name_document_id"], ["documents.id"], name=op.f("fk_article_revisions_name_document_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_article_revisions")),
        sa.UniqueConstraint("article_id", "number", name=op.f("uq_article_revisions_article_id_number")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_article_revisions_name_document_id"), "article_revisions", ["name_document_id"], unique=False
    )
    op.create_table(
        "compared",
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("content_hash", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_compared_document_id")),
        sa.PrimaryKeyConstraint("document_id", name=op.f("pk_compared")),
    )
    op.create_index(op.f("ix_compared_content_hash"), "compared", ["content_hash"], unique=False)
    op.create_table(
        "copy_bands",
        sa.Column("band", sa.BigInteger(), nullable=False),
        sa.Column("document_id", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_copy_bands_document_id")),
        sa.PrimaryKeyConstraint("band", "document_id", name=op.f("pk_copy_bands")),
    )
    op.create_index(op.f("ix_copy_bands_document_id"), "copy_bands", ["document_id"], unique=False)
    op.create_table(
        "document_urls",
        sa.Column("url", _TEXT, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("document_id", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_document_urls_document_id")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_document_urls_source_id")),
        sa.PrimaryKeyConstraint("url", "source_id", name=op.f("pk_document_urls")),
    )
    op.create_index(op.f("ix_document_urls_document_id"), "document_urls", ["document_id"], unique=False)
    op.create_table(
        "fetches",
        sa.Column("id", _ID, nullable=False),
        sa.Column("run_id", _TEXT, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("document_id", _TEXT, nullable=True),
        sa.Column("url", _TEXT, nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("outcome", _TEXT, nullable=False),
        sa.Column("cause", _TEXT, nullable=True),
        sa.Column("http_status", sa.Integer(), nullable=True),
        sa.Column("size_bytes", _ID, nullable=False),
        sa.Column("duration_s", sa.Float(), nullable=False),
        sa.CheckConstraint(
            "outcome IN ('new', 'changed', 'unchanged', 'failed', 'gone', 'listed', 'refused')",
            name=op.f("ck_fetches_outcome"),
        ),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_fetches_document_id")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_fetches_source_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_fetches")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_fetches_document_id"), "fetches", ["document_id"], unique=False)
    op.create_index(op.f("ix_fetches_run_id"), "fetches", ["run_id"], unique=False)
    op.create_index(op.f("ix_fetches_source_id"), "fetches", ["source_id"], unique=False)
    op.create_table(
        "tag_removals",
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("tag_hash", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_tag_removals_document_id")),
        sa.PrimaryKeyConstraint("document_id", "tag_hash", name=op.f("pk_tag_removals")),
    )
    op.create_table(
        "topics",
        sa.Column("id", _TEXT, nullable=False),
        sa.Column("parent_id", _TEXT, nullable=True),
        sa.Column("label", _TEXT, nullable=True),
        sa.Column("name_document_id", _TEXT, nullable=True),
        sa.Column("model", _TEXT, nullable=False),
        sa.Column("centre", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("retired_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["name_document_id"], ["documents.id"], name=op.f("fk_topics_name_document_id")),
        sa.ForeignKeyConstraint(["parent_id"], ["topics.id"], name=op.f("fk_topics_parent_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_topics")),
    )
    op.create_index(op.f("ix_topics_name_document_id"), "topics", ["name_document_id"], unique=False)
    op.create_table(
        "versions",
        sa.Column("id", _ID, nullable=False),
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("url", _TEXT, nullable=False),
        sa.Column("redirects", sa.JSON(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("published_at", sa.DateTime(), nullable=True),
        sa.Column("content_hash", _TEXT, nullable=False),
        sa.Column("scan_hash", _TEXT, nullable=False),
        sa.Column("raw_hash", _TEXT, nullable=True),
        sa.Column("media_type", _TEXT, nullable=False),
        sa.Column("length_chars", sa.Integer(), nullable=False),
        sa.Column("tier", _TEXT, nullable=False),
        sa.Column("status", _TEXT, nullable=False),
        sa.Column("reason", _TEXT, nullable=True),
        sa.Column("set_aside_by", _TEXT, nullable=True),
        sa.Column("edited_by", _TEXT, nullable=True),
        sa.Column("run_id", _TEXT, nullable=True),
        sa.CheckConstraint(
            "status IN ('undecided', 'admitted', 'held', 'rejected', 'withdrawn')", name=op.f("ck_versions_status")
        ),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_versions_document_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_versions")),
        sa.UniqueConstraint("document_id", "number", name=op.f("uq_versions_document_id_number")),
        sa.UniqueConstraint("id", "document_id", name=op.f("uq_versions_id_document_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_versions_content_hash"), "versions", ["content_hash"], unique=False)
    op.create_index(op.f("ix_versions_raw_hash"), "versions", ["raw_hash"], unique=False)
    op.create_index(op.f("ix_versions_status"), "versions", ["status"], unique=False)
    op.create_table(
        "article_citations",
        sa.Column("id", _ID, nullable=False),
        sa.Column("revision_id", _ID, nullable=False),
        sa.Column("section", sa.Integer(), nullable=False),
        sa.Column("paragraph", sa.Integer(), nullable=False),
        sa.Column("sentence", sa.Integer(), nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["article_revisions.id"], name=op.f("fk_article_citations_revision_id")
        ),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_article_citations_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_article_citations")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_article_citations_revision_id"), "article_citations", ["revision_id"], unique=False)
    op.create_index(op.f("ix_article_citations_version_id"), "article_citations", ["version_id"], unique=False)
    op.create_table(
        "article_conflicts",
        sa.Column("id", _ID, nullable=False),
        sa.Column("revision_id", _ID, nullable=False),
        sa.Column("verdict", _TEXT, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("against_version_id", _ID, nullable=False),
        sa.Column("against_start", sa.Integer(), nullable=False),
        sa.Column("against_end", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["against_version_id"], ["versions.id"], name=op.f("fk_article_conflicts_against_version_id")
        ),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["article_revisions.id"], name=op.f("fk_article_conflicts_revision_id")
        ),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_article_conflicts_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_article_conflicts")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_article_conflicts_against_version_id"), "article_conflicts", ["against_version_id"], unique=False
    )
    op.create_index(op.f("ix_article_conflicts_revision_id"), "article_conflicts", ["revision_id"], unique=False)
    op.create_index(op.f("ix_article_conflicts_version_id"), "article_conflicts", ["version_id"], unique=False)
    op.create_table(
        "article_inputs",
        sa.Column("revision_id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("facts_hash", _TEXT, nullable=True),
        sa.ForeignKeyConstraint(["revision_id"], ["article_revisions.id"], name=op.f("fk_article_inputs_revision_id")),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_article_inputs_version_id")),
        sa.PrimaryKeyConstraint("revision_id", "version_id", name=op.f("pk_article_inputs")),
    )
    op.create_index(op.f("ix_article_inputs_version_id"), "article_inputs", ["version_id"], unique=False)
    op.create_table(
        "article_prose",
        sa.Column("id", _ID, nullable=False),
        sa.Column("revision_id", _ID, nullable=False),
        sa.Column("section", sa.Integer(), nullable=False),
        sa.Column("paragraph", sa.Integer(), nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.Column("confidence", sa.Float(), nullable=False),
        sa.Column("places", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["revision_id"], ["article_revisions.id"], name=op.f("fk_article_prose_revision_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_article_prose")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_article_prose_revision_id"), "article_prose", ["revision_id"], unique=False)
    op.create_table(
        "article_sections",
        sa.Column("revision_id", _ID, nullable=False),
        sa.Column("section", sa.Integer(), nullable=False),
        sa.Column("title", _TEXT, nullable=True),
        sa.Column("name_document_id", _TEXT, nullable=True),
        sa.Column("main_article_id", _TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["name_document_id"], ["documents.id"], name=op.f("fk_article_sections_name_document_id")
        ),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["article_revisions.id"], name=op.f("fk_article_sections_revision_id")
        ),
        sa.PrimaryKeyConstraint("revision_id", "section", name=op.f("pk_article_sections")),
    )
    op.create_index(
        op.f("ix_article_sections_name_document_id"), "article_sections", ["name_document_id"], unique=False
    )
    op.create_table(
        "claims",
        sa.Column("id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("verdict", _TEXT, nullable=False),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_claims_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_claims")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_claims_version_id"), "claims", ["version_id"], unique=False)
    op.create_table(
        "decisions",
        sa.Column("id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("content_hash", _TEXT, nullable=False),
        sa.Column("outcome", _TEXT, nullable=False),
        sa.Column("reason", _TEXT, nullable=True),
        sa.Column("warning", _TEXT, nullable=True),
        sa.Column("tier", _TEXT, nullable=False),
        sa.Column("decided_by", _TEXT, nullable=False),
        sa.Column("who", _TEXT, nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.Column("remark_id", _ID, nullable=True),
        sa.Column("undoes_id", _ID, nullable=True),
        sa.CheckConstraint("decided_by IN ('system', 'operator')", name=op.f("ck_decisions_decided_by")),
        sa.CheckConstraint(
            "outcome != 'admit' OR tier != 'blocked'", name=op.f("ck_decisions_blocked_is_never_admitted")
        ),
        sa.CheckConstraint(
            "outcome != 'admit' OR tier != 'untrusted' OR decided_by = 'operator'",
            name=op.f("ck_decisions_untrusted_needs_operator"),
        ),
        sa.CheckConstraint("outcome IN ('admit', 'hold', 'reject', 'withdraw')", name=op.f("ck_decisions_outcome")),
        sa.ForeignKeyConstraint(["remark_id"], ["remarks.id"], name=op.f("fk_decisions_remark_id")),
        sa.ForeignKeyConstraint(["undoes_id"], ["decisions.id"], name=op.f("fk_decisions_undoes_id")),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_decisions_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decisions")),
        sa.UniqueConstraint("id", "version_id", "outcome", name=op.f("uq_decisions_id_version_id_outcome")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_decisions_undoes_id"), "decisions", ["undoes_id"], unique=False)
    op.create_index(op.f("ix_decisions_version_id"), "decisions", ["version_id"], unique=False)
    op.create_table(
        "findings",
        sa.Column("id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("stage", _TEXT, nullable=False),
        sa.Column("code", _TEXT, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("message", _TEXT, nullable=False),
        sa.Column("effect", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_findings_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_findings")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_findings_version_id"), "findings", ["version_id"], unique=False)
    op.create_table(
        "flags",
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("user_name", _TEXT, nullable=False),
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("flagged_at", sa.DateTime(), nullable=False),
        sa.Column("remark", _TEXT, nullable=True),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_flags_document_id")),
        sa.ForeignKeyConstraint(["source_id"], ["sources.id"], name=op.f("fk_flags_source_id")),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_flags_version_id")),
        sa.PrimaryKeyConstraint("version_id", "user_name", name=op.f("pk_flags")),
    )
    op.create_index(op.f("ix_flags_document_id"), "flags", ["document_id"], unique=False)
    op.create_index(op.f("ix_flags_source_id"), "flags", ["source_id"], unique=False)
    op.create_table(
        "memory_spans",
        sa.Column("memory_id", _TEXT, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["memory_id"], ["memories.id"], name=op.f("fk_memory_spans_memory_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["version_id"], ["versions.id"], name=op.f("fk_memory_spans_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("memory_id", "position", name=op.f("pk_memory_spans")),
    )
    op.create_index(op.f("ix_memory_spans_version_id"), "memory_spans", ["version_id"], unique=False)
    op.create_table(
        "quarantined_versions",
        sa.Column("version_id", _ID, autoincrement=False, nullable=False),
        sa.Column("source_id", _TEXT, nullable=False),
        sa.Column("status", _TEXT, nullable=False),
        sa.Column("reason", _TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["source_id"], ["quarantines.source_id"], name=op.f("fk_quarantined_versions_source_id")
        ),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_quarantined_versions_version_id")),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_quarantined_versions")),
    )
    op.create_index(op.f("ix_quarantined_versions_source_id"), "quarantined_versions", ["source_id"], unique=False)
    op.create_table(
        "reads",
        sa.Column("id", _ID, nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=False),
        sa.Column("user_name", _TEXT, nullable=True),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("door", _TEXT, nullable=False),
        sa.Column("manner", _TEXT, nullable=False),
        sa.CheckConstraint("manner IN ('listed', 'quoted', 'opened')", name=op.f("ck_reads_manner")),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_reads_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reads")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reads_user_name"), "reads", ["user_name"], unique=False)
    op.create_index(op.f("ix_reads_version_id"), "reads", ["version_id"], unique=False)
    op.create_table(
        "service_intervals",
        sa.Column("id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("ended_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_service_intervals_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_service_intervals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_service_intervals_version_id"), "service_intervals", ["version_id"], unique=False)
    op.create_table(
        "stage_results",
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("stage", _TEXT, nullable=False),
        sa.Column("outcome", _TEXT, nullable=False),
        sa.Column("rules", _TEXT, nullable=False),
        sa.Column("scores", sa.JSON(), nullable=False),
        sa.Column("duration_s", sa.Float(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.Column("gated", sa.Boolean(), nullable=False),
        sa.Column("run_id", _TEXT, nullable=True),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_stage_results_version_id")),
        sa.PrimaryKeyConstraint("version_id", "stage", name=op.f("pk_stage_results")),
    )
    op.create_index(op.f("ix_stage_results_gated"), "stage_results", ["gated"], unique=False)
    op.create_table(
        "texts",
        sa.Column("version_id", _ID, autoincrement=False, nullable=False),
        sa.Column("title", _TEXT, nullable=False),
        sa.Column("extractor", _TEXT, nullable=False),
        sa.Column("authors", sa.JSON(), nullable=False),
        sa.Column("page_starts", sa.JSON(), nullable=False),
        sa.Column("metadata", sa.JSON(), nullable=False),
        sa.Column("hidden", sa.JSON(), nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_texts_version_id")),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_texts")),
    )
    op.create_table(
        "topic_members",
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("topic_id", _TEXT, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("similarity", sa.Float(), nullable=False),
        sa.Column("stray", sa.Boolean(), nullable=False),
        sa.Column("assigned_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_topic_members_document_id")),
        sa.ForeignKeyConstraint(["topic_id"], ["topics.id"], name=op.f("fk_topic_members_topic_id")),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_topic_members_version_id")),
        sa.PrimaryKeyConstraint("document_id", name=op.f("pk_topic_members")),
    )
    op.create_index(op.f("ix_topic_members_topic_id"), "topic_members", ["topic_id"], unique=False)
    op.create_table(
        "dismissals",
        sa.Column("id", _ID, nullable=False),
        sa.Column("decision_id", _ID, nullable=False),
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("finding_key", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(["decision_id"], ["decisions.id"], name=op.f("fk_dismissals_decision_id")),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_dismissals_document_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_dismissals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_dismissals_decision_id"), "dismissals", ["decision_id"], unique=False)
    op.create_index(op.f("ix_dismissals_document_id"), "dismissals", ["document_id"], unique=False)
    op.create_table(
        "evidence",
        sa.Column("id", _ID, nullable=False),
        sa.Column("claim_id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("stance", _TEXT, nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["claim_id"], ["claims.id"], name=op.f("fk_evidence_claim_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_evidence_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_evidence")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_evidence_claim_id"), "evidence", ["claim_id"], unique=False)
    op.create_index(op.f("ix_evidence_version_id"), "evidence", ["version_id"], unique=False)
    op.create_table(
        "outdated",
        sa.Column("id", _ID, nullable=False),
        sa.Column("decision_id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("block_hash", _TEXT, nullable=False),
        sa.Column("first_word", sa.Integer(), nullable=False),
        sa.Column("last_word", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["decision_id"], ["decisions.id"], name=op.f("fk_outdated_decision_id")),
        sa.ForeignKeyConstraint(["version_id"], ["versions.id"], name=op.f("fk_outdated_version_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_outdated")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_outdated_decision_id"), "outdated", ["decision_id"], unique=False)
    op.create_index(op.f("ix_outdated_version_id"), "outdated", ["version_id"], unique=False)
    op.create_table(
        "served",
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("decision_id", _ID, nullable=False),
        sa.Column("index_key", _TEXT, nullable=False),
        sa.Column("outcome", _TEXT, server_default="admit", nullable=False),
        sa.Column("state", _TEXT, server_default="active", nullable=False),
        sa.CheckConstraint("outcome = 'admit' AND state = 'active'", name=op.f("ck_served_constants")),
        sa.ForeignKeyConstraint(
            ["decision_id", "version_id", "outcome"],
            ["decisions.id", "decisions.version_id", "decisions.outcome"],
            name=op.f("fk_served_decision_id_version_id_outcome"),
        ),
        sa.ForeignKeyConstraint(
            ["document_id", "state"], ["documents.id", "documents.state"], name=op.f("fk_served_document_id_state")
        ),
        sa.ForeignKeyConstraint(
            ["version_id", "document_id"],
            ["versions.id", "versions.document_id"],
            name=op.f("fk_served_version_id_document_id"),
        ),
        sa.PrimaryKeyConstraint("document_id", name=op.f("pk_served")),
        sa.UniqueConstraint("version_id", name=op.f("uq_served_version_id")),
    )
    op.create_table(
        "document_tags",
        sa.Column("document_id", _TEXT, nullable=False),
        sa.Column("tag", _TEXT, nullable=False),
        sa.Column("by_operator", sa.Boolean(), nullable=False),
        sa.Column("version_id", _ID, nullable=True),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name=op.f("fk_document_tags_document_id")),
        sa.ForeignKeyConstraint(
            ["version_id"], ["served.version_id"], name=op.f("fk_document_tags_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "tag", name=op.f("pk_document_tags")),
    )
    op.create_index(op.f("ix_document_tags_tag"), "document_tags", ["tag"], unique=False)
    op.create_index(op.f("ix_document_tags_version_id"), "document_tags", ["version_id"], unique=False)
    op.create_table(
        "evidence_terms",
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("rules", _TEXT, nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["served.version_id"], name=op.f("fk_evidence_terms_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_evidence_terms")),
    )
    op.create_table(
        "graph_versions",
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("read_key", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["served.version_id"], name=op.f("fk_graph_versions_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_graph_versions")),
    )
    op.create_table(
        "passages",
        sa.Column("id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("text_hash", _TEXT, nullable=False),
        sa.Column("context", _TEXT, nullable=False),
        sa.Column("text", _TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["served.version_id"], name=op.f("fk_passages_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_passages")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_passages_text_hash"), "passages", ["text_hash"], unique=False)
    op.create_index(op.f("ix_passages_version_id"), "passages", ["version_id"], unique=False)
    op.create_table(
        "summaries",
        sa.Column("version_id", _ID, autoincrement=False, nullable=False),
        sa.Column("rules", _TEXT, nullable=False),
        sa.Column("spans", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["version_id"], ["served.version_id"], name=op.f("fk_summaries_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("version_id", name=op.f("pk_summaries")),
    )
    op.create_table(
        "mentions",
        sa.Column("id", _ID, nullable=False),
        sa.Column("version_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("name", _TEXT, nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("kind", _TEXT, nullable=True),
        sa.Column("times", sa.Integer(), nullable=False),
        sa.Column("named_id", _ID, nullable=False),
        sa.Column("acronym_id", _ID, nullable=True),
        sa.Column("entity_id", _ID, nullable=True),
        sa.ForeignKeyConstraint(["acronym_id"], ["entities.id"], name=op.f("fk_mentions_acronym_id")),
        sa.ForeignKeyConstraint(["entity_id"], ["entities.id"], name=op.f("fk_mentions_entity_id")),
        sa.ForeignKeyConstraint(["named_id"], ["entities.id"], name=op.f("fk_mentions_named_id")),
        sa.ForeignKeyConstraint(
            ["version_id"], ["graph_versions.version_id"], name=op.f("fk_mentions_version_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mentions")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_mentions_entity_id"), "mentions", ["entity_id"], unique=False)
    op.create_index(op.f("ix_mentions_version_id"), "mentions", ["version_id"], unique=False)
    op.create_table(
        "mention_statements",
        sa.Column("id", _ID, nullable=False),
        sa.Column("mention_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.Column("bearing", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["mention_id"], ["mentions.id"], name=op.f("fk_mention_statements_mention_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mention_statements")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_mention_statements_mention_id"), "mention_statements", ["mention_id"], unique=False)
    op.create_table(
        "relations",
        sa.Column("id", _ID, nullable=False),
        sa.Column("subject_id", _ID, nullable=False),
        sa.Column("kind", _TEXT, nullable=False),
        sa.Column("object_id", _ID, nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["object_id"], ["mentions.id"], name=op.f("fk_relations_object_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["subject_id"], ["mentions.id"], name=op.f("fk_relations_subject_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_relations")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_relations_object_id"), "relations", ["object_id"], unique=False)
    op.create_index(op.f("ix_relations_subject_id"), "relations", ["subject_id"], unique=False)
