"""Sources: the catalogue, each source's history, and adding one after a trial."""

from collections.abc import Callable, Sequence

import streamlit as st

from parts.sources import add_form, material, source_detail
from ui import links, run_now, session, tables, tabs, text, times
from ui.labels import tier_badge
from ui.text import Html, plain
from vouch.access.roles import allows
from vouch.records import Role, Tier
from vouch.sources.changes import Listing, list_sources
from vouch.text.plurals import counted

STATES = ("enabled", "failing", "disabled", "blocked", "on probation")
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
    st.caption(f"{len(shown):,} of {counted(len(listings), 'source')}, failing ones first")
    tables.show(["Source", "Kind", "Tier", "Status", "Last fetch", "Next fetch"], map(row, shown), scrolls=False)


def row(listing: Listing) -> list[Html]:
    source, fetch_state = listing.source, listing.fetch_state
    name = Html(f"<strong>{links.source(source.id)}</strong>{plain(f' · {source.name}' if source.name else '')}")
    backlog = f"A backlog of {counted(fetch_state.backlog, 'document')}." if fetch_state.backlog else None
    if trouble := " ".join(filter(None, [fetch_state.last_error, backlog])):
        name = tables.noted(name, text.advice(trouble))
    return [
        name,
        plain(source.kind),
        tier_badge(source.tier),
        source_detail.status_badges(listing),
        plain(times.brief(fetch_state.last_fetched_at)),
        plain(times.day(listing.next_fetch_on)),
    ]


def show_ways_in() -> None:
    if not allows(user, Role.ADMIN):
        with st.expander("Write a note"):
            return material.show_note()
    ways: dict[str, Callable[[], None]] = {
        "Follow a source": lambda: add_form.show(ws, user),
        "Upload files": material.show_upload,
        "Write a note": material.show_note,
        "Import a list": material.show_import,
    }
    with st.container(border=True):
        return tabs.show(ways, key="sources_way")


if note := st.session_state.pop("sources_note", None):
    st.toast(text.literal(note), icon=":material/check_circle:")
if source_id := st.query_params.get("source"):
    source_detail.show(ws, user, source_id)
else:
    everything = list_sources(ws, user)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Sources", anchor=False)
        if any(listing.source.enabled for listing in everything):
            run_now.button("Run all now", key="run-all")
    run_now.show_progress()
    show_ways_in()
    if everything:
        show_list(everything)
    else:
        how = "Paste an address above, or import a list of feeds or bookmarks."
        who = how if allows(user, Role.ADMIN) else "An admin can add them here."
        st.info(f"No sources yet. {who}", icon=":material/rss_feed:")
