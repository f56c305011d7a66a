"""Export the store's tables as Parquet files, which are dbt's sources."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from vouch.errors import StoreError
from vouch.store import warehouse as stored_tables
from vouch.warehouse import builds
from vouch.workspace import Workspace

TABLES = (*stored_tables.TABLES, "snapshot")


def export_tables(ws: Workspace) -> dict[str, int]:
    """Replace the export with one snapshot of the store, and return each table's rows."""
    export = builds.export(ws)
    partial = export.path.with_suffix(".partial")
    with builds.lock(ws):
        try:
            shutil.rmtree(partial, ignore_errors=True)  # A crash may have left it.
            partial.mkdir(parents=True)
            counts = _write_snapshot(ws, partial)
            export.replace_with(partial)
        except OSError as error:
            shutil.rmtree(partial, ignore_errors=True)
            raise StoreError(f"The tables could not be exported: {error}. Check the workspace's disk.") from error
    return counts


def _write_snapshot(ws: Workspace, folder: Path) -> dict[str, int]:
    with ws.store.read() as db:
        counts = {
            name: _write(folder / f"{name}.parquet", stored_tables.columns(name), stored_tables.batches(db, name))
            for name in stored_tables.TABLES
        }
    # Taken last, so that no exported row is newer. Marts measure from this and never read the clock.
    as_of = [(ws.now(), ws.settings.time_zone, ws.settings.bias_threshold)]
    columns = {"as_of": datetime, "time_zone": str, "bias_threshold": float}
    return counts | {"snapshot": _write(folder / "snapshot.parquet", columns, [as_of])}


def _write(path: Path, columns: Mapping[str, type], batches: Iterable[Sequence[Sequence[Any]]]) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Times are UTC with no zone attached, so that SQL over them does not depend on its session's zone.
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), datetime: pa.timestamp("us")}
    schema, count = pa.schema({name: types[kind] for name, kind in columns.items()}), 0
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for rows in batches:
            writer.write_batch(pa.record_batch([list(column) for column in zip(*rows, strict=True)], schema=schema))
            count += len(rows)
    return count
