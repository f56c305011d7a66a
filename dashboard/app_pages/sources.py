"""Sources: the catalogue, each source's history, and adding one after a trial."""

from collections.abc import Sequence

import streamlit as st

from ui import session, source_adding, source_detail, text, times
from vouch.access.roles import allows
from vouch.records import Role, Tier
from vouch.text.counting import counted
from vouch.upkeep.curation import Listing, list_sources

STATES = ("enabled", "failing", "disabled", "blocked", "on probation")
ROW_PX, MOST_ROWS = 35, 16
ws, user = session.workspace(), session.user()


def filtered(listings: Sequence[Listing]) -> list[Listing]:
    search, by_tier, by_state, by_pillar = st.columns([2, 1, 1, 1])
    words = search.text_input("Search", placeholder="Id, name, address or category").casefold().split()
    tiers = by_tier.multiselect("Tier", [tier.value for tier in Tier], placeholder="Any")
    states = by_state.multiselect("Status", STATES, placeholder="Any")
    pillars = by_pillar.multiselect(
        "Pillar", sorted({each.source.pillar or "none" for each in listings}), placeholder="Any"
    )

    def wanted(listing: Listing) -> bool:
        source = listing.source
        searched = f"{source.id} {source.name or ''} {source.url} {source.category or ''} {source.kind}".casefold()
        own = {listing.status, "on probation" if listing.probation else "", "enabled" if source.enabled else ""}
        return (
            all(word in searched for word in words)
            and (not tiers or source.tier in tiers)
            and (not states or bool(own & set(states)))
            and (not pillars or (source.pillar or "none") in pillars)
        )

    return sorted(filter(wanted, listings), key=lambda listing: listing.status != "failing")


def show_list(listings: Sequence[Listing]) -> None:
    shown = filtered(listings)
    if not shown:
        st.caption("No source matches.")
        return
    st.caption(f"{len(shown):,} of {counted(len(listings), 'source')}. Click a row to open it.")
    rows = [
        {
            "Source": each.source.id,
            "Kind": each.source.kind.value,
            "Tier": each.source.tier.value,
            "Status": each.status,
            "Probation": each.probation,
            "Last fetch": times.brief(each.standing.last_fetched_at),
            "Due": times.day(each.next_fetch_on),
            "Backlog": f"{each.standing.backlog:,}" if each.standing.backlog else "",
            "Last error": each.standing.last_error or "",
            # The grid offers itself as CSV, where a fetched title must not begin a formula.
            "Name": (each.source.name or "").lstrip("=+-@ "),
        }
        for each in shown
    ]
    columns = [name for name in rows[0] if any(row[name] not in ("", "–") for row in rows)]
    height = ROW_PX * (min(len(rows), MOST_ROWS) + 1) + 3
    chosen = st.dataframe(rows, column_order=columns, height=height, on_select="rerun", selection_mode="single-cell")
    for row, _ in chosen.selection.cells:
        st.query_params["source"] = shown[row].source.id
        st.rerun()


if note := st.session_state.pop("sources_note", None):
    st.toast(text.literal(note), icon=":material/check_circle:")
if source_id := st.query_params.get("source"):
    source_detail.show(ws, user, source_id)
else:
    st.title("Sources", anchor=False)
    everything = list_sources(ws, user)
    if allows(user, Role.ADMIN):
        source_adding.show(ws, user)
    if everything:
        show_list(everything)
    else:
        st.caption("There are no sources yet. `vouch sources import FILE` brings in feeds or bookmarks.")
