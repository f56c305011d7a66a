"""One document of the Library: its text and neighbours for everyone, and its record for operators."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parts.library import provenance_view, withdrawal_controls
from parts.library.navigation import document_button, go_to, tag_badges
from ui import links, session, tabs, text, times
from ui.bodies import show_document
from ui.labels import status_badge, tier_badge
from ui.text import Highlight, Html
from vouch.access.roles import allows
from vouch.answer.feedback import note_read
from vouch.documents import operator_edits as document_labels
from vouch.documents.library import Opened, summary_of
from vouch.errors import VouchError
from vouch.health.why_not_served import explain
from vouch.records import Role, ServedText, Span, Status
from vouch.wiki import graph
from vouch.withdrawal import is_quarantined

_ENTITIES_SHOWN = 15
_CITED = re.compile(r"(\d{1,9})-(\d{1,9})-(\d{1,9})")


def show(opened: Opened) -> None:
    operating = allows(session.user(), Role.REVIEWER)
    _note_read(opened)
    st.button("All documents", icon=":material/arrow_back:", type="tertiary", on_click=go_to, args=[None])
    body, side = st.columns([3, 1], gap="large")
    with body:
        _show_heading(opened, operating)
        show_text = partial(_show_text, outline_in=side)
        views: dict[str, Callable[[Opened], None]] = {"Text": show_text, "Provenance": provenance_view.show_to_reader}
        if operating:
            views = {
                "Text": show_text,
                "Versions": provenance_view.show_versions,
                "Provenance": provenance_view.show_provenance,
                "Title, tags and note": _show_labels,
                "Withdrawal": withdrawal_controls.show,
            }
        tabs.show(views, opened, key=f"view-{opened.document.id}")
    if opened.served:
        with side:
            _show_neighbours(opened.served)


def _note_read(opened: Opened) -> None:
    """Once a visit, though every click draws the page again."""
    if opened.served and st.session_state.get("last_opened") != opened.served.version_id:
        st.session_state.last_opened = opened.served.version_id
        note_read(session.workspace(), session.user(), [opened.served.version_id], "dashboard")


def _show_heading(opened: Opened, operating: bool) -> None:
    ws, user, document = session.workspace(), session.user(), opened.document
    st.title(text.literal((opened.served or document).title or document.url), anchor=False)
    marks = [tier_badge(document.tier)]
    if operating:
        marks.append(status_badge(document.status, quarantined=is_quarantined(ws, document)))
    fetched = opened.served.updated_at if opened.served else document.updated_at
    facts = [text.link(document.url), links.source(document.source) if operating else text.plain(document.source)]
    facts += [text.plain(f"fetched {times.moment(fetched)}")] if fetched else []
    text.draw(*marks, Html(" · ".join(facts)), style="note")
    if operating:
        for each in explain(ws, user, document.id):
            if each.cause != "served":
                st.warning(text.message(f"{each.why} {each.next_step or ''}"), icon=":material/visibility_off:")
        if document.status is Status.HELD:
            st.page_link(
                "app_pages/review.py",
                label="Decide it in Review",
                icon=":material/arrow_forward:",
                query_params={"document": document.id},
            )
        if note := document_labels.labels_of(ws, user, document.id).note:
            text.draw(text.strong("Note:"), text.plain(note), style="note")
    if summary := summary_of(opened):
        with st.container(border=True):
            text.draw(text.strong("Summary"), text.with_code(" ".join(sentence.text for sentence in summary)))
    if opened.tags:
        text.draw(*tag_badges(opened.tags))


def _show_text(opened: Opened, outline_in: DeltaGenerator) -> None:
    if (served := opened.served) is None:
        return provenance_view.show_unserved(opened)
    marks, reach = [Highlight(span, "muted", "In the summary") for span in opened.summary], 0
    if cited := _CITED.fullmatch(st.query_params.get("cited", "")):
        version, start, end = map(int, cited.groups())
        if version == served.version:
            marks, reach = [Highlight(Span(start, end), "info", "Cited")], end
        else:
            st.info(f"The citation was of version {version}. This is version {served.version}, so nothing is marked.")
    if contents := show_document(served, marks, reach):
        with outline_in.container(border=True, gap="xxsmall"):
            st.caption("On this page")
            st.html(contents)
    return None


def _show_neighbours(served: ServedText) -> None:
    ws, user = session.workspace(), session.user()
    if related := graph.related_documents(ws, user, served.document_id):
        with st.container(border=True, gap=None):
            st.caption("Related documents")
            for each in related:
                document_button(each.title or each.url, each.document, "related")
    if entities := graph.entities_of(ws, user, served.document_id):
        with st.container(border=True, gap="xxsmall"):
            st.caption("Entities")
            for entity in entities[:_ENTITIES_SHOWN]:
                name = (
                    text.page_link("wiki", entity.name, article=entity.id)
                    if entity.has_card
                    else text.plain(entity.name)
                )
                text.draw(name, text.badge(entity.kind))


def _show_labels(opened: Opened) -> None:
    ws, key = session.workspace(), opened.document.id
    labels = document_labels.labels_of(ws, session.user(), key)
    with st.form(f"labels-{key}", border=False):
        title = st.text_input(
            "Title",
            labels.title or "",
            max_chars=document_labels.MAX_TITLE_CHARS,
            placeholder="Empty keeps the document's own",
            help="Search and the wiki use it.",
        )
        tags = st.multiselect("Tags", labels.tags, labels.tags, accept_new_options=True, placeholder="Type a tag")
        note = st.text_area(
            "Note", labels.note or "", max_chars=document_labels.MAX_NOTE_CHARS, help="For operators only."
        )
        if st.form_submit_button("Save", type="primary"):
            added, removed = [t for t in tags if t not in labels.tags], [t for t in labels.tags if t not in tags]
            try:
                document_labels.label(ws, session.user(), key, title, note, added, removed)
            except VouchError as error:
                text.error(error)
            else:
                st.rerun()
