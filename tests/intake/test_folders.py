import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import text

from support.attempts import attempts_of
from vouch.cli.main import main
from vouch.intake.fetcher import fetch_sources
from vouch.intake.kinds import folder as folder_kind
from vouch.records import Content, Status, Tier
from vouch.store.documents import documents, versions
from vouch.store.intake import fetches

ROPE, TAR = "Hemp rope shrinks when it is wet.", "Tar keeps water out of rope."


def counts(report):
    return {name: count for name, count in vars(report).items() if count and name != "failures"}


def test_files_are_new_changed_unchanged_gone_and_back(bench, fetch):
    folder = bench.add_folder("f", {"a.txt": ROPE, "b.txt": TAR, "empty.txt": "", "logo.png": b"\0", ".hidden": TAR})
    assert counts(fetch()) == {"new": 2, "failed": 1}
    (folder / "a.txt").write_text(ROPE + " Flax does too.")
    (folder / "b.txt").unlink()
    (folder / "empty.txt").unlink()
    assert counts(fetch()) == {"changed": 1, "gone": 2}
    (folder / "b.txt").write_text(TAR)
    assert counts(fetch()) == {"unchanged": 2}
    assert (bench.document("b.txt").status, bench.document("b.txt").version) == (Status.UNDECIDED, 1)
    with bench.ws.store.read() as db:
        assert [run.outcome for run in fetches.history_of(db, "f")] == ["partial", "succeeded", "succeeded"]
        assert len(attempts_of(db, "f")) == 8


def test_a_missing_folder_is_a_failure_and_removes_nothing(bench, fetch, capsys):
    folder = bench.add_folder("f", {"a.txt": ROPE})
    fetch()
    folder.rename(folder.with_name("away"))
    assert counts(fetch()) == {"failed": 1} and bench.document("a.txt").status is Status.UNDECIDED
    assert main(["sources", "list", "--json", "--home", str(bench.ws.home)]) == 0
    assert "cannot be read" in json.loads(capsys.readouterr().out)[0]["last_error"]


def test_links_out_of_the_folder_pipes_and_large_files_are_not_read(bench, fetch):
    folder = bench.set(max_document_mb=0.001).add_folder("f", {"a.txt": ROPE, "big.txt": TAR * 100})
    (outside := bench.folder / "outside.txt").write_text(TAR)
    (folder / "link.txt").symlink_to(outside)
    (folder / "up").symlink_to(bench.folder)
    os.mkfifo(folder / "pipe")
    assert counts(fetch()) == {"new": 1, "failed": 2}
    assert "max_document_mb" in bench.document("big.txt").last_error


def test_settled_files_are_not_read_again(bench, fetch, monkeypatch):
    monkeypatch.setattr(folder_kind, "_SETTLED_NS", -1)
    bench.add_folder("f", {"a.txt": ROPE, "empty.txt": ""})
    fetch()
    monkeypatch.setattr(folder_kind, "read_file", lambda path, _: pytest.fail(f"{path} was read again"))
    assert counts(fetch()) == {"unchanged": 1, "failed": 1}


