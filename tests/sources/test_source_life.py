import io

import pytest

from support.bench import OPERATOR
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch.errors import ForbiddenError, NotFoundError
from vouch.intake.fetcher import fetch_sources
from vouch.records import Outcome, Reason, Role, Tier, User
from vouch.sources import changes, new_sources
from vouch.sources.source_preview import Sample, Sampled
from vouch.sources.tier_advice import recommend

OPML = """<?xml version="1.0"?>
<!DOCTYPE opml [<!ENTITY word "expanded">]>
<opml><body><outline text="Science"><outline text="Sky">
<outline text="Café & stars &word;" xmlUrl="https://sky.example/feed?a=1&copy=2"/></outline>
<outline text="Rocks" xmlUrl="feed://rocks.example/rss.xml"></outline></outline>
<outline text="Again" xmlUrl="http://www.sky.example/feed?a=1&amp;copy=2&amp;utm_source=x"/>
<outline text="Farm" xmlUrl="https://news.farm.example/rss"/>
</body></opml>"""
BOOKMARKS = """<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p>
<DT><H3 PERSONAL_TOOLBAR_FOLDER="true">Bar</H3><DL><p>
<DT><H3>Boats</H3><DL><p><DT><A HREF="https://locks.example/gates">Gates</A></DL><p>
<DT><A HREF="https://locks.example/gates.html">More gates
<DT><A HREF="javascript:void(0)">Button</A><DT><A HREF="https://me:secret@locks.example/">Mine</A></DL></DL>"""


def serve_feed(site, path, count, folder="/posts"):
    links = [site.serve_page(f"{folder}/{n}", (BREAD, CANAL, LIGHTHOUSE)[n % 3]) for n in range(count)]
    items = "".join(f"<item><title>Post {n}</title><link>{link}</link></item>" for n, link in enumerate(links))
    return site.serve(path, f"<rss version='2.0'><channel>{items}</channel></rss>", content_type="text/xml")


def found(ws, url):
    import threading

    from vouch.intake.web.client import Web
    from vouch.sources.discovery import discover

    result = discover(Web(ws, (), threading.Event()), url, None)
    return result.kind, "/" + result.url.split("/", 3)[3]


def test_a_bare_address_is_tried_through_its_feed_and_nothing_is_stored(vouch, bench, site):
    serve_feed(site, "/all.rss", 12)
    url = site.serve_page("/", CANAL, head='<link rel="alternate" type="application/rss+xml" href="all.rss">')
    before = bench.ws.catalogue_path.read_bytes()

    tried = vouch("sources", "add", url, "--tier", "Standard")

    assert (tried["kind"], tried["added"], tried["sample"]["size"]) == ("feed", False, 12)
    assert [each["decision"] for each in tried["sample"]["documents"]] == ["admit"] * 5
    assert tried["recommendation"]["action"] == "check"
    assert sum(request.path.startswith("/posts") for request in site.requests) == 5
    assert bench.ws.catalogue_path.read_bytes() == before
    assert bench.documents() == []
    assert not [path for path in bench.ws.home.glob("blobs/**/*") if path.is_file()]


