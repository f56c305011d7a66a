"""What was released stays: public_surface.txt lists it. Run this file to add what is new; it never removes a line."""

import os
import sys
import tempfile
from pathlib import Path
from symtable import symtable

import pytest

from support.bench import Bench
from support.surface import surface
from vouch.resources import shipped

SNAPSHOT = Path(__file__).with_name("public_surface.txt")
# Read, not imported, since importing it starts Airflow.
_TASK_LOGS = Path(__file__).parents[1] / "plugins" / "vouch_task_logs.py"
OPENING = """\
# Vouch's public surface. Never edit or remove a line: people's scripts rely on each one.
# `python tests/test_public_surface.py` adds what is new. `=WORD` is a word that is accepted.
"""
# The kinds of section that describe what a caller passes in.
INPUTS = "command", "settings", "request", "tool", "method"


def read(text):
    sections, members = {}, {}
    for line in text.splitlines():
        if line.startswith("  "):
            member, _, traits = line.strip().partition(": ")
            members[member] = set(traits.split(", ")) - {""}
        elif line and not line.startswith("#"):
            members = sections[line] = {}
    return sections


def written(sections):
    lines = [OPENING]
    for section, members in sorted(sections.items()):
        lines.append(section)
        lines += [f"  {member}: {', '.join(sorted(members[member]))}".removesuffix(": ") for member in sorted(members)]
    return "\n".join(lines) + "\n"


def breaks(released, current):
    for section, members in released.items():
        if section not in current:
            yield f"{section} was removed or renamed."
            continue
        now = current[section]
        for member, traits in members.items():
            if member not in now:
                yield f"{section}: {member} was removed or renamed."
            elif lost := traits - now[member]:
                yield f"{section}: {member} is no longer {', '.join(sorted(lost))}."
        if section.startswith(INPUTS):
            for member in now.keys() - members.keys():
                holder = member.rpartition(".")[0].removesuffix("[]")
                # What a new, optional object requires binds only those who pass it.
                if "optional" not in now[member] and (not holder or holder in members):
                    yield f"{section}: {member} is new and required, so existing callers would fail."


def explained(found):
    advice = "Scripts written for a released Vouch rely on these. Keep the old form working, and add the new beside it."
    return "\n".join([*found, advice])


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    return surface_in(tmp_path_factory.mktemp("surface"))


def surface_in(folder):
    bench = Bench(folder)
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("VOUCH_") and not name.startswith("VOUCH_MODEL_")]:
            patch.delenv(name)
        try:
            return surface(bench)
        finally:
            bench.ws.store.close()


def test_nothing_released_is_removed_renamed_or_newly_required(current):
    if found := sorted(breaks(read(SNAPSHOT.read_text(encoding="utf-8")), current)):
        pytest.fail(explained(found), pytrace=False)


def test_what_is_new_is_in_the_snapshot(current):
    released = read(SNAPSHOT.read_text(encoding="utf-8"))
    new = [
        f"{section}: {member}"
        for section, members in current.items()
        for member, traits in members.items()
        if member not in released.get(section, {}) or traits - released[section][member]
    ]
    assert not new, "Once these are named as they should stay, run `python tests/test_public_surface.py`."


def test_the_json_of_every_command_is_pinned(current):
    commands = {section.removeprefix("command ") for section in current if section.startswith("command ")}
    groups = {name.rpartition(" ")[0] for name in commands}
    unpinned = {name for name in commands - groups if f"json {name}" not in current}
    assert unpinned == {"vouch mcp"}, "Add the command to support/tour.py. Only `mcp` prints a protocol instead."


def test_the_names_that_airflows_configuration_uses_stay():
    assert (shipped("dags") / "vouch_ingest.py").is_file()
    assert "LOGGING_CONFIG" in {each.get_name() for each in symtable(_TASK_LOGS.read_text(), "", "exec").get_symbols()}


@pytest.mark.parametrize(
    ("after", "said"),
    [
        ("", "command go was removed"),
        ("command go\n  --speed: =fast, =slow, optional", "--pace was removed or renamed"),
        ("command go\n  --pace: =fast, optional", "no longer =slow"),
        ("command go\n  --pace: =fast, =slow", "no longer optional"),
        ("command go\n  --pace: =fast, =slow, optional\n  --to", "--to is new and required"),
        ("command go\n  --pace: =fast, =gentle, =slow, optional\n  --to: optional\ncommand stop\n  --why", None),
    ],
)
def test_a_break_is_told_from_an_addition(after, said):
    found = " ".join(breaks(read("command go\n  --pace: =fast, =slow, optional"), read(after)))
    assert said in found if said else not found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        today = surface_in(Path(folder))
    if SNAPSHOT.exists() and (found := sorted(breaks(read(SNAPSHOT.read_text(encoding="utf-8")), today))):
        sys.exit(explained(found))
    SNAPSHOT.write_text(written(today), encoding="utf-8")
