"""One source: how it stands, what an admin can do to it, its metrics and its history."""

from collections.abc import Mapping

import streamlit as st

from parts.sources import source_quarantine
from ui import charts, run_now, tables, text, times
from ui.labels import tier_badge
from ui.text import Html, Tone, badge, plain
from vouch.access.accounts import list_users
from vouch.access.groups import list_groups
from vouch.access.roles import allows
from vouch.catalogue.entries import EVERYONE, Frequency, Value
from vouch.errors import VouchError
from vouch.records import Role, Tier, User
from vouch.sources.changes import History, Listing, change_source, describe, remove_source, source_history
from vouch.warehouse.metrics import read_metrics, source_days
from vouch.workspace import Workspace

_FETCHES_SHOWN = 20
_TONES: dict[str, Tone] = {
    **dict.fromkeys(["enabled", "succeeded"], "good"),
    **dict.fromkeys(["failing", "failed", "blocked"], "bad"),
    "partial": "warn",
}


def show(ws: Workspace, user: User, source_id: str) -> None:
    st.button("All sources", icon=":material/arrow_back:", type="tertiary", on_click=st.query_params.clear)
    history = source_history(ws, user, source_id, _FETCHES_SHOWN)
    _show_facts(history.listing)
    run_now.show_progress()
    source_quarantine.show_quarantine(ws, user, history.listing.source.id, is_enabled=history.listing.source.enabled)
    if allows(user, Role.ADMIN) and history.listing.fetch_state.listed:
        try:
            _offer_actions(ws, user, history.listing)
        except VouchError as error:
            text.error(error)
    if history.fetches:
        try:
            _show_metrics(ws, user, history.listing.source.id)
        except VouchError as error:  # A broken warehouse costs this section only.
            text.error(error)
    _show_history(history)


def status_badges(listing: Listing) -> Html:
    marks = [badge(listing.status, _TONES.get(listing.status, "muted"))]
    if listing.probation:
        marks.append(badge(f"probation: {listing.probation}", "info"))
    return Html(" ".join(marks))


def _show_facts(listing: Listing) -> None:
    source, fetch_state = listing.source, listing.fetch_state
    st.title(text.literal(source.name or source.id), anchor=False)
    text.draw(tier_badge(source.tier), status_badges(listing), text.link(source.url))
    named = ("id", "kind", "frequency", "pillar", "category")
    facts: list[str | None] = [f"{name}: {value}" for name in named if (value := getattr(source, name))]
    facts += [f"next fetch: {times.day(listing.next_fetch_on)}" if listing.next_fetch_on else None]
    facts += [f"{fetch_state.backlog:,} waiting for later runs" if fetch_state.backlog else None]
    facts += [
        f"{name}: {', '.join(values)}" for name in ("allow", "authors", "readers") if (values := getattr(source, name))
    ]
    documents = text.page_link("library", "its documents", source=source.id)
    text.draw(plain(" · ".join(filter(None, facts)) + " ·"), documents, style="note")
    if fetch_state.last_error:
        words = tables.noted(text.strong("Its last fetch failed."), text.advice(fetch_state.last_error))
        text.notice(words, "bad")


