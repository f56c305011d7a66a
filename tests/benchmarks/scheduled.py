"""The baseline's pages through real Airflow: python tests/benchmarks/scheduled.py [FOLDER]. Exits 1 past a minute.

Overhead is the time of a `vouch_ingest` run that is outside Vouch's own steps.
"""

import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from baseline import TIERS, copy_pages
from sqlalchemy import func, select
from timing import workspace_over

from vouch.store.tables.index import service_intervals
from vouch.store.tables.operations import step_runs
from vouch.workspace import open_workspace

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.launching import Launched, free_ports

MOST_OVERHEAD_S = 60


def seconds_inside(steps):
    """Fetches and the first pages overlap, so the longest counts."""
    beside = "fetch", "first_pages"
    fetch_s = max(step.duration_s for step in steps if step.step in beside)
    return fetch_s + sum(step.duration_s for step in steps if step.step not in beside)


def main(manuals, folder):
    copy_pages(manuals, folder)
    home = workspace_over(folder, TIERS)
    ports = [f"--{name}-port={port}" for name, port in zip(("airflow", "dashboard", "api"), free_ports(3), strict=True)]
    with (
        Launched(folder / "up.log", "up", f"--home={home}", *ports),
        closing(sqlite3.connect(home / "airflow/airflow.db")) as db,
    ):
        query = "SELECT run_id, state, start_date, end_date FROM dag_run WHERE dag_id = 'vouch_ingest' ORDER BY id"
        run_id, state, start, end = db.execute(query).fetchone()
    began = datetime.fromisoformat(start).replace(tzinfo=UTC)
    whole_s = (datetime.fromisoformat(end).replace(tzinfo=UTC) - began).total_seconds()
    with open_workspace(home).store.read() as db:
        steps = db.execute(select(step_runs).where(step_runs.c.run_id == run_id)).all()
        first_s = (db.scalar(select(func.min(service_intervals.c.started_at))) - began).total_seconds()
    overhead_s = whole_s - seconds_inside(steps)
    print(", ".join(f"{step.step} {step.duration_s:.1f}" for step in steps))
    print(f"The run ended as {state} after {whole_s:.0f} s, with {overhead_s:.0f} s of overhead.")
    print(f"The first page was served after {first_s:.0f} s.")
    return state != "success" or overhead_s > MOST_OVERHEAD_S


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/doc"), Path(scratch)))
