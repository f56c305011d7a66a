"""Ingest a small and a large corpus: python tests/benchmarks/growth.py [SMALL LARGE]. Exits 1 if a target is missed.

The documents are short and fictional, and come from four verified sources. Two sources describe each place and share
a sentence about it. Now and then they word it differently or disagree, which brings in the fact check's models.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from timing import CLOCKED_VOUCH, INGEST, VOUCH, prepare_models, timed, workspace_over

from vouch.store.tables.operations import step_runs
from vouch.workspace import open_workspace

SOURCES = ("almanac", "gazetteer", "register", "survey")
SYLLABLES = [first + vowel + last for first in "bdfghklmnprstv" for vowel in "aeiou" for last in "lnr"]
KINDS = ("Bridge", "Mill", "Harbour", "Abbey", "Tower", "Canal", "Market", "Quarry")
WORKERS = ("Masons", "Growers", "Traders", "Weavers", "Pilots", "Carters", "Smiths", "Brewers", "Potters")
DEEDS = ("store", "sell", "dry", "weigh", "carry", "sort", "grind", "pack", "ship", "gather", "wash")
MOST_TIME_RATIO, MOST_MB = 1.2, 3000


def word(chance):
    return "".join(chance.choices(SYLLABLES, k=3))


def text_of(number):
    place, own = random.Random(f"place {number // 2}"), random.Random(number)
    name, year = f"{word(place).title()} {place.choice(KINDS)}", place.randrange(1700, 1990)
    second = number % 2
    year += 7 * (second and own.random() < 0.02)
    opened = "was opened" if second and own.random() < 0.02 else "opened"
    # Rare words follow Zipf's law, so that common ones have long lists of passages.
    goods = [word(random.Random(int(50_000 ** own.random()))) for _ in range(8)]
    trades = [f"{own.choice(WORKERS)} {own.choice(DEEDS)} {goods.pop()} and {goods.pop()} there." for _ in range(4)]
    return f"# {name}\n\nThe {name} {opened} in {year}. {' '.join(trades)}\n"


def write_corpus(folder, count):
    for source in SOURCES:
        (folder / source).mkdir()
    for number in range(count):
        source = SOURCES[(number // 2 + number % 2) % len(SOURCES)]
        (folder / source / f"{number:06}.md").write_text(text_of(number))


def measure(count):
    with tempfile.TemporaryDirectory() as scratch:
        write_corpus(Path(scratch), count)
        home = workspace_over(Path(scratch), dict.fromkeys(SOURCES, "verified"))
        first = timed(*CLOCKED_VOUCH, *INGEST, home=home)
        print(f"{count:6} documents {first}, {first.models_s:.0f} s in models: {json.loads(first.out)['decisions']}")
        with open_workspace(home).store.read() as db:
            print("  ", ", ".join(f"{row.step} {row.duration_s:.1f}" for row in db.execute(step_runs.select())))
        print(f"{'unchanged':>16} {timed(*VOUCH, *INGEST, home=home)}", flush=True)
    return first


def main(small=2_000, large=20_000):
    prepare_models()
    few, many = measure(small), measure(large)
    ratio, most = many.wall_s / few.wall_s, MOST_TIME_RATIO * large / small
    print(f"{ratio:.1f} times the time (at most {most:.0f}), {many.cpu_s / few.cpu_s:.1f} times the CPU")
    return ratio > most or many.peak_mb > MOST_MB


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
