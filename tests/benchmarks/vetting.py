"""Time each stage for a document, with every manual checked against the others.

Usage: python tests/benchmarks/vetting.py [FOLDER], where FOLDER holds Debian's documentation (/usr/share/doc) with
python3.11-doc, postgresql-doc-15 and sqlite3-doc.
"""

import json
import resource
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from sqlalchemy import func, select

from vouch.access.users import local_operator
from vouch.pipeline.run import run
from vouch.store.tables.operations import step_runs
from vouch.vetting.inspection import list_documents
from vouch.workspace import create_workspace

MANUALS = {
    "postgres": "postgresql-doc-15/html/app-*.html",
    "python": "python3.11/html/library/[e-h]*.html",
    "sqlite": "sqlite3/c3ref/[a-c]*.html",
}


def main(manuals):
    with tempfile.TemporaryDirectory() as scratch:
        ws = create_workspace(Path(scratch) / "home")
        for name, pattern in MANUALS.items():
            (ws.home / name).mkdir()
            for page in manuals.glob(pattern):
                shutil.copy(page, ws.home / name)
        entries = [{"id": name, "url": name, "kind": "folder", "tier": "verified"} for name in MANUALS]
        ws.catalogue_path.write_text(json.dumps({"sources": entries}))
        started = time.perf_counter()
        count = run(ws, until="index").documents["new"]
        whole_s = time.perf_counter() - started
        if not count:
            sys.exit(f"No manuals were found under {manuals}.")
        with ws.store.read() as db:
            steps = db.execute(select(step_runs.c.step, func.sum(step_runs.c.duration_s)).group_by(step_runs.c.step))
            for step, duration_s in steps:
                print(f"{step:18} {1000 * duration_s / count:6.0f} ms a document")
        statuses = Counter(str(document.status) for document in list_documents(ws, local_operator()))
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"{count} documents {dict(statuses)}: {whole_s / count:.2f} s each in all, {peak_mb} MB at the peak")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/doc"))
