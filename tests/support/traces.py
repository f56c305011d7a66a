"""Look for a word in every file under a folder, however the file is packed."""

import gzip
import subprocess

import duckdb
import pyarrow.parquet as pq


def traces(folder, word):
    """The files that hold `word`, in any letter case. Give a word that stemming leaves whole."""
    # The keyword index shares a word's first letters with the word before it.
    wanted = word.lower()[2:].encode()
    files = [path for path in folder.rglob("*") if path.is_file()]
    return sorted(str(path.relative_to(folder)) for path in files if wanted in _unpacked(path).lower())


def _unpacked(path):
    if path.name.endswith((".db", ".db-wal", ".db-shm")):
        # Closing a database's file drops this process's locks on it, so another process reads it.
        return subprocess.run(["cat", path], capture_output=True, check=False).stdout
    data = path.read_bytes()
    if data[:2] == b"\x1f\x8b":
        return gzip.decompress(data)
    if data[:4] == b"PAR1":
        return data + repr(pq.read_table(path).to_pylist()).encode()
    if data[8:12] == b"DUCK":
        with duckdb.connect(str(path), read_only=True) as db:
            tables = db.execute("select schema_name, table_name from duckdb_tables()").fetchall()
            return data + repr([db.execute(f'from "{schema}"."{name}"').fetchall() for schema, name in tables]).encode()
    return data
