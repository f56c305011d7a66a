"""A backup carries a whole workspace from the embedded store to PostgreSQL, and back."""

import pytest

from support.bench import OPERATOR, Bench
from support.command import Command
from support.quillet import shelve_pages
from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch import withdrawal
from vouch.access.accounts import add_user
from vouch.access.tokens import authenticate
from vouch.backup import back_up, restore
from vouch.backup.archive import archive_old_versions
from vouch.catalogue.sync import sync
from vouch.errors import ConflictError
from vouch.search.hits import search
from vouch.store import audit
from vouch.store.backup import transfer
from vouch.store.documents import versions
from vouch.store.health import integrity
from vouch.wiki.publishing import publish
from vouch.workspace import open_workspace

pytestmark = pytest.mark.postgresql


def contents(ws):
    """Every row and counter, but for the record of the backups and restores themselves."""
    with ws.store.read() as db:
        tables = [table for table in transfer.shapes(db) if table.name not in ("audit", "marks", "outside_copies")]
        assert audit.verify(db).problem is None
        pages = {path.relative_to(ws.home): path.read_text() for path in (ws.home / "wiki").rglob("*.*")}
        return [(table.name, table.last_id or 0) for table in tables], list(transfer.dump(db, tables)), pages


def moved(ws, home):
    back_up(ws, OPERATOR, file := f"{home}.tar.gz")
    restore(file, home)
    return open_workspace(home)


def test_a_failed_restore_leaves_the_database_empty_and_a_full_one_is_refused(bench, ws, postgres, monkeypatch):
    shelve(bench, "canal", CANAL)
    with pytest.raises(ConflictError, match="has tables"):
        moved(ws, bench.folder / "new")
    monkeypatch.setenv("VOUCH_DATABASE_URL", postgres.database(migrated=False))
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(transfer, "index", lambda _: 1 / 0)
        moved(ws, bench.folder / "new")
    assert search(moved(ws, bench.folder / "new"), "canal")[0].title == search(ws, "canal")[0].title


def test_a_workspace_moves_to_postgresql_and_back_whole(tmp_path, postgres, capsys, monkeypatch):
    bench = Bench(tmp_path)
    ws, vouch = bench.ws, Command(bench, capsys, monkeypatch)
    token = add_user(ws, OPERATOR, "ada")
    shelve_pages(bench)
    canal, bread, light = (shelve(bench, body.split()[2], body) for body in (CANAL, BREAD, LIGHTHOUSE))
    shelve(bench, CANAL.split()[2], CANAL.replace("61 metres", "64 metres"))
    publish(ws)
    vouch("memory", "add", "I keep bees.", "--as", "ada")
    withdrawal.withdraw(ws, OPERATOR, bread, "Stale.")
    withdrawal.withdraw(ws, OPERATOR, light, "Private.", purge=True)
    assert archive_old_versions(bench.day(100).ws)["archived"] == 1
    before = contents(ws)

    monkeypatch.setenv("VOUCH_DATABASE_URL", postgres.database(migrated=False))
    server = moved(ws, tmp_path / "server")
    assert contents(server) == before and not (server.home / "vouch.db").exists()
    monkeypatch.delenv("VOUCH_DATABASE_URL")
    assert contents(moved(server, tmp_path / "again")) == before

    assert authenticate(server, token).name == "ada" and "64 metres" in search(server, "canal climbs")[0].text
    withdrawal.reinstate(server, OPERATOR, bread)  # It takes new ids in several tables.
    assert search(server, "sourdough starter")[0].document == bread
    with server.store.read() as db:
        assert versions.content_of(db, versions.id_of(db, canal, 1)).text == CANAL
        counts = integrity.index_counts(db, server.settings.embedding_model, "")
        assert (counts.stray_keywords, integrity.damage(db)) == (0, [])


def test_the_catalogue_outlives_the_machine_that_restored_it(bench, ws, postgres, monkeypatch):
    bench.add_folder("notes", {"canal.md": CANAL})
    monkeypatch.setenv("VOUCH_DATABASE_URL", postgres.database(migrated=False))
    moved(ws, bench.folder / "thrown-away").store.close()
    assert [source.id for source in sync(open_workspace(bench.folder / "joining")).sources] == ["notes"]


def test_a_restore_rewrites_the_pages_that_the_blob_store_kept(bench, ws, postgres, monkeypatch):
    shelve_pages(bench)
    publish(ws)
    page = min((ws.home / "wiki").glob("topic-*.md"))
    (later := bench.folder / "bucket" / "wiki" / page.name).parent.mkdir(parents=True)
    later.write_text("Written after the backup was made.")
    monkeypatch.setenv("VOUCH_DATABASE_URL", postgres.database(migrated=False))
    monkeypatch.setenv("VOUCH_BLOB_URL", str(bench.folder / "bucket"))
    moved(ws, bench.folder / "new")
    assert later.read_text() == page.read_text()
