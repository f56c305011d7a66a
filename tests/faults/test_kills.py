"""A few of the rounds that `make soak` runs by the hundred."""

import signal

import pytest

from faults.child import kill
from faults.soak import round_of
from faults.state import half_written, state_of
from faults.world import MARKER
from support.traces import traces
from vouch.vetting import rejudge


def test_the_sources_bear_on_each_other(world):
    ingested, purged = world.clean["ingest"].state, world.clean["purge"].state

    def held(state):
        return sorted(reason for *_, status, reason, _ in state["versions"] if status in ("held", "rejected"))

    assert held(ingested) == ["contradicted", "contradicted", "injection", "untrusted", "untrusted"]
    assert held(purged) == ["contradicted", "injection", "untrusted", "untrusted"]
    assert {stance for _, _, stance, *_ in ingested["evidence"]} == {"supports", "contradicts"}
    assert len(ingested["copies"]) == 1
    assert world.clean["publish"].state["citations"] != ingested["citations"]
    assert traces(world.clean["purge"].before, MARKER)


@pytest.mark.parametrize("seed", range(8))
def test_a_killed_act_is_finished_by_repeating_it(world, seed):
    act, points = round_of(world, seed)
    assert world.strike(act, kill, *points)[0].status == -signal.SIGKILL


def test_a_hold_that_a_killed_purge_released_is_served_when_it_resumes(world, monkeypatch):
    home = world.copy(world.clean["purge"].before)
    with monkeypatch.context() as patched:
        patched.setattr(rejudge, "index_documents", lambda *_: kill())
        world.act("purge", home)
    assert state_of(home)["decisions"] == world.clean["purge"].state["decisions"]
    assert state_of(home)["served"] != world.clean["purge"].state["served"]
    world.finish("purge", home)
    world.check_like_clean("purge", home)


def test_a_purge_erases_what_kills_left_half_written(world, tmp_path):
    home = world.copy(world.clean["purge"].before)
    (page := tmp_path / "keeper.md").write_text(f"{MARKER} kept the top lock.")
    world.vouch(home, "add", page, fault=kill, at="os.rename")
    world.act("backup", home, fault=kill, at="os.rename")
    assert len(half_written(home.parent)) == 2

    assert world.act("purge", home).status == 0

    assert half_written(home.parent) == [] and traces(home.parent, MARKER) == []


def test_health_names_a_purge_that_was_cut_short(world):
    home = world.copy(world.clean["purge"].before)
    world.act("purge", home, fault=kill, at="os.remove")
    assert "--purge" in world.vouch(home, "health", "--json").out
    world.finish("purge", home)
    assert "--purge" not in world.vouch(home, "health", "--json").out
