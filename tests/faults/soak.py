"""Kill ingest, publish, purge and backup at random writes, and compare each end with a clean run's: `make soak`."""

import argparse
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

from faults.child import fill_disk, kill
from faults.world import ACTS, World

FAULTS = {"kill": kill, "full-disk": fill_disk}
_DBT_EVERY, _LAST_WRITES = 5 * len(ACTS), 6


def round_of(world, seed):
    """The act, and the writes at which it is struck. In every third round, the attempt to resume is struck too."""
    chance, act = random.Random(seed), ACTS[seed % len(ACTS)]
    first = chance.randint(1, world.clean[act].writes)
    again = [chance.randint(1, world.clean[act].writes - first + 1)] if seed % 3 == 0 else []
    return act, [first, *again]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="the first round's; each round takes the next")
    parser.add_argument("--fault", choices=FAULTS, default="kill")
    options, failed = parser.parse_args(), 0
    with tempfile.TemporaryDirectory(prefix="vouch-soak-") as folder:
        world = World(Path(folder), with_git=True)
        print("Writes in a clean run:", {act: clean.writes for act, clean in world.clean.items()})
        for seed in range(options.seed, options.seed + options.rounds):
            (act, points), started = round_of(world, seed), time.monotonic()
            try:
                # dbt takes longer than all the rest, so only some publishes have it, and are struck near its build.
                if dbt := seed % _DBT_EVERY == ACTS.index("publish"):
                    points = [world.clean[act].writes - random.Random(seed).randrange(_LAST_WRITES)]
                ends = world.strike(act, FAULTS[options.fault], *points, dbt=dbt)
                outcome = f"ok, ended {[end.err.strip() or end.status for end in ends]}"
            except AssertionError as error:
                failed, outcome = failed + 1, f"FAILED\n{traceback.format_tb(error.__traceback__)[-1]}{error}"
            print(f"seed {seed}: {act} at {points}, {time.monotonic() - started:.1f} s: {outcome}", flush=True)
    print(f"{failed} of {options.rounds} rounds failed.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
