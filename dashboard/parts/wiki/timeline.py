"""A topic's timeline, and the topics that are growing."""

from collections.abc import Sequence

import altair as alt
import streamlit as st

from ui import links, tables, text, times
from ui.colours import TEAL
from ui.text import Tone
from vouch.text.plurals import counted
from vouch.wiki.timeline import WINDOW_DAYS, Timeline, Trend

_LABELS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "year": "%Y"}
_TONES: dict[str, Tone] = {"rising": "good", "falling": "warn", "steady": "muted"}
_TRENDS_SHOWN = 20
_PERIOD_PX = 80


def show_timeline(timeline: Timeline) -> None:
    if not timeline.periods:
        st.caption("No documents have been placed here yet.")
        return
    first = timeline.periods[0]
    alone = f"{counted(first.documents, 'document')}, all of {times.day(first.start)}."
    caption = f"Documents by {timeline.unit} of publication." if len(timeline.periods) > 1 else alone
    if timeline.undated:
        caption += f" {counted(timeline.undated, 'document')} with no date, shown when first seen."
    st.caption(caption)
    if len(timeline.periods) > 1:
        st.altair_chart(_chart(timeline), height=180, width=_PERIOD_PX * max(len(timeline.periods), 4))
    tables.show(
        ["Date", "Latest documents", "Source"],
        (
            [
                text.plain(times.day(times.local(event.at).date())),
                links.document(event.document, event.title or event.url),
                text.plain(event.source),
            ]
            for event in timeline.latest
        ),
    )


def show_trends(trends: Sequence[Trend]) -> None:
    if not trends:
        st.caption(f"No topic has had a new document in {2 * WINDOW_DAYS} days.")
        return
    tables.show(
        ["Topic", f"Last {WINDOW_DAYS} days", f"The {WINDOW_DAYS} before", "Trend"],
        (
            [
                text.page_link("wiki", trend.label, article=trend.topic),
                text.plain(str(trend.recent)),
                text.plain(str(trend.earlier)),
                text.badge(trend.direction, _TONES[trend.direction]),
            ]
            for trend in trends[:_TRENDS_SHOWN]
        ),
    )


def _chart(timeline: Timeline) -> alt.Chart:
    rows = [
        {"from": format(each.start, _LABELS[timeline.unit]), "documents": each.documents} for each in timeline.periods
    ]
    labelled = [str(row["from"]) for row in rows[:: 1 + len(rows) // 6]]
    return (
        alt.Chart(alt.Data(values=rows))
        .mark_bar(color=TEAL)
        .encode(
            x=alt.X("from:O", title=None, sort=None, axis=alt.Axis(labelAngle=0, values=labelled)),
            y=alt.Y("documents:Q", title=None, axis=alt.Axis(tickMinStep=1, tickCount=4, format=",d")),
            tooltip=["from:O", "documents:Q"],
        )
    )
