"""The warehouse: dbt builds a new DuckDB file from the exported tables, and a rename puts it in service."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from vouch.errors import NotFoundError, UsageError, VouchError
from vouch.resources import shipped
from vouch.upkeep import dbt_process
from vouch.workspace import Workspace

# DuckDB names a database after its file and writes that name into views, so the file keeps it in every folder.
_FILE = "warehouse.duckdb"
_OFFLINE = {"autoinstall_known_extensions": False}
_FAILURES_NAMED = 5


def folder(ws: Workspace) -> Path:
    """Everything in it can be made again from the store."""
    return ws.home / "warehouse"


def parquet_folder(ws: Workspace) -> Path:
    return folder(ws) / "parquet"


def lock(ws: Workspace) -> AbstractContextManager[None]:
    """Held by whoever writes there, so that overlapping runs take turns."""
    return ws.store.lock("warehouse")


def build(ws: Workspace) -> dict[str, int]:
    """Build and test every model over the last export. Only a warehouse that passes is left for `swap`."""
    building, results_path = folder(ws) / "building", folder(ws) / "target" / "run_results.json"
    with lock(ws):
        if not parquet_folder(ws).is_dir():
            raise VouchError("No tables have been exported yet. `vouch run` exports them and builds the warehouse.")
        with FileLock(folder(ws) / dbt_process.LOCK):
            shutil.rmtree(building, ignore_errors=True)
            building.mkdir()
            results_path.unlink(missing_ok=True)
        # Unit tests check the SQL, which is the same from one publish to the next.
        done = run_dbt(ws, ["build", "--exclude-resource-type", "unit_test"], building / _FILE)
        results = json.loads(results_path.read_bytes())["results"] if results_path.exists() else []
        if done.returncode:
            raise VouchError(
                f"dbt failed: {_failures(results) or ' '.join(done.stdout.split())[-600:]}\n"
                f"The last warehouse stays in service. See {folder(ws) / 'logs' / 'dbt.log'}."
            )
        (building / _FILE).replace(folder(ws) / "ready.duckdb")
    kinds = Counter(result["unique_id"].partition(".")[0] for result in results)
    return {"models": kinds["model"], "tests": kinds["test"], "warnings": sum(r["status"] == "warn" for r in results)}


def swap(ws: Workspace) -> None:
    """Put the last good build in service, unless an overlapping run has done so. Open readers keep the old file."""
    with lock(ws):
        if (ready := folder(ws) / "ready.duckdb").exists():
            ready.replace(folder(ws) / _FILE)


def read_mart(
    ws: Workspace, name: str, among: Mapping[str, Sequence[Any]] | None = None, limit: int | None = None
) -> list[dict[str, Any]] | None:
    """A mart's rows, in its order; None until a warehouse is in service. `among` gives columns' wanted values."""
    among = among or {}
    if not (path := folder(ws) / _FILE).exists():
        return None
    with _attached(path) as db:
        marts = "select table_name from duckdb_tables() where database_name = 'warehouse' and schema_name = 'main'"
        if (name,) not in db.execute(marts).fetchall():
            raise NotFoundError(f"The warehouse has no mart {name!r}. `vouch run` builds it again.")
        wanted = " and ".join(f"list_contains(?, {_quoted(column)})" for column in among) or "true"
        rows = db.execute(f"from warehouse.main.{_quoted(name)} where {wanted} limit ?", [*among.values(), limit])
        columns = [column[0] for column in rows.description]
        return [dict(zip(columns, map(_in_utc, row), strict=True)) for row in rows.fetchall()]


def run_dbt(ws: Workspace, arguments: Sequence[str], database: Path) -> subprocess.CompletedProcess[str]:
    """Run dbt over the last export, in a process of its own: it keeps global state and prints as it goes."""
    variables = {
        "DBT_PROJECT_DIR": _project(ws),
        "DBT_PROFILES_DIR": shipped("dbt"),
        "DBT_PROFILE": "vouch",
        "DBT_TARGET": "workspace",
        "DBT_TARGET_PATH": folder(ws) / "target",
        "DBT_LOG_PATH": folder(ws) / "logs",
        "DBT_LOG_LEVEL": "error",
        "DBT_LOG_LEVEL_FILE": "info",
        "DBT_USE_COLORS": "false",
        "DBT_USE_COLORS_FILE": "false",
        "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        "DO_NOT_TRACK": "1",
        "VOUCH_WAREHOUSE": database,
    }
    return subprocess.run(
        [sys.executable, "-P", "-m", dbt_process.__name__, *arguments],
        env=os.environ | {name: str(value) for name, value in variables.items()},
        cwd=folder(ws),  # Sources are read by relative path, so no character in the workspace's own can matter.
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def _project(ws: Workspace) -> Path:
    if ws.settings.dbt_project is None:
        return shipped("dbt")
    project = ws.home / ws.settings.dbt_project.expanduser()
    if not (project / "dbt_project.yml").is_file():
        raise UsageError(f"`dbt_project` is {project}, which has no dbt_project.yml. Correct or remove the setting.")
    return project


def _failures(results: list[dict[str, Any]]) -> str:
    failed = [result for result in results if result["status"] in ("error", "fail", "runtime error")]
    named = []
    for result in failed[:_FAILURES_NAMED]:
        kind, _, name = result["unique_id"].split(".")[:3]
        cause = re.sub(r"^\w+ Error in .*\n", "", result["message"] or "").strip().partition("\n")[0]
        named.append(f"{kind} {name} ({cause})")
    return "; ".join(named) + (f"; and {len(failed) - len(named)} more" if len(failed) > len(named) else "")


@contextmanager
def _attached(path: Path) -> Iterator[Any]:
    import duckdb

    # Connecting by path would reuse this process's open copy, which after a swap is the old file.
    try:
        with duckdb.connect(config=dict(_OFFLINE)) as db:
            db.execute("attach '{}' as warehouse (read_only)".format(str(path).replace("'", "''")))
            yield db
    except duckdb.Error as error:
        raise VouchError(f"The warehouse cannot be read: {error}. `vouch run` builds it again.") from error


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _in_utc(value: Any) -> Any:
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) and value.tzinfo is None else value
