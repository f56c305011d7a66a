"""Warn of a source whose volume, length or reject rate jumps. The limits are in the suite `drift.json`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mean, median
from typing import Any, NamedTuple

from vouch.gates.checkpoints import judge
from vouch.gates.suites import DRIFT, suite_files
from vouch.store.gates import batches, drift
from vouch.store.gates.drift import Drift, FetchVolume, History
from vouch.workspace import Workspace

MEASURES = ("volume_ratio", "length_ratio", "reject_rate_rise")
# With fewer than these, chance alone makes jumps.
_LEAST_FETCHES, _LEAST_VOLUME, _LEAST_LATEST, _LEAST_EARLIER, _LEAST_REJECTED = 3, 10, 5, 10, 3


class Measured(NamedTuple):
    value: float
    summary: str


def check_drift(ws: Workspace, run_id: str) -> int:
    """Record this run's warnings and count them. Drift stops nothing, whatever severity a suite gives it."""
    with ws.store.read() as db:
        histories = drift.histories(db, run_id, _LEAST_LATEST)
    measured = {history.source_id: found for history in histories if (found := measure(history))}
    if not measured:
        return 0
    rows: list[dict[str, Any]] = [
        {"source_id": source_id} | {name: found[name].value if name in found else float("nan") for name in MEASURES}
        for source_id, found in measured.items()
    ]
    results = judge(rows, suite_files(ws.home, ws.settings, DRIFT), key="source_id")
    jumps = {(source_id, r.check.column_name) for r in results if not r.check.success for source_id in r.broken or ()}
    warnings = [
        Drift(source_id, ws.now(), name, each.summary)
        for source_id, found in measured.items()
        for name, each in found.items()
        if (source_id, name) in jumps
    ]
    with ws.store.write() as db:
        batches.record(db, run_id, DRIFT, ws.now(), [replace(result.check, severity="warning") for result in results])
        drift.record(db, run_id, warnings)
    return len(warnings)


def measure(history: History) -> dict[str, Measured]:
    """Only what there is enough to go on for. A source that is new or working off a backlog has nothing usual yet."""
    steady = [(before, fetch) for before, fetch in pairwise(history.fetches) if not before.backlog]
    if len(steady) <= _LEAST_FETCHES or history.fetches[-2].backlog:
        return {}
    found = (_volume(steady), _length(history), _reject_rate(history))
    return {name: each for name, each in zip(MEASURES, found, strict=True) if each}


def _volume(steady: Sequence[tuple[FetchVolume, FetchVolume]]) -> Measured | None:
    def days(before: FetchVolume, fetch: FetchVolume) -> int:
        return max(1, round((fetch.fetched_at - before.fetched_at).total_seconds() / 86_400))

    *earlier, (before, latest) = steady
    volume = latest.volume + latest.backlog
    if volume < _LEAST_VOLUME:
        return None
    # Against the busiest fetch, since some publishers come in bursts; and after a pause, more has piled up.
    piled_up = sum(fetch.volume for _, fetch in earlier) / sum(days(*pair) for pair in earlier) * days(before, latest)
    usual = max(piled_up, *(fetch.volume for _, fetch in earlier))
    summary = f"{volume:,} documents were new, changed or gone, where up to {usual:,.0f} is usual."
    return Measured(volume / max(usual, 1), summary)


def _length(history: History) -> Measured | None:
    if len(history.latest) < _LEAST_LATEST or len(history.earlier) < _LEAST_EARLIER:
        return None
    now, usual = (median(each.length_chars for each in batch) for batch in (history.latest, history.earlier))
    return Measured(now / max(usual, 1), f"Its texts are about {now:,.0f} characters, where {usual:,.0f} is usual.")


def _reject_rate(history: History) -> Measured | None:
    rejected, count = sum(each.rejected for each in history.latest), len(history.latest)
    if rejected < _LEAST_REJECTED or count < _LEAST_LATEST or len(history.earlier) < _LEAST_EARLIER:
        return None
    usual = mean(float(each.rejected) for each in history.earlier)
    return Measured(rejected / count - usual, f"{rejected:,} of {count:,} were rejected, where {usual:.0%} is usual.")