def test_a_folder_lives_from_trial_to_removal(vouch, bench, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/bread.md").write_text(BREAD)
    options = "--tier", "standard", "--meets", "all", "--lacks", "cited", "--reason", "ours", "--yes"
    assert vouch("sources", "add", tmp_path / "notes", *options)["recommendation"]["action"] == "add"
    (row,) = vouch("sources", "list")
    assert (row["id"], row["enabled"], row["probation_until"]) == ("notes", False, "2026-06-03")
    assert "listed already" in vouch.attempt("sources", "add", tmp_path / "notes", "--yes").err

    bench.day(10)
    vouch("sources", "enable", "notes", "--reason", "looks fine")
    assert "20 days left" in vouch.attempt("sources", "list").out
    vouch("sources", "set", "notes", "--frequency", "weekly", "--end-probation")
    vouch("sources", "remove", "notes", "--reason", "moved")

    shown = vouch("sources", "show", "notes")
    assert (shown["status"], shown["checklist"]["cited"], shown["checklist"]["edited"]) == ("removed", False, True)
    assert [event["reason"] for event in shown["history"]] == ["moved", None, "looks fine", "ours"]
    assert "frequency: daily → weekly; probation ended" in vouch.attempt("sources", "show", "notes").out
    assert vouch("sources", "list") == []


def test_a_terminal_is_asked_the_checklist_and_then_to_confirm(vouch, site, monkeypatch):
    keys = io.StringIO("y\n" * 3 + "n\n" * 4 + "y\n")
    monkeypatch.setattr(keys, "isatty", lambda: True)
    monkeypatch.setattr("sys.stdin", keys)
    ended = vouch.attempt("sources", "add", site.serve_page("/bread", BREAD), "--tier", "standard", "--id", "bread")
    assert "Try it as untrusted" in ended.out
    assert sum(vouch("sources", "show", "bread")["checklist"].values()) == 3


def test_discovery_keeps_to_the_part_of_the_site_that_was_given(ws, site):
    head = f'<link rel="alternate" type="application/rss+xml" href="{serve_feed(site, "/rss", 2, "/blog")}">'
    for path in ("/blog", "/blog/1", "/manual/", "/shop/"):
        site.serve_page(path, CANAL, head=head)
    site.serve_page("/diary/", CANAL)
    serve_feed(site, "/diary/index.xml", 1, "/diary")
    site.serve("/robots.txt", f"Sitemap: {site.url}/map.xml")
    site.serve("/map.xml", f"<urlset><url><loc>{site.url}/manual/a</loc></url></urlset>")
    assert found(ws, f"{site.url}/blog") == ("feed", "/rss")
    assert found(ws, f"{site.url}/blog/1") == ("page", "/blog/1")
    assert found(ws, f"{site.url}/diary/") == ("feed", "/diary/index.xml")
    assert found(ws, f"{site.url}/manual/") == ("sitemap", "/map.xml")
    assert found(ws, f"{site.url}/map.xml") == ("sitemap", "/map.xml")
    assert found(ws, f"{site.url}/shop/") == ("site", "/shop/")


def test_what_cannot_be_read_is_added_only_by_force(vouch, site):
    ended = vouch.attempt("sources", "add", f"{site.url}/lost", "--yes")
    assert (ended.status, "404" in ended.err, vouch("sources", "list")) == (1, True, [])
    assert vouch("sources", "add", f"{site.url}/lost", "--yes", "--force")["added"]


def test_wrong_options_and_blocked_addresses_make_no_request(vouch, site):
    for wrong in ("--tier=gold", "--kind=added", "--id=added", "--frequency=often", "--meets=edited"):
        assert vouch.attempt("sources", "add", site.url, wrong).status == 2
    assert vouch("sources", "add", site.url, "--tier", "blocked", "--id", "no", "--yes")["added"]
    assert "blocked" in vouch.attempt("sources", "add", f"{site.url}/page").err
    assert vouch.attempt("sources", "enable", "no").status == 2
    assert site.requests == []


@pytest.mark.parametrize(
    ("reasons", "action"),
    [
        ([None] * 5, "add"),
        ([Reason.BIAS] + [None] * 4, "add"),
        ([Reason.BIAS, Reason.CONTRADICTED, None], "lower"),
        ([Reason.INJECTION] + [None] * 4, "decline"),
        ([], "decline"),
    ],
)
def test_the_recommendation_follows_a_pattern_and_not_one_flag(reasons, action):
    sample = Sample(tuple(Sampled("", decision=Outcome.HOLD if why else Outcome.ADMIT, reason=why) for why in reasons))
    answers = dict.fromkeys(["edited", "named", "cited", "established"], True)
    assert recommend(Tier.STANDARD, sample, answers).action == action


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_opml_becomes_proposed_sources_once(vouch, bench, tmp_path, encoding):
    bench.blocked = ["farm.example"]
    bench.write_catalogue()
    (file := tmp_path / "feeds.opml").write_bytes(OPML.encode(encoding))
    planned = vouch("sources", "import", file, "--dry-run")
    assert vouch("sources", "list") == []

    done = vouch("sources", "import", file)

    assert done["added"] == planned["added"]
    assert [(each["url"], each["name"], each["category"]) for each in done["added"]] == [
        ("https://sky.example/feed?a=1&copy=2", "Café & stars &word;", "sky"),
        ("http://rocks.example/rss.xml", "Rocks", "science"),
    ]
    assert {(row["kind"], row["tier"], row["enabled"]) for row in vouch("sources", "list")} == {
        ("feed", "untrusted", False)
    }
    assert [each["why"] for each in done["skipped"]] == ["it repeats sky", "it is blocked"]
    vouch("sources", "remove", "rocks")
    assert vouch("sources", "import", file)["added"] == []


def test_bookmarks_become_pages_under_their_folders(vouch, tmp_path):
    (file := tmp_path / "bookmarks.html").write_text(BOOKMARKS)
    done = vouch("sources", "import", file)
    assert [(each["id"], each["name"], each["category"]) for each in done["added"]] == [
        ("locks-gates", "Gates", "boats"),
        ("locks-gates-2", "More gates", None),
    ]
    assert len(done["skipped"]) == 2
    assert "secret" not in str(done)
    file.write_text("Just a note.")
    assert vouch.attempt("sources", "import", file).status == 2


def test_only_an_admin_changes_sources_and_only_those_they_may_see(bench, ws, tmp_path):
    bench.add_source("private", "https://a.example/", readers=["bo"])
    reviewer, admin = User("bo", Role.REVIEWER), User("al", Role.ADMIN)
    for forbidden in (
        lambda: changes.change_source(ws, reviewer, "private", {"enabled": False}),
        lambda: changes.remove_source(ws, reviewer, "private"),
        lambda: new_sources.try_source(ws, reviewer, str(tmp_path), {}),
        lambda: new_sources.import_sources(ws, reviewer, tmp_path),
        lambda: new_sources.try_source(ws, admin, str(tmp_path), {}),
    ):
        with pytest.raises(ForbiddenError):
            forbidden()
    with pytest.raises(NotFoundError):
        changes.change_source(ws, admin, "private", {"readers": None})
    assert [len(changes.list_sources(ws, user)) for user in (admin, reviewer, OPERATOR)] == [0, 1, 1]


@pytest.mark.parametrize("kind", ["site", "sitemap"])
def test_a_site_is_sized_from_a_few_of_its_pages(vouch, bench, site, kind):
    pages = [site.serve_page(f"/guide/{n}", (BREAD, CANAL, LIGHTHOUSE)[n % 3]) for n in range(20)]
    url = site.serve_page("/guide/", CANAL, extra="".join(f"<a href='{page}'>More</a>" for page in pages))
    if kind == "sitemap":
        site.serve("/sitemap.xml", f"<urlset>{''.join(f'<url><loc>{page}</loc></url>' for page in pages)}</urlset>")
    tried = vouch("sources", "add", url)
    sample = tried["sample"]
    assert (tried["kind"], len(sample["documents"])) == (kind, 5)
    assert (sample["size"], sample["at_least"]) == ((21, True) if kind == "site" else (20, False))
    assert bench.documents() == []


def test_a_folder_of_ones_own_is_standard_with_no_questions_asked(vouch, tmp_path):
    (notes := tmp_path / "notes").mkdir()
    (notes / "bread.md").write_text(BREAD)
    tried = vouch("sources", "add", notes)
    assert (tried["tier"], tried["recommendation"]["action"]) == ("standard", "add")
    assert vouch("sources", "add", notes, "--tier", "verified")["recommendation"]["action"] == "check"


def test_every_fetch_is_shown_unless_a_limit_is_given(vouch, bench):
    bench.add_folder("notes", {})
    for day in range(22):
        fetch_sources(bench.day(day).ws, ["notes"], f"run-{day}")
    fetches = vouch("sources", "show", "notes")["fetches"]
    assert len(fetches) == 22
    assert vouch("sources", "show", "notes", "--limit", 2)["fetches"] == fetches[:2]


def test_a_trial_tells_supported_claims_from_those_with_no_evidence(vouch, bench, tmp_path):
    bench.add_folder("almanac", {"light.md": LIGHTHOUSE})
    bench.run()
    (notes := tmp_path / "notes").mkdir()
    (notes / "day.md").write_text("The ferry left at dawn. The Corran Light was first lit in 1874.")
    (tried,) = vouch("sources", "add", notes)["sample"]["documents"]
    assert (tried["claim_count"], tried["supported_count"], tried["contradicted_count"]) == (2, 1, 0)
