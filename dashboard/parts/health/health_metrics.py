"""The part of Health that comes from the marts: targets, the funnel, flags and time per stage."""

from collections.abc import Sequence

import streamlit as st

from ui import charts, links, session, tables, text, times
from ui.labels import in_words, reason_words, window_name
from ui.text import Tone, badge, plain
from vouch.errors import VouchError
from vouch.health.targets import measures_of
from vouch.warehouse.metrics import FunnelStep, Metrics, Row, Target, ending_at, read_metrics

_LISTED_AT_MOST = 200
_FATE_TONES: dict[str, Tone] = {"passed": "good", "held": "warn", "rejected": "bad", "waiting": "muted"}


def show() -> Metrics | None:
    """A broken warehouse costs this section only."""
    st.header("Targets", anchor=False)
    try:
        metrics = read_metrics(session.workspace(), session.user())
    except VouchError as error:
        text.error(error)
        return None
    if metrics is None:
        st.caption("Targets and the funnel appear once a run has built the marts.")
        return None
    st.caption(f"As of the last publish, {times.moment(metrics.as_of)}. The rest of this page is live.")
    _show_targets(metrics.targets)
    measures = measures_of(metrics)
    watched = [f"{each.label}: {each.measured:,.0f}" for each in measures.watched]
    pillars = ", ".join(f"{each.pillar} {each.source_count}" for each in measures.pillars)
    text.draw(plain(" · ".join([*watched, f"Sources by pillar: {pillars}"])), style="note")
    _show_flow(metrics)
    return metrics


def _show_targets(targets: Sequence[Target]) -> None:
    verdicts = {True: badge("met", "good"), False: badge("missed", "warn"), None: badge("no data yet")}
    for column, target in zip(st.columns(len(targets)), targets, strict=True):
        with column.container(border=True, height="stretch", gap="xsmall"):
            window = f", last {target.window_days} days" if target.window_days else ""
            st.metric(text.literal(target.label + window), target.worded(target.measured))
            goal = f"Target: {target.direction} {target.worded(target.goal)}"
            text.draw(verdicts[target.is_met], plain(goal), style="note")


def _show_flow(metrics: Metrics) -> None:
    left, right = st.columns(2, border=True)
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Fetches by day", anchor=False)
            st.page_link(
                "app_pages/metrics.py",
                label="Open Metrics",
                icon=":material/arrow_forward:",
                query_params={"mart": "daily_fetches"},
            )
        if metrics.daily_fetches:
            st.altair_chart(charts.daily_fetches(metrics.daily_fetches), height=350)
        else:
            st.caption("Nothing has been fetched yet.")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Validation funnel", anchor=False)
            if not metrics.funnels:
                st.caption("No new or changed document has arrived lately.")
                return
            window_days = st.segmented_control(
                "Window",
                list(metrics.funnels),
                default=min(metrics.funnels),
                required=True,
                format_func=window_name,
                label_visibility="collapsed",
            )
        steps = metrics.funnels[window_days]
        st.altair_chart(charts.funnel(steps), height=250)
        endings = {step.number: label for step in steps if (label := _ending_label(step, step is steps[-1]))}
        opened = st.pills("Open a step's documents", list(endings), format_func=endings.__getitem__, wrap=True)
    if opened:
        _show_documents(window_days, opened)
    left, right = st.columns(2, border=True)
    with left:
        _show_flags(metrics.flags.get(window_days, []), window_name(window_days))
    with right:
        _show_stage_times(metrics.stage_times.get(window_days, []), window_name(window_days))


def _show_flags(flags: Sequence[Row], window: str) -> None:
    st.subheader(f"Flags by kind, last {window}", anchor=False)
    if not flags:
        st.caption("The stages flagged nothing.")
        return
    st.altair_chart(charts.flags(flags))


def _show_stage_times(stages: Sequence[Row], window: str) -> None:
    st.subheader(f"Time per document, last {window}", anchor=False)
    if not stages:
        st.caption("No stage has run.")
        return
    rows = [
        (
            plain(in_words(row["stage"])),
            *(plain(f"{row[name] * 1000:,.0f} ms") for name in ("mean_s", "p95_s")),
            badge(f"{row['budget_share']:.0%}", "warn" if row["budget_share"] > 1 else "muted"),
        )
        for row in stages
    ]
    tables.show(["Stage", "Mean", "95th percentile", "Share of the target"], rows)


def _ending_label(step: FunnelStep, is_last: bool) -> str | None:
    count = step.entered if is_last else step.entered - step.passed
    label = f"{in_words(step.step)}: {count:,}" if is_last else f"{in_words(step.step)}: {count:,} stopped"
    return label if count else None


def _show_documents(window_days: int, step_number: int) -> None:
    found = ending_at(session.workspace(), session.user(), window_days, step_number, _LISTED_AT_MOST)
    rows = [
        (
            links.document(each.id, each.title or each.url),
            links.source(each.source),
            badge(fate, _FATE_TONES[fate]),
            plain(reason_words(each.reason) if each.reason else "–"),
        )
        for each, fate in found
    ]
    tables.show(["Document", "Source", "At this step", "Reason"], rows)
    if len(rows) == _LISTED_AT_MOST:
        st.caption(f"Only the first {_LISTED_AT_MOST} are listed. The Library has them all.")
