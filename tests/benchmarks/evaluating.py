"""The manual's figures for answers, from `vouch eval`.

Usage: PYTHONPATH=tests python tests/benchmarks/evaluating.py DATA WORK
WORK has the workspaces of training/answers/fit.py. Where a question has several pages or answers, the first counts.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from timing import VOUCH, timed

from training.answers.cases import load


def question_sets(data):
    team = load(data / "team/cases")
    yield "ray", "with a page", [{"question": row["text"], "page": row["page"]} for row in load(data / "ray/cases")]
    yield "ray", "to decline", [{"question": row["text"]} for row in load(data / "ray/elsewhere")]
    answerable = [(row["text"], row["pages"][0], row["answers"][0]) for row in team if row["pages"]]
    yield "team", "with a page", [dict(zip(("question", "page", "answer"), row, strict=True)) for row in answerable]
    yield "team", "to decline", [{"question": row["text"]} for row in team if not row["pages"]]


def main(data, work):
    for name, kind, questions in question_sets(Path(data)):
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            print(*map(json.dumps, questions), sep="\n", file=file, flush=True)
            scored = json.loads(timed(*VOUCH, "eval", file.name, "--json", home=Path(work, name, "home")).out)
        causes = Counter(each["cause"] for each in scored.pop("results") if each["cause"])
        print(f"{name}, {len(questions)} {kind}: {scored} {dict(causes)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
