"""Health: what needs an operator today from the store, and the metrics from the marts."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from ui import charts, session, tables, text, times
from ui.citations import TIER_TONES
from ui.text import Html, Tone, badge, plain
from vouch.access.roles import allows
from vouch.errors import VouchError
from vouch.records import Role
from vouch.text.counting import counted
from vouch.upkeep.concerns import Concern, SourceState
from vouch.upkeep.health import LISTED_AT_MOST, RECENT_DAYS, Health, check_health
from vouch.upkeep.metrics import FunnelStep, Metrics, Target, ending_at, read_metrics

TONES: dict[str, Tone] = {
    **dict.fromkeys(["error", "failing", "rejected", "critical"], "bad"),
    **dict.fromkeys(["warning", "stale", "flaky", "held"], "warn"),
    **dict.fromkeys(["reachable", "passed"], "good"),
    "info": "info",
}
WORST_FIRST = ["failing", "stale", "flaky", "not fetched", "reachable", "disabled"]
ws, user = session.workspace(), session.user()


def toned(word: str) -> Html:
    return badge(word, TONES.get(word, "muted"))


def show_concerns(concerns: Sequence[Concern]) -> None:
    if not concerns:
        st.success("Nothing needs you today.", icon=":material/check_circle:")
        return
    st.header("Needs you today", anchor=False)
    for concern in concerns:
        with st.container(horizontal=True, vertical_alignment="center"):
            words = tables.noted(text.strong(concern.summary), text.with_code(concern.advice))
            text.draw(Html(f'<div class="v-concern v-{TONES[concern.severity]}">{words}</div>'))
            if concern.code in ("review", "injection"):
                st.page_link("app_pages/review.py", label="Open Review", icon=":material/arrow_forward:")
            elif concern.code == "gate" and allows(user, Role.ADMIN):
                offer_retry()


def offer_retry() -> None:
    if st.button("Retry in the next run", icon=":material/refresh:"):
        from vouch.pipeline.steps import retry_set_aside

        with st.spinner("Waiting for any run to finish its stage…"):
            st.session_state["health_retried"] = retry_set_aside(ws)
        st.rerun()


def show_targets(targets: Sequence[Target]) -> None:
    verdicts = {True: badge("met", "good"), False: badge("missed", "warn"), None: badge("no data yet")}
    for column, target in zip(st.columns(len(targets)), targets, strict=True):
        with column.container(border=True, height="stretch", gap="xsmall"):
            window = f", last {target.window_days} days" if target.window_days else ""
            st.metric(text.literal(target.label + window), target.worded(target.measured))
            goal = f"Target: {target.direction} {target.worded(target.goal)}"
            text.draw(verdicts[target.is_met], plain(goal), style="note")


def show_flow(metrics: Metrics) -> None:
    left, right = st.columns(2, border=True)
    with right:
        st.subheader("Fetches by day", anchor=False)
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
                format_func=lambda days: "24 hours" if days == 1 else f"{days} days",
                label_visibility="collapsed",
            )
        steps = metrics.funnels[window_days]
        st.altair_chart(charts.funnel(steps), height=250)
        endings = {step.number: label for step in steps if (label := ending_label(step, step is steps[-1]))}
        opened = st.pills("Open a step's documents", list(endings), format_func=endings.__getitem__, wrap=True)
    if opened:
        show_documents(window_days, opened)


def ending_label(step: FunnelStep, is_last: bool) -> str | None:
    count = step.entered if is_last else step.entered - step.passed
    return f"{charts.step_name(step)}: {count:,}{'' if is_last else ' stopped'}" if count else None


def show_documents(window_days: int, step_number: int) -> None:
    found = ending_at(ws, user, window_days, step_number, LISTED_AT_MOST)
    rows = [
        (text.link(each.url, each.title), plain(each.source), toned(fate), plain((each.reason or "").replace("_", " ")))
        for each, fate in found
    ]
    tables.show(["Document", "Source", "At this step", "Reason"], rows)
    note_if_cut(len(rows))


def show_sources(sources: Sequence[SourceState], measured: Mapping[str, Mapping[str, Any]]) -> None:
    def status(source: SourceState) -> str:
        long_term = measured.get(source.id, {}).get("status")
        return long_term if source.status == "reachable" and long_term in ("stale", "flaky") else source.status

    def row(source: SourceState) -> list[Html]:
        name, mart = text.strong(source.id), measured.get(source.id)
        if source.status == "failing":
            name = tables.noted(name, text.with_code(f"{source.last_error} {source.advice}"))
        cells = [name, badge(source.tier, TIER_TONES[source.tier]), toned(status(source))]
        cells += [plain(times.brief(source.last_fetched_at)), plain(times.day(source.due_on))]
        if not measured:
            return cells
        if mart is None:
            return [*cells, plain("–"), plain("–")]
        worked = f"{mart['success_count']} of {mart['fetch_count']}" if mart["fetch_count"] else "–"
        stale = f" ({mart['stale_count']:,} stale)" if mart["stale_count"] else ""
        return [*cells, plain(worked), plain(f"{mart['served_count']:,}{stale}")]

    st.header("Sources", anchor=False)
    columns = ["Source", "Tier", "Status", "Last fetch", "Due"] + ["Fetches that worked", "Served"] * bool(measured)
    tables.show(columns, map(row, sorted(sources, key=lambda source: WORST_FIRST.index(status(source)))))


def show_failures(health: Health) -> None:
    if unread := health.unread_documents:
        with st.expander(f"{counted(len(unread), 'document')} could not be read, in sources that work"):
            rows = [(text.link(each.url), plain(each.source), text.with_code(each.error)) for each in unread]
            tables.show(["Address", "Source", "Cause"], rows)
            note_if_cut(len(rows))
    st.header("Gates", anchor=False)
    if not health.failed_checks:
        st.caption(f"No expectation has failed in the last {RECENT_DAYS} days.")
        return
    checks = [
        (
            plain(times.brief(check.checked_at)),
            plain(check.gate.replace("_", " ")),
            toned(check.severity),
            text.with_code(check.description),
            plain(f"{check.broken_count:,} of {check.row_count:,}"),
        )
        for check in health.failed_checks
    ]
    tables.show(["When", "Gate", "Severity", "Expected", "Rows that broke it"], checks)


def note_if_cut(count: int) -> None:
    if count >= LISTED_AT_MOST:
        st.caption(f"Only the first {LISTED_AT_MOST} are listed. `vouch docs list` has them all.")


def show_metrics() -> Metrics | None:
    """A broken warehouse costs this section only."""
    st.header("Metrics", anchor=False)
    try:
        metrics = read_metrics(ws, user)
    except VouchError as error:
        text.error(error)
        return None
    if metrics is None:
        st.caption("Targets and the funnel appear after the first publish, by `vouch run` or under `vouch up`.")
        return None
    st.caption(f"As of the last publish, {times.moment(metrics.as_of)}. The rest of this page is live.")
    show_targets(metrics.targets)
    show_flow(metrics)
    return metrics


st.title("Health", anchor=False)
if (retried := st.session_state.pop("health_retried", None)) is not None:
    st.toast(f"{counted(retried, 'version')} will go through the stages again in the next run.")
report = check_health(ws, user)
show_concerns(report.concerns)
marts = show_metrics()
if report.sources:
    show_sources(report.sources, marts.sources if marts else {})
show_failures(report)
