import gzip
import socket
import threading
import time
from types import SimpleNamespace

import pytest

from support.attempts import attempts_of
from support.bench import OPERATOR
from support.site import Reply, html_page
from vouch.intake.web import throttle
from vouch.intake.web.connection import is_public
from vouch.records import Status
from vouch.sources.changes import list_sources
from vouch.store.documents import versions

ROPE = "# Rope\n\nHemp rope shrinks when it is wet."
TAR = "# Tar\n\nTar keeps water out of rope."


def causes(bench, source_id):
    with bench.ws.store.read() as db:
        return [attempt.cause for attempt in attempts_of(db, source_id)]


def test_requests_are_conditional_but_every_seventh(bench, site, fetch):
    def reply(request):
        return Reply(status=304) if request.headers["If-None-Match"] else Reply(html_page(ROPE), 200, {"ETag": '"a"'})

    site.routes["/a"] = reply
    bench.add_source("a", f"{site.url}/a")
    assert [fetch().unchanged for _ in range(8)] == [0] + [1] * 7
    assert site.statuses("/a") == [200] + [304] * 6 + [200]
    assert all(request.headers["User-Agent"].startswith("Vouch/") for request in site.requests)


def test_a_document_keeps_its_identity_through_redirects_and_its_raw_bytes(bench, ws, site, fetch):
    new = site.serve_page("/new", ROPE)
    bench.add_source("a", site.serve("/old", status=301, location="/new"))
    fetch()
    bench.add_source("a", new)
    assert fetch().unchanged == 1
    with ws.store.read() as db:
        (version,) = versions.of_document(db, bench.document("/old").id)
    assert (version.url, version.redirects) == (new, (new,))
    assert len(list((ws.home / "blobs").rglob("*.gz"))) == 1


def test_scope_and_robots_are_checked_before_every_hop(bench, site, other_site, fetch):
    site.serve("/robots.txt", "User-agent: vouch\nDisallow: /staff\nAllow: /staff/open\n")
    bench.add_source("away", site.serve("/away", status=302, location=other_site.serve_page("/a", ROPE)))
    bench.add_source("staff", site.serve("/in", status=302, location=site.serve_page("/staff/a", ROPE)))
    bench.add_source("loop", site.serve("/loop", status=302, location="/loop"))
    bench.add_source("open", site.serve_page("/staff/open", ROPE))
    assert fetch().new == 1 and other_site.requests == site.statuses("/staff/a") == []
    assert [causes(bench, name) for name in ("away", "staff", "loop")] == [["out_of_scope"], ["robots"], ["redirects"]]
    assert site.statuses("/robots.txt") == [200]


def test_a_failing_robots_file_forbids_everything(bench, site, fetch):
    site.serve("/robots.txt", status=503)
    bench.add_source("a", site.serve_page("/a", ROPE))
    assert "robots.txt" in fetch().failures[0][2] and site.statuses("/a") == []


def test_a_name_that_leads_to_a_private_address_is_refused(bench, site, fetch, monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **how: look_up("127.0.0.1", *rest, **how))
    monkeypatch.setenv("no_proxy", "*")
    site.serve_page("/a", ROPE)
    bench.set(allow_private_hosts=False).add_source("a", f"http://rope.example:{site.server_port}/a", tier="standard")
    assert "allow_private_hosts" in fetch().failures[0][2] and site.requests == []
    bench.set(allow_private_hosts=True)
    assert fetch().new == 1


