"""The Library's documents, a page at a time."""

from dataclasses import asdict
from textwrap import shorten

import streamlit as st

from parts.library.navigation import document_button, tag_badges
from ui import session, text, times
from ui.labels import status_badge, tier_badge
from vouch.access.roles import allows
from vouch.documents.library import PAGE_SIZE, Entry, Page, Wanted, browse
from vouch.records import Role, Status, Tier
from vouch.search.hits import Filters, search
from vouch.text.plurals import counted
from vouch.vetting.inspection import find_document

_EXCERPT_CHARS = 320


def show() -> None:
    # Streamlit forgets a widget that is not drawn, and the filters have to outlast a visit to a document.
    state = st.session_state
    if source := st.query_params.pop("source", None):
        state.library_wanted, state.library_page = Wanted(source=source), 0
    wanted, number = state.setdefault("library_wanted", Wanted()), state.setdefault("library_page", 0)
    page = browse(session.workspace(), session.user(), wanted, number)
    _show_filters(wanted, page)
    state.library_inside = state.get("library_searches_text", False)
    if wanted.words.strip() and st.toggle("Search inside the documents", key="library_inside", on_change=_keep_toggle):
        return _show_hits(wanted)
    if not page.entries and number:
        _turn_to(0)
        st.rerun()
    if not page.entries:
        empty = "No documents yet. They appear once an admin has added a source, and a run has fetched it."
        st.info(empty if wanted == Wanted() else "No document matches.", icon=":material/local_library:")
        return None
    first, last = number * PAGE_SIZE + 1, number * PAGE_SIZE + len(page.entries)
    total = counted(page.count, "document") if page.all_counted else f"more than {page.count:,} documents"
    st.caption(f"{first:,} to {last:,} of {total}, newest first")
    for entry in page.entries:
        _show_entry(entry)
    with st.container(horizontal=True):
        st.button("Newer", icon=":material/arrow_back:", disabled=not number, on_click=_turn_to, args=[number - 1])
        at_end = page.all_counted and last >= page.count
        st.button("Older", icon=":material/arrow_forward:", disabled=at_end, on_click=_turn_to, args=[number + 1])
    return None


def _turn_to(number: int) -> None:
    st.session_state.library_page = number


def _keep_toggle() -> None:
    st.session_state.library_searches_text = st.session_state.library_inside


def _filter(name: str) -> None:
    state = st.session_state
    state.library_wanted = Wanted(**asdict(state.library_wanted) | {name: state[f"library_{name}"]})
    _turn_to(0)


def _show_filters(wanted: Wanted, page: Page) -> None:
    choices = {"source": page.sources, "tier": tuple(Tier), "tag": page.tags}
    if allows(session.user(), Role.REVIEWER):
        choices["status"] = tuple(Status)
    for name, value in asdict(wanted).items():
        st.session_state[f"library_{name}"] = value
    words, *columns = st.columns([2] + [1] * len(choices))
    words.text_input(
        "Find",
        placeholder="Title, address or tag",
        key="library_words",
        max_chars=300,
        on_change=_filter,
        args=["words"],
    )
    for column, (name, options) in zip(columns, choices.items(), strict=True):
        column.selectbox(
            name.capitalize(),
            list(dict.fromkeys(filter(None, [*options, getattr(wanted, name)]))),
            index=None,
            placeholder="Any",
            accept_new_options=name == "tag",
            key=f"library_{name}",
            on_change=_filter,
            args=[name],
        )


def _show_entry(entry: Entry) -> None:
    with st.container(border=True, gap="xxsmall"):
        document_button(entry.title or entry.url, entry.id, "listed", bold=True)
        if entry.summary:
            text.draw(text.with_code(entry.summary))
        marks = [tier_badge(entry.tier)]
        if entry.status is not Status.ADMITTED or entry.reason:
            # A document that was withdrawn whole is listed with no reason, so one that has a reason lost a version.
            marks.append(
                status_badge(
                    entry.status, entry.reason, quarantined=entry.status is Status.WITHDRAWN and bool(entry.reason)
                )
            )
        where = text.plain(f"{entry.source} · {times.day(times.local(entry.dated).date())}")
        text.draw(*marks, where, *tag_badges(entry.tags), style="note")


def _show_hits(wanted: Wanted) -> None:
    filters = Filters(
        sources=(wanted.source,) if wanted.source else (),
        tiers=(wanted.tier,) if wanted.tier else (),
        tags=(wanted.tag,) if wanted.tag else (),
    )
    hits = search(session.workspace(), wanted.words, session.user(), PAGE_SIZE, filters, door="dashboard")
    if wanted.status:
        hits = [
            hit
            for hit in hits
            if find_document(session.workspace(), session.user(), hit.document).status == wanted.status
        ]
    if not hits and wanted.status not in (None, Status.ADMITTED):
        st.caption(
            f"Nothing matches. Only text in service is searched, which most {wanted.status} documents have none of."
        )
        return
    st.caption("The best passage of each document in service, by keywords and meaning." if hits else "Nothing matches.")
    for hit in hits:
        with st.container(border=True, gap="xxsmall"):
            document_button(hit.title or hit.url, hit.document, "found", bold=True)
            passage = hit.text.removeprefix(f"{hit.title}\n")
            text.draw(text.with_code(shorten(passage, _EXCERPT_CHARS, placeholder=" …")))
            updated = text.plain(f"{hit.source} · updated {times.brief(hit.updated_at)}")
            text.draw(tier_badge(hit.tier), updated, style="note")
