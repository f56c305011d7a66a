"""The targets and the last 24 hours' figures, read from the marts as of the last publish."""

from dataclasses import dataclass
from datetime import datetime

from vouch.health.concerns import SourceState
from vouch.records import Effect, Stage
from vouch.warehouse.metrics import FunnelStep, Metrics, Row, Target

_LAST_DAY = 1


@dataclass(frozen=True)
class Watched:
    """A number that is shown beside the targets, and has no goal."""

    id: str
    label: str
    window_days: int | None
    measured: float


@dataclass(frozen=True)
class PillarCount:
    pillar: str
    source_count: int


@dataclass(frozen=True)
class FlagCount:
    stage: Stage
    code: str
    effect: Effect
    version_count: int


@dataclass(frozen=True)
class StageTime:
    stage: Stage
    version_count: int
    mean_s: float
    p95_s: float


@dataclass(frozen=True)
class Measures:
    """Empty until a warehouse is in service."""

    measured_at: datetime | None = None
    targets: tuple[Target, ...] = ()
    watched: tuple[Watched, ...] = ()
    pillars: tuple[PillarCount, ...] = ()
    funnel: tuple[FunnelStep, ...] = ()
    flags: tuple[FlagCount, ...] = ()
    stage_times: tuple[StageTime, ...] = ()


def long_term_status(source: SourceState, source_health: Row | None) -> str:
    """A source that works now may still be stale or flaky by its row of that mart."""
    measured = source_health["status"] if source_health else None
    return measured if source.status == "reachable" and measured in ("stale", "flaky") else source.status


def measures_of(metrics: Metrics | None) -> Measures:
    if metrics is None:
        return Measures()
    return Measures(
        measured_at=metrics.as_of,
        targets=metrics.targets,
        watched=tuple(
            Watched(row["target_id"], row["label"], row["window_days"], row["measured"] or 0) for row in metrics.watched
        ),
        pillars=tuple(PillarCount(row["pillar"], row["source_count"]) for row in metrics.pillars),
        funnel=metrics.funnels.get(_LAST_DAY, ()),
        flags=tuple(
            FlagCount(Stage(row["stage"]), row["code"], Effect(row["effect"]), row["version_count"])
            for row in metrics.flags.get(_LAST_DAY, ())
        ),
        stage_times=tuple(
            StageTime(Stage(row["stage"]), row["version_count"], row["mean_s"], row["p95_s"])
            for row in metrics.stage_times.get(_LAST_DAY, ())
        ),
    )
