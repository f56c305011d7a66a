"""Compress the text of old, superseded versions."""

from datetime import timedelta

from vouch.store.backup import archive
from vouch.store.database import chunks
from vouch.workspace import Workspace

_BATCH = 50


def archive_old_versions(ws: Workspace) -> dict[str, int]:
    """Counts the `archived` versions and the `saved_bytes`, which the store uses again for new rows."""
    with ws.store.read() as db:
        due = archive.due(db, ws.now() - timedelta(days=ws.settings.archive_after_days))
    savings = []
    for version_ids in chunks(due, _BATCH):
        with ws.store.read() as db:
            packed = archive.packed_texts(db, version_ids)
        with ws.store.write() as db:
            savings += [saved for version_id, (text, saved) in packed.items() if archive.put(db, version_id, text)]
    return {"archived": len(savings), "saved_bytes": max(sum(savings), 0)}
