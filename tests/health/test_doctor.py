import errno
import gzip
import json
import shutil
import tempfile
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from support.shelf import shelve
from support.site import Reply, html_page
from support.texts import BREAD
from vouch.intake.fetcher import fetch_sources

SITEMAP = '<?xml version="1.0"?><urlset><url><loc>/bread</loc></url></urlset>'


def feed(*links):
    items = "".join(f"<item><title>Post {n}</title><link>{link}</link></item>" for n, link in enumerate(links))
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Posts</title>{items}</channel></rss>'


def atom(entry_id):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>{entry_id}</id><title>Tides</title></entry></feed>'


@pytest.fixture
def doctor(vouch):
    def examine(*words):
        ended = vouch.attempt("doctor", "--json", *words)
        report = json.loads(ended.out)
        checks = {check["name"]: SimpleNamespace(**check) for check in report["checks"]}
        failed = {name for name, check in checks.items() if check.status == "failed"}
        assert (ended.status, report["ok"]) == ((1, False) if failed else (0, True))
        assert all(check.next_step for check in checks.values() if check.status in ("failed", "warning"))
        return checks, failed

    return examine


def tamper(ws, script):
    with closing(ws.store.engine.raw_connection()) as connection:
        if not ws.settings.database_url:
            connection.execute("PRAGMA foreign_keys = OFF")
        connection.execute(script)
        connection.commit()
    ws.store.close()  # No later write may get that connection.


def test_a_new_workspace_passes_and_downloads_no_model(bench, doctor, tmp_path):
    bench.set(model_cache=tmp_path / "models")
    checks, failed = doctor()
    assert not failed
    assert checks["models"].status == checks["catalogue"].status == "warning"
    assert not (tmp_path / "models").exists()


def test_a_workspace_in_use_passes(bench, doctor):
    shelve(bench, "bread", BREAD)
    checks, failed = doctor("--offline")
    assert not failed
    assert checks["index"].detail.startswith("1 document served")
    assert "embedding" not in checks["models"].detail


def test_each_check_is_one_line(vouch, ws):
    ws.catalogue_path.write_text("sources:\n  - id: one\n  - id: two\n")
    ended = vouch.attempt("doctor")
    *lines, _, summary = ended.out.splitlines()
    assert ended.status == 1 and "failed: 1" in summary
    assert all(line.split()[0] in ("ok", "warning", "failed", "skipped") for line in lines)
    assert all(word in lines[1] for word in ("failed", "catalogue", "'one'", "'two'", "Correct it"))


@pytest.mark.sqlite
def test_no_workspace_is_a_usage_error(vouch, tmp_path):
    assert vouch.attempt("doctor", "--home", tmp_path / "nowhere").status == 2
    assert not (tmp_path / "nowhere").exists()


def test_wrong_settings_fail_once_and_skip_what_needs_them(ws, doctor):
    (ws.home / "vouch.toml").write_text("timezone = 'UTC'")
    checks, failed = doctor()
    assert failed == {"settings"} and "time_zone" in checks["settings"].detail
    assert (checks["store"].status, checks["workspace"].status) == ("skipped", "ok")


def test_a_workspace_that_cannot_be_written_fails(doctor, monkeypatch):
    def refuse(**_):  # File modes would not stop a suite that runs as root.
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    assert doctor()[1] == {"workspace"}


@pytest.mark.parametrize(("setting", "check"), [("blob_url", "raw bytes"), ("database_url", "store")])
def test_storage_at_an_unusable_url_fails(bench, doctor, setting, check):
    bench.set(**{setting: "unknown://place"})
    checks, failed = doctor()
    assert failed == {check} and setting in checks[check].detail


def test_a_full_disk_fails(doctor, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 << 20))
    assert doctor()[1] == {"disk"}


