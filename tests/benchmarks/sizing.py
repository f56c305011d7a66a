"""What a real page costs on PostgreSQL, step by step, and what a million would.

Usage: PYTHONPATH=tests python tests/benchmarks/sizing.py [FOLDER].
It needs the manuals that baseline.py reads, and `initdb` on PATH.
"""

import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from baseline import TIERS, copy_pages
from timing import prepare_models, workspace_over

from support.postgres import Postgres
from vouch.gates.suites import library
from vouch.pipeline import steps
from vouch.records import Stage
from vouch.vetting.shares import Share
from vouch.workspace import open_workspace

MILLION = 1_000_000


def in_dag_order(ws):
    yield "fetch*", partial(steps.fetch, ws, "run", list(TIERS))
    for stage in Stage:
        if stage in (Stage.ALLOW_LIST, Stage.REVIEW):
            yield stage, partial(steps.vet, ws, "run", stage)
        else:
            yield f"{stage}*", partial(steps.vet_share, ws, "run", stage, Share(0, 1))
        yield "gates", partial(steps.gate, ws, "run", stage)
    yield "index*", partial(steps.index_share, ws, "run", Share(0, 1))
    yield "index", partial(steps.index, ws, "run")
    yield "wiki", partial(steps.compile_wiki, ws, "run")


def main(manuals, folder, server):
    copy_pages(manuals, folder)
    prepare_models()
    library()  # A worker has it loaded.
    url, took_s = server.database(), {}

    def one(query):
        return server.execute(query, url)[0][0]

    empty_bytes = one("SELECT pg_database_size(current_database())")
    with closing((ws := open_workspace(workspace_over(folder, TIERS), database_url=url)).store):
        steps.plan_fetch(ws)
        for name, step in in_dag_order(ws):
            started = time.perf_counter()
            step()
            took_s[name] = took_s.get(name, 0) + time.perf_counter() - started
    pages = one("SELECT count(*) FROM documents")
    print(f"{pages} pages, {one('SELECT count(*) FROM passages') / pages:.1f} passages each")
    for name, seconds in took_s.items():
        print(f"{name:12}{1000 * seconds / pages:8.1f} ms a page{seconds / pages * MILLION / 3600:8.1f} h a million")
    serial_s = sum(seconds for name, seconds in took_s.items() if name[-1] != "*" and name != "wiki")
    print(f"Workers share the steps with a star. The rest of ingest takes {1000 * serial_s / pages:.1f} ms a page.")
    sizes = {
        "store": one("SELECT pg_database_size(current_database())") - empty_bytes,
        "HNSW, GIN": one(
            "SELECT sum(pg_relation_size(c.oid)) FROM pg_class c JOIN pg_am a ON a.oid = relam"
            " WHERE amname IN ('hnsw', 'gin')"
        ),
        "raw bytes": sum(path.stat().st_size for path in ws.home.glob("blobs/raw/*/*")),
    }
    for name, size_bytes in sizes.items():
        print(f"{name:12}{size_bytes / pages / 1000:8.1f} kB a page, and as many GB a million")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Postgres(fsync="on", synchronous_commit="on") as postgres:
        main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/doc"), Path(scratch), postgres)
