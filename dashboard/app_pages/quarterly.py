"""Quarterly: what the last review proposes, with its evidence and impact, and what it found in use."""

from collections.abc import Sequence

import streamlit as st

from ui import links, session, tables, text, times
from ui.text import Html, Tone, badge, page_link, plain
from vouch.access.roles import allows
from vouch.catalogue.checklist import CHECKLISTS
from vouch.errors import ConflictError, UsageError, VouchError
from vouch.records import Role, Tier
from vouch.sources import quarterly
from vouch.sources.quarterly import Action, Admission, Gap, Proposal, Report
from vouch.sources.quarterly.evidence_text import headline
from vouch.text.plurals import counted

TONES: dict[Action, Tone] = {
    Action.DEMOTE: "bad",
    Action.PRUNE: "warn",
    Action.END_PROBATION: "info",
    Action.PROMOTE: "good",
}
MOST_ADMISSIONS = 200
ws, user = session.workspace(), session.user()


def action_badge(proposal: Proposal) -> Html:
    return badge(proposal.action.replace("_", " "), TONES[proposal.action])


def show_proposal(proposal: Proposal) -> None:
    with st.container(border=True, key=f"proposal-{proposal.source}"):
        tiers = f"{proposal.tier} → {proposal.new_tier}" if proposal.new_tier else proposal.tier
        text.draw(action_badge(proposal), Html(f"<strong>{links.source(proposal.source)}</strong>"), badge(tiers))
        for column, title, lines in zip(
            st.columns(2), ("Evidence", "Impact, if applied"), (proposal.evidence, proposal.impact), strict=True
        ):
            with column:
                sentences = "".join(f"<div>{plain(line)}</div>" for line in lines)
                text.draw(Html(f'<div class="v-note">{title}</div>{sentences}'))
        for words in filter(None, (proposal.warning, proposal.stale and f"{proposal.stale} Run the review again.")):
            text.notice(plain(words), "warn")
        if allows(user, Role.ADMIN):
            offer_decisions(proposal)


def offer_decisions(proposal: Proposal) -> None:
    """Decided in callbacks, which run even if another review has since taken the proposal off the page."""
    row, key = st.container(horizontal=True), key_of(proposal)
    with row.popover("Apply", disabled=bool(proposal.stale)), st.form(f"apply-{key}", border=False):
        if proposal.action is Action.PROMOTE:
            st.caption("Its record cannot show these. A verified source meets them all.")
            for name, words in CHECKLISTS[Tier.VERIFIED].items():
                st.checkbox(words, key=f"{name}-{key}")
        st.text_input("Reason", placeholder="Optional, for the audit log", key=f"remark-{key}")
        st.form_submit_button("Change sources.yml", type="primary", on_click=decide, args=[proposal, True])
    with row.popover("Dismiss"), st.form(f"dismiss-{key}", border=False):
        st.caption("Later reviews leave it out, unless they find a new reason for it.")
        st.text_input("Reason", placeholder="Why, for the audit log", key=f"reason-{key}")
        st.form_submit_button("Dismiss proposal", type="primary", on_click=decide, args=[proposal, False])


def key_of(proposal: Proposal) -> str:
    """The same for the same proposal from a later review."""
    return "-".join([proposal.source, proposal.action, proposal.tier, *proposal.reasons])


def decide(seen: Proposal, applying: bool) -> None:
    state, key, by = st.session_state, key_of(seen), session.user()
    answers = {name: bool(state.get(f"{name}-{key}")) for name in CHECKLISTS[Tier.VERIFIED]}
    try:
        report = quarterly.last_report(ws, by)
        if (now := next((each for each in (report.undecided if report else ()) if key_of(each) == key), None)) is None:
            raise ConflictError(f"Nothing was done: {seen.source} has been decided or reviewed again meanwhile.")
        if applying and seen.action is Action.PROMOTE and not all(answers.values()):
            raise UsageError("Confirm every item of the checklist, or dismiss the proposal.")
        if applying:
            made = quarterly.apply(ws, by, now.source, state[f"remark-{key}"], checklist=answers, proposal_id=now.id)
        else:
            made = quarterly.dismiss(ws, by, now.source, state[f"reason-{key}"], proposal_id=now.id)
        state["quarterly_note"] = f"{made.state.capitalize()}: {headline(made)}."
    except VouchError as error:
        state["quarterly_refused"] = error