@pytest.mark.sqlite
def test_a_file_that_is_no_store_fails(ws, doctor):
    ws.store.close()
    (ws.home / "vouch.db").write_text("Not a database. " * 100)
    checks, failed = doctor()
    assert failed == {"store"} and checks["audit"].status == checks["sources"].status == "skipped"


@pytest.mark.sqlite
def test_damaged_pages_fail(bench, ws, doctor):
    shelve(bench, "bread", BREAD)
    ws.store.close()
    data = (ws.home / "vouch.db").read_bytes()
    (ws.home / "vouch.db").write_bytes(data[: len(data) // 2].ljust(len(data), b"\x07"))
    assert "store" in doctor("--offline")[1]


@pytest.mark.sqlite
def test_a_lost_store_is_not_replaced_by_an_empty_one(ws, doctor):
    ws.blobs.put(b"kept")
    ws.store.close()
    (ws.home / "vouch.db").unlink()
    assert doctor()[1] == {"store"}
    assert not (ws.home / "vouch.db").exists()


@pytest.mark.parametrize(
    ("script", "check", "cause"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "store", "newer Vouch"),
        pytest.param("UPDATE served SET decision_id = 999", "store", "`served`", marks=pytest.mark.sqlite),
        ("UPDATE marks SET value = '99:x' WHERE name = 'audit_head'", "audit", "removed"),
        ("DELETE FROM vectors", "index", "no vector"),
        pytest.param(
            "INSERT INTO keywords(keywords) VALUES ('delete-all')", "index", "keyword", marks=pytest.mark.sqlite
        ),
        pytest.param("DELETE FROM keywords", "index", "keyword", marks=pytest.mark.postgresql),
        pytest.param("DELETE FROM meanings", "index", "no vector", marks=pytest.mark.postgresql),
        pytest.param(
            "UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'ix_keywords_words'::regclass",
            "store",
            "`ix_keywords_words` is invalid",
            marks=pytest.mark.postgresql,
        ),
    ],
)
def test_changes_made_outside_vouch_fail(bench, doctor, script, check, cause):
    shelve(bench, "bread", BREAD)
    tamper(bench.ws, script)
    checks, failed = doctor("--offline")
    assert check in failed and cause in checks[check].detail


def test_a_new_embedding_model_only_awaits_a_run(bench, doctor):
    shelve(bench, "bread", BREAD)
    bench.set(embedding_model="example/another")
    checks, failed = doctor("--offline")
    assert not failed and checks["index"].status == "warning"


def test_missing_raw_bytes_fail(bench, doctor):
    bench.add_folder("notes", {"bread.md": BREAD})
    fetch_sources(bench.ws, ["notes"], "run")
    assert doctor()[0]["raw bytes"].detail == "1 file, none missing."
    shutil.rmtree(bench.ws.home / "blobs")
    checks, failed = doctor()
    assert failed == {"raw bytes"} and bench.document("bread.md").id in checks["raw bytes"].detail


@pytest.mark.parametrize("flags", [(), ("--models",)])
def test_a_missing_model_folder_fails(bench, doctor, tmp_path, flags):
    bench.set(embedding_model=str(tmp_path / "absent"))
    assert doctor(*flags)[1] == {"models"}


def test_sound_sources_pass_with_one_request_each_and_nothing_stored(bench, doctor, site):
    bench.add_source("page", site.serve_page("/bread", BREAD))
    bench.add_source("site", site.serve_page("/docs/", BREAD), "site")
    bench.add_source("feed", site.serve("/feed", feed(f"{site.url}/post")), "feed")
    bench.add_source("map", site.serve("/map.xml", SITEMAP), "sitemap")
    bench.add_source("zipped", site.serve("/map.gz", gzip.compress(SITEMAP.encode())), "sitemap")
    bench.add_source("papers", site.serve("/api/query", atom("urn:paper")) + "?search_query=cat:cs.CL", "arxiv")
    bench.add_folder("notes", {"bread.md": BREAD})
    checks, _ = doctor()
    assert {checks[f"source {name}"].status for name in bench.sources} == {"ok"}
    paths = sorted(request.path.partition("?")[0] for request in site.requests)
    assert paths == ["/api/query", "/bread", "/docs/", "/feed", "/map.gz", "/map.xml", "/robots.txt"]
    assert not bench.documents() and not (bench.ws.home / "blobs").exists()


@pytest.mark.parametrize(
    ("kind", "body", "status", "cause"),
    [
        ("page", "Nothing here", 404, "404"),
        ("page", feed(), 200, "kind: feed"),
        ("site", SITEMAP, 200, "kind: sitemap"),
        ("feed", SITEMAP, 200, "kind: sitemap"),
        ("feed", html_page(BREAD), 200, "not an RSS"),
        ("sitemap", html_page(BREAD), 200, "not a sitemap"),
        ("sitemap", SITEMAP.replace("/bread", "https://moved.example/bread"), 200, "`allow`"),
        ("page", html_page("# Page not found\n\nSorry."), 200, "in place of the document"),
        ("arxiv", atom("https://papers.example/api/errors#bad_id"), 200, "refused the query"),
    ],
    ids=range(9),
)
def test_a_source_that_is_not_what_it_claims_fails_alone(bench, doctor, site, kind, body, status, cause):
    bench.add_source("wrong", site.serve("/wrong", body, status) + "?search_query=a", kind)
    bench.add_source("right", site.serve_page("/right", BREAD))
    checks, failed = doctor()
    assert failed == {"source wrong"}
    assert cause in checks["source wrong"].detail + checks["source wrong"].next_step


def test_a_feed_whose_articles_are_out_of_scope_is_told_what_to_allow(bench, doctor, site, other_site):
    url = site.serve("/feed", feed(f"{other_site.url}/post"))
    bench.add_source("narrow", url, "feed")
    bench.add_source("allowed", url, "feed", allow=[other_site.url])
    checks, failed = doctor()
    assert not failed and not other_site.requests
    assert other_site.url in checks["source narrow"].next_step and checks["source allowed"].status == "ok"


def test_all_takes_in_disabled_sources_but_never_blocked_ones(bench, doctor, site, other_site):
    bench.blocked = ["127.0.0.2"]
    bench.add_source("off", site.serve_page("/off", BREAD), enabled=False)
    bench.add_source("tier", site.serve_page("/bad/page", BREAD), "site", tier="blocked")
    bench.add_source("host", other_site.serve_page("/page", BREAD))
    doctor()
    assert not site.requests
    assert doctor("--all")[0]["source off"].status == "ok"
    assert [request.path for request in site.requests] == ["/robots.txt", "/off"] and not other_site.requests


def test_offline_requests_nothing_and_still_checks_folders(bench, doctor, site):
    bench.add_source("page", site.serve_page("/bread", BREAD))
    bench.add_source("unmounted", bench.folder / "absent", "folder")
    checks, failed = doctor("--offline")
    assert failed == {"source unmounted"} and checks["sources"].status == "skipped" and not site.requests


def test_robots_and_pauses_are_respected(bench, doctor, site, other_site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /")
    bench.add_source("closed", site.serve_page("/bread", BREAD))
    bench.add_source("busy", other_site.serve("/busy", "", 429, retry_after="600"))
    for _ in range(2):
        checks, failed = doctor()
        assert failed == {"source closed"} and checks["source busy"].status == "warning"
    assert (site.statuses("/bread"), other_site.statuses("/busy")) == ([], [429])


def test_sources_are_asked_at_the_same_time(bench, doctor, site, other_site):
    both = threading.Barrier(2, timeout=30)

    def reply(_):
        both.wait()
        return Reply(html_page(BREAD))

    for name, server in (("one", site), ("two", other_site)):
        server.routes["/page"] = reply
        bench.add_source(name, f"{server.url}/page")
    assert not doctor()[1]
