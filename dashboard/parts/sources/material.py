"""Upload files, write a note, and import a list of feeds or bookmarks."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from ui import links, session, tables, text
from ui.labels import status_badge
from vouch.access.roles import allows
from vouch.errors import VouchError
from vouch.records import Document, NoteKind, Role, Tier
from vouch.sources.new_sources import import_sources
from vouch.text.plurals import counted

_ADDED, _ROUND = "material_added", "material_round"


def show_upload() -> None:
    from vouch.pipeline.add import add_uploads

    ws = session.workspace()
    with st.form(f"upload-{_round()}", border=False):
        limit_mb = max(1, round(ws.settings.max_document_mb))
        files = st.file_uploader("Files", accept_multiple_files=True, max_upload_size=limit_mb)
        tier, tags = _tier_and_tags()
        if st.form_submit_button("Vet and add", type="primary") and files:
            if len(named := {file.name: file.getvalue() for file in files}) < len(files):
                st.error("Two files have the same name, and one would replace the other. Nothing was added.")
            else:
                _add(lambda: add_uploads(ws, session.user(), named, tier, tags))
    st.caption("They go through the five stages. A file with the name of an earlier one becomes its next version.")
    _show_added()


def show_note() -> None:
    from vouch.pipeline.add import add_note

    with st.form(f"note-{_round()}", border=False):
        words = st.text_area("Note", placeholder="Something that the team knows, and no page says")
        kind = st.selectbox("Kind of note", [each.value for each in NoteKind], width=220)
        tier, tags = _tier_and_tags()
        if st.form_submit_button("Add note", type="primary") and words:
            _add(lambda: [add_note(session.workspace(), session.user(), words, NoteKind(kind), tier, tags)])
    _show_added()


def show_import() -> None:
    with st.form(f"import-{_round()}", border=False):
        file = st.file_uploader("An OPML file, or a browser's exported bookmarks", max_upload_size=20)
        st.caption("Each link becomes a source that is untrusted and disabled. Nothing is fetched.")
        if not (st.form_submit_button("Import", type="primary") and file):
            return
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "uploaded list")).write_bytes(file.getvalue())
        try:
            made = import_sources(session.workspace(), session.user(), path)
        except VouchError as error:
            text.error(type(error)(str(error).removeprefix(f"{path}: ")))
            return
    st.session_state["sources_note"] = (
        f"Added {counted(len(made.added), 'source')}, and passed over {len(made.skipped)}."
    )
    st.session_state[_ROUND] += 1
    st.rerun()


def _round() -> int:
    """A form is emptied only once what it held is in, so that a refusal loses nothing."""
    return int(st.session_state.setdefault(_ROUND, 0))


def _tier_and_tags() -> tuple[Tier, list[str]]:
    tiers = [Tier.STANDARD, Tier.UNTRUSTED, *([Tier.VERIFIED] if allows(session.user(), Role.ADMIN) else [])]
    left, right = st.columns([1, 2])
    tier = left.selectbox("Tier", [each.value for each in tiers])
    return Tier(tier), right.multiselect("Tags", [], accept_new_options=True, placeholder="Optional")


def _add(work: Callable[[], Sequence[Document]]) -> None:
    try:
        with st.spinner("Reading and vetting, once any run has ended…", show_time=True):
            st.session_state[_ADDED] = work()
            st.session_state[_ROUND] += 1
    except VouchError as error:
        text.error(error)
    else:
        st.rerun()


def _show_added() -> None:
    if added := st.session_state.get(_ADDED):
        rows = (
            (
                links.document(each.id, each.title or each.url),
                status_badge(each.status, each.reason),
                text.advice(each.last_error or ""),
            )
            for each in added
        )
        tables.show(["Added", "Outcome", ""], rows)
