"""The warehouse: dbt builds a new DuckDB file from the exported tables, and a rename puts it in service."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from vouch.errors import NotFoundError, UsageError, VouchError
from vouch.resources import shipped
from vouch.store.files.published import Published
from vouch.warehouse import dbt_history, dbt_process, team_project
from vouch.warehouse.dbt_artefacts import Artefacts, Contents, Mart
from vouch.warehouse.dbt_history import DUCKDB_CONFIG, HistoryError, quoted
from vouch.warehouse.dbt_process import Ended, Job, OnLine
from vouch.workspace import Workspace

# DuckDB names a database after its file and writes that name into views, so the file keeps it in every folder.
_FILE = "warehouse.duckdb"
_FAILURES_NAMED = 5
# Unit tests check the SQL, which is the same from one publish to the next.
_PUBLISH = ("build", "--exclude-resource-type", "unit_test", "--exclude", "tag:held_by_the_store")


@dataclass(frozen=True)
class Built:
    """`status` is dbt's, for the team's project if there is one."""

    status: int
    contents: Contents
    counts: dict[str, int]


def folder(ws: Workspace) -> Path:
    """Everything in it can be made again from the store."""
    return ws.home / "warehouse"


def export(ws: Workspace) -> Published:
    return Published(folder(ws) / "parquet", ws.shared_files, "warehouse/parquet")


def lock(ws: Workspace) -> AbstractContextManager[None]:
    """Held by whoever writes there, so that overlapping runs take turns."""
    return ws.store.lock("warehouse")


def build(ws: Workspace) -> dict[str, int]:
    """Build and test every model over the last export, and leave the result for `swap` if the shipped marts pass."""
    built = _build(ws, _PUBLISH)
    return built.counts | {"broken": built.contents.broken_count, "stale_sources": len(built.contents.stale)}


def build_aloud(ws: Workspace, on_line: OnLine, full_refresh: bool = False) -> Built:
    """`build` with every test, and with dbt's output. `full_refresh` starts incremental models again."""
    return _build(ws, ["build", "--full-refresh"] if full_refresh else ["build"], on_line)


def swap(ws: Workspace) -> None:
    """Put the last good build in service, unless an overlapping run has done so. Open readers keep the old file."""
    with lock(ws):
        if (ready := _ready(ws)).fetch():
            _in_service(ws).replace_with(ready.path)
            ready.withdraw()


def try_out(ws: Workspace, arguments: Sequence[str], on_line: OnLine) -> int:
    """Run any dbt command on a copy of the warehouse, which lasts until the next publish, and return its status."""
    project, live = team_project.prepared(ws) or shipped("dbt"), _in_service(ws)
    copy = folder(ws) / "scratch" / _FILE
    copy.parent.mkdir(parents=True, exist_ok=True)
    with lock(ws):
        if live.fetch() and not (copy.exists() and copy.stat().st_mtime_ns > live.path.stat().st_ctime_ns):
            for old in (copy, copy.with_suffix(".duckdb.wal")):
                old.unlink(missing_ok=True)
            shutil.copyfile(live.path, copy)
    return dbt_process.run(Job(project, folder(ws), copy, copy.with_name("target")), arguments, on_line).status


def generate_docs(ws: Workspace) -> Path:
    """dbt's docs of the warehouse in service, as one page."""
    said: list[str] = []
    with lock(ws):
        export(ws).fetch_or_keep()
        if try_out(ws, ["docs", "generate", "--static"], said.append):
            raise VouchError(f"dbt could not make its docs: {''.join(said[-_FAILURES_NAMED:]).strip()}")
    return folder(ws) / "scratch" / "target" / "static_index.html"


def row_counts(ws: Workspace) -> dict[str, int]:
    """Of each mart in service."""
    query = "select table_name, estimated_size from duckdb_tables() where database_name = ? and schema_name = ?"
    with opened(ws) as db:
        return dict(sorted(db.execute(query, ["warehouse", "main"]).fetchall())) if db else {}


def read_contents(ws: Workspace) -> Contents | None:
    """None until a warehouse is in service."""
    with opened(ws) as db:
        if db is None:
            return None
        (text,) = db.execute("from warehouse.vouch.contents").fetchone()
    try:
        return TypeAdapter(Contents).validate_json(text)
    except ValidationError:
        raise VouchError("Another version of Vouch built the warehouse. `vouch run` builds it again.") from None


