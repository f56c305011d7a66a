"""A document's identity, and what was decided about it, outlive its address."""

import mailbox
import shutil

import pytest

from support.texts import BREAD, CANAL, LIGHTHOUSE, ORCHARD
from support.traces import traces
from vouch.intake import extraction
from vouch.records import Status

WHY = "--reason", "On request."
FILES = {"light.md": LIGHTHOUSE, "bread.md": BREAD, "canal.md": CANAL, "orchard.md": ORCHARD}


def served(bench):
    return [each.url.rpartition("/")[2] for each in bench.documents() if each.served_version]


def ids(bench):
    return sorted(each.id for each in bench.documents())


@pytest.fixture
def decided(bench, vouch):
    """A folder with a purged, a withdrawn, a rejected and a served file."""
    folder = bench.add_folder("notes", FILES, tier="standard")
    bench.run()
    vouch("withdraw", folder / "light.md", "--purge", *WHY)
    vouch("withdraw", folder / "bread.md", *WHY)
    vouch("review", "reject", folder / "canal.md", *WHY)
    return folder


def test_a_moved_folder_keeps_its_decisions_though_files_changed_on_the_way(bench, vouch, decided):
    before, moved = ids(bench), decided.rename(decided.with_name("moved"))
    for name in ("light.md", "bread.md", "orchard.md"):
        (moved / name).write_text(f"The Corran file {name} was written anew.")
    bench.add_source("notes", moved, "folder", "standard")
    assert bench.run().documents["new"] == 0
    assert (ids(bench), served(bench), bench.document("moved/orchard.md").version) == (before, ["orchard.md"], 2)
    assert vouch("search", "written anew")[0]["url"] == (moved / "orchard.md").as_uri()


@pytest.mark.sqlite
def test_renamed_files_keep_their_decisions_and_a_purged_one_leaves_no_trace(bench, vouch, decided):
    before = ids(bench)
    (decided / "old").mkdir()
    for name in FILES:
        (decided / name).rename(decided / "old" / f"kept-{name}")
    bench.run()
    assert (ids(bench), served(bench)) == (before, ["kept-orchard.md"])
    assert {each.version for each in bench.documents()} == {1}
    assert traces(bench.ws.home, "Corran") + traces(bench.ws.home, "kept-light") == []
    vouch("reinstate", decided / "old" / "kept-bread.md")
    assert served(bench) == ["kept-bread.md", "kept-orchard.md"]


@pytest.mark.sqlite
def test_a_restore_under_another_home_keeps_the_decisions_on_a_relative_folder(bench, vouch, tmp_path):
    (notes := bench.ws.home / "notes").mkdir()
    for name, text in FILES.items():
        (notes / name).write_text(text)
    bench.add_source("notes", "notes", "folder", "standard")
    bench.run()
    vouch("withdraw", notes / "light.md", "--purge", *WHY)
    vouch("backup", tmp_path / "backup.tar.gz")
    there = "--home", tmp_path / "elsewhere"
    vouch("restore", tmp_path / "backup.tar.gz", *there)
    shutil.copytree(notes, tmp_path / "elsewhere" / "notes")
    (tmp_path / "elsewhere" / "notes" / "light.md").write_text(f"{LIGHTHOUSE} It is painted white.")
    assert vouch("run", "--until", "index", *there)["documents"] == {
        "new": 0,
        "changed": 0,
        "unchanged": 3,
        "failed": 0,
        "gone": 0,
    }
    assert sorted(each["id"] for each in vouch("docs", "list", *there)) == ids(bench)


def test_a_withdrawn_file_that_is_renamed_and_edited_stays_out_but_a_later_like_one_is_new(bench, decided):
    (decided / "bread.md").unlink()
    (decided / "loaf.md").write_text(BREAD.replace("six hours", "seven hours"))
    bench.run()
    assert bench.document("loaf.md").status is Status.WITHDRAWN
    (decided / "loaf.md").unlink()
    bench.run()
    (decided / "rye.md").write_text(BREAD.replace("six hours", "nine hours"))
    bench.run()
    assert served(bench) == ["orchard.md", "rye.md"]


def test_copies_of_what_was_taken_out_do_not_come_in_through_another_source(bench, vouch, decided):
    bench.add_folder("other", FILES, tier="standard")
    bench.run()
    others = {each.url.rpartition("/")[2]: each.reason for each in bench.documents() if each.source == "other"}
    assert others == {"bread.md": "removed_before", "canal.md": "removed_before", "orchard.md": None}
    vouch("review", "approve", bench.folder / "other" / "bread.md")
    assert vouch.finds("sourdough", "starter")
    (loose := bench.folder / "loose.md").write_text(LIGHTHOUSE)
    vouch.attempt("add", loose)
    assert "purged" in bench.document("loose.md").last_error
    assert not vouch.finds("Corran Light", "Corran")


def test_a_purged_file_is_known_by_its_bytes_when_extraction_has_changed(bench, decided, monkeypatch):
    finish = extraction.finish
    monkeypatch.setattr(extraction, "finish", lambda c, *rest: finish(type(c)(c.title, c.text.upper()), *rest))
    (decided / "light.md").rename(decided / "tower.md")
    assert bench.run().documents["new"] == 0


def test_a_new_file_at_an_old_name_is_a_document_of_its_own(bench, fetch, text_of):
    folder = bench.add_folder("f", {"a.md": BREAD})
    fetch()
    first = bench.document("a.md").id
    for old, new in ("ab", "ba", "ab"):
        (folder / f"{old}.md").rename(folder / f"{new}.md")
        assert (fetch().unchanged, bench.document(f"{new}.md").id) == (1, first)
    (folder / "a.md").write_text(CANAL)
    assert (fetch().new, fetch().unchanged) == (1, 2)
    assert (text_of("a.md"), text_of("b.md"), bench.document("b.md").id) == (CANAL, BREAD, first)


def test_a_title_that_was_the_files_name_follows_it(bench, fetch):
    folder = bench.add_folder("f", {"draft.txt": "Hemp rope shrinks when it is wet."})
    fetch()
    (folder / "draft.txt").rename(folder / "rope.txt")
    fetch()
    assert [(each.title, each.version) for each in bench.documents()] == [("rope", 2)]


def test_the_messages_of_a_renamed_mailbox_keep_their_ids(bench, fetch):
    folder = bench.add_folder("f", {})
    box = mailbox.mbox(folder / "in.mbox")
    for number, text in enumerate(("Hemp rope shrinks.", "Tar keeps water out.", "Flax is stronger.")):
        box.add(f"From: kim@example.org\nSubject: Rope\nMessage-ID: <{number}@example.org>\n\n{text}\n")
    box.close()
    fetch()
    before = ids(bench)
    (folder / "in.mbox").rename(folder / "archive.mbox")
    assert (fetch().unchanged, ids(bench)) == (3, before)
    assert all("archive.mbox#" in each.url for each in bench.documents())


def test_a_widened_source_does_not_take_one_file_for_another(bench, fetch):
    folder = bench.add_folder("f", {"README.md": BREAD})
    (folder / "docs").mkdir()
    (folder / "docs" / "README.md").write_text(CANAL)
    bench.add_source("f", folder / "docs", "folder")
    fetch()
    bench.add_source("f", folder, "folder")
    report = fetch()
    assert (report.new, report.unchanged) == (1, 1)
