"""What changed in an article, and which source caused it."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from ui import session, tables, text, times
from ui.text import Html
from vouch.text.plurals import counted
from vouch.wiki import history
from vouch.wiki.history import Cause, Comparison, Line
from vouch.wiki.pages import ArticleSummary

_REVISIONS_SHOWN, _CHANGES_SHOWN, _CAUSES_SHOWN = 30, 20, 5


def show_changes(articles: Sequence[ArticleSummary]) -> None:
    """The articles that changed last."""
    revised = sorted((each for each in articles if each.revision > 1), key=lambda each: each.compiled_at, reverse=True)
    if not revised:
        st.caption("No article has changed since it was first compiled.")
        return
    causes = history.latest_causes(session.workspace(), [each.id for each in revised[:_CHANGES_SHOWN]])
    tables.show(
        ["Article", "Compiled", "Why"],
        (
            [
                text.page_link("wiki", each.title, article=each.id),
                text.plain(times.moment(each.compiled_at)),
                _why(causes[each.id]),
            ]
            for each in revised
            if each.id in causes
        ),
    )


def show_history(article_id: str) -> None:
    ws = session.workspace()
    revisions = history.list_revisions(ws, article_id, _REVISIONS_SHOWN)
    if len(revisions) == 1:
        st.caption(f"First compiled {times.moment(revisions[0].compiled_at)}. Nothing has changed since.")
        return
    numbers = [each.revision for each in revisions]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"{article_id}-{numbers[0]}"
        earlier = st.selectbox("From revision", numbers, index=1, key=f"from-{key}", width=150)
        later = st.selectbox("To revision", numbers, key=f"to-{key}", width=150)
        whole = st.toggle("Show unchanged sentences")
    _show_comparison(history.compare(ws, article_id, earlier, later), whole)
    st.subheader("Revisions", anchor=False)
    tables.show(
        ["Revision", "Compiled", "Why"],
        (
            [text.plain(str(each.revision)), text.plain(times.moment(each.compiled_at)), _why(each.causes)]
            for each in revisions
        ),
    )


def _show_comparison(comparison: Comparison, whole: bool) -> None:
    with st.container(border=True):
        if comparison.causes:
            text.draw(_why(comparison.causes))
        lines = [line for line in comparison.lines if whole or line.change != "kept"]
        for section, group in groupby(lines, lambda line: line.section):
            text.draw(Html("<br>".join([text.strong(section or "Lead"), *map(_line, group)])))
        if comparison.withheld:
            st.caption(f"Not shown: {counted(comparison.withheld, 'sentence')} from text that is out of service.")
        elif not lines:
            st.caption("The sentences are the same.")


def _line(line: Line) -> str:
    words = text.with_code(line.text)
    if line.change == "kept":
        return words
    source = text.page_link("library", line.source, document=line.document)
    if line.change == "added":
        return f"{text.badge('added', 'good')} {words} {source}"
    return f"{text.badge('removed', 'bad')} <del>{words}</del> {source}"


def _why(causes: Sequence[Cause]) -> Html:
    accounts = [cause.account for cause in causes[:_CAUSES_SHOWN]] or ["First compiled."]
    if len(causes) > _CAUSES_SHOWN:
        accounts.append(f"And {len(causes) - _CAUSES_SHOWN} more.")
    return Html("<br>".join(map(text.plain, accounts)))
