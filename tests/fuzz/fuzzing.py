"""Feed mutated input to each parser, and print the smallest input for each kind of fault: `make fuzz`."""

import argparse
import random
import signal
import sys
import time
import traceback
import warnings
from itertools import count
from pathlib import Path

from fuzz.targets import TARGETS

_ODD = " \t\r\n\0\x0b\x1c\x7f\x85\xa0²٣İſ\u2028\ud800\udc80\uffff\U0001f600"
_PUMPED_CHARS, _GROWTH, _NOTICEABLE_S = 3_500, 4, 0.005
_SLOWEST_S = 1
_SHARE_PUMPED = 0.5


def mutated(target, chance):
    text = chance.choice(target.samples) if chance.random() < 0.85 else ""
    for _ in range(chance.choice((1, 1, 2, 3, 5, 9))):
        at, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        added = chance.choice((*[_piece(target, chance)] * 4, "", text[other : other + 20]))
        text = text[:at] + added + text[at + chance.choice((0, 0, 0, 1, 4, 30)) :]
    return text


def fault_in(target, text):
    """The kind of fault, or None."""
    try:
        with warnings.catch_warnings(action="error"):
            target.check(text)
    except AssertionError as error:
        return str(error).partition("\n")[0]
    except Exception as error:  # noqa: BLE001 - Any other error is the finding.
        place = traceback.extract_tb(error.__traceback__)[-1]
        return f"{type(error).__name__} in {Path(place.filename).name}, {place.name}"
    return None


def shrunk(target, text, fault):
    for size in (256, 64, 16, 4, 2, 1):
        for at in range(len(text) - size, -1, -size):
            if fault_in(target, shorter := text[:at] + text[at + size :]) == fault:
                text = shorter
    return text


def slow_input(target, chance):
    """A start, a piece and an end, if repeating the piece costs much more than its length explains."""
    text, piece = mutated(target, chance), _piece(target, chance)
    at = chance.randint(0, len(text))

    def cost_s(chars):
        started = time.process_time()
        signal.setitimer(signal.ITIMER_VIRTUAL, 4 * _SLOWEST_S)
        fault_in(target, text[:at] + piece * (chars // len(piece)) + text[at:])
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        return time.process_time() - started

    sizes = [_PUMPED_CHARS * _GROWTH**power for power in range(3)]
    last_s = cost_s(sizes[0])
    if last_s > _SLOWEST_S:
        return text[:at], piece, text[at:]
    if last_s < _NOTICEABLE_S:
        return None
    for size in sizes[1:]:
        if (spent_s := cost_s(size)) < min(2 * _GROWTH * last_s, 3 * _SLOWEST_S):
            return None
        if (last_s := spent_s) > _SLOWEST_S:
            break
    return text[:at], piece, text[at:]


def fuzz(name, seconds, seed):
    target, chance, faults = TARGETS[name], random.Random(seed), set()
    ending, pumped, pumping_s = time.process_time() + seconds, 0, 0.0
    for tried in count(1):
        text = mutated(target, chance)
        if (fault := fault_in(target, text)) and fault not in faults:
            faults.add(fault)
            print(f"{name}: {fault}: {shrunk(target, text, fault)!a}", flush=True)
        if (now := time.process_time()) > ending:
            print(f"{name}: {len(faults)} kinds of fault in {tried:,} inputs and {pumped:,} long ones", flush=True)
            break
        if pumping_s < _SHARE_PUMPED * (now - ending + seconds):
            if slow := slow_input(target, chance):
                faults.add("slow")
                print(f"{name}: time grows faster than the middle part: {slow!a}", flush=True)
            pumped, pumping_s = pumped + 1, pumping_s + time.process_time() - now
    return len(faults)


def _piece(target, chance):
    pieces = (chance.choice(target.pieces if chance.random() < 0.85 else _ODD) for _ in range(chance.randint(1, 3)))
    return "".join(pieces)


def _interrupt(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"any of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=float, default=180, help="of processor time, for each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _interrupt)
    return bool(sum(fuzz(name, options.seconds, options.seed) for name in options.targets or TARGETS))


if __name__ == "__main__":
    sys.exit(main())
