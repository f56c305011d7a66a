"""The questions that a team measures its answers by, those that askers sent in, and what came of asking them."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from vouch.store.tables.base import Id, Time, counted_table, metadata, required

questions = counted_table(
    "questions",
    required("text", Text),
    Column("page", Text, comment="The end of the address that should answer it."),
    Column("answer", Text, comment="Words that the answer should have."),
    required("answerable", Boolean, comment="False where declining is right."),
    Column("user_name", Text, comment="It is asked with this user's access, or with no identity."),
    required("in_set", Boolean),
    Column("sent_at", Time, comment="When an asker sent it to the operators."),
    Column("answered_when_sent", Text, comment="The document and version that it was answered from then."),
    Column("closed_at", Time),
)

# A question may quote these, so it is closed to whoever may not read them, and is purged with them.
question_documents = Table(
    "question_documents",
    metadata,
    Column("question_id", Id, ForeignKey("questions.id"), primary_key=True),
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True, index=True),
)

question_results = counted_table(
    "question_results",
    required("question_id", Id, ForeignKey("questions.id"), index=True),
    required("run_id", Text),
    required("evaluated_at", Time),
    required("outcome", Text),
    Column("cause", Text),
    Column("document_id", Text, ForeignKey("documents.id"), comment="The one that was quoted, or should have been."),
    Column("version", Integer),
)
