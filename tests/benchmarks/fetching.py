"""The fetch step against loopback servers: `python tests/benchmarks/fetching.py`. Exits 1 if a target is missed."""

import multiprocessing
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.bench import Bench
from support.site import Reply, Site, html_page
from vouch.intake.fetcher import fetch_sources

SOURCES, ANSWER_S, PAGES = 100, 0.2, 100
LEAST_SPEED_UP, MOST_GROWTH = 7, 12


def article(number):
    """Words of its own, and a notice that every page shares, which is the hard case for finding copies."""
    own, shared = (
        " ".join("".join(pick.choices("aeioubdklmnrst", k=5)) for _ in range(150))
        for pick in (random.Random(number), random.Random("notice"))
    )
    return html_page(f"# Page {number}\n\n{own}.\n\n{shared}.")


def timed(sources, documents, **settings):
    """Wall and CPU seconds to fetch into a new workspace."""
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder)).set(**settings)
        for number, (url, kind) in enumerate(sources):
            bench.add_source(f"s{number}", url, kind, max_documents=documents)
        wall_s, cpu_s = time.perf_counter(), time.process_time()
        report = fetch_sources(bench.ws, list(bench.sources), "benchmark")
        spent = time.perf_counter() - wall_s, time.process_time() - cpu_s
        bench.ws.store.close()
    assert (report.new, report.failed) == (documents, 0), report
    return spent


def serve_slowly(pipe):
    urls = []
    for number in range(SOURCES):
        site, reply = Site(), Reply(article(number))
        threading.Thread(target=site.serve_forever, args=(None,), daemon=True).start()
        site.routes["/page"] = lambda _, reply=reply: time.sleep(ANSWER_S) or reply
        urls.append(f"{site.url}/page")
    pipe.send(urls)
    pipe.recv()


def slow_sources():
    """These servers have their own process, as real ones do, or they would take the interpreter from the fetch."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=serve_slowly, args=(theirs,), daemon=True).start()
    sources = [(url, "page") for url in ours.recv()]
    spent = timed(sources, SOURCES, parallel_fetches=1)[0], timed(sources, SOURCES)[0]
    ours.send("done")
    return spent


def crawl(pages):
    with Site() as site:
        for number in range(pages):
            links = "".join(f"<a href='{to}'>More</a>" for to in range(10 * number + 1, min(10 * number + 11, pages)))
            site.serve(f"/docs/{number}", article(number).replace("</nav>", f"{links}</nav>"))
        return timed([(f"{site.url}/docs/0", "site")], pages)


def main():
    crawl(5)  # Imports are paid for once, outside the timings.
    one_by_one_s, together_s = slow_sources()
    speed_up = one_by_one_s / together_s
    print(f"{SOURCES} sources: {one_by_one_s:.1f} s one by one, {together_s:.1f} s together, {speed_up:.1f}x faster")
    (few_s, few_cpu_s), (many_s, many_cpu_s) = crawl(PAGES), crawl(10 * PAGES)
    print(f"{PAGES} pages: {few_s:.1f} s ({few_cpu_s:.1f} s of CPU)")
    print(f"{10 * PAGES} pages: {many_s:.1f} s ({many_cpu_s:.1f} s of CPU)")
    print(f"Ten times the pages: {many_s / few_s:.1f}x as long, {many_cpu_s / few_cpu_s:.1f}x the CPU")
    return speed_up < LEAST_SPEED_UP or many_s / few_s > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
