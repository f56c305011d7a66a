"""Two machines with one store, each with its own sources.yml."""

from contextlib import ExitStack, closing

import pytest

from vouch.catalogue import replication
from vouch.catalogue.editor import editing
from vouch.catalogue.sync import Author, sync
from vouch.errors import UsageError
from vouch.health.doctor.checks import Options, examine
from vouch.store import marks
from vouch.workspace import create_workspace, open_workspace

ONE = "# Ours.\nsources:\n  - {id: one, url: notes, kind: folder, tier: standard}\n"
TWO = "  - {id: two, url: 'https://two.example/', kind: page, tier: standard}\n"
THREE = TWO.replace("two", "three")


@pytest.fixture
def machine(tmp_path, database_url):
    url = database_url or f"sqlite:///{tmp_path / 'shared.db'}"

    def join(name, catalogue=None):
        ws = create_workspace(tmp_path / name, database_url=url)
        stack.enter_context(closing(ws.store))
        if catalogue:
            ws.catalogue_path.write_text(catalogue)
        return ws

    with ExitStack() as stack:
        yield join


@pytest.fixture
def pair(machine):
    first, second = machine("first", ONE), machine("second")
    sync(first), sync(second)
    return first, second


def ids(ws, strict=True):
    return [source.id for source in sync(ws, strict).sources]


def test_a_new_machine_takes_the_catalogue_with_its_comments(pair):
    assert ids(pair[1]) == ["one"] and pair[1].catalogue_path.read_text() == ONE


def test_a_machine_that_came_first_with_nothing_does_not_stand_in_the_way(machine):
    early = machine("early")
    assert ids(early) == []
    assert ids(machine("late", ONE)) == ids(early) == ["one"]


def test_an_edit_and_its_undoing_reach_the_other_machine(pair):
    first, second = pair
    second.catalogue_path.write_text(ONE + TWO)
    assert ids(second) == ids(first) == ["one", "two"]
    first.catalogue_path.write_text(ONE)
    assert ids(first) == ids(second) == ["one"]


def test_a_command_on_another_machine_keeps_relative_folders_where_they_were(pair):
    first, second = pair
    with editing(second, Author("ana")) as editor:
        editor.change(editor.catalogue.sources[0], {"enabled": False})
    (source,) = sync(first).sources
    assert not source.enabled and source.url == (first.home / "notes").as_uri()


def test_machines_that_agree_change_nothing(pair):
    def generation():
        with pair[0].store.read() as db:
            return marks.generation(db)

    before = generation()
    for ws in (*pair, *pair):
        sync(ws)
    assert generation() == before


def test_crossed_edits_are_both_kept_until_someone_merges_them(pair):
    first, second = pair
    second.catalogue_path.write_text(ONE + THREE)
    first.catalogue_path.write_text(ONE + TWO)
    sync(first)
    with pytest.raises(UsageError, match="also changed on another machine"):
        sync(second)
    assert ids(second, strict=False) == ids(first) == ["one", "two"]
    assert (second.catalogue_path.read_text(), (second.home / replication.THEIRS).read_text()) == (
        ONE + THREE,
        ONE + TWO,
    )

    second.catalogue_path.write_text(ONE + TWO + THREE)
    (second.home / replication.THEIRS).unlink()
    assert ids(second) == ids(first) == ["one", "two", "three"]


def test_a_machine_that_joins_with_an_old_file_overwrites_nothing(pair, machine):
    stale = machine("stale", "sources:\n" + THREE)
    with pytest.raises(UsageError, match="give up"):
        sync(stale)
    assert ids(pair[0]) == ["one"]
    stale.catalogue_path.unlink()
    assert ids(stale) == ["one"] and not (stale.home / replication.THEIRS).exists()


def test_a_wrong_file_is_wrong_everywhere_and_can_be_mended_anywhere(pair):
    first, second = pair
    first.catalogue_path.write_text(ONE + "  - {id: broken}\n")
    for ws in pair:
        with pytest.raises(UsageError, match="broken"):
            sync(ws)
    second.catalogue_path.write_text(ONE)
    assert ids(second) == ids(first) == ["one"]


def test_a_machine_needs_no_init_to_join(pair, tmp_path, monkeypatch):
    monkeypatch.setenv("VOUCH_DATABASE_URL", pair[0].settings.database_url)
    with closing((joined := open_workspace(tmp_path / "fresh")).store):
        assert ids(joined) == ["one"]


def test_the_doctor_examines_the_shared_catalogue(pair, tmp_path, monkeypatch):
    monkeypatch.setenv("VOUCH_DATABASE_URL", pair[0].settings.database_url)
    results = examine(tmp_path / "fresh", Options(offline=True, include_disabled=False, load_models=False))
    assert next(result for name, result in results if name == "catalogue").detail == "1 source, 1 enabled."


def test_init_after_deleting_the_file_takes_the_shared_catalogue(pair):
    first, second = pair
    before = sync(second).sources
    second.catalogue_path.unlink()
    create_workspace(second.home, database_url=second.settings.database_url).store.close()
    assert before and sync(second).sources == sync(first).sources == before
