import pytest
from playwright.sync_api import expect

from support.bench import OPERATOR
from support.manuals import RUNBOOK, manual
from support.shelf import shelve
from support.shelves import pages
from support.texts import LIGHTHOUSE
from vouch.pipeline import review
from vouch.wiki.publishing import publish
from vouch.wiki.reading import list_articles, list_topics

pytestmark = pytest.mark.browser


def test_the_page_says_what_changed_and_which_source_caused_it(bench, ws, dashboard):
    for name, text in pages("bees", 2).items():
        shelve(bench, name, text, source="club")
    for sentence in ("The oldest hive holds forty frames of comb.", "Smoke from <b>dried</b> hay calms a colony."):
        shelve(bench, "hives", f"# Bee hives\n\n{sentence}\n\nBeekeepers open their hives in spring.", "institute")
        publish(ws)
    page = dashboard.open("wiki")
    page.get_by_role("tab", name="Timeline").click()
    expect(page.get_by_role("heading", name="Trends")).to_be_visible()
    page.get_by_role("tab", name="Recent changes").click()
    expect(page.get_by_text("“Bee hives” (institute) was edited.")).to_be_visible()

    page.goto(f"{dashboard.url}/wiki?article=topic-1")
    page.get_by_role("tab", name="What changed").click()
    expect(page.locator("del")).to_contain_text(["The oldest hive holds forty frames of comb."])
    expect(page.locator(".v-line", has_text="Smoke from <b>dried</b> hay calms a colony.")).to_be_visible()


def test_a_disagreement_cites_a_document_that_the_article_quotes_nowhere_else(bench, ws, dashboard, tmp_path):
    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    bench.add_folder("magazine", {"trip.md": "# A trip\n\nThe Corran Light was first lit in 1921."}, tier="standard")
    bench.run()
    review.approve(ws, OPERATOR, bench.document("trip.md").id)
    publish(ws)
    (article,) = [each for each in list_articles(ws) if each.documents == (bench.document("light.md").id,)]

    page = dashboard.open(f"wiki?article={article.id}")

    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)
    expect(page.locator("blockquote p")).to_contain_text(["in 1921. (A trip)", "in 1874.1 (The Corran Light)"])
    page.screenshot(path=tmp_path / "disagreement.png")
    page.locator("blockquote .v-cited").first.click()
    expect(page.get_by_role("dialog").locator("mark")).to_have_text("The Corran Light was first lit in 1921.")


def test_an_article_has_tables_and_code_and_an_operator_shapes_its_topic(bench, ws, dashboard, tmp_path):
    bench.add_folder("fernbase", manual())
    bench.add_folder("team", {"restore.md": RUNBOOK})
    bench.run("wiki")
    ids = {topic.label: topic.id for topic in list_topics(ws)}

    page = dashboard.open(f"wiki?article={ids['Fernbase: Backups']}")

    expect(page.get_by_role("row").nth(1)).to_contain_text("backup_keep_daysThis is how long a backup is kept.")
    expect(page.locator("samp").first).to_have_text("fern backup --to /srv/copy\nfern verify /srv/copy")
    page.get_by_text("Edit topic").click()
    page.get_by_role("textbox", name="Name").fill("Keeping <b>data</b> safe")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("heading", name="Keeping <b>data</b> safe")).to_be_visible()
    page.set_viewport_size({"width": 1400, "height": 1500})
    page.screenshot(path=tmp_path / "article.png")
    page.get_by_role("combobox", name="Merge into").click()
    page.get_by_role("option", name="Fernbase: Indexes").click()
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("heading", name="Indexes", level=1)).to_be_visible()
    assert [topic.size for topic in list_topics(ws)] == [9, 7]