def read_mart(
    ws: Workspace, name: str, among: Mapping[str, Sequence[Any]] | None = None, limit: int | None = None
) -> list[dict[str, Any]] | None:
    """A mart's rows, in its order; None until a warehouse is in service. `among` gives columns' wanted values."""
    among = among or {}
    with opened(ws) as db:
        if db is None:
            return None
        marts = "select table_name from duckdb_tables() where database_name = 'warehouse' and schema_name = 'main'"
        if (name,) not in db.execute(marts).fetchall():
            raise NotFoundError(f"The warehouse has no mart {name!r}. `vouch run` builds it again.")
        wanted = " and ".join(f"list_contains(?, {quoted(column)})" for column in among) or "true"
        rows = db.execute(f"from warehouse.main.{quoted(name)} where {wanted} limit ?", [*among.values(), limit])
        columns = [column[0] for column in rows.description]
        return [dict(zip(columns, map(_in_utc, row), strict=True)) for row in rows.fetchall()]


@contextmanager
def opened(ws: Workspace) -> Iterator[Any]:
    """A connection with the warehouse in service attached, read-only, as `warehouse`; None if there is none."""
    if not (live := _in_service(ws)).fetch_or_keep():
        yield None
        return
    if ws.settings.dbt_project:  # A team's views may read the staging models, and so the Parquet files.
        export(ws).fetch_or_keep()
    import duckdb

    # Connecting by path would reuse this process's open copy, which after a swap is the old file.
    try:
        with duckdb.connect(config=dict(DUCKDB_CONFIG)) as db:
            db.execute("attach '{}' as warehouse (read_only)".format(str(live.path).replace("'", "''")))
            db.execute("set file_search_path = ?", [str(folder(ws))])
            yield db
    except duckdb.Error as error:
        raise VouchError(f"The warehouse cannot be read: {error}. `vouch run` builds it again.") from error


def _in_service(ws: Workspace) -> Published:
    return Published(folder(ws) / _FILE, ws.shared_files, "warehouse/marts")


def _ready(ws: Workspace) -> Published:
    """A build that has passed its tests. The task that swaps it in may run on another machine."""
    return Published(folder(ws) / "ready.duckdb", ws.shared_files, "warehouse/ready")


def _build(ws: Workspace, arguments: Sequence[str], on_line: OnLine | None = None) -> Built:
    places = folder(ws), folder(ws) / "building" / _FILE, folder(ws) / "target", folder(ws) / "dbt.lock"
    # dbt measures freshness by the machine's clock, which says nothing of a replay.
    ours = Job(shipped("dbt"), *places, checks_freshness=ws.settings.now is None)
    with lock(ws):
        if not export(ws).fetch():
            raise VouchError("No tables have been exported yet. `vouch run` exports them and builds the warehouse.")
        _clear(ours)
        if ws.settings.dbt_project is None:
            built = _build_shipped(ours, arguments, on_line)
        else:
            built = _build_with_team(ws, ours, arguments, on_line)
        _write_contents(ours.database, built.contents)
        _ready(ws).replace_with(ours.database)
    return built


def _build_shipped(job: Job, arguments: Sequence[str], on_line: OnLine | None = None) -> Built:
    ended, artefacts = _run(job, arguments, on_line)
    if ended.status:
        raise VouchError(
            f"dbt failed: {_failures(artefacts) or ended.last_words}\n"
            f"The last warehouse stays in service. See {job.folder / 'logs' / 'dbt.log'}."
        )
    return Built(0, Contents(tuple(artefacts.marts()), stale=artefacts.stale_sources()), artefacts.counts())


