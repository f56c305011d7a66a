"""Time the fetch of a repository of 5,000 files over HTTP: unchanged, and with one file changed.

PYTHONPATH=tests python tests/benchmarks/repository.py
"""

import tempfile
import time
from pathlib import Path

from support.bench import Bench
from support.repositories import Repo
from support.site import Site
from vouch.pipeline import steps

with tempfile.TemporaryDirectory() as folder, Site() as site:
    bench, repo = Bench(Path(folder)), Repo(Path(folder, "handbook"))
    repo.commit({f"docs/{n // 100}/{n}.md": f"# Note {n}\n\nShackle {n} holds {n * 7} newtons." for n in range(5000)})
    bench.add_source("git", repo.serve(site), "git")
    for label, change in (
        ("first", None),
        ("unchanged", None),
        ("one file changed", {"docs/0/0.md": "# New\n\nText."}),
    ):
        if change:
            repo.commit(change)
        started, repo.sent_bytes = time.perf_counter(), 0
        counts = steps.fetch(bench.ws, label, ["git"])
        print(f"{label}: {time.perf_counter() - started:.2f} s, {repo.sent_bytes:,} bytes, {counts}")
