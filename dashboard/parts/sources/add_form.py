"""Paste an address, see its trial, and add it."""

from dataclasses import replace

import streamlit as st

from ui import tables, text
from ui.labels import tier_badge
from ui.text import Tone, badge, plain
from vouch.catalogue.checklist import needed
from vouch.catalogue.entries import LISTED_KINDS, Frequency
from vouch.errors import VouchError
from vouch.records import Outcome, Tier, User
from vouch.sources.new_sources import PROBATION_DAYS, Preview, add_source, try_source
from vouch.sources.source_preview import Sampled
from vouch.sources.tier_advice import recommend
from vouch.workspace import Workspace

_PREVIEW, _TRIED, _FIND, _USUAL = "sources_preview", "sources_tried", "detect", "default"
_TONES: dict[str, Tone] = {"add": "good", "check": "warn", "lower": "warn", "decline": "bad"}


def show(ws: Workspace, user: User) -> None:
    wide, by_tier, by_kind = st.columns([6.3, 1.5, 1.5], vertical_alignment="bottom")
    with wide.form("sources_try", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        address = st.text_input(
            "Add a source", placeholder="Paste the address of a site, feed, page, repository or space"
        )
        asked = st.form_submit_button("Preview")
    hint = "By default a folder is standard, and anything else is untrusted."
    tier = by_tier.selectbox("Trust it as", [_USUAL, *(tier.value for tier in Tier)], help=hint)
    kind = by_kind.selectbox("Kind", [_FIND, *(kind.value for kind in LISTED_KINDS)])
    fields = ({} if tier == _USUAL else {"tier": tier}) | ({} if kind == _FIND else {"kind": kind})
    state = st.session_state
    try:
        # The tier decides the trial, so another one is tried afresh.
        if asked or (_PREVIEW in state and state[_TRIED] != fields):
            state.pop(_PREVIEW, None)
            with st.spinner("Fetching a sample and vetting it. Nothing is stored.", show_time=True):
                state[_PREVIEW], state[_TRIED] = try_source(ws, user, address, fields), fields
        if preview := state.get(_PREVIEW):
            _show_trial(preview)
            _offer(ws, user, preview)
    except VouchError as error:
        text.error(error)


def _show_trial(preview: Preview) -> None:
    source, sample = preview.source, preview.sample
    text.draw(badge(source.kind), tier_badge(source.tier), text.link(source.url))
    if not sample.documents:
        return
    text.draw(plain(f"{preview.how} Size: {preview.size}."), style="note")
    rows = []
    for each in sample.documents:
        name = tables.noted(text.link(each.url, each.title), text.with_code(each.error or " ".join(each.findings)))
        facts = [f"{each.word_count:,}", "–" if each.bias_score is None else f"{each.bias_score:.2f}", each.fact_check]
        rows.append([name, badge(each.fate, _tone(each)), *(plain("–" if each.error else fact) for fact in facts)])
    tables.show(["Sampled document", "Decision", "Words", "Bias", "Claims"], rows)
    for cause in sample.passed_over:
        text.draw(text.with_code(f"An address was passed over. {cause}"), style="note")


def _tone(document: Sampled) -> Tone:
    if document.error or document.decision is Outcome.REJECT:
        return "bad"
    return "warn" if document.is_flagged else "good"


def _offer(ws: Workspace, user: User, preview: Preview) -> None:
    source = preview.source
    answers = _checklist(preview) if preview.is_addable else {}
    advice = recommend(source.tier, preview.sample, answers, bool(preview.questions))
    words = tables.noted(text.strong(advice.summary), text.with_code(advice.why))
    text.notice(words, _TONES[advice.action])
    if not preview.is_addable:
        return
    by_id, by_name, by_pillar, by_category, by_frequency = st.columns([2, 3, 1.5, 1.5, 1.5])
    fields = {
        "id": by_id.text_input("Id", source.id).strip() or source.id,
        "name": by_name.text_input("Name", source.name or ""),
        "pillar": by_pillar.selectbox(
            "Its pillar", ["logos", "ethos", "pathos"], None, placeholder="None", accept_new_options=True
        ),
        "category": by_category.text_input("Category"),
        "frequency": by_frequency.selectbox("Frequency", [each.value for each in Frequency]),
    }
    reason = st.text_input("Reason", placeholder="Why, for the audit log")
    with st.container(horizontal=True, vertical_alignment="center"):
        confirmed = st.button("Add source", type="primary" if advice.action == "add" else "secondary")
        st.button("Discard", type="tertiary", on_click=st.session_state.pop, args=(_PREVIEW, None))
        if source.tier is not Tier.BLOCKED:
            st.caption(f"It starts disabled, with {PROBATION_DAYS} days of probation.")
    if confirmed:
        entry = {
            name: value for name, value in {**preview.entry, **fields}.items() if value is not None and value != ""
        }
        added = add_source(ws, user, replace(preview, entry=entry), answers, reason)
        del st.session_state[_PREVIEW]
        st.session_state["sources_note"] = f"Added {added.id}."
        st.query_params["source"] = added.id
        st.rerun()


def _checklist(preview: Preview) -> dict[str, bool]:
    tier, answers = preview.source.tier, preview.known_answers
    if not (questions := preview.questions):
        return answers
    text.draw(text.strong(f"A {tier} source must meet {needed(tier)} of these {len(questions)}"))
    columns = st.columns(2)
    for number, (name, question) in enumerate(questions.items()):
        with columns[number * 2 // len(questions)].container(horizontal=True, vertical_alignment="center"):
            key, known = f"check-{name}-{preview.source.url}", "Yes" if answers.get(name) else None
            given = st.segmented_control(question, ["Yes", "No"], default=known, key=key, label_visibility="collapsed")
            text.draw(plain(question))
        if given:
            answers[name] = given == "Yes"
    return answers
