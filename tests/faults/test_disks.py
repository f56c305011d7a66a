"""A disk that is full or read-only, and files that are lost or damaged."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from faults.child import fill_disk, kill, obey_permissions
from faults.state import differences, half_written, state_of
from faults.world import ACTS
from vouch.models.cache import GRAPH, MANIFEST, TOKENIZER, folder_of
from vouch.models.engine import Task
from vouch.settings import Settings
from vouch.warehouse import builds


def assert_names(ended, *words):
    assert ended.status == 1 and "Traceback" not in ended.err, ended.err
    assert all(word in ended.err for word in words), ended.err


def used_home(world):
    """A copy must be able to write once, to note its catalogue's new place."""
    home = world.copy(world.clean["purge"].before)
    assert world.vouch(home, "search", "sourdough").status == 0
    return home


@pytest.mark.parametrize("act", ACTS)
def test_a_disk_that_fills_halfway_is_named_and_nothing_is_lost(world, act):
    (ended,) = world.strike(act, fill_disk, world.clean[act].writes // 2 + 1)
    assert_names(ended, "disk")


@pytest.mark.parametrize("command", ["search", "ask"])
def test_reading_goes_on_while_the_disk_is_full(world, command):
    home = used_home(world)
    ended = world.vouch(home, command, "When was the Corran Light first lit?", fault=fill_disk)
    assert ended.status == 0 and "1874" in ended.out, ended.err


def test_a_full_disk_does_not_hide_a_withdrawal_that_is_still_in_the_log(world):
    home = used_home(world)
    world.vouch(home, "withdraw", world.url("almanac/bread.md"), "--reason", "stale", fault=kill, at=2)
    assert (home / "vouch.db-wal").stat().st_size
    ended = world.vouch(home, "search", "sourdough", fault=fill_disk)
    assert ended.status == 0 and "bread.md" not in ended.out, ended.err


def test_a_store_that_cannot_grow_says_that_the_disk_is_full(world):
    def cap_pages():
        event.listen(Engine, "connect", lambda connection, _: connection.execute("PRAGMA max_page_count=1"))

    home = world.copy(world.clean["ingest"].before)
    with closing(sqlite3.connect(home / "vouch.db")) as db:
        db.execute("VACUUM")
    assert_names(world.act("ingest", home, fault=cap_pages), "disk is full")
    world.check_meanwhile("ingest", home)
    assert "sourdough" in world.vouch(home, "search", "sourdough", fault=cap_pages).out
    world.finish("ingest", home)
    world.check_like_clean("ingest", home)


def test_a_read_only_workspace_is_searched_and_left_as_it_was(world):
    home = used_home(world)
    modes = {path: path.stat().st_mode for path in (home, *home.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    ends = [world.act(act, home, fault=obey_permissions) for act in ACTS]
    found = world.vouch(home, "search", "sourdough", fault=obey_permissions)
    for path, mode in modes.items():
        path.chmod(mode)
    assert found.status == 0 and "seven hours" in found.out, found.err
    for ended in ends:
        assert_names(ended, "permissions")
    assert half_written(home.parent) == []
    world.check_like_clean("publish", home)


def test_lost_raw_bytes_are_named_and_cost_no_text(world):
    home = world.copy(world.clean["purge"].before)
    lost, damaged, *_ = sorted(home.glob("blobs/**/*.gz"))
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:30])

    doctor = world.vouch(home, "doctor")
    assert doctor.status == 1 and "raw" in doctor.out.lower(), doctor.out
    assert '"raw_missing": 2' in world.vouch(home, "backup", home.with_name("backup.tar.gz"), "--json").out
    assert world.vouch(home, "run", "--force", "--until", "wiki").status == world.act("purge", home).status == 0
    assert set(differences(state_of(home), world.clean["purge"].state)) <= {"raw", "audit"}


@pytest.mark.parametrize("name", [GRAPH, TOKENIZER, MANIFEST])
def test_a_damaged_model_that_cannot_be_prepared_again_decides_nothing(world, tmp_path, name):
    settings, home = Settings(), world.copy(world.clean["ingest"].before)
    sound = folder_of(Task.EMBEDDING, settings.embedding_model, settings.model_cache)
    copy = shutil.copytree(sound, folder_of(Task.EMBEDDING, settings.embedding_model, tmp_path))
    (copy / name).write_bytes((sound / name).read_bytes()[:100])
    copy.parent.chmod(0o555)

    ended = world.act("ingest", home, fault=obey_permissions, model_cache=tmp_path)

    copy.parent.chmod(0o755)
    assert_names(ended, settings.embedding_model, "`model_cache`")
    assert state_of(home)["decisions"] == state_of(world.clean["ingest"].before)["decisions"]
    world.finish("ingest", home)
    world.check_like_clean("ingest", home)


def test_a_failing_dbt_build_costs_only_the_marts(world, tmp_path, monkeypatch):
    (tmp_path / "dbt_project.yml").write_text("name: [unclosed")
    monkeypatch.setattr(builds, "shipped", lambda _: tmp_path)
    home = world.copy(world.clean["ingest"].before)
    (last := home / "warehouse/warehouse.duckdb").parent.mkdir()
    last.write_text("The last good build.")

    assert_names(world.vouch(home, "run", dbt=True), "dbt failed", "The last warehouse stays in service")

    assert last.read_text() == "The last good build."
    world.check_like_clean("publish", home)
    assert "dbt failed" in world.vouch(home, "health", "--json").out
