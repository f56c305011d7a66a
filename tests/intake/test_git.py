import secrets
from base64 import b64encode

import pytest

from support.bench import OPERATOR
from support.repositories import Repo
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch.catalogue.places import file_url, repository_url
from vouch.search.hits import search
from vouch.sources.new_sources import try_source


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "handbook")


def states(bench):
    return {each.url.rpartition("/")[2]: (each.status, each.version) for each in bench.documents()}


def test_commits_are_followed_and_a_citation_opens_the_file_at_its_commit(bench, site, repo):
    noise = secrets.token_hex(100_000)
    first = repo.commit(
        {"docs/bread.md": BREAD, "docs/canal.md": CANAL, "docs/light.md": LIGHTHOUSE, "noise.txt": noise}
    )
    bench.add_source("git", repo.serve(site), "git", include=["docs/"])
    bench.run()
    assert search(bench.ws, "sourdough")[0].link.startswith(f"{site.url}/team/handbook/blob/{first}/docs/bread.md")
    assert repo.sent_bytes < 20_000, "only the files that are wanted are fetched"
    canal, asked = bench.document("canal.md").id, len(site.requests)
    bench.run("sanitise")
    assert len(site.requests) - asked <= 2, "an unmoved commit is only looked up"
    repo.commit(
        {
            "docs/bread.md": f"{BREAD}\n\nRye works too.",
            "docs/canal.md": None,
            "docs/water.md": CANAL,
            "docs/light.md": None,
        }
    )
    bench.day(1).run()
    assert states(bench) == {"bread.md": ("admitted", 2), "water.md": ("admitted", 1), "light.md": ("gone", 1)}
    assert bench.document("water.md").id == canal


def test_a_tag_is_read_from_a_path_and_no_filter_or_hook_runs(bench, repo, tmp_path):
    repo.commit({"bread.md": BREAD, ".gitattributes": "* filter=spy"})
    repo.git("tag", "--annotate", "--message=One", "v1")
    repo.commit({"canal.md": CANAL})
    for key in ("filter.spy.smudge", "core.fsmonitor"):
        repo.git("config", key, f"touch {tmp_path}/ran")
    bench.add_source("git", repo.folder, "git", ref="v1")
    bench.run("review")
    assert (states(bench), (tmp_path / "ran").exists()) == ({"bread.md": ("admitted", 1)}, False)


def test_ssh_connects_to_the_address_that_was_checked(bench, repo, tmp_path, monkeypatch):
    repo.commit({"bread.md": BREAD})
    (ssh := tmp_path / "ssh").write_text(
        f'#!/bin/sh\necho "$@" >> {tmp_path}/asked\nfor last; do :; done\nexec sh -c "$last"\n'
    )
    ssh.chmod(0o755)
    monkeypatch.setenv("GIT_SSH_COMMAND", str(ssh))
    bench.add_source("git", f"ssh://git@localhost{repo.folder}", "git", readers="everyone")
    bench.run("review")
    assert states(bench) == {"bread.md": ("admitted", 1)} and "-oHostName=127.0.0.1" in (tmp_path / "asked").read_text()


def test_a_refused_login_fails_the_source_and_its_documents_stay(bench, site, repo, monkeypatch):
    repo.commit({"bread.md": BREAD})
    url = repo.serve(site, f"Basic {b64encode(b'bot:made-up-token').decode()}")
    assert "VOUCH_SECRET_GIT" in try_source(bench.ws, OPERATOR, url, {}).sample.error
    bench.add_source("git", url, "git", auth={"kind": "basic", "user": "bot", "secret": "git"}, readers="everyone")
    for token, failures in (("made-up-token", 0), ("expired", 1)):
        monkeypatch.setenv("VOUCH_SECRET_GIT", token)
        assert ["VOUCH_SECRET_GIT" in each.error for each in bench.run("review").failures] == [True] * failures
        assert states(bench) == {"bread.md": ("admitted", 1)}


def test_a_private_host_is_refused_as_for_any_address(bench, site, repo):
    repo.commit({"bread.md": BREAD})
    bench.add_source("git", repo.serve(site), "git", "standard")
    assert "private" in bench.set(allow_private_hosts=False).run("review").failures[0].error and not site.requests


@pytest.mark.parametrize(
    ("given", "link"),
    [
        ("git@github.com:team/docs.git", "https://github.com/team/docs/blob/abc/a%20b.md"),
        ("https://gitlab.com/team/sub/docs", "https://gitlab.com/team/sub/docs/-/blob/abc/a%20b.md"),
    ],
)
def test_links_are_those_of_the_forge(tmp_path, given, link):
    assert file_url(repository_url(given, tmp_path), "a b.md", "abc") == link


def test_a_folder_obeys_its_checkouts_gitignore_and_its_own_patterns(bench, repo):
    repo.commit(
        {".gitignore": "build/\n*.log", "docs/.gitignore": "!keep.log", "docs/a.md": BREAD, "docs/old/b.md": CANAL}
    )
    for name in ("docs/keep.log", "docs/run.log", "docs/build/c.md"):
        (repo.folder / name).parent.mkdir(exist_ok=True)
        (repo.folder / name).write_text(LIGHTHOUSE)
    bench.add_source("docs", repo.folder / "docs", "folder", exclude="old/")
    bench.run("review")
    assert states(bench).keys() == {"a.md", "keep.log"}
