"""The case for and against one held document."""

import streamlit as st

from ui import links, text, times
from ui.citations import TIER_TONES
from ui.library_links import STATUS_TONES
from ui.text import Highlight, Html, Tone
from vouch.records import Claim, Effect, Finding, Reason, Span, Stage
from vouch.text.blocks import unwrap
from vouch.text.diff import word_diff
from vouch.vetting.queue import Item

_TONES: dict[Effect, Tone] = {Effect.REJECT: "bad", Effect.HOLD: "bad", Effect.MASK: "warn", Effect.NOTE: "warn"}
_REASONS: dict[str, str] = {Reason.INJECTION: "instruction to an AI", Reason.UNASSESSED: "unknown language"}
_MOST_ALARMS = 5
_MOST_CHARS = 60_000


def reason_words(reason: str | None) -> str:
    return _REASONS.get(reason, reason.replace("_", " ")) if reason else "held"


def show_heading(item: Item) -> None:
    document = item.document
    st.subheader(text.literal(document.title or document.url), anchor=False)
    since = f"· waiting since {times.moment(item.held_since)}" if item.held_since else ""
    text.draw(
        text.badge(document.tier, TIER_TONES[document.tier]),
        text.link(document.url),
        Html(f"· {links.source(document.source)} · {links.document(document.id, f'version {document.version}')}"),
        text.plain(since),
        style="note",
    )
    text.draw(
        text.badge(f"{document.status}: {reason_words(document.reason)}", STATUS_TONES[document.status]),
        text.plain(item.advice.why),
        text.strong(item.advice.advice),
    )


def show_case(item: Item) -> None:
    for claim in item.claims:
        _show_claim(item, claim)
    alarms = [f for f in item.findings if f.effect in (Effect.HOLD, Effect.REJECT) and f.stage is not Stage.FACT_CHECK]
    for finding in alarms[:_MOST_ALARMS]:
        _show_alarm(item, finding)
    names = ["Changes"] * (item.served_text is not None) + ["Text"] + ["Hidden text"] * bool(item.content.hidden)
    for name, tab in zip(names, st.tabs(names), strict=True):
        with tab:
            {"Changes": _show_changes, "Text": _show_text, "Hidden text": _show_hidden}[name](item)


def _show_claim(item: Item, claim: Claim) -> None:
    ours, theirs = st.columns(2, border=True)
    with ours:
        text.draw(text.strong("This page says"), text.plain(f"· dated {times.moment(item.dated)}"), style="note")
        text.excerpt(item.content.text, [Highlight(Span(claim.start, claim.end), "bad")], context_chars=140)
    with theirs:
        for found in claim.evidence:
            dated = f"· dated {times.moment(found.dated)}" if found.dated else ""
            text.draw(text.strong(f"{found.source} {found.stance} it"), text.plain(dated), style="note")
            quote = unwrap(found.quote)
            text.show(quote, [Highlight(Span(0, len(quote)), "info")])
            text.draw(text.link(found.url), Html("·"), links.document(found.document, "in the Library"), style="note")


def _show_alarm(item: Item, finding: Finding) -> None:
    with st.container(border=True):
        text.draw(text.strong(finding.message), style="note")
        if finding.start < finding.end:
            text.excerpt(item.content.text, [Highlight(finding.span, "bad")], context_chars=200)
        else:
            st.caption("It is not in the visible text.")
            unseen = [*item.content.hidden, *(f"{name}: {value}" for name, value in item.content.metadata.items())]
            text.show("\n".join(unseen)[:_MOST_CHARS] or item.content.title)


def _show_text(item: Item) -> None:
    marks = [Highlight(finding.span, _TONES[finding.effect], finding.message) for finding in item.findings]
    if kinds := dict.fromkeys(f.code.replace("_", " ") for f in item.findings if f.effect is Effect.NOTE):
        text.draw(text.plain("Marked:"), *(text.badge(kind, "warn") for kind in kinds), style="note")
    text.show(item.content.text[:_MOST_CHARS], marks)
    if len(item.content.text) > _MOST_CHARS:
        st.download_button("The text goes on. Download all of it", item.content.text, f"{item.document.id}.txt")


def _show_changes(item: Item) -> None:
    st.caption("Against the version in service, which stays there while this one waits.")
    show_diff(item.served_text or "", item.content.text)


def show_diff(before: str, after: str) -> None:
    shapes = {
        "same": "{}",
        "removed": '<del><mark class="v-bad">{}</mark></del>',
        "added": '<mark class="v-good">{}</mark>',
    }
    runs = word_diff(before, after)
    text.draw(Html("".join(shapes[change].format(text.plain(words)) for change, words in runs)), style="body")


def _show_hidden(item: Item) -> None:
    st.caption("A reader of the page cannot see this. It was scanned, and is never served.")
    text.show("\n\n".join(item.content.hidden)[:_MOST_CHARS])
