import gzip

import pytest

from support.site import Reply
from vouch.intake.attempts import FetchError
from vouch.intake.sitemaps import read_sitemap

A = "https://example.org/a?b=1&c=2"


def urlset(*entries, root="urlset"):
    tag = "url" if root == "urlset" else "sitemap"
    body = "".join(f"<{tag}><loc>{url}</loc><lastmod>{day}</lastmod></{tag}>" for url, day in entries)
    return f"<?xml version='1.0'?><{root} xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{body}</{root}>"


def index(*urls):
    return urlset(*((url, "") for url in urls), root="sitemapindex")


def knot(site, name):
    return site.serve_page(f"/{name}", f"# Knot {name}\n\nThe knot called {name} holds well.")


@pytest.mark.parametrize(
    "data",
    [
        b"\n" + urlset((A, "")).encode() + b"<p>cached</p>",
        urlset((f"\n <![CDATA[{A}]]> ", "soon")).encode("utf-16"),
        gzip.compress(urlset((A.replace("&", "&amp;"), "")).encode()),
        b"<s:urlset><s:url><s:loc>/a?b=1&c=2</s:loc><image:loc>/b</image:loc></s:url></s:urlset>",
        f"\ufeff{A}\r\n\r\n".encode(),
        f"<rss version='2.0'><channel><item><link><![CDATA[{A}]]></link></item></channel></rss>".encode(),
    ],
    ids=["sloppy", "utf-16", "gzip", "prefixed", "text", "rss"],
)
def test_every_form_gives_the_same_address(data):
    assert list(read_sitemap(data, "https://example.org/map", 1).changed) == [A]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<html><p>Hello</p></html>", "not a sitemap"),
        (urlset((A, ""))[:-20], "damaged"),
        ("<urlset>" + "<url/>" * 100_001, "100,000"),
        ("<urlset>" + "<a>" * 99, "50 deep"),
    ],
    ids=["page", "cut", "long", "deep"],
)
def test_what_cannot_be_read_is_refused_by_name(text, said):
    with pytest.raises(FetchError, match=said):
        read_sitemap(text.encode(), A, 1)


def test_entities_are_neither_fetched_nor_expanded(site):
    declared = f'<!DOCTYPE urlset SYSTEM "{site.url}/dtd" [<!ENTITY a SYSTEM "{site.url}/a"><!ENTITY b "grown">]>'
    data = f"{declared}<urlset><url><loc>/&a;&b;</loc></url></urlset>".encode()
    assert list(read_sitemap(data, A, 1).changed) == ["https://example.org/&a;&b;"] and not site.requests


def test_the_newest_come_first_and_the_backlog_survives_a_304(bench, site, fetch):
    days = {"old": "2024", "new": "2026-03-01T10:00+02:00", "undated": "", "middle": "2025-06"}
    body = urlset(*((knot(site, name), day) for name, day in days.items()))
    site.routes["/part"] = lambda asked: Reply(body, 304 if asked.headers["If-None-Match"] else 200, {"ETag": "a"})
    bench.add_source("s", site.serve("/map", index("/part", "/map")), "sitemap", max_documents=2)
    assert [fetch().new, fetch().new] == [2, 2] and site.statuses("/part") == [200, 304]
    assert [request.path for request in site.requests if request.path[1:] in days] == [
        *("/new", "/middle", "/old", "/undated")
    ]


def test_an_unchanged_lastmod_spares_all_but_every_seventh_request(bench, site, fetch):
    bench.add_source("s", site.serve("/map", urlset((knot(site, "a"), "2025-01-01"))), "sitemap")
    assert [fetch().unchanged for _ in range(8)] == [0] + [1] * 7 and len(site.statuses("/a")) == 2
    site.serve("/map", urlset(("/a", "2025-02-02")))
    site.serve_page("/a", "# Knot\n\nIt slips.")
    assert fetch().changed == 1


def test_a_failed_part_is_reported_and_removes_nothing(bench, site, fetch):
    parts = [site.serve(f"/{name}.txt", knot(site, name)) for name in "ab"]
    bench.add_source("s", site.serve("/map", index(*parts)), "sitemap")
    fetch()
    site.serve("/b.txt", status=500)
    report = fetch()
    assert (report.unchanged, report.gone, [url for _, url, _ in report.failures]) == (2, 0, parts[1:])


def test_endless_indexes_and_pages_elsewhere_are_refused(bench, site, other_site, fetch):
    site.routes["/deep"] = lambda asked: Reply(index(f"{asked.path}x"))
    bench.add_source("deep", f"{site.url}/deep?x", "sitemap")
    bench.add_source("away", site.serve("/away", knot(other_site, "a")), "sitemap")
    said = {source: message for source, _, message in fetch().failures}
    assert "5 deep" in said["deep"] and "`allow:`" in said["away"] and not other_site.requests
