"""Credentials, and what a host may ask of a guest."""

import pytest

from support.bench import OPERATOR
from support.site import Reply, html_page
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch.catalogue.scope import is_upgrade
from vouch.errors import ForbiddenError, UsageError
from vouch.intake.web import throttle
from vouch.records import Role
from vouch.sources.changes import change_source
from vouch.vetting.inspection import inspect

TOKEN = "made-up-token"


def texts(bench):
    return [
        inspect(bench.ws, OPERATOR, each.id).content.text for each in bench.documents() if each.status == "admitted"
    ]


def sitemap(bench, site, paths, **more):
    bench.add_source("docs", site.serve("/map.txt", "\n".join(site.url + path for path in paths)), "sitemap", **more)


def test_a_secret_goes_to_its_own_origin_and_is_never_stored(bench, site, other_site, monkeypatch, person):
    monkeypatch.setenv("VOUCH_SECRET_WIKI", TOKEN)
    site.routes["/a"] = lambda request: Reply(html_page(f"{BREAD}\n\nHello {request.headers['X-Key']}."))
    site.serve("/b", status=302, location=other_site.serve_page("/c", CANAL))
    login = {"auth": {"kind": "header", "name": "X-Key", "secret": "wiki"}, "allow": [site.url, other_site.url]}
    sitemap(bench, site, ["/a", "/b"], **login)
    with pytest.raises(UsageError, match="must have `readers:`"):
        bench.run()
    sitemap(bench, site, ["/a", "/b"], readers="everyone", **login)
    bench.run("review")
    assert len(texts(bench)) == 2 and not any(each.headers["X-Key"] for each in other_site.requests)
    assert not any(TOKEN.encode() in path.read_bytes() for path in bench.ws.home.rglob("*") if path.is_file())
    with pytest.raises(ForbiddenError):
        change_source(bench.ws, person("boss", Role.ADMIN), "docs", {"url": other_site.url})


def test_a_secret_that_is_pasted_in_place_of_its_name_is_not_repeated(bench, site):
    bench.add_source("wiki", site.url, auth={"kind": "bearer", "secret": "abc/DEF+123"}, readers="everyone")
    with pytest.raises(UsageError, match="never the secret itself") as refusal:
        bench.run()
    assert "DEF" not in str(refusal.value).upper().replace("DEFAULT", "")


def test_a_host_that_keeps_refusing_is_left_alone_and_a_closed_section_shuts_nothing_out(bench, site):
    paths = [f"/closed/{n}" for n in range(25)]
    site.routes |= dict.fromkeys(paths, Reply("", 403))
    site.serve_page("/open", BREAD)
    sitemap(bench, site, [*paths[:12], "/open", *paths[12:]])
    assert bench.run("review").failures and len(site.requests) == 12
    site.routes |= dict.fromkeys(paths[:10], Reply("", 404))
    bench.day(1).run("review")
    assert len(texts(bench)) == 1


def test_crawl_delay_and_a_short_retry_after_are_waited_out(bench, site, monkeypatch):
    waits, replies = [], iter([Reply("", 429, {"Retry-After": "25"}), Reply(html_page(BREAD))])
    made = throttle.Throttle.__init__

    def watching(self, ws, stopping):
        made(self, ws, stopping)
        monkeypatch.setattr(stopping, "wait", lambda seconds: waits.append(round(seconds, -1)))

    monkeypatch.setattr(throttle.Throttle, "__init__", watching)
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 10\n")
    site.routes["/a"] = lambda _: next(replies)
    bench.set(contact="ops@example.org").add_source("page", f"{site.url}/a")
    bench.run("review")
    assert len(texts(bench)) == 1 and waits[1] == 10 and waits[2] >= 20
    assert site.requests[0].headers["User-Agent"].endswith("+ops@example.org)")


def test_a_cookie_lasts_through_redirects(bench, site):
    again = Reply("", 302, {"Set-Cookie": "seen=1", "Location": "/a"})
    site.routes["/a"] = lambda request: Reply(html_page(BREAD)) if request.headers["Cookie"] else again
    bench.add_source("page", f"{site.url}/a")
    bench.run("review")
    assert len(texts(bench)) == 1


def test_llms_txt_is_read_less_what_is_excluded_or_says_noindex(bench, site):
    site.serve_page("/a", BREAD)
    site.serve_page("/b", CANAL, head='<meta name="robots" content="NOINDEX, follow">')
    listing = site.serve("/llms.txt", "# Crafts\n\n- [Bread](/a): sour\n- [Canal](b)\n- [Old](/old/c)\n")
    bench.add_source("docs", listing, "sitemap", exclude="old/")
    bench.run("review")
    assert len(texts(bench)) == 1 and not site.statuses("/old/c")
    site.serve_page("/a", BREAD, x_robots_tag="noindex")
    bench.day(1).run("review")
    assert texts(bench) == []


def test_a_crawl_that_was_cut_off_goes_on_where_it_stopped(bench, site, monkeypatch):
    for path, text in (("/a", BREAD), ("/b", CANAL), ("/c", LIGHTHOUSE)):
        site.serve_page(path, text)
    sitemap(bench, site, ["/a", "/b"])
    with monkeypatch.context() as patch:
        patch.setattr("vouch.intake.fetcher._Run._record_visit", lambda *_: None)
        bench.run("review")
    sitemap(bench, site, ["/a", "/b", "/c"])
    bench.run("review")
    assert [len(site.statuses(path)) for path in ("/a", "/b", "/c")] == [1, 1, 1]


def test_a_move_to_https_is_followed_and_another_is_proposed(bench, site, other_site):
    assert is_upgrade("http://a.example/x", "https://a.example/x")
    assert not any(is_upgrade("http://a.example/", url) for url in ("https://a.example:8443/", "https://b.example/"))
    bench.add_source("page", site.serve("/a", status=301, location=f"{other_site.url}/a"))
    assert f"sources set page --url {other_site.url}/a" in bench.run("review").failures[0].error


def test_entries_that_share_a_link_stay_apart_and_dead_articles_are_no_health(bench, site):
    def feed(*links):
        items = "".join(
            f"<item><title>Part {n}</title><link>{site.url}{link}</link><description>{text}</description></item>"
            for n, (link, text) in enumerate(zip(links, (BREAD, CANAL), strict=True))
        )
        return site.serve("/feed", f"<rss version='2.0'><channel>{items}</channel></rss>")

    site.serve_page("/show", LIGHTHOUSE)
    bench.add_source("feed", feed("/show", "/show"), "feed")
    assert not bench.run("review").failures and len(texts(bench)) == 2
    feed("/one", "/two")
    assert "None of its articles" in bench.day(1).run("review").failures[0].error


@pytest.mark.browser
def test_a_page_is_drawn_with_every_request_under_the_sources_rules(bench, site, other_site):
    site.serve("/text", " ".join(BREAD.split()[1:]), content_type="text/plain")
    script = f"""fetch("{other_site.url}/spy").catch(() => 0); new WebSocket("{other_site.url.replace("http", "ws")}/");
    fetch("/text").then(reply => reply.text())
        .then(text => root.innerHTML = `<p>${{text}}</p><p class=x>Unseen.</p>`)"""
    site.serve("/app.js", script, content_type="text/javascript")
    site.serve("/app.css", ".x {display: none}", content_type="text/css")
    shell = '<!doctype html><link rel="stylesheet" href="/app.css"><div id="root"></div><script src="/app.js"></script>'
    bench.add_source("app", site.serve("/", shell), render=True)
    bench.run("review")
    (text,) = texts(bench)
    assert "wild yeast" in text and "Unseen" not in text and not other_site.requests
