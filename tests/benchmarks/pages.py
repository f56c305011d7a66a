"""Time every page of the dashboard over a small and a large store: python tests/benchmarks/pages.py [SMALL LARGE]

The documents are synthetic. They have been fetched, vetted, summarised, tagged and put in articles, and have no
passages, which no page reads on loading. Both stores have as many sources, top-level topics and kinds of held document.
"""

import shutil
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from playwright.sync_api import sync_playwright

from support.bench import Bench
from support.browser import Dashboard, settle
from support.shelves import pages
from vouch.catalogue.sync import sync
from vouch.records import Content, Decision, Outcome, Reason, Span, Stage, Tier
from vouch.sources import quarterly
from vouch.store.documents import documents, summaries, tags, versions
from vouch.store.search import vectors
from vouch.store.tables.fetches import fetches
from vouch.store.tables.index import served
from vouch.store.tables.vetting import stage_results
from vouch.store.vetting import decisions
from vouch.store.wiki import articles, topics

ROUNDS, SOURCES, HELD_ONE_IN, A_TOPIC, MOST_RATIO = 5, 10, 50, 20, 1.5
PAGES = "health", "review", "sources", "library", "ask", "wiki", "quality", "metrics", "quarterly", "admin"
ITEMS = "sources?source=s1", "wiki?article=topic-1"
TEXT = pages("bees", 1)["bees-0.md"] * 10


def add_document(db, number, at):
    source, is_held = f"s{number % SOURCES}", number % HELD_ONE_IN == 0
    url = f"https://{source}.example/{number}"
    key = documents.ensure(db, source, url, at)
    content = Content(f"Report {number}", f"{TEXT} {number}")
    version = versions.add(db, key, content, Tier.STANDARD, versions.Arrival(url, at))
    decision = Decision(Outcome.HOLD, Reason.BIAS) if is_held else Decision(Outcome.ADMIT)
    decisions.record(db, version, decision, at)
    fetched = {"run_id": "run", "fetched_at": at, "outcome": "new", "size_bytes": 9000, "duration_s": 0.1}
    db.execute(fetches.insert(), fetched | {"source_id": source, "url": url, "document_id": key})
    result = {"version_id": version.id, "rules": "r", "scores": {}, "duration_s": 0.1, "finished_at": at, "gated": True}
    outcomes = dict.fromkeys(Stage, "passed") | {Stage.REVIEW: decision.outcome}
    db.execute(stage_results.insert(), [result | {"stage": stage, "outcome": each} for stage, each in outcomes.items()])
    if is_held:
        return None
    db.execute(served.insert(), {"document_id": key, "version_id": version.id, "decision_id": number, "index_key": ""})
    summaries.save(db, version.id, "", [Span(23, 100)])
    tags.choose(db, key, version.id, [f"tag {number % size}" for size in (7, 90, 900, 5000)])
    return key, version.id


def add_topic(db, number, members, at):
    key, name = f"topic-{number}", topics.Name(f"Subject {number}", members[0][0])
    parent = f"topic-{number % SOURCES + 1}" if number > SOURCES else None
    centre = np.random.default_rng(number).normal(scale=0.05, size=384).astype(vectors.DTYPE).tobytes()
    topics.save(db, [topics.StoredTopic(key, parent, name, "model", centre)], at)
    topics.assign(db, [topics.Member(document, key, version, 0.9, False) for document, version in members], at)
    quoted = tuple(articles.Quotation((articles.Place(version, 23, 100),)) for _, version in members[:8])
    draft = articles.Draft((articles.DraftSection(None, quoted),), tuple(version for _, version in members))
    articles.add_revision(db, key, "topic", name, "hash", draft, at)


def prepare(bench, count):
    for number in range(SOURCES):
        bench.add_source(f"s{number}", f"https://s{number}.example/", tier="standard")
    sync(bench.ws)
    now = bench.ws.now()
    with bench.ws.store.write() as db:
        added = [each for n in range(1, count + 1) if (each := add_document(db, n, now + timedelta(seconds=n)))]
        for number, start in enumerate(range(0, len(added), A_TOPIC), 1):
            add_topic(db, number, added[start : start + A_TOPIC], now)
    quarterly.review(bench.day(0.5).ws)
    return bench


def load_s(page, url):
    started = time.perf_counter()
    page.goto(url)
    page.locator("h1").wait_for()
    settle(page)
    return time.perf_counter() - started


def compare(opened, path):
    """The stores take turns, so that a busy moment of the machine falls on both."""
    first, *rounds = [[load_s(page, f"{url}/{path}") for url, page in opened] for _ in range(ROUNDS + 1)]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{path:22} {small:.2f} s, {large:.2f} s: {large / small:.2f} times; first {first[0]:.2f} s, {first[1]:.2f} s"
    )
    return large / small


if __name__ == "__main__":
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        benches = [prepare(Bench(folder / str(size)), int(size)) for size in sys.argv[1:] or (200, 20_000)]
        chromium = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        servers = [stack.enter_context(Dashboard(chromium, each.ws, each.folder / "log")) for each in benches]
        tabs = [each.open() for each in servers]
        opened = [(server.url, tab) for server, tab in zip(servers, tabs, strict=True)]
        worst = max(compare(opened, path) for path in (*PAGES, *ITEMS))
        assert not any("Traceback" in each.log.read_text() for each in servers), servers[1].log.read_text()
    sys.exit(worst > MOST_RATIO)
