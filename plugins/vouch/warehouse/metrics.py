"""The marts as one user may see them. dbt defines every number; this only leaves rows out and adds counts up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from vouch.access.roles import require
from vouch.catalogue.sync import sync
from vouch.records import Document, Role, User
from vouch.store.documents import documents
from vouch.store.health import problems
from vouch.warehouse.builds import read_mart
from vouch.workspace import Workspace

Row = dict[str, Any]
CHARTED_DAYS = 30


@dataclass(frozen=True)
class Target:
    id: str
    label: str
    unit: Literal["share", "count", "seconds"]
    direction: Literal["above", "under"]
    goal: float
    window_days: int | None
    measured: float | None
    is_met: bool | None

    def worded(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.unit == "seconds":
            return f"{round(value, 2):g} s"
        return f"{value:.1%}".replace(".0%", "%") if self.unit == "share" else f"{value:,.0f}"


@dataclass(frozen=True)
class FunnelStep:
    number: int
    step: str
    entered: int
    passed: int
    held: int
    rejected: int
    waiting: int


@dataclass(frozen=True)
class Metrics:
    """`funnels`, `stage_times` and `flags` are keyed by their window in days; rows are those of the marts.

    `watched` holds the rows of `targets` that have no goal, and `sources` those of `source_health` by id.
    """

    as_of: datetime
    targets: tuple[Target, ...]
    funnels: dict[int, tuple[FunnelStep, ...]]
    sources: dict[str, Row]
    daily_fetches: tuple[Row, ...]
    watched: tuple[Row, ...]
    pillars: tuple[Row, ...]
    stage_times: dict[int, list[Row]]
    flags: dict[int, list[Row]]


def read_metrics(ws: Workspace, user: User) -> Metrics | None:
    """None until a warehouse is in service."""
    visible = visible_sources(ws, user)
    if not (targets := read_mart(ws, "targets")):
        return None

    def rows(mart: str) -> list[Row]:
        return read_mart(ws, mart, among={"source_id": visible}) or []

    fields = "target_id", "label", "unit", "direction", "goal", "window_days", "measured", "is_met"
    days = _summed(rows("daily_fetches"), "fetched_on")
    flags = _summed(rows("flags_by_kind"), "window_days", "stage", "code", "effect")
    funnels = defaultdict(list)
    for row in _summed(rows("validation_funnel"), "window_days", "step_number", "step"):
        counts = (row[f"{name}_count"] for name in ("entered", "passed", "held", "rejected", "waiting"))
        funnels[row["window_days"]].append(FunnelStep(row["step_number"], row["step"], *counts))
    return Metrics(
        as_of=targets[0]["as_of"],
        targets=tuple(Target(*(row[name] for name in fields)) for row in targets if row["goal"] is not None),
        funnels={window_days: tuple(steps) for window_days, steps in funnels.items()},
        sources={row["source_id"]: row for row in rows("source_health")},
        daily_fetches=tuple(day for day in days if (days[-1]["fetched_on"] - day["fetched_on"]).days < CHARTED_DAYS),
        watched=tuple(row for row in targets if row["goal"] is None),
        pillars=tuple(read_mart(ws, "sources_by_pillar") or []),
        stage_times=_by_window(read_mart(ws, "stage_times") or []),
        flags=_by_window(sorted(flags, key=lambda row: -row["version_count"])),
    )


def source_days(ws: Workspace, user: User, source_id: str) -> tuple[Row, ...]:
    """One source's rows of `daily_fetches`, for the days that are charted."""
    among = {"source_id": [each for each in visible_sources(ws, user) if each == source_id]}
    days = _summed(read_mart(ws, "daily_fetches", among=among) or [], "fetched_on")
    return tuple(day for day in days if (days[-1]["fetched_on"] - day["fetched_on"]).days < CHARTED_DAYS)


def ending_at(ws: Workspace, user: User, window_days: int, step_number: int, limit: int) -> list[tuple[Document, str]]:
    """The newest documents whose way through the funnel ends at a step, each with its fate there."""
    among = {"source_id": visible_sources(ws, user), "window_days": [window_days], "last_step_number": [step_number]}
    rows = read_mart(ws, "funnel_versions", among=among, limit=limit) or []
    with ws.store.read() as db:
        found = {document.id: document for document in documents.find(db, user, *(r["document_id"] for r in rows))}
    return [(found[row["document_id"]], row["fate"]) for row in rows if row["document_id"] in found]


def visible_sources(ws: Workspace, user: User) -> list[Any]:
    """From the store, since `readers:` may have changed since the marts were built."""
    require(user, Role.REVIEWER)
    sync(ws, strict=False)
    with ws.store.read() as db:
        return sorted(problems.visible_source_ids(db, user))


def _by_window(rows: Sequence[Row]) -> dict[int, list[Row]]:
    windows = sorted({row["window_days"] for row in rows})
    return {days: [row for row in rows if row["window_days"] == days] for days in windows}


def _summed(rows: Sequence[Row], *keys: str) -> list[Row]:
    """The `_count` columns, added up across sources, in the order of `keys`."""
    totals: defaultdict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for row in rows:
        counts = {name: value for name, value in row.items() if name.endswith("_count")}
        totals[tuple(row[key] for key in keys)].update(counts)
    return [dict(zip(keys, group, strict=True)) | totals[group] for group in sorted(totals)]
