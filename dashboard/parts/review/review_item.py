"""The case for and against one held document."""

import streamlit as st

from ui import links, text, times
from ui.bodies import MOST_CHARS, show_body, show_diff
from ui.labels import status_badge, tier_badge
from ui.text import Highlight, Html, Tone
from vouch.records import Claim, Effect, Finding, Span, Stage
from vouch.text.blocks import unwrap
from vouch.vetting.queue import Item

_TONES: dict[Effect, Tone] = {Effect.REJECT: "bad", Effect.HOLD: "bad", Effect.MASK: "warn", Effect.NOTE: "warn"}
_MOST_ALARMS = 5


def show_heading(item: Item) -> None:
    document = item.document
    st.subheader(text.literal(document.title or document.url), anchor=False)
    since = f"· waiting since {times.moment(item.held_since)}" if item.held_since else ""
    text.draw(
        tier_badge(document.tier),
        text.link(document.url),
        Html(f"· {links.source(document.source)} · {links.document(document.id, f'version {document.version}')}"),
        text.plain(since),
        style="note",
    )
    text.draw(
        status_badge(document.status, document.reason),
        text.plain(item.advice.why),
        text.strong(item.advice.advice),
    )


def show_case(item: Item) -> None:
    for claim in item.claims:
        _show_claim(item, claim)
    alarms = [f for f in item.findings if f.effect in (Effect.HOLD, Effect.REJECT) and f.stage is not Stage.FACT_CHECK]
    for finding in alarms[:_MOST_ALARMS]:
        _show_alarm(item, finding)
    views = {"Changes": _show_changes} if item.served_text is not None else {}
    views["Text"] = _show_text
    if item.content.hidden:
        views["Hidden text"] = _show_hidden
    if item.content.links:
        views["Links"] = _show_links
    # Without a key of its own, an item would open on the last item's tab, and hide its changes.
    tabs = st.tabs(list(views), key=f"views.{item.document.id}.{item.document.version}")
    for tab, show in zip(tabs, views.values(), strict=True):
        with tab:
            show(item)


def _show_claim(item: Item, claim: Claim) -> None:
    ours, theirs = st.columns(2, border=True)
    with ours:
        text.draw(text.strong("This page says"), text.plain(f"· dated {times.moment(item.dated)}"), style="note")
        text.excerpt(item.content.text, [Highlight(Span(claim.start, claim.end), "bad")], context_chars=140)
    with theirs:
        for found in claim.evidence:
            dated = f"· dated {times.moment(found.dated)}" if found.dated else ""
            text.draw(text.strong(f"{found.source} {found.stance} it"), text.plain(dated), style="note")
            label = f"{found.section} › " if found.section else ""
            text.show(said := label + unwrap(found.quote), [Highlight(Span(len(label), len(said)), "info")])
            text.draw(text.link(found.url), Html("·"), links.document(found.document, "in the Library"), style="note")


def _show_alarm(item: Item, finding: Finding) -> None:
    with st.container(border=True):
        text.draw(text.strong(finding.message), style="note")
        if finding.start < finding.end:
            text.excerpt(item.content.text, [Highlight(finding.span, "bad")], context_chars=200)
        else:
            st.caption("It is not in the visible text.")
            unseen = [*item.content.hidden, *(f"{name}: {value}" for name, value in item.content.metadata.items())]
            text.show("\n".join(unseen)[:MOST_CHARS] or item.content.title)


def _show_text(item: Item) -> None:
    marks = [Highlight(finding.span, _TONES[finding.effect], finding.message) for finding in item.findings]
    if kinds := dict.fromkeys(f.code.replace("_", " ") for f in item.findings if f.effect is Effect.NOTE):
        text.draw(text.plain("Marked:"), *(text.badge(kind, "warn") for kind in kinds), style="note")
    show_body(item.content.text, item.document.id, marks)


def _show_changes(item: Item) -> None:
    st.caption("Against the version in service, which stays there while this one waits.")
    show_diff(item.served_text or "", item.content.text)


def _show_links(item: Item) -> None:
    st.caption("These addresses are served with the text.")
    text.show("\n".join(f"{link.span.of(item.content.text)}: {link.url}" for link in item.content.links)[:MOST_CHARS])


def _show_hidden(item: Item) -> None:
    st.caption("A reader of the page cannot see this. It was scanned, and is never served.")
    text.show("\n\n".join(item.content.hidden)[:MOST_CHARS])
