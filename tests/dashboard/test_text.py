"""Outside text must reach the screen as it was written."""

import pytest
from lxml import html
from playwright.sync_api import expect

from support.browser import Dashboard
from vouch.records import Span
from vouch.resources import shipped

LABELS = [
    "![pixel](/pixel) [link](/page) <img src=/pixel> <b>bold</b>",
    "**bold** _slanted_ `code` ~~struck~~ $x^2$ &amp; \\n",
    ":red[red] :smile: :material/home: :streamlit: a -> b <- c >= d -- e",
    "https://news.example/page www.news.example ada@news.example",
    "# 1. not a heading",
]


@pytest.fixture
def text(monkeypatch):
    monkeypatch.syspath_prepend(shipped("dashboard"))
    from ui import text

    return text


def test_overlapping_highlights_keep_every_character_once(text):
    body = "😀 <b>one</b> & two"
    marks = [text.Highlight(Span(2, 8), "bad", '"><i>'), text.Highlight(Span(5, 99)), text.Highlight(Span(0, 0))]
    drawn = html.fragment_fromstring(text.highlighted(body, marks), create_parent=True)
    assert drawn.text_content() == body
    assert {element.tag for element in drawn.iterdescendants()} == {"mark"}
    assert "".join(mark.text for mark in drawn.find_class("v-bad")) == "<b>one"


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///notes/a.md", "http://[broken"])
def test_only_web_addresses_become_links(text, url):
    assert text.link(url, "<i>") == "&lt;i&gt;"


@pytest.mark.browser
def test_a_label_is_never_read_as_markdown(text, browser, ws, tmp_path):
    app = tmp_path / "labels.py"
    app.write_text("import streamlit as st\n" + "".join(f"st.header({text.literal(label)!r})\n" for label in LABELS))
    with Dashboard(browser, ws, tmp_path / "log", app) as running:
        headings = running.open(token="").locator("h2")
        expect(headings).to_have_count(len(LABELS))
        assert [shown.replace("\u2060", "").strip() for shown in headings.all_inner_texts()] == LABELS
        expect(headings.locator("img, code, strong, em, a:not([href^='#'])")).to_have_count(0)
