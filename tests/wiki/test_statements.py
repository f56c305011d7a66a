from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from support.shelf import shelve
from vouch.records import ServedText, Span, Tier
from vouch.text.masks import mask
from vouch.wiki.markdown import escape
from vouch.wiki.phrases import common_phrases
from vouch.wiki.publishing import publish
from vouch.wiki.reading import read_article
from vouch.wiki.statements import ParsedText, stands_alone


@pytest.mark.parametrize(
    "text",
    [
        "It was rebuilt in stone after the flood.",
        "However, the lock gates still leak in summer.",
        "The gates, however, still leak in the summer.",
        "In 1990 they replaced both of the gates.",
        "Each lock is worked as described above.",
        'The keeper said: "Nothing has changed here in years.',
        "and the water drains through the paddles.",
        "More precisely, the gates swing on a heel post.",
        "See the chapter on sluices for the details.",
        "A lock has the following parts:",
    ],
)
def test_a_sentence_that_leans_on_its_neighbours_is_not_quoted(text):
    assert not stands_alone(text)


@pytest.mark.parametrize(
    "text", ["A lock lifts a boat between two levels of water.", "This guide explains how to work a lock safely."]
)
def test_a_whole_statement_is_quoted(text):
    assert stands_alone(text)


def test_no_statement_crosses_a_mask():
    text = "Attackers hide a secret order in a web page. Filters can remove hidden text from pages."
    masks = (Span(15, 29),)
    now = datetime(2026, 1, 1, tzinfo=UTC)
    served = ServedText("d", 1, 1, "s", "u", "t", Tier.VERIFIED, "h", now, mask(text, masks), masks)
    found = ParsedText(served).statements()
    assert [statement.text for statement in found] == ["Filters can remove hidden text from pages."]


def test_phrases_are_whole_noun_phrases_in_their_usual_spelling():
    texts = ["Boats queue at the Wendle Flight.", "Crews rest at the Wendle Flight, by the lock gates."]
    assert {phrase.text for phrase in common_phrases(texts, 10)} == {"Wendle Flight", "lock gates"}


@pytest.mark.parametrize(
    "text",
    [
        "![x](https://example.org/a.png) <img src=x> [a](b) <https://example.org>",
        "# not a heading, *nor* __bold__ &amp; \\",
        "1. not a list",
        "- nor this",
        "`<b>` ``` ~~~",
    ],
)
def test_fetched_text_stays_text_in_markdown(text):
    opening, inline, _ = MarkdownIt().parse(escape(text))
    assert opening.type == "paragraph_open"
    assert [(child.type, child.content) for child in inline.children] == [("text", text)]


def test_a_sentence_may_carry_on_from_the_one_before_but_never_opens_a_paragraph(bench, ws):
    opening = "A pound lock lifts a boat between two levels. It has a gate at each end of the chamber."
    shelve(bench, "locks", f"# Locks\n\n{opening}\n\nSee the list below.\n\nIt was rebuilt in stone after the flood.")
    publish(ws)
    assert " ".join(sentence.text for sentence in read_article(ws, "topic-1").sentences) == opening
