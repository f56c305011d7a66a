"""Health: what needs an operator today from the store, and the metrics from the marts."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from ui import charts, links, session, tables, text, times
from ui.citations import TIER_TONES
from ui.review_item import reason_words
from ui.text import Html, Tone, badge, plain
from vouch.access.roles import allows
from vouch.errors import VouchError
from vouch.records import Role
from vouch.store.health import QueueGroup
from vouch.text.counting import counted
from vouch.upkeep.concerns import Concern, SourceState
from vouch.upkeep.health import RECENT_DAYS, Health, check_health
from vouch.upkeep.metrics import FunnelStep, Metrics, Row, Target, ending_at, read_metrics
from vouch.upkeep.notifying.sending import request_digest

TONES: dict[str, Tone] = {
    **dict.fromkeys(["error", "failing", "rejected", "critical"], "bad"),
    **dict.fromkeys(["warning", "stale", "flaky", "held"], "warn"),
    **dict.fromkeys(["reachable", "passed"], "good"),
    "info": "info",
}
PAGE_FOR = {
    **dict.fromkeys(["review", "injection"], "review"),
    **dict.fromkeys(["unreachable", "stale", "drift", "no_sources", "unfetched", "backlog"], "sources"),
    "team_project": "metrics",
}
LISTED_AT_MOST = 200
WORST_FIRST = ["failing", "stale", "flaky", "not fetched", "reachable", "disabled"]
ws, user = session.workspace(), session.user()


def toned(word: str) -> Html:
    return badge(word, TONES.get(word, "muted"))


def show_concerns(concerns: Sequence[Concern]) -> None:
    if not concerns:
        st.success("Nothing needs you today.", icon=":material/check_circle:")
        return
    st.header("Needs you today", anchor=False)
    last_undelivered = next((concern for concern in reversed(concerns) if concern.code == "delivery"), None)
    for concern in concerns:
        left, right = st.columns([5, 1], vertical_alignment="center")
        with left:
            words = tables.noted(text.strong(concern.summary), text.with_code(concern.advice))
            text.draw(Html(f'<div class="v-concern v-{TONES[concern.severity]}">{words}</div>'))
        with right, st.container(horizontal_alignment="right"):
            if page := PAGE_FOR.get(concern.code):
                st.page_link(f"app_pages/{page}.py", label=f"Open {page.title()}", icon=":material/arrow_forward:")
            elif concern.code == "gate" and allows(user, Role.ADMIN):
                offer_retry()
            elif concern is last_undelivered and allows(user, Role.ADMIN):
                offer_sending()


def offer_retry() -> None:
    if st.button("Retry in the next run", icon=":material/refresh:"):
        from vouch.pipeline.steps import retry_set_aside

        with st.spinner("Waiting for any run to finish its stage…"):
            count = counted(retry_set_aside(ws, user), "version")
        st.session_state["health_done"] = f"{count} will go through the stages again in the next run."
        st.rerun()


def offer_sending() -> None:
    if st.button("Send again", icon=":material/send:"):
        with st.spinner("Sending…"):
            counts = request_digest(ws, user)
        st.session_state["health_done"] = "It failed again." if counts["failed"] else "Delivered."
        st.rerun()


def show_queue(queue: Sequence[QueueGroup]) -> None:
    with st.expander("The review queue, by source and reason"):
        rows = [
            (
                links.source(each.source),
                plain(reason_words(each.reason)),
                plain(f"{each.count:,}"),
                plain(times.brief(each.since)),
            )
            for each in queue
        ]
        tables.show(["Source", "Reason", "Documents", "Oldest"], rows)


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
        endings = {step.number: label for step in steps if (label := ending_label(step, step is steps[-1]))}
        opened = st.pills("Open a step's documents", list(endings), format_func=endings.__getitem__, wrap=True)
    if opened:
        show_documents(window_days, opened)
    left, right = st.columns(2, border=True)
    with left:
        show_flags(metrics.flags.get(window_days, []), window_name(window_days))
    with right:
        show_stage_times(metrics.stage_times.get(window_days, []), window_name(window_days))


def window_name(days: int) -> str:
    return "24 hours" if days == 1 else f"{days} days"


def show_flags(flags: Sequence[Row], window: str) -> None:
    st.subheader(f"Flags by kind, last {window}", anchor=False)
    if not flags:
        st.caption("The stages flagged nothing.")
        return
    st.altair_chart(charts.flags(flags))


def show_stage_times(stages: Sequence[Row], window: str) -> None:
    st.subheader(f"Time per document, last {window}", anchor=False)
    if not stages:
        st.caption("No stage has run.")
        return
    rows = [
        (
            plain(charts.in_words(row["stage"])),
            *(plain(f"{row[name] * 1000:,.0f} ms") for name in ("mean_s", "p95_s")),
            badge(f"{row['budget_share']:.0%}", "warn" if row["budget_share"] > 1 else "muted"),
        )
        for row in stages
    ]
    tables.show(["Stage", "Mean", "95th percentile", "Share of the target"], rows)


def ending_label(step: FunnelStep, is_last: bool) -> str | None:
    count = step.entered if is_last else step.entered - step.passed
    return f"{charts.in_words(step.step)}: {count:,}{'' if is_last else ' stopped'}" if count else None


def show_documents(window_days: int, step_number: int) -> None:
    found = ending_at(ws, user, window_days, step_number, LISTED_AT_MOST)
    rows = [
        (
            links.document(each.id, each.title or each.url),
            links.source(each.source),
            toned(fate),
            plain(reason_words(each.reason) if each.reason else "–"),
        )
        for each, fate in found
    ]
    tables.show(["Document", "Source", "At this step", "Reason"], rows)
    note_if_cut(len(rows))


def show_sources(health: Health, measured: Mapping[str, Mapping[str, Any]]) -> None:
    def status(source: SourceState) -> str:
        long_term = measured.get(source.id, {}).get("status")
        return long_term if source.status == "reachable" and long_term in ("stale", "flaky") else source.status

    def row(source: SourceState) -> list[Html]:
        name, mart = Html(f"<strong>{links.source(source.id)}</strong>"), measured.get(source.id)
        if source.status == "failing":
            name = tables.noted(name, text.with_code(f"{source.last_error} {source.advice}"))
        elif source.in_outage:
            name = tables.noted(name, plain("Vouch's own network was down at its last fetch, which does not count."))
        elif source.backlog:
            name = tables.noted(name, plain(f"A backlog of {counted(source.backlog, 'document')}."))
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
    reach = [
        badge(f"{each.tier}: {each.reachable} of {each.enabled} reachable", "warn" if each.failing else "good")
        for each in health.tiers
    ]
    text.draw(*reach)
    columns = ["Source", "Tier", "Status", "Last fetch", "Next fetch"] + ["Fetches that worked", "Served"] * bool(
        measured
    )
    tables.show(columns, map(row, sorted(health.sources, key=lambda source: WORST_FIRST.index(status(source)))))


def show_failures(health: Health) -> None:
    if unread := health.unread_documents:
        with st.expander(f"{counted(len(unread), 'document')} could not be read, in sources that work"):
            rows = [
                (text.link(each.url), links.source(each.source), text.with_code(each.error))
                for each in unread[:LISTED_AT_MOST]
            ]
            tables.show(["Address", "Source", "Cause"], rows)
            note_if_cut(len(rows))
    st.header("Gates", anchor=False)
    if not health.failed_checks:
        st.caption(f"No expectation has failed in the last {RECENT_DAYS} days.")
        return
    checks = [
        (
            plain(times.brief(check.checked_at)),
            plain(charts.in_words(check.gate)),
            toned(check.severity),
            text.with_code(check.description),
            plain(f"{check.broken_count:,} of {check.row_count:,}"),
        )
        for check in health.failed_checks[:LISTED_AT_MOST]
    ]
    tables.show(["When", "Gate", "Severity", "Expected", "Rows that broke it"], checks)


def note_if_cut(count: int) -> None:
    if count >= LISTED_AT_MOST:
        st.caption(f"Only the first {LISTED_AT_MOST} are listed. `vouch docs list` has them all.")


def show_metrics() -> Metrics | None:
    """A broken warehouse costs this section only."""
    st.header("Targets", anchor=False)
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
    watched = [f"{row['label']}: {row['measured'] or 0:,.0f}" for row in metrics.watched]
    pillars = ", ".join(f"{row['pillar']} {row['source_count']}" for row in metrics.pillars)
    text.draw(plain(" · ".join([*watched, f"Sources by pillar: {pillars}"])), style="note")
    show_flow(metrics)
    return metrics


st.title("Health", anchor=False)
if done := st.session_state.pop("health_done", None):
    st.toast(done)
report = check_health(ws, user)
show_concerns(report.concerns)
if report.queue:
    show_queue(report.queue)
marts = show_metrics()
if report.sources:
    show_sources(report, marts.sources if marts else {})
show_failures(report)
