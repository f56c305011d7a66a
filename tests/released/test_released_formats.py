"""What each release stored opens whole: as a folder, and from a backup into either database."""

import gzip
import json
import shutil
import tarfile
from contextlib import closing

import pytest

from released.keeping import KEPT, NOW, row_counts, vouch
from vouch.access.tokens import authenticate
from vouch.store.health import integrity
from vouch.store.migrations import REVISIONS
from vouch.warehouse.builds import read_mart
from vouch.workspace import open_workspace

each_format = pytest.mark.parametrize("revision", REVISIONS)


@pytest.fixture(autouse=True)
def _as_then(monkeypatch, _no_outside_settings):
    monkeypatch.setenv("VOUCH_NOW", NOW.isoformat())


def cut_to(found, told):
    """`found` without the fields that later versions have added."""
    if isinstance(found, dict) and isinstance(told, dict):
        return {name: cut_to(found[name], told[name]) for name in told if name in found}
    if isinstance(found, list) and isinstance(told, list) and len(found) == len(told):
        return list(map(cut_to, found, told))
    return found


def stored(told, is_article):
    """An article's scope line and labels are worded as it is read, and were never stored."""
    if isinstance(told, dict) and is_article:
        return {name: stored(value, True) for name, value in told.items() if name not in ("scope", "label")}
    return [stored(each, True) for each in told] if isinstance(told, list) and is_article else told


def check_whole(home, revision):
    told = json.loads(gzip.decompress((KEPT / revision / "told.json.gz").read_bytes()))
    with closing((ws := open_workspace(home)).store):
        rows = row_counts(ws)
        assert all(told["rows"].values()), "a table with no rows would let a migration lose them unnoticed"
        assert {name: count for name, count in told["rows"].items() if rows.get(name, 0) < count} == {}
        assert {role: authenticate(ws, token).role for role, token in told["tokens"].items()} == {
            role: role for role in told["tokens"]
        }
        with ws.store.read() as db:
            assert integrity.damage(db) == []
            assert all(ws.blobs.get(raw_hash) for raw_hash in integrity.kept_raw_hashes(db))
    for words, printed in told["readings"]:
        assert cut_to(vouch(home, *words), printed := stored(printed, words[0] == "wiki")) == printed, words

    answer = vouch(home, "ask", "Why was a flow battery chosen?")
    assert answer["sentences"][0]["citations"][0]["url"].endswith("/tidal/battery")
    (added,) = vouch(home, "add", "--note", "The fictional lighthouse is painted every third summer.")
    assert vouch(home, "search", "lighthouse painted")[0]["document"] == added["id"]
    vouch(home, "audit", "verify")


@each_format
def test_a_stored_workspace_opens_whole(tmp_path, revision):
    with tarfile.open(KEPT / revision / "workspace.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing((ws := open_workspace(tmp_path)).store):
        assert "tidal-trust" in {row["source_id"] for row in read_mart(ws, "source_health")}
    check_whole(tmp_path, revision)


@each_format
def test_its_backup_restores_whole(tmp_path, revision, database_url, request, monkeypatch):
    if database_url:  # A restore wants one with no tables.
        monkeypatch.setenv("VOUCH_DATABASE_URL", request.getfixturevalue("postgres").database(migrated=False))
    # A copy, since the restored workspace keeps its ledger beside the file.
    vouch(home := tmp_path / "home", "restore", shutil.copy(KEPT / revision / "workspace.backup", tmp_path))
    check_whole(home, revision)


@pytest.mark.sqlite
@each_format
def test_a_later_purge_holds_in_its_backup(tmp_path, revision):
    with tarfile.open(KEPT / revision / "workspace.tar.xz") as archive:
        archive.extractall(original := tmp_path / "original", filter="data")
    document = vouch(original, "search", "flow battery")[0]["document"]
    vouch(original, "withdraw", document, "--reason", "Private.", "--purge")
    for ledger in original.glob("vouch-ledger-*.json"):  # The copy writes its own, beside any that it came with.
        shutil.copy(ledger, tmp_path)

    done = vouch(home := tmp_path / "home", "restore", shutil.copy(KEPT / revision / "workspace.backup", tmp_path))

    assert done["applied"] == {"purged": 1} and vouch(home, "docs", "show", document)["url"].startswith("purged:")
