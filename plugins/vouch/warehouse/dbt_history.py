"""What a team's dbt project carries from one build to the next, since each build starts a new warehouse."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from vouch.errors import VouchError
from vouch.store.files.published import Published
from vouch.workspace import Workspace

FILE = "dbt_history.duckdb"
_OWN_SCHEMA = "vouch"
# As in profiles.yml: nothing is downloaded, and DuckDB 1.x clients open what is written.
DUCKDB_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "storage_compatibility_version": "v1.0.0"}


class HistoryError(VouchError):
    """The history could not be read or written. It is left as it was."""


def history(ws: Workspace) -> Published:
    """Outside `warehouse/`, since the store cannot make it again. Writers hold the warehouse's lock."""
    return Published(ws.home / FILE, ws.shared_files, "dbt_history")


def load(ws: Workspace, database: Path) -> None:
    """Start a new warehouse with the tables that were kept."""
    if (kept := history(ws)).fetch():
        with _attached(kept.path, database) as db:
            _copy_tables(db, but=())


def save(ws: Workspace, database: Path, rebuilt: Collection[tuple[str, str]], thresholds: Mapping[str, Any]) -> None:
    """Keep every table but those `rebuilt` from nothing each time.

    So the rows of a model that failed, or that this machine's checkout lacks, stay as they were.
    """
    new = database.with_name(FILE)
    with _attached(database, new) as db:
        _copy_tables(db, but=rebuilt)
        db.execute(f"create schema target.{_OWN_SCHEMA}")
        db.execute(f"create table target.{_OWN_SCHEMA}.thresholds as select ? as json", [json.dumps(thresholds)])
    history(ws).replace_with(new)


def last_thresholds(ws: Workspace) -> dict[str, Any]:
    """The team's thresholds when the shipped marts were last built with its project."""
    if not (kept := history(ws)).fetch():
        return {}
    with _attached(kept.path) as db:
        return dict(json.loads(db.execute(f"from origin.{_OWN_SCHEMA}.thresholds").fetchone()[0]))


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _copy_tables(db: Any, but: Collection[tuple[str, str]]) -> None:
    left_out = {(schema.lower(), name.lower()) for schema, name in but}
    tables = db.execute("select schema_name, table_name from duckdb_tables() where database_name = 'origin'").fetchall()
    for schema, name in tables:
        if schema != _OWN_SCHEMA and (schema.lower(), name.lower()) not in left_out:
            table = f"{quoted(schema)}.{quoted(name)}"
            db.execute(f"create schema if not exists target.{quoted(schema)}")
            db.execute(f"create table target.{table} as from origin.{table}")


@contextmanager
def _attached(origin: Path, target: Path | None = None) -> Iterator[Any]:
    import duckdb

    try:
        with duckdb.connect(config=dict(DUCKDB_CONFIG)) as db:
            db.execute("attach '{}' as origin (read_only)".format(str(origin).replace("'", "''")))
            if target:
                db.execute("attach '{}' as target".format(str(target).replace("'", "''")))
            yield db
            if target:  # Closing would hide a full disk, and leave rows in a log that is not kept.
                db.execute("checkpoint target")
    except duckdb.Error as error:
        raise HistoryError(
            f"The rows of incremental models and snapshots cannot be carried over: {error}. "
            f"Check the disk, and if {FILE} is damaged, put back a copy or delete it."
        ) from error
