import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.texts import BREAD, LIGHTHOUSE
from vouch.cli.common import read_batch
from vouch.cli.main import build
from vouch.errors import UsageError
from vouch.settings import load_settings

HEAVY = {
    "torch",
    "transformers",
    "sklearn",
    "great_expectations",
    "dbt",
    "airflow",
    "streamlit",
    "pandas",
    "trafilatura",
}


@pytest.mark.sqlite
def test_home_may_come_before_or_after_the_command_and_init_overwrites_nothing(vouch, tmp_path):
    home = tmp_path / "elsewhere"
    assert "vouch init" in vouch.attempt("docs", "list", "--home", home).err
    assert vouch("--home", home, "init") == {"home": str(home)}
    (home / "vouch.toml").write_text("host_delay_s = 3\n")
    vouch("init", "--home", home)
    assert load_settings(home).model_dump()["time_zone"] == "UTC" and "3" in (home / "vouch.toml").read_text()


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("host_delay = 1", "Did you mean `host_delay_s`"),
        ("host_delay_s = -1", "greater than"),
        ("time_zone = ", "line 1"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, written, cause):
    (tmp_path / "vouch.toml").write_text(written + "\n")
    with pytest.raises(UsageError, match=cause):
        load_settings(tmp_path)


@pytest.mark.parametrize(
    "url", ["postgresql://vouch:open/sesame@db/vouch", "postgresql://db:5432/vouch?password=open@sesame&user=vouch"]
)
def test_no_form_of_a_databases_password_is_shown(tmp_path, url):
    shown = load_settings(tmp_path, database_url=url).shown()["database_url"]
    assert "db" in shown and "open" not in shown and "sesame" not in shown


def test_a_variable_wins_over_the_file_and_passwords_are_not_shown(tmp_path, monkeypatch):
    (tmp_path / "vouch.toml").write_text('host_delay_s = 3\r\nblob_url = "ftp://me:secret@example.org/"', "utf-16")
    monkeypatch.setenv("VOUCH_HOST_DELAY_S", "7")
    shown = load_settings(tmp_path).shown()
    assert shown["host_delay_s"] == 7 and "secret" not in shown["blob_url"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_batch_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "batch").write_bytes('{"text": "café"}\r\n\r\n{"text": "two"}'.encode(encoding))
    assert read_batch(tmp_path / "batch") == ["café", "two"]


def test_a_bad_batch_line_is_named(vouch, tmp_path):
    (tmp_path / "batch").write_text('{"text": "fine"}\n{"question": "x"}\n')
    ended = vouch.attempt("verify", "--batch", tmp_path / "batch")
    assert ended.status == 2 and "line 2" in ended.err


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["docs", "show", "nothing"], 1, "vouch docs list"),
        (["search"], 2, "--batch"),
        (["docs", "list", "--colour"], 2, "Standard error"),
        (["review", "--as", "ada", "approve", "--all"], 2, "after `approve`"),
    ],
)
def test_a_failure_prints_one_json_value_too(vouch, words, status, said):
    ended = vouch.attempt(*words, "--json")
    assert ended.status == status and said in json.loads(ended.out)["error"] and ended.err
    assert vouch.attempt(*words).out == ""


def test_check_and_verify_read_well_and_store_nothing(bench, vouch, tmp_path):
    bench.add_folder("authority", {"light.md": LIGHTHOUSE})
    bench.run()
    (tmp_path / "draft.md").write_text(f"{BREAD}\n\nThe Corran Light was first lit in 1921.")
    shown = vouch.attempt("check", tmp_path / "draft.md").out
    assert shown.split()[:2] == ["hold", "contradicted"] and "1921" in shown and "1874" in shown
    assert "supported" in vouch.attempt("verify", "The tower of the Corran Light is 38 metres tall.").out
    assert len(bench.documents()) == 1 and bench.run().embedded == 0


def test_fetched_text_cannot_drive_the_terminal(bench, vouch):
    folder = bench.add_folder("notes", {"bread.md": BREAD.replace("Keeping", "[red]Keeping\x1b[2J")})
    bench.run()
    shown = vouch.attempt("docs", "list").out + vouch.attempt("docs", "show", folder / "bread.md").out
    assert "[red]" in shown and "\x1b" not in shown


@pytest.mark.parametrize("words", [["--help"], ["search", "yeast"], ["run", "--force", "--until", "wiki"]])
def test_a_search_and_an_unchanged_run_import_nothing_heavy(bench, words):
    bench.add_folder("notes", {"bread.md": BREAD})
    os.utime(bench.folder / "notes/bread.md", (0, 0))
    bench.run(until="wiki")
    program = "import json, sys; from vouch.cli.main import main; assert not main(); print(json.dumps([*sys.modules]))"
    command = [sys.executable, "-c", program, "--home", bench.ws.home, *words]
    modules = json.loads(subprocess.run(command, capture_output=True, check=True, text=True).stdout.splitlines()[-1])
    assert HEAVY & set(modules) == set()


def test_an_unchanged_ingest_loads_no_stage_and_no_model(bench):
    bench.add_folder("notes", {"bread.md": BREAD})
    bench.run()
    program = "import json, sys; from vouch.cli.main import main; assert not main(); print(json.dumps([*sys.modules]))"
    command = [sys.executable, "-c", program, "run", "--force", "--until", "index", "--home", bench.ws.home]
    modules = json.loads(subprocess.run(command, capture_output=True, check=True, text=True).stdout.splitlines()[-1])
    assert {"numpy", "onnxruntime", "fsspec", "vouch.vetting.factcheck"} & set(modules) == set()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_is_for_the_shell_that_is_named(vouch, shell, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    script = vouch.attempt("--show-completion", shell).out
    assert f"complete_{shell}" in script
    written = vouch.attempt("--install-completion", shell).out.splitlines()[0].partition(" in ")[2]
    assert Path(written).is_relative_to(tmp_path) and Path(written).read_text().strip() == script.strip()


def test_a_shell_without_completion_is_refused(vouch):
    ended = vouch.attempt("--show-completion", "tcsh")
    assert (ended.status, ended.out) == (2, "") and "bash, zsh, fish" in ended.err


def test_help_lists_every_command_once_with_its_whole_summary(vouch):
    listing = vouch.attempt("--help").out.partition("Show this message and exit.")[2]
    assert sorted(re.findall(r"^  (\w+)", listing, re.MULTILINE)) == sorted(build().commands)
    assert "..." not in listing
