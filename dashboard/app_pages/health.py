"""Health: what needs an operator today from the store, and the metrics from the marts."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import streamlit as st

from parts.health import health_metrics
from ui import links, run_now, session, tables, text, times
from ui.labels import in_words, reason_words, severity_badge, tier_badge
from ui.text import Html, Tone, badge, plain
from vouch.access.roles import allows
from vouch.errors import ConflictError
from vouch.health.concerns import Concern, SourceState
from vouch.health.notifications.outbox import request_digest
from vouch.health.status import RECENT_DAYS, Health, check_health
from vouch.health.targets import long_term_status
from vouch.intake.attempts import Cause
from vouch.records import Role
from vouch.store.health.ageing import AgedPage
from vouch.store.health.problems import QueueGroup
from vouch.text.plurals import counted
from vouch.warehouse.metrics import Row

TONES: dict[str, Tone] = {
    **dict.fromkeys(["error", "failing"], "bad"),
    **dict.fromkeys(["warning", "stale", "flaky"], "warn"),
    "reachable": "good",
    "info": "info",
}
PAGE_FOR = {
    **dict.fromkeys(["review", "injection"], "review"),
    **dict.fromkeys(["unreachable", "stale", "drift", "no_sources", "unfetched", "backlog", "quarantine"], "sources"),
    "team_project": "metrics",
    "answers": "quality",
}
RUN_FOR = {
    **dict.fromkeys(["unreachable", "outage", "step"], "Retry"),
    **dict.fromkeys(["unfetched", "unvetted", "stale", "overdue", "backlog"], "Run now"),
}
LISTED_AT_MOST = 200
WORST_FIRST = ["failing", "stale", "flaky", "not fetched", "reachable", "disabled"]
ws, user = session.workspace(), session.user()


def toned(word: str) -> Html:
    return badge(word, TONES.get(word, "muted"))


def show_concerns(health: Health) -> None:
    if not health.concerns:
        st.success("Nothing needs you today.", icon=":material/check_circle:")
        return
    st.header("Needs you today", anchor=False)
    last_undelivered = next((concern for concern in reversed(health.concerns) if concern.code == "delivery"), None)
    for number, concern in enumerate(health.concerns):
        left, right = st.columns([4, 2], vertical_alignment="center")
        with left:
            text.notice(
                tables.noted(text.strong(concern.summary), text.advice(concern.advice)), TONES[concern.severity]
            )
        with right, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
            if allows(user, Role.ADMIN):
                offer_remedy(health, concern, f"concern-{number}-{concern.code}")
                if concern is last_undelivered:
                    offer_sending()
            if page := PAGE_FOR.get(concern.code):
                where = {"source": concern.sources[0]} if len(concern.sources) == 1 else None
                st.page_link(f"app_pages/{page}.py", label=f"Open {page.title()}", query_params=where)


def offer_remedy(health: Health, concern: Concern, key: str) -> None:
    only = concern.sources[0] if len(concern.sources) == 1 else None
    for source in health.sources:
        if concern.code == "unreachable" and source.id in concern.sources and source.cause == Cause.EMPTIED:
            label = "Its files are really gone" if only else text.literal(f"The files of {source.id} are really gone")
            st.button(label, key=f"{key}-{source.id}", on_click=confirm_loss, args=[source.id])
    if concern.code == "gate":
        st.button("Retry", key=key, icon=":material/play_circle:", on_click=retry_gates)
    elif concern.code in RUN_FOR:
        run_now.button(RUN_FOR[concern.code], only, key=key)


def retry_gates() -> None:
    from vouch.pipeline.steps import retry_set_aside

    retry_set_aside(ws, session.user())
    run_now.start(None)


def confirm_loss(source_id: str) -> None:
    from vouch.pipeline.retry import retry_source

    with suppress(ConflictError):  # A second click, or a colleague, has done it.
        retry_source(ws, session.user(), source_id, confirm_loss=True, fetch=False)
    run_now.start(source_id)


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


def show_aged(pages: Sequence[AgedPage]) -> None:
    with st.expander("Pages that may be out of date, by source"):
        rows = [
            (
                links.source(page.source),
                links.document(page.document, page.url),
                plain(", ".join(sign for sign in ("contradicted", "superseded", "overdue") if getattr(page, sign))),
            )
            for page in pages[:LISTED_AT_MOST]
        ]
        tables.show(["Source", "Page", "Why"], rows)


def show_sources(health: Health, measured: Mapping[str, Row]) -> None:
    def status(source: SourceState) -> str:
        return long_term_status(source, measured.get(source.id))

    def row(source: SourceState) -> list[Html]:
        name, mart = Html(f"<strong>{links.source(source.id)}</strong>"), measured.get(source.id)
        if source.status == "failing":
            name = tables.noted(name, text.advice(f"{source.last_error} {source.advice}"))
        elif source.in_outage:
            name = tables.noted(name, plain("Vouch's own network was down at its last fetch, which does not count."))
        elif source.backlog:
            name = tables.noted(name, plain(f"A backlog of {counted(source.backlog, 'document')}."))
        cells = [name, tier_badge(source.tier), toned(status(source))]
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
    columns = ["Source", "Tier", "Status", "Last fetch", "Next fetch"]
    if measured:
        columns += ["Fetches that worked", "Served"]
    tables.show(columns, map(row, sorted(health.sources, key=lambda source: WORST_FIRST.index(status(source)))))


def show_failures(health: Health) -> None:
    if unread := health.unread_documents:
        with st.expander(f"{counted(len(unread), 'document')} could not be read, in sources that work"):
            rows = [
                (text.link(each.url), links.source(each.source), text.advice(each.error))
                for each in unread[:LISTED_AT_MOST]
            ]
            tables.show(["Address", "Source", "Cause"], rows)
            if len(unread) > LISTED_AT_MOST:
                st.caption(f"Only the first {LISTED_AT_MOST} are listed. The Library has them all, as failed.")
    st.header("Gates", anchor=False)
    if not health.failed_checks:
        st.caption(f"No expectation has failed in the last {RECENT_DAYS} days.")
        return
    checks = [
        (
            plain(times.brief(check.checked_at)),
            plain(in_words(check.gate)),
            severity_badge(check.severity),
            text.with_code(check.description),
            plain(f"{check.broken_count:,} of {check.row_count:,}"),
        )
        for check in health.failed_checks[:LISTED_AT_MOST]
    ]
    tables.show(["When", "Gate", "Severity", "Expected", "Rows that broke it"], checks)


with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Health", anchor=False)
    run_now.button("Run all now", key="run-all")
run_now.show_progress()
if done := st.session_state.pop("health_done", None):
    st.toast(done)
report = check_health(ws, user)
show_concerns(report)
if report.queue:
    show_queue(report.queue)
if report.aged_pages:
    show_aged(report.aged_pages)
marts = health_metrics.show()
if report.sources:
    show_sources(report, marts.sources if marts else {})
show_failures(report)
