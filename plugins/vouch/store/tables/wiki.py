"""Topics, and articles as spans.

Names and a language model's prose are the only words stored here. A name sits beside `name_document_id`, a document
that holds those words, so it is hidden when that document is, and a purge knows which names to erase. Prose goes with
every document that its section quotes.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
)

from vouch.store.tables.base import Id, Time, counted_table, metadata, required, span, version_id


def _name(column: str) -> tuple[Column[Any], Column[Any]]:
    return Column(column, Text), Column("name_document_id", Text, ForeignKey("documents.id"), index=True)


def _revision_id(**options: Any) -> Column[Any]:
    return required("revision_id", Id, ForeignKey("article_revisions.id"), **options)


# Rows are retired and never deleted, so no id comes up twice.
topics = Table(
    "topics",
    metadata,
    Column("id", Text, primary_key=True),
    Column("parent_id", Text, ForeignKey("topics.id"), comment="Topics have two levels."),
    *_name("label"),
    required("model", Text),
    required("centre", LargeBinary, comment="The direction of its documents' vectors, as little-endian float16."),
    required("created_at", Time),
    Column("retired_at", Time),
    Column("source_id", Text, comment="The source whose manual it is a part of."),
    Column("head_id", Text, comment="The document with which its authors introduce it."),
    Column("edited_label", Text, comment="An operator's name for it."),
    Column("curated", Boolean, comment="An operator has shaped it, so a rebuild keeps its documents together."),
    Column("merged_into", Text),
)

topic_members = Table(
    "topic_members",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    required("topic_id", Text, ForeignKey("topics.id"), index=True),
    version_id(comment="The version by which it was placed."),
    required("similarity", Float),
    required("stray", Boolean, comment="The topic is only the nearest, and the document is listed apart."),
    required("assigned_at", Time),
    Column("pinned", Boolean, comment="An operator put it there."),
)

articles = Table(
    "articles",
    metadata,
    Column("id", Text, primary_key=True, comment="A topic's article has the topic's id."),
    required("kind", Text),
    Column("revision_id", Id, comment="The revision in service; null once its subject is retired."),
    Column("written_hash", Text, comment="What its Markdown file was last written from."),
    CheckConstraint("kind IN ('topic', 'entity')", "kind"),
)

article_revisions = counted_table(
    "article_revisions",
    required("article_id", Text, ForeignKey("articles.id")),
    required("number", Integer),
    *_name("title"),
    required("input_hash", Text),
    required("compiled_at", Time),
    Column("language_model", Text, comment="The model that was asked to word it."),
    Column("wording_failure", Text, comment="Why that model's words are missing. It quotes nothing."),
    UniqueConstraint("article_id", "number"),
)

article_inputs = Table(
    "article_inputs",
    metadata,
    _revision_id(primary_key=True),
    version_id(primary_key=True, index=True),
    Column("facts_hash", Text, comment="This version's share of the input hash, which tells what caused a revision."),
)

article_sections = Table(
    "article_sections",
    metadata,
    _revision_id(primary_key=True),
    Column("section", Integer, primary_key=True, comment="The lead is section 0."),
    *_name("title"),
    Column("main_article_id", Text, comment="The article that the section sums up."),
    Column("role", Text, comment="What the section is for, which gives it its title and layout."),
)

article_citations = counted_table(
    "article_citations",
    _revision_id(index=True),
    required("section", Integer),
    required("paragraph", Integer),
    required("sentence", Integer, comment="The heading that labels a paragraph is its sentence -1."),
    version_id(index=True),
    *span(),
)

# One row for each sentence of a reworded paragraph. The paragraph's citations stay, and show if its prose cannot.
article_prose = counted_table(
    "article_prose",
    _revision_id(index=True),
    required("section", Integer),
    required("paragraph", Integer),
    required("text", Text),
    required("confidence", Float),
    required("places", JSON, comment="The version, start and end of each sentence that supports it."),
)

article_conflicts = counted_table(
    "article_conflicts",
    _revision_id(index=True),
    required("verdict", Text),
    version_id(index=True),
    *span(),
    required("against_version_id", Id, ForeignKey("versions.id"), index=True),
    required("against_start", Integer),
    required("against_end", Integer),
)
