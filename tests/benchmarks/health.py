"""Time the Health page over a small and a large store: python tests/benchmarks/health.py [SMALL LARGE]"""

import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from playwright.sync_api import sync_playwright

from support.bench import Bench
from support.browser import Dashboard, settle
from vouch.catalogue.sync import sync
from vouch.pipeline.run import build_warehouse
from vouch.records import Stage, sha256
from vouch.store.tables.documents import documents, versions
from vouch.store.tables.fetches import fetches
from vouch.store.tables.index import served
from vouch.store.tables.vetting import decisions, stage_results

ROUNDS, SOURCES, HELD_ONE_IN = 5, 10, 50


def rows_of(number, at):
    """One document that has been through every stage. It has no text, which Health does not read."""
    key, source, held = f"d{number}", f"s{number % SOURCES}", number % HELD_ONE_IN == 0
    url, digest, reason = f"https://{source}.example/{number}", sha256(key), "bias" if held else None
    placed = {"source_id": source, "url": url}
    judged = {"id": number, "content_hash": digest, "tier": "standard", "reason": reason}
    yield documents, placed | {"id": key, "latest_version_id": number, "first_seen_at": at, "confirmed_at": at}
    arrival = {"document_id": key, "number": 1, "url": url, "redirects": [], "fetched_at": at, "scan_hash": digest}
    status = "held" if held else "admitted"
    yield versions, judged | arrival | {"media_type": "text/html", "length_chars": 4000, "status": status}
    decided = {"decided_by": "system", "who": "system", "decided_at": at, "outcome": "hold" if held else "admit"}
    yield decisions, judged | decided | {"version_id": number}
    fetched = {"run_id": "run", "fetched_at": at, "outcome": "new", "size_bytes": 9000, "duration_s": 0.1}
    yield fetches, placed | fetched | {"document_id": key}
    result = {"version_id": number, "rules": "r", "scores": {}, "duration_s": 0.1, "finished_at": at, "gated": True}
    for stage in Stage:
        outcome = decided["outcome"] if stage is Stage.REVIEW else "passed"
        yield stage_results, result | {"stage": stage, "outcome": outcome}
    if not held:
        yield served, {"document_id": key, "version_id": number, "decision_id": number, "index_key": ""}


def prepare(bench, count):
    rows = {}
    for number in range(SOURCES):
        bench.add_source(f"s{number}", f"https://s{number}.example/", tier="standard")
    sync(bench.ws)
    for number in range(1, count + 1):
        for table, row in rows_of(number, bench.ws.now()):
            rows.setdefault(table, []).append(row)
    with bench.ws.store.write() as db:
        for table, many in rows.items():
            db.execute(table.insert(), many)
    build_warehouse(bench.day(0.5).ws, "run")
    return bench


def load_s(page):
    started = time.perf_counter()
    page.reload()
    page.get_by_role("heading", name="Gates").wait_for()
    settle(page)
    return time.perf_counter() - started


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:] or (200, 20_000)]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        benches = list(ThreadPoolExecutor().map(prepare, [Bench(folder / str(size)) for size in sizes], sizes))
        chromium = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        pages = [stack.enter_context(Dashboard(chromium, each.ws, each.folder / "log")).open() for each in benches]
        # In turn, so that a busy moment of the machine falls on both.
        rounds = [[load_s(page) for page in pages] for _ in range(ROUNDS)]
        for size, times in zip(sizes, zip(*rounds, strict=True), strict=True):
            print(f"{size:,} documents: median {statistics.median(times):.2f} s of", *(f"{t:.2f}" for t in times))
