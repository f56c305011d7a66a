"""Library: find documents, open one, and see why an address is not served."""

import streamlit as st

from parts.library import document_list, document_view
from parts.library.navigation import document_button
from ui import navigation, session, tables, tabs, text
from ui.labels import tier_badge
from vouch.access.roles import allows
from vouch.documents import library, operator_edits
from vouch.documents.recommendations import recommend
from vouch.errors import NotFoundError, VouchError
from vouch.health.why_not_served import MAX_ADDRESS_CHARS, explain
from vouch.records import Role
from vouch.text.plurals import counted

TAGS_SHOWN = 500


def show_recommendations() -> None:
    found = recommend(session.workspace(), session.user())
    if not found:
        st.info("Nothing to suggest yet. Open a few documents or ask a question first.", icon=":material/lightbulb:")
        return
    st.caption("From your own reading, the most recent counting most. Being suggested says nothing of trust.")
    for each in found:
        with st.container(border=True, gap=None):
            document_button(each.title or each.url, each.document, "suggested", bold=True)
            text.draw(tier_badge(each.tier), text.plain(f"{each.source} · {each.why}"), style="note")


def merge() -> None:
    state = st.session_state
    try:
        merged = operator_edits.merge_tags(session.workspace(), session.user(), state.merged_tags, state.merged_into)
    except VouchError as error:
        state.merge_error = error
        return
    state.merged_tags, state.merged_into = [], ""
    st.toast(text.literal(f"Merged. “{merged.tag}” is on {counted(merged.document_count, 'document')}."))


def show_tags() -> None:
    user = session.user()
    found = operator_edits.list_tags(session.workspace(), user, TAGS_SHOWN)
    if not found:
        st.info("No tags yet. Documents are tagged when the wiki is published.", icon=":material/sell:")
        return
    listed, merging = st.columns(2, gap="large")
    with listed:
        tables.show(
            ["Tag", "Documents"], ([text.plain(each.tag), text.plain(f"{each.document_count:,}")] for each in found)
        )
        if len(found) == TAGS_SHOWN:
            st.caption("These are the commonest. Type any other into the Tag filter, or into the form to merge it.")
    if allows(user, Role.REVIEWER):
        with merging.form("merge"):
            st.multiselect("Merge these tags", [each.tag for each in found], key="merged_tags", accept_new_options=True)
            st.text_input("Into this one", key="merged_into", max_chars=operator_edits.MAX_TAG_CHARS)
            st.caption("It applies to every document, and to those that are tagged later.")
            st.form_submit_button("Merge", type="primary", on_click=merge)
            if error := st.session_state.pop("merge_error", None):
                text.error(error)


def show_why() -> None:
    url = st.text_input("Address", placeholder="Paste any URL or file path", max_chars=MAX_ADDRESS_CHARS)
    if not url.strip():
        st.caption("The answer comes from what is on record. The address is not requested.")
        return
    for each in explain(session.workspace(), session.user(), url):
        with st.container(border=True):
            text.draw(
                text.badge(each.cause.replace("_", " "), "good" if each.served else "warn"), text.advice(each.why)
            )
            if step := text.advice(each.next_step or ""):
                text.draw(text.strong("Next:"), step)
            if each.cause in ("disabled", "never_fetched", "failed", "undecided", "out_of_scope"):
                where = {"source": each.source} if each.source else None
                st.page_link(
                    "app_pages/sources.py", label="Open Sources", icon=":material/arrow_forward:", query_params=where
                )
            if each.source:
                text.draw(text.plain(f"Source: {each.source}"), style="note")
            if each.document:
                document_button("Open the document", each.document, "why")


def main() -> None:
    ws, user = session.workspace(), session.user()
    place = st.query_params.get("document"), st.query_params.get("cited"), st.session_state.get("library_page")
    navigation.scroll_on_moving(place, to_mark="cited" in st.query_params)
    if reference := st.query_params.get("document"):
        try:
            opened = library.open_document(ws, user, reference)
        except NotFoundError:
            st.warning("There is no such document here. It may have been withdrawn.")
        else:
            return document_view.show(opened)
    st.session_state.pop("last_opened", None)
    st.title("Library", anchor=False)
    views = {"Documents": document_list.show, "For you": show_recommendations, "Tags": show_tags}
    if allows(user, Role.REVIEWER):
        views["Why is this URL not served?"] = show_why
    tabs.show(views, key="library_view")
    return None


main()
