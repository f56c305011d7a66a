from support.attempts import attempts_of
from support.site import Reply, html_page
from vouch.intake.kinds import site as site_kind
from vouch.intake.schedule import due_sources
from vouch.intake.web.links import is_trap
from vouch.records import Status
from vouch.store.documents import documents
from vouch.store.intake import fetches


def page(name, *links, head=""):
    anchors = " ".join(f"<a href='{link}'>Next</a>" for link in links)
    return html_page(f"# Knot {name}\n\nThe knot called {name} holds well.", f"<nav>{anchors}</nav>", head)


def serve(site, path, *links):
    """A page that answers 304 to its own validator."""
    site.routes[path] = lambda request: (
        Reply(status=304) if request.headers["If-None-Match"] else Reply(page(path, *links), headers={"ETag": "a"})
    )
    return site.url + path


def paths(bench, site):
    return [document.url.removeprefix(site.url) for document in bench.documents()]


def backlog(ws):
    with ws.store.read() as db:
        return fetches.history_of(db, "s")[-1].backlog


def test_a_crawl_resumes_behind_pages_that_answer_304(bench, ws, site, fetch):
    bench.add_source("s", serve(site, "/d/", "a", "b#top", "b?utm_source=x", "c"), "site", max_documents=2)
    bench.sources["s"]["frequency"] = "once"
    bench.write_catalogue()
    for path, links in {"/d/a": ["deep", "./"], "/d/b": [], "/d/c": [], "/d/deep": []}.items():
        serve(site, path, *links)
    assert (fetch().new, backlog(ws), len(due_sources(bench.day(1).ws))) == (2, 3, 1)
    assert [(fetch().new, backlog(ws)) for _ in range(3)] == [(2, 1), (1, 0), (0, 0)]
    assert site.statuses("/d/") == [200, 304, 304, 304] and not due_sources(bench.day(2).ws)


def test_only_links_in_scope_are_followed_and_dead_ones_are_no_documents(bench, ws, site, other_site, fetch):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /d/draft")
    links = ["a", "dead", "draft", "../up", "/d-old/a", "logo.png", "mailto:a@example.org", "//[", other_site.url]
    bench.add_source("s", serve(site, "/d/", *links), "site")
    site.serve("/d/a", page("a", "b", head="<base href='/d/sub/'>") + "<a rel='nofollow' href='/d/edit'>Edit</a>")
    site.serve("/d/sub/b", page("b", "c", head="<meta name='ROBOTS' content='nofollow'>"))
    assert fetch().failed == 0 and paths(bench, site) == ["/d/", "/d/a", "/d/sub/b"]
    assert {request.path for request in site.requests} == {"/robots.txt", "/d/", "/d/a", "/d/dead", "/d/sub/b"}
    with ws.store.read() as db:
        assert sum(row.outcome == "refused" for row in attempts_of(db, "s")) == 4 and not other_site.requests


def test_a_page_of_frames_leads_on_without_being_a_failure(bench, site, fetch):
    bench.add_source("s", site.serve("/d/", "<html><frameset><frame src='a'></frameset></html>"), "site")
    serve(site, "/d/a")
    assert fetch().failed == 0 and paths(bench, site) == ["/d/a"]


def test_an_unlinked_page_stays_until_its_address_says_it_has_gone(bench, site, fetch):
    bench.add_source("s", site.serve("/d/", page("top", "a")), "site")
    serve(site, "/d/a")
    fetch()
    site.serve("/d/", page("top"))
    assert fetch().unchanged == 2
    site.serve("/d/a", status=410)
    assert fetch().gone == 1 and bench.document("/d/a").status is Status.GONE


def test_a_link_that_was_never_read_is_failed_until_nothing_names_it(bench, site, fetch):
    bench.add_source("s", site.serve("/d/", page("top", "a")), "site")
    for status in (503, 404, 404, 404):
        site.serve("/d/a", status=status)
        fetch()
    assert bench.document("/d/a").status is Status.FAILED
    site.serve("/d/", page("top"))
    assert fetch().gone == 1 and fetch().failed == 0


def test_a_withdrawn_page_is_not_requested_but_still_leads_on(bench, ws, site, fetch):
    bench.add_source("s", serve(site, "/d/", "a"), "site", max_documents=1)
    serve(site, "/d/a")
    fetch()
    top = bench.document("/d/").id
    with ws.store.write() as db:
        documents.set_state(db, top, "withdrawn", ws.now())
    assert fetch().new == 1 and site.statuses("/d/") == [200]


def test_an_endless_calendar_stays_bounded_over_runs_but_a_long_book_is_read(bench, ws, site, fetch):
    def month(request):
        number = int(request.path.rpartition("=")[2])
        return Reply(page(number, f"?month={number + 1}"))

    site.routes["/d/events"] = month
    for number in range(1, 21):
        serve(site, f"/d/part{number}", f"part{number + 1}")
    bench.add_source("s", serve(site, "/d/", "events?month=1", "part1"), "site")
    assert [fetch().new, fetch().new, backlog(ws)] == [1 + 12 + 20, 0, 0]


def test_addresses_that_grow_without_end_are_traps():
    assert is_trap("https://example.org/" + "a/b/" * 4, {}) and is_trap("https://example.org/?" + "f=1&" * 6, {})
    assert not is_trap("https://example.org/docs/2026/05/docs/a?page=2&lang=en", {})


def test_a_site_past_the_limit_says_so(bench, site, fetch, monkeypatch):
    monkeypatch.setattr(site_kind, "_MOST_PAGES", 3)
    bench.add_source("s", serve(site, "/d/", *"abcdef"), "site")
    assert "more than 3 pages" in fetch().failures[0][2] and len(site.requests) == 5


def test_a_host_that_asks_for_a_pause_leaves_the_rest_as_backlog(bench, ws, site, fetch):
    bench.add_source("s", serve(site, "/d/", *range(30)), "site")
    site.serve("/d/0", status=429)
    assert (fetch().failed, backlog(ws), len(site.requests)) == (10, 20, 3)
