"""What a workspace holds, without the ids and durations that differ from run to run."""

import sqlite3
from contextlib import closing

from vouch.search.indexer import index_key
from vouch.store import audit
from vouch.store.health import integrity
from vouch.workspace import open_workspace

_NAMED = """WITH named AS (
    SELECT v.*, d.source_id || '/' || d.id || '@' || v.number AS name
    FROM versions v JOIN documents d ON d.id = v.document_id
) """
_QUERIES = {
    "documents": "SELECT id, url, state, last_error FROM documents",
    # Which of two copies is the original is a race between their fetches, in clean runs too.
    "copies": "SELECT min(id, duplicate_of), max(id, duplicate_of) FROM documents WHERE duplicate_of IS NOT NULL",
    "versions": "SELECT name, content_hash, raw_hash, tier, status, reason, set_aside_by FROM named",
    "texts": "SELECT name, title, text FROM texts JOIN named ON version_id = named.id",
    "findings": 'SELECT name, stage, code, start, "end", effect FROM findings JOIN named ON version_id = named.id',
    "decisions": """SELECT name, row_number() OVER (PARTITION BY version_id ORDER BY d.id), outcome, d.reason, who
        FROM decisions d JOIN named ON version_id = named.id""",
    "claims": 'SELECT name, start, "end", verdict, confidence FROM claims JOIN named ON version_id = named.id',
    "evidence": """SELECT made.name, c.start, stance, found.name, e.start FROM evidence e
        JOIN claims c ON c.id = claim_id
        JOIN named made ON made.id = c.version_id JOIN named found ON found.id = e.version_id""",
    "served": "SELECT name FROM served JOIN named ON version_id = named.id",
    "passages": 'SELECT name, start, "end", text FROM passages JOIN named ON version_id = named.id',
    "vectors": "SELECT text_hash FROM vectors",
    "tags": "SELECT document_id, tag FROM document_tags",
    "topics": "SELECT document_id, topic_id, label FROM topic_members JOIN topics ON topics.id = topic_id",
    "articles": """SELECT a.id, title, name FROM articles a JOIN article_revisions r ON r.id = a.revision_id
        JOIN article_inputs USING (revision_id) JOIN named ON version_id = named.id""",
    "citations": """SELECT a.id, section, paragraph, sentence, name, start FROM articles a
        JOIN article_citations USING (revision_id) JOIN named ON version_id = named.id""",
    "audit": "SELECT who, action, subject FROM audit",
    "receipts": "SELECT action, subject, finished_at FROM receipts",
}
_UNVETTED = """SELECT version_id FROM served JOIN versions v ON v.id = version_id WHERE v.status != 'admitted'
    OR (SELECT count(*) FROM stage_results r WHERE r.version_id = v.id AND r.outcome != 'error') < 3"""


def state_of(home):
    with closing(sqlite3.connect(home / "vouch.db")) as db:
        state = {name: sorted(db.execute(_NAMED + query), key=repr) for name, query in _QUERIES.items()}
    state["wiki"] = sorted(
        (str(path.relative_to(home)), path.read_text()) for path in home.glob("wiki/**/*") if path.is_file()
    )
    state["raw"] = sorted(path.name for path in home.glob("blobs/**/*.gz"))
    return state


def tables_of(ws, *names):
    """The same for an open workspace, on either database."""
    with ws.store.read() as db:
        return {name: sorted(map(tuple, db.exec_driver_sql(_NAMED + _QUERIES[name])), key=repr) for name in names}


def differences(found, wanted):
    """By table, the rows that only one of the two has."""
    return {
        name: {
            "only here": [row for row in found[name] if found[name].count(row) > wanted[name].count(row)],
            "only in the clean run": [row for row in wanted[name] if wanted[name].count(row) > found[name].count(row)],
        }
        for name in wanted
        if found[name] != wanted[name]
    }


def half_written(folder):
    return [str(path) for path in folder.rglob("*") if path.suffix in (".partial", ".old")]


def check_sound(home):
    """What must hold at any moment, even straight after a kill."""
    ws = open_workspace(home)
    with closing(ws.store) as store, store.read() as db:
        assert integrity.damage(db) == []
        assert audit.verify(db).problem is None
        assert db.exec_driver_sql(_UNVETTED).all() == []
        assert all(ws.blobs.get(raw_hash) for raw_hash in integrity.kept_raw_hashes(db))
        counts = integrity.index_counts(db, ws.settings.embedding_model, index_key(ws))
        assert (counts.unembedded, counts.stray_keywords) == (0, 0)
