"""Time the Health page over a small and a large store: python tests/benchmarks/health.py [SMALL LARGE]"""

import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from playwright.sync_api import sync_playwright

from benchmarks.library import fill, median_ms
from support.bench import OPERATOR, Bench
from support.browser import Dashboard, settle
from vouch.pipeline.run import build_warehouse
from vouch.upkeep.health import check_health
from vouch.upkeep.metrics import read_metrics


def measure(browser, bench, count):
    print(count, "store", median_ms(lambda: check_health(bench.ws, OPERATOR)))
    print(count, "marts", median_ms(lambda: read_metrics(bench.ws, OPERATOR)))
    with Dashboard(browser, bench.ws, bench.folder / "log") as dashboard:
        page = dashboard.open()

        def load():
            page.reload()
            page.get_by_role("heading", name="Gates").wait_for()
            settle(page)

        print(count, "page load", median_ms(load))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        benches = {int(size): Bench(Path(folder, str(size))) for size in sys.argv[1:] or (200, 20_000)}
        for size, made in benches.items():
            fill(made, size)
            build_warehouse(made.day(0.5).ws, "run")
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            for size, made in benches.items():
                measure(chromium, made, size)
