"""Give every served version its summary and tags, once."""

from collections.abc import Sequence

from vouch.documents.summaries import summarise
from vouch.documents.tags import Tagger
from vouch.records import ServedText, Span, User
from vouch.store import Connection
from vouch.store.access import serving
from vouch.store.database import chunks
from vouch.store.documents import summaries, tags
from vouch.wiki.material import load_material
from vouch.workspace import Workspace

# Raise it when summaries or tags are chosen differently: every served version is then described again.
_RULES = "describing/2"
_VERSIONS_A_BATCH = 50


def describe_pending(ws: Workspace, document_ids: Sequence[str] | None = None) -> int:
    """Those of `document_ids`, or all. Returns how many were described. With none pending it loads no model."""
    with ws.store.read() as db:
        pending = summaries.pending(db, _RULES, document_ids)
        if not pending:
            return 0
        known = tags.served_counts(db, None)
    tagger = Tagger(ws.models.embedder.embed, known)
    return sum(
        _describe(ws, tagger, reader, batch)
        for reader, version_ids in pending.items()
        for batch in chunks(version_ids, _VERSIONS_A_BATCH)
    )


def summary_spans(db: Connection, texts: Sequence[ServedText]) -> dict[int, tuple[Span, ...]]:
    """By version. A sentence that has been masked since it was chosen is left out."""
    stored = summaries.of_versions(db, [text.version_id for text in texts])
    return {text.version_id: tuple(s for s in stored.get(text.version_id, ()) if not text.hides(s)) for text in texts}


def _describe(ws: Workspace, tagger: Tagger, reader: User | None, version_ids: Sequence[int]) -> int:
    if not (materials := load_material(ws, version_ids, reader)):
        return 0
    described = list(
        zip(materials, (summarise(each.parsed) for each in materials), tagger.tags(materials), strict=True)
    )
    with ws.store.write() as db:
        # One that was withdrawn, masked or retitled meanwhile must not get words of what it was.
        current = serving.served_texts(db, version_ids, reader)
        described = [each for each in described if current.get(each[0].served.version_id) == each[0].served]
        for material, spans, chosen in described:
            summaries.save(db, material.served.version_id, _RULES, spans)
            tags.choose(db, material.served.document_id, material.served.version_id, chosen)
    return len(described)