def test_private_addresses_are_known_inside_ipv6_ones():
    assert not any(map(is_public, ["10.0.0.1", "100.64.0.1", "::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "fd00::1"]))
    assert is_public("64:ff9b::101:101")


def test_a_proxy_from_the_environment_is_used(bench, site, fetch, monkeypatch):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **how: look_up("127.0.0.1", *rest, **how))
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "other.example")
    site.serve_page(url := f"http://rope.example:{site.server_port}/a", ROPE)
    bench.add_source("a", url, tier="standard")
    assert fetch().new == 1


@pytest.mark.parametrize(("status", "neighbour_requests"), [(429, []), (503, [200])])
def test_retry_after_is_remembered(bench, site, fetch, status, neighbour_requests):
    bench.add_source("a", site.serve("/a", status=status, retry_after="3600"))
    fetch()
    site.serve_page("/a", ROPE)
    bench.add_source("b", site.serve_page("/b", TAR))
    fetch()
    assert (site.statuses("/a"), site.statuses("/b")) == ([status], neighbour_requests)
    bench.day(1)
    assert fetch().failed == 0


def test_each_host_has_its_own_pause(bench, monkeypatch):
    monkeypatch.setattr(throttle, "time", SimpleNamespace(monotonic=lambda: 100.0))
    waits = []
    polite = throttle.Throttle(bench.set(host_delay_s=5).ws, SimpleNamespace(wait=waits.append))
    for host in ("a.example", "b.example", "a.example:81"):
        with polite.turn(f"http://{host}/"):
            pass
    assert waits == [0, 0, 5]


def test_stalled_oversized_and_cut_replies_fail_alone(bench, site, fetch):
    def trickle():
        while True:
            time.sleep(0.05)
            yield b" "

    bench.set(fetch_deadline_s=3, max_document_mb=1)
    bench.add_source("slow", site.serve("/slow", trickle()))
    bench.add_source("bomb", site.serve("/bomb", gzip.compress(b" " * 3_000_000), content_encoding="gzip"))
    bench.add_source("cut", site.serve("/cut", html_page(ROPE), content_length="9000"))
    bench.add_source("fine", site.serve("/fine", gzip.compress(html_page(ROPE).encode()), content_encoding="gzip"))
    fetch()
    assert [causes(bench, name) for name in bench.sources] == [["deadline"], ["too_large"], ["connection"], [None]]


def test_ten_sources_are_fetched_at_once(bench, site, fetch):
    together = threading.Barrier(10, timeout=30)

    def reply(_):
        together.wait()
        return Reply(html_page(ROPE))

    for number in range(10):
        site.routes[f"/{number}"] = reply
        bench.add_source(str(number), f"{site.url}/{number}")
    assert fetch().new == 10


@pytest.mark.parametrize(
    "interstitial",
    [
        "# Before you continue\n\nWe use cookies to run this site. Accept all or choose which to allow.",
        "# Just a moment...\n\nChecking your browser.",
        "# 404 Not Found\n\nTry the search box.",
        "# Rope Weekly\n\nSign in to continue reading.",
    ],
)
def test_an_interstitial_never_replaces_a_good_version(bench, site, fetch, interstitial):
    bench.add_source("a", site.serve_page("/a", ROPE))
    fetch()
    site.serve_page("/a", interstitial)
    assert fetch().failed == 1
    assert bench.document("/a").version == 1 and "in place of" in bench.document("/a").last_error


@pytest.mark.parametrize(
    "note",
    [
        "# 404 Not Found\n\nA server answers with this status when it has nothing at the address. It says nothing about"
        " whether the absence will last, and a cache may store the answer for a while.",
        '# Banner wording\n\nOur banner needs a "Reject all" button beside "Accept all".',
        "# Cookies\n\nWe use cookies as a base for the cheesecake.",
        "# Login\n\nThe login service moved to a new rack on Tuesday.",
    ],
)
def test_short_notes_about_interstitials_are_documents(bench, site, fetch, note):
    bench.add_source("a", site.serve_page("/a", note))
    assert fetch().new == 1


@pytest.mark.parametrize("status", [404, 410])
def test_an_address_that_was_never_read_stays_failed(bench, vouch, site, fetch, status):
    bench.add_source("a", site.serve("/a", status=status))
    assert [fetch().failed for _ in range(4)] == [1] * 4
    assert [each["status"] for each in vouch("docs", "list", "--status", "failed")] == ["failed"]


def test_a_page_is_gone_on_410_or_after_three_404s_in_a_row(bench, site, fetch):
    bench.add_source("a", site.serve_page("/a", ROPE))
    fetch()
    gone = []
    for status in (404, 404, 503, 404, 404, 404):
        site.serve("/a", status=status)
        gone.append(fetch().gone)
    assert gone == [0, 0, 0, 0, 0, 1]
    assert "404" in list_sources(bench.ws, OPERATOR)[0].fetch_state.last_error, "losing its only page is no success"
    site.serve_page("/a", ROPE)
    fetch()
    assert (bench.document("/a").status, bench.document("/a").last_error) == (Status.UNDECIDED, None)
    site.serve("/a", status=410)
    assert fetch().gone == 1
