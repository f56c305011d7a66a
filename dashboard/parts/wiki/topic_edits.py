"""Rename and merge topics, and pin documents to them."""

from collections.abc import Callable

import streamlit as st

from parts.wiki import lists
from ui import links, session, text
from ui.text import Html
from vouch.access.roles import allows
from vouch.documents import topic_edits
from vouch.errors import VouchError
from vouch.records import Role
from vouch.text.plurals import counted
from vouch.wiki.pages import Article, Reference

_MOST_LISTED = 100


def show_topic_edits(article: Article, go_to: Callable[[str], None]) -> None:
    ws, user = session.workspace(), session.user()
    if not allows(user, Role.REVIEWER):
        return
    topics = {each.id: each for each in lists.topics()}
    others = {key: each.label for key, each in topics.items() if key != article.id}
    with st.expander("Edit topic"):
        name = st.text_input("Name", article.title, key=f"name-{article.id}", help="Empty for Vouch's own.")
        if st.button("Rename") and _done(lambda: topic_edits.rename(ws, user, article.id, name)):
            st.rerun()
        into = st.selectbox("Merge into", others, None, others.__getitem__, key=f"into-{article.id}")
        if (
            st.button("Merge", disabled=not into)
            and into
            and _done(lambda: topic_edits.merge(ws, user, article.id, into))
        ):
            go_to(into)
            st.rerun()
        own = topics[article.id].documents if article.id in topics else ()
        pages = [each for each in (*article.references, *article.left_out) if each.document in own]
        _pin(pages, {key: each.label for key, each in topics.items()}, article.id)
        for page in (each for each in pages if each.document in topics[article.id].pinned):
            if st.button(f"Unpin {text.literal(page.title)}", key=f"unpin-{page.document}", type="tertiary"):
                topic_edits.unpin(ws, user, page.document)
                st.rerun()


def show_unplaced() -> None:
    if pages := lists.unplaced():
        with st.expander(f"{counted(len(pages), 'document')} in no topic"):
            items = (
                f"<li>{links.document(x.document, x.title)} · {text.plain(x.source)}</li>" for x in pages[:_MOST_LISTED]
            )
            text.draw(Html(f"<ul>{''.join(items)}</ul>"))
            if allows(session.user(), Role.REVIEWER):
                _pin(pages, {each.id: each.label for each in lists.topics()}, "unplaced")


def _pin(pages: list[Reference], labels: dict[str, str], key: str) -> None:
    titles = {each.document: each.title for each in pages}
    page = st.selectbox("Pin a document", titles, None, titles.__getitem__, key=f"pin-{key}")
    topic = st.selectbox("To the topic", labels, None, labels.__getitem__, key=f"pin-to-{key}")
    pressed = st.button("Pin", disabled=not (page and topic))
    if pressed and page and topic and _done(lambda: topic_edits.pin(session.workspace(), session.user(), page, topic)):
        st.rerun()


def _done(edit: Callable[[], object]) -> bool:
    try:
        with st.spinner("Compiling the articles again"):
            edit()
    except VouchError as error:
        text.error(error)
        return False
    return True