def test_an_unchanged_folder_loads_no_parser_and_no_web_client(bench, fetch):
    bench.add_folder("f", {"a.html": f"<html><p>{ROPE}"})
    fetch()
    script = (
        "import sys; from vouch.workspace import open_workspace; from vouch.intake.fetcher import fetch_sources;"
        "print(fetch_sources(open_workspace(sys.argv[1]), ['f'], 'r').unchanged,"
        "{'trafilatura', 'httpx', 'lxml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, bench.ws.home], text=True) == "1 set()\n"


def test_an_edit_outlives_an_unchanged_file_and_a_tombstone_outlives_a_changed_one(bench, ws, fetch, text_of):
    folder = bench.add_folder("f", {"a.txt": ROPE, "b.txt": TAR})
    fetch()
    edited, withdrawn = bench.document("a.txt"), bench.document("b.txt")
    with ws.store.write() as db:
        arrival = versions.Arrival(edited.url, ws.now(), edited_by="kim")
        versions.add(db, edited.id, Content("Rope", "Edited."), Tier.VERIFIED, arrival)
        documents.set_state(db, withdrawn.id, "withdrawn", ws.now())
    (folder / "a.txt").write_text(ROPE + "\r\n")
    (folder / "b.txt").write_text("Something else.")
    assert counts(fetch()) == {"unchanged": 1}
    assert (text_of("a.txt"), text_of("b.txt")) == ("Edited.", TAR)


def test_cleaning_hidden_text_makes_a_version_only_after_a_stop_for_injection(bench, ws, fetch):
    folder = bench.add_folder("f", {"a.md": f"{ROPE}<!-- one -->"})
    fetch()
    (folder / "a.md").write_text(f"{ROPE}<!-- two -->")
    assert counts(fetch()) == {"unchanged": 1}
    with ws.store.write() as db:
        db.execute(text("UPDATE versions SET status = 'rejected', reason = 'injection'"))
    (folder / "a.md").write_text(ROPE)
    assert counts(fetch()) == {"changed": 1}


def test_copies_point_at_the_first_and_follow_changes(bench, ws, fetch):
    def links():
        with ws.store.read() as db:
            return list(db.scalars(text("SELECT duplicate_of FROM documents ORDER BY url")))

    folder = bench.add_folder("f", dict.fromkeys(("a.txt", "b.txt", "c.txt"), ROPE))
    fetch()
    a, b, _ = (document.id for document in bench.documents())
    assert links() == [None, a, a]
    (folder / "a.txt").write_text(TAR)
    fetch()
    assert links() == [None, None, b]


def test_overlapping_runs_store_each_version_once(bench, ws):
    bench.add_folder("f", {f"{number}.txt": f"Rope number {number}." for number in range(30)})
    with ThreadPoolExecutor(3) as pool:
        reports = list(pool.map(lambda run: fetch_sources(ws, ["f"], run), "abc"))
    assert sum(report.new for report in reports) == 30 and {doc.version for doc in bench.documents()} == {1}


def test_a_folder_that_loses_everything_has_failed_until_an_operator_confirms_it(bench, vouch, fetch):
    folder = bench.add_folder("f", {f"{number}.txt": f"Rope number {number}." for number in range(3)})
    fetch()
    assert vouch.attempt("sources", "confirm-loss", "f").status == 1
    folder.rename(folder.with_name("unplugged"))
    folder.mkdir()
    assert counts(fetch()) == counts(fetch()) == {"failed": 1}
    (source,) = vouch("health")["sources"]
    assert not source["reachable"] and "confirm-loss" in source["advice"]
    assert {document.status for document in bench.documents()} == {Status.UNDECIDED}
    vouch("sources", "confirm-loss", "f")
    fetch()
    assert {document.status for document in bench.documents()} == {Status.GONE}
    assert vouch("sources", "list")[0]["last_error"] is None


def test_a_workspace_and_its_exports_are_no_part_of_a_folder(bench, vouch, fetch):
    home = bench.ws.home
    (bench.folder / "a.txt").write_text(ROPE)
    (home / "mine.txt").write_text(TAR)
    (bench.folder / "settings.txt").symlink_to(home / "vouch.toml")
    for name, url in {"around": bench.folder, "itself": home, "within": home / "wiki"}.items():
        bench.add_source(name, url, "folder")
    (home / "wiki").mkdir()
    bench.run(until="wiki")
    vouch("export", bench.folder / "exported")
    assert any((home / "wiki").iterdir())
    fetch()
    found = [(each.source, each.url.rpartition("/")[2]) for each in bench.documents()]
    assert found == [("around", "a.txt"), ("around", "mine.txt"), ("itself", "mine.txt")]
