"""Twenty clients ask a real `vouch serve` while `vouch run` ingests.

Usage: python tests/benchmarks/serving.py [CLIENTS [MINUTES]]. The load goes on for MINUTES, to show any growth.
It uses the demo's fictional pages: one publisher is served first, and the others arrive during the load.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import httpx
import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.bench import OPERATOR, Bench
from support.launching import Launched, free_ports
from vouch.access.accounts import add_user
from vouch.launch import demo
from vouch.launch.demo.home import questions

PAGES = Path(demo.__file__).parent / "content" / "site"


def timed(send):
    started = time.perf_counter()
    return send().status_code, time.perf_counter() - started


def summary(results):
    statuses, seconds = zip(*results, strict=True)
    shares = np.percentile(seconds, [50, 95, 100]).round(3).tolist()
    return {"statuses": Counter(statuses), **dict(zip(("median_s", "p95_s", "max_s"), shares, strict=True))}


def measure(folder, clients=20, minutes=0):
    bench, (port,) = Bench(folder), free_ports(1)
    run = [sys.executable, "-m", "vouch.cli.main", "run", "--home", bench.ws.home, "--until", "index"]
    bench.add_source("tidal", PAGES / "tidal", "folder")
    subprocess.run(run, check=True, stdout=subprocess.DEVNULL)
    headers = {"Authorization": f"Bearer {add_user(bench.ws, OPERATOR, 'load')}"}
    with (
        Launched(folder / "log", "serve", "--home", bench.ws.home, "--port", port) as server,
        httpx.Client(base_url=server.entrances["url"], headers=headers, timeout=600, trust_env=False) as http,
        ThreadPoolExecutor(clients) as pool,
    ):

        def ask(question):
            body = {"model": "vouch", "messages": [{"role": "user", "content": question}]}
            return timed(lambda: http.post("/v1/chat/completions", json=body))

        def client(is_over):
            results = []
            for question in cycle(questions()):
                results.append(ask(question))
                if is_over():
                    break
            return results

        first = ask(questions()[0])
        alone = [ask(question) for question in questions() * 3]
        for name in ("bees", "observatory", "gazette"):
            bench.add_source(name, PAGES / name, "folder")
        ingest = subprocess.Popen(run, stdout=subprocess.DEVNULL)
        asking = [pool.submit(client, lambda: ingest.poll() is not None) for _ in range(clients)]
        health, peak_bytes = [], 0
        while not all(each.done() for each in asking):
            health.append(timed(lambda: http.get("/healthz")))
            peak_bytes = max(peak_bytes, psutil.Process(server.process.pid).memory_info().rss)
            time.sleep(0.2)
        growth_mb = []
        for _ in range(minutes):
            until = time.monotonic() + 60
            list(pool.map(lambda _, until=until: client(lambda: time.monotonic() > until), range(clients)))
            growth_mb.append(psutil.Process(server.process.pid).memory_info().rss >> 20)
    return {
        "first_answer_s": round(first[1], 1),
        "one_client": summary(alone),
        "during_ingest": summary([result for each in asking for result in each.result()]),
        "healthz": summary(health),
        "server_peak_mb": peak_bytes >> 20,
        "server_mb_each_minute": growth_mb,
        "ingest_exit_status": ingest.returncode,
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(folder), *map(int, sys.argv[1:])), indent=2))