def show_proposals(report: Report) -> None:
    if not report.undecided:
        st.success("No source needs a change.", icon=":material/check_circle:")
    elif not allows(user, Role.ADMIN):
        st.caption("An admin can apply or dismiss these.")
    for proposal in report.undecided:
        show_proposal(proposal)
    if young := report.too_little_history:
        with st.expander(f"Too little history to judge {counted(len(young), 'source')}"):
            text.draw(Html(", ".join(map(links.source, young))))


def show_gaps(gaps: Sequence[Gap]) -> None:
    st.caption("Questions that nothing answered, by their nearest topic. Neither the words nor the askers are shown.")
    rows = [
        [
            page_link("wiki", gap.label, article=gap.topic) if gap.topic else plain(gap.label),
            plain(f"{gap.gap_count:,}"),
            plain(f"{gap.source_count:,}" if gap.topic else "–"),
            page_link("sources", "Add a source") if gap.needs_source else plain(""),
        ]
        for gap in gaps
    ]
    show_rows(["Topic", "Questions", "Sources", ""], rows, "There were none in the quarter.")


def show_untrusted(admissions: Sequence[Admission]) -> None:
    used = sum(bool(each.quoted_count or each.opened_count) for each in admissions)
    st.caption(f"What operators admitted, the most used first. Quoted or opened: {used:,} of {len(admissions):,}.")
    rows = [
        [
            links.document(each.document, each.title or each.document),
            links.source(each.source),
            tables.noted(plain(each.admitted_by), plain(times.brief(each.admitted_at))),
            badge("in service", "good") if each.served else badge("not served"),
            plain(f"{each.quoted_count:,}"),
            plain(f"{each.opened_count:,}"),
        ]
        for each in admissions[:MOST_ADMISSIONS]
    ]
    show_rows(["Document", "Source", "Admitted by", "Now", "Quoted", "Opened"], rows, "Nothing was admitted.")
    if len(admissions) > MOST_ADMISSIONS:
        text.draw(page_link("metrics", "See the rest in Metrics", mart="untrusted_admissions"), style="note")


def show_decided(proposals: Sequence[Proposal]) -> None:
    rows = [
        [
            tables.noted(Html(f"{action_badge(each)} {links.source(each.source)}"), plain(each.evidence[0])),
            plain(each.state),
            tables.noted(plain(each.decided_by or ""), plain(times.brief(each.decided_at))),
        ]
        for each in proposals
    ]
    show_rows(["Proposal", "Outcome", "By"], rows, "Nothing has been applied or dismissed lately.")


def show_rows(columns: Sequence[str], rows: Sequence[Sequence[Html]], empty: str) -> None:
    if rows:
        tables.show(columns, rows)
    else:
        st.write(empty)


if note := st.session_state.pop("quarterly_note", None):
    st.toast(text.literal(note), icon=":material/check_circle:")
st.title("Quarterly", anchor=False)
if refusal := st.session_state.pop("quarterly_refused", None):
    text.error(refusal)
with st.container(horizontal=True, vertical_alignment="center"):
    reviewing = st.button("Run the review", icon=":material/refresh:")
    dateline = st.empty()
if reviewing:
    with st.spinner("Building the marts…"):
        quarterly.review(ws, user)
if report := quarterly.last_report(ws, user):
    dateline.caption(
        f"Reviewed {times.moment(report.reviewed_at)}. A review changes nothing until a proposal is applied."
    )
    sections = {"Proposals": report.undecided, "Gaps": report.gaps, "Untrusted content": report.untrusted}
    tabs = st.tabs([f"{name} ({len(rows):,})" for name, rows in sections.items()] + ["Decided"])
    with tabs[0]:
        show_proposals(report)
    with tabs[1]:
        show_gaps(report.gaps)
    with tabs[2]:
        show_untrusted(report.untrusted)
    with tabs[3]:
        show_decided(report.decided)
else:
    st.info(
        "There has been no review yet. One runs each quarter, and proposes which sources to prune, promote or demote"
        " from their record. It needs about four weeks of fetches to go on.",
        icon=":material/info:",
    )