def _build_with_team(ws: Workspace, ours: Job, arguments: Sequence[str], on_line: OnLine | None) -> Built:
    """One build serves both while the shipped marts come out whole. Otherwise they get a second, of their own."""
    try:
        project = team_project.prepared(ws) or ours.project
        dbt_history.load(ws, ours.database)
    except (UsageError, HistoryError) as error:
        _clear(ours)
        return _build_without_team(ws, ours, error.exit_status, str(error), _lost_marts(ws))
    theirs = replace(ours, project=project, target=folder(ws) / "team-target", deadline_s=ws.settings.dbt_deadline_s)
    thresholds = team_project.thresholds(ws)
    ended, artefacts = _run(theirs, arguments, on_line)
    if ended.timed_out or not artefacts.results:
        _clear(ours)
        late = f"dbt was stopped after {theirs.deadline_s:g} s. Make the models quicker, or raise `dbt_deadline_s`."
        return _build_without_team(
            ws, ours, ended.status or 1, late if ended.timed_out else ended.last_words, _lost_marts(ws)
        )
    if artefacts.has_shipped_marts():
        dbt_history.save(ws, ours.database, artefacts.rebuilt_tables(), thresholds)
        contents = Contents(tuple(artefacts.marts()), tuple(artefacts.stray_failures()), artefacts.stale_sources())
        return Built(ended.status, contents, artefacts.counts())
    dbt_history.save(ws, ours.database, artefacts.rebuilt_tables(), dbt_history.last_thresholds(ws))
    cause = _failures(artefacts) or "It disables, renames or moves a shipped mart, or makes one a view."
    team_marts = [mart for mart in artefacts.marts() if not mart.is_shipped]
    return _build_without_team(ws, ours, ended.status, cause, team_marts)


def _build_without_team(ws: Workspace, ours: Job, status: int, cause: str, team_marts: Sequence[Mart]) -> Built:
    built, at = _build_at_teams_thresholds(ws, ours)
    names = {mart.name for mart in built.contents.marts}
    marts = *built.contents.marts, *(mart for mart in team_marts if mart.name not in names)
    problem = f"The team's project is broken, so the shipped marts were built alone, at {at}.\n{cause}"
    return Built(status, Contents(marts, (problem,), built.contents.stale), built.counts)


def _build_at_teams_thresholds(ws: Workspace, ours: Job) -> tuple[Built, str]:
    """The shipped marts, and at which thresholds. A threshold may itself be what broke the project."""
    last: dict[str, Any] = {}
    with suppress(HistoryError):
        last = dbt_history.last_thresholds(ws)
    if (current := last | team_project.thresholds(ws)) != last:
        with suppress(VouchError):
            return _build_shipped(ours, [*_PUBLISH, "--vars", json.dumps(current)]), "the team's thresholds"
    if last:
        with suppress(VouchError):
            return _build_shipped(ours, [*_PUBLISH, "--vars", json.dumps(last)]), "the last thresholds that worked"
    return _build_shipped(ours, _PUBLISH), "the default thresholds"


def _lost_marts(ws: Workspace) -> list[Mart]:
    """The team's marts as last known, so that they show as broken and do not just vanish."""
    with suppress(VouchError):
        if contents := read_contents(ws):
            error = "It was not built, because the team's project is broken."
            return [replace(m, relation=None, checks=(), error=error) for m in contents.marts if not m.is_shipped]
    return []


def _run(job: Job, arguments: Sequence[str], on_line: OnLine | None) -> tuple[Ended, Artefacts]:
    for name in ("run_results.json", "sources.json"):
        (job.target / name).unlink(missing_ok=True)
    return dbt_process.run(job, arguments, on_line), Artefacts(job.target)


def _clear(job: Job) -> None:
    with FileLock(str(job.lock)):
        shutil.rmtree(job.database.parent, ignore_errors=True)
        job.database.parent.mkdir()


def _write_contents(database: Path, contents: Contents) -> None:
    """Inside the file, so that one rename swaps the marts and what is said of them."""
    import duckdb

    text = TypeAdapter(Contents).dump_json(contents).decode()
    try:
        with duckdb.connect(database, config=dict(DUCKDB_CONFIG)) as db:
            db.execute("create schema if not exists warehouse.vouch")
            db.execute("create or replace table warehouse.vouch.contents as select ? as contents", [text])
    except duckdb.OperationalError as error:
        raise VouchError(f"The new warehouse cannot be written: {error}. Check the workspace's disk.") from error


def _failures(artefacts: Artefacts) -> str:
    lines = list(artefacts.failures().values())
    more = len(lines) - _FAILURES_NAMED
    return "; ".join(lines[:_FAILURES_NAMED]) + (f"; and {more} more" if more > 0 else "")


def _in_utc(value: Any) -> Any:
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) and value.tzinfo is None else value
