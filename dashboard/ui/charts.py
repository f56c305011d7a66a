"""Charts over the marts."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import altair as alt

from ui.colours import AMBER, BLUE, RED, TEAL
from ui.labels import in_words
from vouch.warehouse.metrics import CHARTED_DAYS, FunnelStep

_QUIET = "#84918f80"  # Translucent, so that it recedes in both themes.
_FATES = {"passed": TEAL, "held": AMBER, "rejected": RED, "waiting": _QUIET}
_OUTCOMES = {"new": TEAL, "changed": BLUE, "unchanged": _QUIET, "gone": AMBER, "failed": RED}
_EFFECTS = {"reject": RED, "hold": AMBER, "mask": BLUE, "note": _QUIET}


def funnel(steps: Sequence[FunnelStep]) -> alt.Chart:
    rows = [
        {"step": in_words(step.step), "fate": fate, "order": order, "versions": getattr(step, fate)}
        for step in steps
        for order, fate in enumerate(_FATES)
    ]
    return (
        alt.Chart(alt.Data(values=rows))
        .mark_bar()
        .encode(
            x=alt.X("versions:Q", title=None, axis=_whole_numbers()),
            y=alt.Y("step:N", title=None, sort=[in_words(step.step) for step in steps]),
            color=_colours("fate", _FATES),
            order="order:Q",
            tooltip=["step:N", "fate:N", "versions:Q"],
        )
    )


def flags(counts: Sequence[Mapping[str, Any]]) -> alt.Chart:
    """The gravest first, and among those the commonest."""
    ranked = sorted(counts, key=lambda row: (list(_EFFECTS).index(row["effect"]), -row["version_count"]))
    rows = [
        {
            "kind": in_words(row["code"]),
            "stage": in_words(row["stage"]),
            "effect": row["effect"],
            "documents": row["version_count"],
        }
        for row in ranked
    ]
    kinds = list(dict.fromkeys(row["kind"] for row in rows))
    return (
        alt.Chart(alt.Data(values=rows), height=24 * len(kinds) + 100)
        .mark_bar()
        .encode(
            x=alt.X("documents:Q", title=None, axis=_whole_numbers()),
            y=alt.Y("kind:N", title=None, sort=kinds, axis=alt.Axis(labelLimit=220)),
            color=_colours("effect", _EFFECTS),
            tooltip=["kind:N", "stage:N", "effect:N", "documents:Q"],
        )
    )


def daily_fetches(days: Sequence[Mapping[str, Any]]) -> alt.Chart:
    rows = [
        {"day": f"{day['fetched_on']:%d %b}", "outcome": name, "order": order, "documents": day[f"{name}_count"]}
        for day in days
        for order, name in enumerate(_OUTCOMES)
    ]
    # Every day has its place, so that a day with no fetch shows as a gap.
    calendar = [f"{days[-1]['fetched_on'] - timedelta(back):%d %b}" for back in reversed(range(CHARTED_DAYS))]
    axis = alt.Axis(labelAngle=0, values=calendar[::-7])
    return (
        alt.Chart(alt.Data(values=rows))
        .mark_bar()
        .encode(
            x=alt.X("day:O", title=None, axis=axis, scale=alt.Scale(domain=calendar)),
            y=alt.Y("documents:Q", title=None, axis=_whole_numbers()),
            color=_colours("outcome", _OUTCOMES),
            order="order:Q",
            tooltip=["day:O", "outcome:N", "documents:Q"],
        )
    )


def right_shares(measured: Sequence[tuple[datetime, float]]) -> alt.Chart:
    rows = [{"at": f"{at:%Y-%m-%dT%H:%M:%S}", "share": share} for at, share in measured]
    y = alt.Y("share:Q", title="Right", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%", tickCount=3))
    chart: alt.Chart = alt.Chart(alt.InlineData(values=rows), height=170)
    chart = chart.mark_line(color=TEAL, point={"color": TEAL})
    return chart.encode(alt.X("at:T", title=None), y)


def _whole_numbers() -> alt.Axis:
    return alt.Axis(tickMinStep=1, tickCount=5, format=",d")


def _colours(field: str, colours: Mapping[str, str]) -> alt.Color:
    scale = alt.Scale(domain=list(colours), range=list(colours.values()))
    return alt.Color(f"{field}:N", scale=scale, legend=alt.Legend(title=None, orient="bottom", offset=6))
