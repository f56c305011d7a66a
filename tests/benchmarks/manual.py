"""Time warm searches and answers over Ray's manual, and report the process's peak memory.

Usage: PYTHONPATH=tests python tests/benchmarks/manual.py DATA WORK
WORK has the workspaces of training/answers/fit.py.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np

from training.answers.cases import load
from vouch.answer.asking import ask
from vouch.search.hits import search
from vouch.workspace import open_workspace

WARMING, TIMED = 10, 60


def main(data, work):
    ws = open_workspace(Path(work) / "ray/home")
    questions = [row["text"] for row in load(Path(data) / "ray/cases")][: WARMING + TIMED]
    for engine in (ws.models.reader, ws.models.nli):
        engine.warm()
    for call in (search, ask):
        times = []
        for question in questions:
            started = time.perf_counter()
            call(ws, question)
            times.append(1000 * (time.perf_counter() - started))
        print(
            "{}: median {:.0f} ms, nine in ten {:.0f} ms".format(
                call.__name__, *np.percentile(times[WARMING:], [50, 90])
            )
        )
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
