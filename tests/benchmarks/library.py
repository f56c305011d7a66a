"""Time the Library page over a small and a large store: python tests/benchmarks/library.py [SMALL LARGE]"""

import shutil
import statistics
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from playwright.sync_api import sync_playwright

from support.bench import OPERATOR, Bench
from support.browser import Dashboard, settle
from support.shelves import pages
from vouch.catalogue.sync import sync
from vouch.documents.library import Wanted, browse
from vouch.records import Content, Decision, Outcome, Role, Span, Tier, User
from vouch.store.documents import documents, summaries, tags, versions
from vouch.store.tables.index import served
from vouch.store.vetting import decisions

ROUNDS = 7


def fill(bench, count):
    """Served, summarised and tagged documents. They have no passages, which the list does not read."""
    ws, text = bench.ws, pages("bees", 1)["bees-0.md"] * 10
    for number in range(10):
        bench.add_source(f"s{number}", f"https://s{number}.example/")
    sync(ws)
    with ws.store.write() as db:
        for number in range(count):
            url, at = f"https://s{number % 10}.example/{number}", ws.now() + timedelta(seconds=number)
            key = documents.ensure(db, f"s{number % 10}", url, at)
            version = versions.add(db, key, Content(f"Report {number}", text), Tier.VERIFIED, versions.Arrival(url, at))
            decisions.record(db, version, Decision(Outcome.ADMIT), at, operator="tester")
            row = {"document_id": key, "version_id": version.id, "decision_id": number + 1, "index_key": ""}
            db.execute(served.insert(), row)
            summaries.save(db, version.id, "", [Span(23, 100)])
            tags.choose(db, key, version.id, [f"tag {number % size}" for size in (7, 90, 900, 5000)])


def median_ms(work):
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return f"{statistics.median(times) * 1000:.0f} ms"


def measure(browser, folder, count):
    bench = Bench(folder)
    fill(bench, count)
    for user in (OPERATOR, User("ada", Role.READER)):
        for wanted in (Wanted(), Wanted(tag="tag 3"), Wanted(source="s1"), Wanted(words="report 199")):
            print(count, user.role, wanted, median_ms(lambda u=user, w=wanted: browse(bench.ws, u, w)))
    with Dashboard(browser, bench.ws, folder / "log") as dashboard:
        page = dashboard.open("library")

        def load():
            page.reload()
            page.get_by_role("button", name="Older").wait_for()
            settle(page)

        print(count, "page load", median_ms(load))


if __name__ == "__main__":
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in sys.argv[1:] or (200, 20_000):
            with tempfile.TemporaryDirectory() as home:
                measure(chromium, Path(home), int(size))
