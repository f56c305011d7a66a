"""Delete old logs and routine records. Only the workspace's own files are touched, never another Airflow's."""

import os
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from vouch.errors import VouchError
from vouch.store.files.folders import TASK_LOGS
from vouch.store.health import retention
from vouch.workspace import Workspace

_LARGEST_LOG_BYTES, _KEPT_LOG_BYTES = 20 << 20, 5 << 20


def trim(ws: Workspace) -> dict[str, int]:
    rows, before = 0, ws.now() - timedelta(days=ws.settings.keep_history_days)
    while True:
        with ws.store.write() as db:
            if not (removed := retention.forget_some(db, before)):
                break
        rows += removed
    # Files and Airflow's rows are dated by the wall clock, whatever `now` says.
    logged_before = datetime.now(UTC) - timedelta(days=ws.settings.keep_logs_days)
    files = _remove_old_files(ws.home / "airflow" / "logs", logged_before)
    if ws.shared_files:
        files += ws.shared_files.remove_older(TASK_LOGS, timedelta(days=ws.settings.keep_logs_days).total_seconds())
    shortened = sum(map(_shorten, (ws.home / "logs").glob("*.log")))
    _clean_airflow(ws.home / "airflow", logged_before)
    return {"rows_removed": rows, "logs_removed": files, "logs_shortened": shortened}


def _remove_old_files(folder: Path, before: datetime) -> int:
    removed = 0
    for parent, _, names in os.walk(folder, topdown=False):
        old = [path for name in names if (path := Path(parent, name)).lstat().st_mtime < before.timestamp()]
        for path in old:
            path.unlink(missing_ok=True)
        removed += len(old)
        # A folder that is empty and new belongs to a task that is about to write there.
        if old or Path(parent).stat().st_mtime < before.timestamp():
            with suppress(OSError):
                Path(parent).rmdir()
    return removed


def _shorten(log: Path) -> bool:
    """In place, since its process holds it open and appends."""
    if log.is_symlink() or log.stat().st_size <= _LARGEST_LOG_BYTES:
        return False
    with log.open("r+b") as file:
        file.seek(-_KEPT_LOG_BYTES, os.SEEK_END)
        end = file.read().partition(b"\n")[2]
        file.seek(0)
        file.write(end)
        file.truncate()
    return True


def _clean_airflow(folder: Path, before: datetime) -> None:
    """Airflow keeps each DAG's last scheduled run, from which it works out the next."""
    if not (database := folder / "airflow.db").exists():
        return
    env = {name: value for name, value in os.environ.items() if "AIRFLOW" not in name}
    env |= {"AIRFLOW_HOME": str(folder), "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{database}"}
    options = "--tables=dag_run,log,job,asset_event", f"--clean-before-timestamp={before.isoformat()}"
    command = sys.executable, "-P", "-m", "airflow", "db", "clean", *options, "--skip-archive", "--yes"
    if subprocess.run(command, env=env, cwd=folder, check=False).returncode:
        raise VouchError("Airflow's old runs could not be removed. The log of the task `trim_history` says why.")
