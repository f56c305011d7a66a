"""A wheel and a git URL, installed away from the checkout. tests/launch/test_demo.py runs the DAGs from a wheel."""

import json
import os
import tarfile
import tomllib
import zipfile
from itertools import chain

import duckdb
import pytest
from packaging.utils import canonicalize_name
from playwright.sync_api import expect

from support.browser import browser  # noqa: F401
from support.installed import CHECKOUT, Installed, build, call
from support.launching import Launched, free_ports
from support.requirements import required
from support.texts import LIGHTHOUSE

SHIPPED = "dags", "dbt", "expectations", "dashboard"
LEFTOVERS = {"__pycache__", "target", "logs", ".user.yml"}
# What Bash does at a Tab, after reading the script that Vouch prints.
TAB = """eval "$(vouch --show-completion bash)"
read -ra COMP_WORDS <<< "$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
read -ra registered < <(complete -p vouch); "${registered[-2]}" vouch; echo "${COMPREPLY[@]}"
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build("wheel", tmp_path_factory.mktemp("built"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    return Installed(tmp_path_factory.mktemp("installed"), wheel)


def test_the_lock_file_has_every_package_that_the_project_and_its_tests_need():
    """`make install` takes nothing else, so a package that is only in this environment would go unnoticed."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    declared = chain(project["dependencies"], *project["optional-dependencies"].values())
    locked = {
        canonicalize_name(line.partition("==")[0]) for line in (CHECKOUT / "requirements.lock").read_text().split()
    }
    assert required(*declared) - locked <= {"pip", "setuptools"}


def test_the_wheel_holds_every_shipped_file_and_nothing_else(wheel):
    places = {"plugins/vouch": "vouch", "plugins/vouch_airflow": "vouch_airflow"}
    places |= {name: f"vouch/shipped/{name}" for name in SHIPPED}
    expected = {
        f"{place}/{file.relative_to(CHECKOUT / folder)}"
        for folder, place in places.items()
        for file in (CHECKOUT / folder).rglob("*")
        if file.is_file() and not LEFTOVERS & set(file.relative_to(CHECKOUT).parts)
    }
    expected |= {file.name for file in (CHECKOUT / "plugins").glob("*.py")}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


def test_a_git_url_installs_the_same_files_as_the_wheel(installed, tmp_path):
    # A repository made from the sdist holds uncommitted work too, and shows that the sdist is whole.
    with tarfile.open(build("sdist", tmp_path)) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    (repository,) = (tmp_path / "unpacked").iterdir()
    apart = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    for words in (["init"], ["add", "."], ["-c", "user.name=A", "-c", "user.email=a@example.org", "commit", "-m", "A"]):
        call("git", *words, cwd=repository, env=apart)

    from_git = Installed(tmp_path, f"git+{repository.as_uri()}", "--no-compile")

    uncompiled = {path: each for path, each in installed.contents().items() if "__pycache__" not in path.parts}
    assert from_git.contents() == uncompiled
    assert from_git("--version") == f"vouch {repository.name.partition('-')[2]}\n"


def test_a_run_builds_everything_and_writes_nothing_in_the_package(installed, tmp_path):
    before, home = installed.contents(), tmp_path / "my workspace"
    installed("init", "--home", home)
    (home / "notes").mkdir()
    (home / "notes/light.md").write_text(LIGHTHOUSE)
    (home / "sources.yml").write_text("sources: [{id: notes, url: notes, kind: folder, tier: standard}]")
    installed("dbt", "init", tmp_path / "our dbt", "--home", home)

    report = json.loads(installed("run", "--home", home, "--json"))

    assert report["decisions"]["admit"] == 1 and (home / "data_docs/index.html").exists()
    with duckdb.connect(home / "warehouse/warehouse.duckdb", read_only=True) as warehouse:
        assert warehouse.sql("select source_id from served_by_source").fetchall() == [("notes",)]
    assert (tmp_path / "our dbt/dbt_packages/vouch").resolve().is_relative_to(installed.packages)
    assert installed.contents() == before and not any(installed.cwd.iterdir())


@pytest.mark.browser
def test_the_dashboard_draws_and_writes_nothing_in_the_package(installed, ws, browser, tmp_path):  # noqa: F811
    before, (port,) = installed.contents(), free_ports(1)
    with Launched(tmp_path / "said", "dashboard", "--home", ws.home, "--port", port, installed=installed) as launched:
        page = browser.new_page()
        page.goto(launched.entrances["dashboard"].replace("/?", "/review?"), timeout=0)
        expect(page.get_by_role("heading", name="Review")).to_be_visible()
        page.close()
    assert installed.contents() == before


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("vouch wi", "withdraw wiki"), ("vouch sources re", "remove release"), ("vouch run --until w", "wiki")],
)
def test_bash_completes_commands_and_choices(installed, typed, offered):
    path = os.pathsep.join([str(installed.command.parent), os.environ["PATH"]])
    said = call("bash", "--norc", "-c", TAB, "bash", typed, env=installed.surroundings["env"] | {"PATH": path})
    assert sorted(said.split()) == sorted(offered.split())
