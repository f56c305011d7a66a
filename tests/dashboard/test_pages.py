import re

import pytest
from playwright.sync_api import expect

from support.browser import close_dialog, settle
from support.shelf import shelve
from support.texts import BREAD, LIGHTHOUSE
from vouch.launch.demo import CONTENT
from vouch.pipeline import steps
from vouch.pipeline.run import build_warehouse
from vouch.store.documents import documents
from vouch.store.health import runs
from vouch.wiki.reading import list_articles, read_article

pytestmark = pytest.mark.browser


def ask(page, question):
    page.get_by_placeholder("Ask one whole question").fill(question)
    page.keyboard.press("Enter")


def test_health_helps_before_any_mart_exists_and_then_shows_the_funnel(bench, ws, site, dashboard):
    page = dashboard.open()
    expect(page.get_by_text("There are no sources yet")).to_be_visible()

    bench.add_source("lost", f"{site.url}/lost")
    steps.fetch(ws, "run", ["lost"])
    # Markup whose addresses are the test's own server, which would see any request for them.
    markup = f"![pixel]({site.url}/pixel) <img src='{site.url}/pixel'> **bold**"
    with ws.store.write() as db:
        runs.record_step(db, "run", "bias", ws.now(), 0, {}, markup)
    page.reload()
    expect(page.get_by_role("row").filter(has_text="lost")).to_contain_text(re.compile("404.*Find where it moved"))
    expect(page.get_by_text(markup)).to_be_visible()
    expect(page.get_by_text("appear once a run has built the marts")).to_be_visible()

    shelve(bench, "light", LIGHTHOUSE)
    build_warehouse(ws, "run")
    page.reload()
    expect(page.get_by_test_id("stMetric").filter(has_text="Verified pass rate")).to_be_visible()
    page.get_by_text("Served: 1").click()
    expect(page.get_by_role("link", name="The Corran Light")).to_be_visible()
    assert site.statuses("/pixel") == []


def test_an_answer_opens_its_span_and_leaves_with_its_document(bench, ws, dashboard):
    document_id = shelve(bench, "light", LIGHTHOUSE)
    shelve(bench, "bread", BREAD)
    page = dashboard.open("ask")
    ask(page, "How tall is the tower of the Corran Light?")
    expect(page.get_by_text(re.compile(r"retrieved · \d+%")).first).to_be_visible()
    settle(page)

    page.get_by_role("button", name="38 metres").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.locator("mark")).to_have_text("The tower of the Corran Light is 38 metres tall.")
    expect(dialog).to_contain_text("first lit in 1874")
    close_dialog(page)

    with ws.store.write() as db:
        documents.set_state(db, document_id, "withdrawn", ws.now())
    ask(page, "Who composed the opera about the glass harp?")
    expect(page.get_by_text("Nothing in the admitted sources answers this.")).to_be_visible()
    expect(page.get_by_text("has since changed or left service")).to_be_visible()
    expect(page.get_by_text("38 metres")).to_have_count(0)


def test_a_wiki_sentence_opens_its_span(bench, ws, dashboard):
    page = dashboard.open("wiki?article=none")
    expect(page.get_by_text("There is no such article now")).to_be_visible()
    expect(page.get_by_text("No articles yet")).to_be_visible()

    for publisher in ("bees", "observatory", "tidal"):
        for path in (CONTENT / "site" / publisher).glob("*.md"):
            shelve(bench, path.stem, path.read_text(encoding="utf-8"), source=publisher)
    steps.compile_wiki(ws, "run")
    article = read_article(ws, list_articles(ws)[0].id)
    page.goto(f"{dashboard.url}/wiki")
    page.get_by_role("button", name=article.title, exact=True).click()
    expect(page.locator("h1")).to_have_text(article.title)
    expect(page).to_have_url(f"{dashboard.url}/wiki?article={article.id}")

    sentence = article.sentences[1]
    page.get_by_role("button", name=sentence.text).press("Enter")
    expect(page.get_by_role("dialog").locator("mark")).to_have_text(sentence.citations[0].quote)
