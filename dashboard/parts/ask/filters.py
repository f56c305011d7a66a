"""Narrow the next question to some sources, tiers or tags, or to recent pages."""

from datetime import datetime, time
from zoneinfo import ZoneInfo

import streamlit as st

from ui import session
from vouch.documents.library import sources_of
from vouch.records import Tier
from vouch.search.hits import Filters

_KEYS = "ask_sources", "ask_tiers", "ask_tags", "ask_since"


def choose_filters() -> Filters:
    ws, used = session.workspace(), sum(bool(st.session_state.get(key)) for key in _KEYS)
    label = f"Filters ({used})" if used else "Filters"
    with st.popover(label, icon=":material/filter_list:", type="tertiary", key="ask_filters"), st.container(width=320):
        sources = st.multiselect("Sources", sources_of(ws, session.user()), placeholder="Any", key=_KEYS[0])
        tiers = st.multiselect(
            "Tiers", [each.value for each in Tier if each is not Tier.BLOCKED], placeholder="Any", key=_KEYS[1]
        )
        tags = st.multiselect("Tags", [], placeholder="Any", accept_new_options=True, key=_KEYS[2])
        day = st.date_input("Dated from", None, format="YYYY-MM-DD", key=_KEYS[3])
    since = datetime.combine(day, time.min, ZoneInfo(ws.settings.time_zone)) if day else None
    return Filters(sources=tuple(sources), tiers=tuple(map(Tier, tiers)), tags=tuple(tags), since=since)


def in_words(filters: Filters) -> str:
    since = [f"from {filters.since:%Y-%m-%d}"] if filters.since else []
    return ", ".join([*filters.sources, *filters.tiers, *filters.tags, *since])
