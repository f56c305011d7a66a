"""The tables that are exported to the warehouse.

Columns are named one by one, so that a new column is never exported by accident. They hold ids, codes, counts, scores
and times: no text, title, address or message, any of which a purge would have to chase, and no name of an asker.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Integer, Select, Table, Text, TypeDecorator, bindparam, cast, func, or_, select

from vouch.store.search.usage import SAVES
from vouch.store.tables.catalogue import sources
from vouch.store.tables.claims import claims
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import fetches, source_fetches
from vouch.store.tables.index import served, service_intervals
from vouch.store.tables.operations import audit, marks, step_runs
from vouch.store.tables.quality import question_results
from vouch.store.tables.use import flags, gaps, queries, reads
from vouch.store.tables.vetting import decisions, findings, gate_results, stage_results
from vouch.store.tables.wiki import article_citations, article_revisions, articles, topic_members, topics
from vouch.store.vetting.contested import contested_spans

_BATCH_ROWS = 50_000
_BIAS_SCORES = "overall", "political", "emotional", "logical", "quality"


def _pick(table: Table, names: str, *derived: Any) -> tuple[str, Select[Any]]:
    return table.name, select(*table.c[tuple(names.split())], *derived)


# A paragraph's label is stored as a citation, and is no statement.
_STATEMENTS_CITED = select(*article_citations.c["id", "revision_id", "version_id"]).where(
    article_citations.c.sentence >= 0
)
# The audit log's serialisation never changes, so the names of changed fields can be matched in it.
_SOURCE_CHANGES = select(
    audit.c.sequence.label("id"),
    audit.c.subject.label("source_id"),
    audit.c.at.label("changed_at"),
    audit.c.detail.contains('"tier":[').label("retiered"),
    or_(audit.c.detail.contains('"url":['), audit.c.detail.contains('"enabled":[false,true]')).label("restarted"),
).where(audit.c.action == "source.changed")

# Each day's count is a mark named saves:YYYY-MM-DD:DOOR.
_SAVES = select(
    func.substr(marks.c.name, len(SAVES) + 1, len("YYYY-MM-DD"), type_=Text).label("saved_on"),
    func.substr(marks.c.name, len(f"{SAVES}YYYY-MM-DD:") + 1, type_=Text).label("door"),
    cast(marks.c.value, Integer).label("turns"),
).where(marks.c.name.startswith(SAVES))

TABLES = dict(
    [
        _pick(
            sources,
            "id kind tier pillar category frequency enabled listed restricted backlog added_at last_succeeded_at",
            sources.c.entry["probation_until"].as_string().label("probation_until"),
            sources.c.url.startswith("https:").label("https"),
        ),
        ("source_changes", _SOURCE_CHANGES),
        _pick(
            source_fetches,
            "id run_id source_id fetched_at outcome cause duration_s outage new changed unchanged failed",
        ),
        _pick(fetches, "id run_id source_id document_id fetched_at outcome cause http_status size_bytes duration_s"),
        _pick(
            documents,
            "id source_id state blocked latest_version_id duplicate_of first_seen_at confirmed_at",
            documents.c.last_error.is_not(None).label("failing"),
        ),
        _pick(
            versions,
            "id document_id number run_id fetched_at published_at content_hash media_type length_chars tier "
            "status reason set_aside_by edited_by",
        ),
        _pick(
            stage_results,
            "version_id stage outcome rules duration_s finished_at",
            *(stage_results.c.scores[name].as_float().label(name) for name in _BIAS_SCORES),
            stage_results.c.scores["leaning"].as_string().label("leaning"),
        ),
        _pick(findings, "id version_id stage code effect"),
        _pick(claims, "id version_id verdict confidence"),
        _pick(decisions, "id version_id outcome reason warning tier decided_by who decided_at undoes_id"),
        _pick(
            served,
            "document_id version_id review_due",
            served.c.superseded.is_not(None).label("superseded"),
            served.c.version_id.in_(bindparam("contested", expanding=True)).label("contradicted"),
        ),
        _pick(service_intervals, "id version_id started_at ended_at"),
        _pick(articles, "id kind revision_id"),
        _pick(article_revisions, "id article_id number input_hash compiled_at"),
        (article_citations.name, _STATEMENTS_CITED),
        _pick(topics, "id parent_id created_at retired_at"),
        _pick(topic_members, "document_id topic_id version_id similarity stray assigned_at"),
        _pick(
            queries,
            "id asked_at door status retrieved inferred user_provided suggestion retrieval_ms relevance confidence",
        ),
        ("saves", _SAVES),
        _pick(gaps, "id asked_at topic_id"),
        _pick(reads, "id read_at version_id door manner"),
        _pick(flags, "version_id document_id source_id flagged_at"),
        _pick(question_results, "id question_id run_id evaluated_at outcome cause document_id version"),
        _pick(step_runs, "id run_id step started_at duration_s", step_runs.c.error.is_not(None).label("failed")),
        _pick(
            gate_results,
            "id run_id gate checked_at suite expectation column_name severity success row_count broken_count",
        ),
    ]
)


def columns(name: str) -> dict[str, type]:
    """Declared types, since an empty table or a column of nulls has no values to infer them from."""
    types = {column.name: column.type for column in TABLES[name].selected_columns}
    return {name: (t.impl_instance if isinstance(t, TypeDecorator) else t).python_type for name, t in types.items()}


def batches(db: Connection, name: str) -> Iterator[Sequence[Sequence[Any]]]:
    given = {"contested": list(contested_spans(db))} if name == served.name else {}
    return db.execute(TABLES[name].execution_options(yield_per=_BATCH_ROWS), given).partitions()