def _offer_actions(ws: Workspace, user: User, listing: Listing) -> None:
    """Each action is a popover in this row, with a reason and a button."""
    source = listing.source
    # Widgets are new after each change, so that the popover closes and no reason carries over.
    stamp = f"{source.id}-{st.session_state.setdefault('sources_changes', 0)}"

    def confirmed(label: str) -> str | None:
        reason = st.text_input("Reason", placeholder="Why, for the audit log", key=f"{label}-{stamp}")
        return reason if st.form_submit_button(label, type="primary") else None

    def done(note: str) -> None:
        st.session_state["sources_note"] = f"{source.id}: {note}."
        st.session_state["sources_changes"] += 1
        st.rerun()

    def change(label: str, changes: Mapping[str, Value | None], note: str) -> None:
        if (reason := confirmed(label)) is not None:
            before, after = change_source(ws, user, source.id, changes, reason)
            done(note if before != after else "nothing changed")

    row = st.container(horizontal=True)
    if source.enabled and source.tier is not Tier.BLOCKED:
        with row:
            run_now.button(
                "Retry" if listing.status == "failing" else "Run now", source.id, key="run-source", primary=True
            )

    def action(label: str, icon: str) -> "st.delta_generator.DeltaGenerator":
        popover = row.popover(label, icon=f":material/{icon}:", key=f"open-{label}-{stamp}")
        return popover.form(f"form-{label}-{stamp}", border=False, width=360)

    if source.tier is not Tier.BLOCKED:
        word = "Disable" if source.enabled else "Enable"
        with action(word, "pause" if source.enabled else "play_arrow"):
            st.caption("Fetching stops, and what was admitted stays." if source.enabled else "It can then be run.")
            change(f"{word} source", {"enabled": not source.enabled}, f"{word.lower()}d")
    with action("Change tier", "verified_user"):
        tier = st.radio("Tier", [each.value for each in Tier], list(Tier).index(source.tier))
        st.caption("A lower tier re-decides its documents in the next run. Untrusted also disables it.")
        change("Save tier", {"tier": tier}, f"now {tier}")
    with action("Change frequency", "schedule"):
        frequency = st.radio("Frequency", [each.value for each in Frequency], list(Frequency).index(source.frequency))
        change("Save frequency", {"frequency": frequency}, f"now {frequency}")
    with action("Change address", "link"):
        url = st.text_input("Address", source.url, key=f"address-{stamp}").strip()
        st.caption("The next run fetches from there.")
        change("Save address", {"url": url or source.url}, "address changed")
    with action("Change readers", "lock"):
        known = [*(each.name for each in list_users(ws, user) if not each.revoked_at), *list_groups(ws, user)]
        options = list(dict.fromkeys([*source.readers, *known]))
        readers = st.multiselect("Readers", options, source.readers, placeholder="Everyone", accept_new_options=True)
        st.caption("With none, everyone may read it. Unless you are among them, it is then closed to you too.")
        change("Save readers", {"readers": readers or EVERYONE}, "readers changed")
    if listing.probation:
        with action("End probation", "task_alt"):
            change("End it now", {"probation_until": None}, "probation ended")
    source_quarantine.offer(ws, user, source.id, row, stamp, done)
    with action("Remove", "delete"):
        st.caption("It leaves sources.yml. What was admitted stays in service.")
        if (reason := confirmed("Remove source")) is not None:
            remove_source(ws, user, source.id, reason)
            done("removed")


def _show_metrics(ws: Workspace, user: User, source_id: str) -> None:
    metrics = read_metrics(ws, user)
    if metrics is None or (mart := metrics.sources.get(source_id)) is None:
        st.caption("Its metrics appear once the next run has built the marts.")
        return
    st.header("Metrics", anchor=False)
    st.caption(f"As of the last publish, {times.moment(metrics.as_of)}.")
    figures = {
        "Documents served": f"{mart['served_count']:,}",
        "Stale": f"{mart['stale_count']:,}",
        "Fetches that worked": f"{mart['success_count']} of {mart['fetch_count']}",
        "Failures in a row": f"{mart['failures_in_a_row']:,}",
    }
    for column, (label, figure) in zip(st.columns(len(figures), border=True), figures.items(), strict=True):
        column.metric(label, figure)
    if days := source_days(ws, user, source_id):
        with st.container(border=True):
            st.subheader("Fetches by day", anchor=False)
            st.altair_chart(charts.daily_fetches(days), height=240)


def _show_history(history: History) -> None:
    st.header("Changes", anchor=False)
    changes = [(times.brief(each.at), each.who, describe(each), each.reason or "–") for each in history.events]
    tables.show(["When", "Who", "Change", "Why"], ([plain(cell) for cell in row] for row in changes))
    if history.checklist:
        marks = [
            badge(f"{name}: {'yes' if met else 'no'}", "good" if met else "warn")
            for name, met in history.checklist.items()
        ]
        text.draw(plain("Checklist when it was added:"), *marks, style="note")
    st.header("Latest fetches", anchor=False)
    if not history.fetches:
        st.caption("It has not been fetched yet.")
        return
    rows = [
        [
            plain(times.brief(each.fetched_at)),
            badge(each.outcome, _TONES[each.outcome]),
            *(plain(f"{count:,}") for count in (each.new, each.changed, each.unchanged, each.failed, each.gone)),
            plain(f"{each.duration_s:.1f} s"),
            plain((each.cause or "–").replace("_", " ")),
        ]
        for each in history.fetches
    ]
    tables.show(["When", "Outcome", "New", "Changed", "Unchanged", "Failed", "Gone", "Took", "Cause"], rows)
