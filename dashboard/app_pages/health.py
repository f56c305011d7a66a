"""Health: what needs an operator today from the store, and the metrics from the marts."""

from collections.abc import Mapping, Sequence

import streamlit as st

from parts.health import health_metrics
from ui import links, session, tables, text, times
from ui.labels import in_words, reason_words, severity_badge, tier_badge
from ui.text import Html, Tone, badge, plain
from vouch.access.roles import allows
from vouch.errors import VouchError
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
            text.notice(words, TONES[concern.severity])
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


def offer_fetching(failing: Mapping[str, SourceState]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source_id = st.selectbox("Failing source", list(failing), width=320)
        clicked = st.button("Retry source", icon=":material/refresh:")
        emptied = failing[source_id].cause == Cause.EMPTIED
        confirmed = emptied and st.button("Its files are really gone", icon=":material/delete:")
    if not (clicked or confirmed):
        return
    from vouch.pipeline.retry import retry_source

    try:
        with st.spinner("Retrying, once any run has ended…"):
            fetch_state = retry_source(ws, user, source_id, confirm_loss=confirmed)
    except VouchError as error:
        text.error(error)
        return
    if fetch_state.retry_asked:
        outcome = "is due. The next run fetches it: the daily one, or vouch_ingest if you trigger it in Airflow."
    elif fetch_state.last_error:
        outcome = "failed again. Its row says why."
    elif confirmed:
        outcome = "was fetched, and its lost documents have left service."
    else:
        outcome = "was fetched. What is new goes through the stages in the next run."
    st.session_state["health_done"] = text.literal(f"{source_id} {outcome}")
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
            name = tables.noted(name, text.with_code(f"{source.last_error} {source.advice}"))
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
    failing = {source.id: source for source in health.sources if source.enabled and source.reachable is False}
    if failing and allows(user, Role.ADMIN):
        offer_fetching(failing)


def show_failures(health: Health) -> None:
    if unread := health.unread_documents:
        with st.expander(f"{counted(len(unread), 'document')} could not be read, in sources that work"):
            rows = [
                (text.link(each.url), links.source(each.source), text.with_code(each.error))
                for each in unread[:LISTED_AT_MOST]
            ]
            tables.show(["Address", "Source", "Cause"], rows)
            if len(unread) > LISTED_AT_MOST:
                st.caption(f"Only the first {LISTED_AT_MOST} are listed. `vouch health --json` has them all.")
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


st.title("Health", anchor=False)
if done := st.session_state.pop("health_done", None):
    st.toast(done)
report = check_health(ws, user)
show_concerns(report.concerns)
if report.queue:
    show_queue(report.queue)
if report.aged_pages:
    show_aged(report.aged_pages)
marts = health_metrics.show()
if report.sources:
    show_sources(report, marts.sources if marts else {})
show_failures(report)
