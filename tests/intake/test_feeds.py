import json

import pytest

from support.site import Reply
from vouch.intake.feeds import read_feed
from vouch.intake.schedule import due_sources
from vouch.records import Status, Tier

ROPE = "# Rope\n\nHemp rope shrinks when it is wet."


def item(link="", title="Rope", text="A summary.", day=1, more=""):
    date = f"<pubDate>0{day} May 2026 00:00 GMT</pubDate><guid isPermaLink='false'>same</guid>"
    return f"<item><link>{link}</link><title>{title}</title><description>{text}</description>{date}{more}</item>"


def rss(*items):
    return f"<rss version='2.0'><channel><title>News</title>{''.join(items)}</channel></rss>"


ATOM = "<title>Rope</title><link href='/a'/><updated>2026-05-01T00:00:00Z</updated><summary>A summary.</summary>"
RDF = "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#' xmlns='http://purl.org/rss/1.0/'"
JSON_ITEM = {"id": 1, "url": "/a", "title": "Rope", "content_text": "A summary.", "date_published": "2026-05-01"}


@pytest.mark.parametrize(
    "data",
    [
        rss(item("/a")).encode("utf-16"),
        b"\n" + rss(item("/a", "Ro\x13pe", more="<comments>R&D&nbsp;&#0;</comments>")).encode(),
        f"<feed xmlns='http://www.w3.org/2005/Atom'><entry>{ATOM}</entry></feed>".encode(),
        f"<rdf:RDF {RDF}><channel/>{item('/a')}</rdf:RDF>".encode(),
        json.dumps({"items": [JSON_ITEM]}).encode(),
    ],
    ids=["utf-16", "broken", "atom", "rdf", "json"],
)
def test_every_format_gives_the_same_entry(data):
    (entry,) = read_feed(data, "https://example.org/feed")
    assert (entry.link, entry.title, entry.markup) == ("https://example.org/a", "Rope", "A summary.")
    assert entry.published_at.date().isoformat() == "2026-05-01"


def test_declared_entities_are_neither_fetched_nor_expanded(tmp_path):
    (other := tmp_path / "other.txt").write_text("elsewhere")
    declared = f'<!DOCTYPE rss [\n<!ENTITY a SYSTEM "{other.as_uri()}">\n<!ENTITY b "elsewhere">]>'
    (entry,) = read_feed((declared + rss(item(text="&a; &b;"))).encode(), "https://example.org/")
    assert "elsewhere" not in entry.markup


def test_entries_use_their_page_where_it_can_be_read_and_else_their_own_text(bench, site, other_site, fetch, text_of):
    hidden = "&lt;p hidden&gt;Unseen&lt;/p&gt;Seen."
    links = site.serve_page("/a", ROPE), other_site.serve_page("/b", ROPE), "/missing"
    bench.add_source("f", site.serve("/feed", rss(*(item(link, text=hidden) for link in links))), "feed")
    report = fetch()
    assert (report.new, report.failed, other_site.requests) == (3, 0, [])
    assert [text_of(ending) for ending in ("/a", "/b", "/missing")] == [ROPE, "Seen.", "Seen."]
    site.serve("/a", status=503)
    site.serve_page("/missing", ROPE)
    assert fetch().failed == 1 and text_of("/a") == text_of("/missing") == ROPE


def test_entries_without_a_page_stay_apart_and_cite_no_blocked_address(bench, site, other_site, fetch):
    bench.blocked = ["127.0.0.2"]
    items = item(title="One", text="First."), item(title="Two", text="Second."), item(f"{other_site.url}/a")
    bench.add_source("f", site.serve("/feed", rss(*items)), "feed")
    assert (fetch().new, fetch().unchanged, other_site.requests) == (3, 3, [])
    assert all(document.url.startswith(f"{site.url}/feed#") for document in bench.documents())


def test_a_backlog_is_worked_off_newest_first_before_the_feed_is_trusted_to_be_unchanged(bench, site, fetch):
    body = rss(*(item(site.serve_page(f"/{day}", ROPE), day=day) for day in (1, 3, 2)))
    site.routes["/feed"] = lambda ask: (
        Reply(status=304) if ask.headers["If-None-Match"] else Reply(body, 200, {"ETag": "a"})
    )
    bench.add_source("f", f"{site.url}/feed", "feed", max_documents=2, frequency="monthly")
    fetch()
    assert [document.url[-1] for document in bench.documents()] == ["2", "3"] and due_sources(bench.day(1).ws)
    assert (fetch().new, fetch().unchanged, site.statuses("/feed")) == (1, 3, [200, 200, 304])


def test_entries_that_scroll_off_stay_and_a_broken_feed_is_a_failure(bench, site, fetch):
    bench.add_source("f", site.serve("/feed", rss(item(site.serve_page("/a", ROPE)))), "feed")
    fetch()
    site.serve("/feed", rss())
    assert fetch().failed == 0
    site.serve_page("/feed", ROPE)
    assert "not an RSS" in fetch().failures[0][2] and bench.document("/a").status is Status.UNDECIDED


def test_an_entry_names_the_author_that_decides_the_tier(bench, site, fetch):
    by = "<author>desk@example.org (Test Author)</author>"
    items = item(site.serve_page("/a", ROPE), more=by), item(site.serve_page("/b", ROPE))
    bench.add_source("f", site.serve("/feed", rss(*items)), "feed", authors=["test author"])
    fetch()
    assert [document.tier for document in bench.documents()] == [Tier.VERIFIED, Tier.UNTRUSTED]
