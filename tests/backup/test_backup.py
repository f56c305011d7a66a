import gzip
import io
import shutil
import signal
import stat
import subprocess
import sys
import tarfile

import pytest
from sqlalchemy import select, text, update

from support.bench import OPERATOR
from support.quillet import shelve_pages
from support.shelf import shelve
from support.texts import BREAD, CANAL, LIGHTHOUSE
from vouch import withdrawal
from vouch.access.accounts import add_user
from vouch.access.tokens import authenticate
from vouch.backup import back_up, back_up_now, container, list_backups, restore, scheduled_backup
from vouch.backup.container import Member
from vouch.errors import StoreError
from vouch.store import migrations
from vouch.store.backup import transfer
from vouch.store.tables.documents import documents
from vouch.store.tables.index import passages
from vouch.store.tables.operations import alerts
from vouch.wiki.publishing import publish
from vouch.workspace import open_workspace


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.tar.gz"


@pytest.fixture
def new(tmp_path):
    return tmp_path / "new" / "home"


@pytest.fixture
def office(bench):
    folder = bench.add_folder("office", {"light.md": LIGHTHOUSE, "bread.md": BREAD})
    bench.run()
    return folder


def contents(ws):
    """Every row and counter, but for the record of the backup and the restore themselves."""
    with ws.store.read() as db:
        tables = [table for table in transfer.shapes(db) if table.name not in ("audit", "marks")]
        return tables, list(transfer.dump(db, tables))


def restored(file, home):
    restore(str(file), home)
    ws = open_workspace(home)
    ws.store.close()
    return ws


def rewrite(file, change=lambda members: members, **fields):
    """The same backup with other contents, under a checksum that matches."""
    manifest, members = container.read(io.BytesIO(file.read_bytes()), "")
    with file.open("wb") as stream:
        container.write(stream, manifest.model_copy(update=fields), change(list(members)))


@pytest.mark.sqlite
def test_a_restored_workspace_has_every_row_and_works(bench, ws, office, vouch, file, new):
    token = add_user(ws, OPERATOR, "ada")
    first, *_, last = sorted(shelve_pages(bench).values())
    publish(ws)
    vouch("memory", "add", "I keep bees.", "--as", "ada")
    vouch("withdraw", bench.document("bread.md").id, "--reason", "Stale.")
    with ws.store.write() as db:
        db.execute(update(documents).filter_by(id=first).values(duplicate_of=last))

    vouch("backup", file)
    copy = restored(file, new)

    assert contents(copy) == contents(ws) and stat.S_IMODE(file.stat().st_mode) == 0o600
    pages = [
        {path.relative_to(each.home): path.read_text() for path in (each.home / "wiki").rglob("*.*")}
        for each in (ws, copy)
    ]
    assert pages[0] == pages[1] and len(pages[0]) > 1
    assert authenticate(copy, token).name == "ada" and vouch("audit", "verify", "--home", new)["problem"] is None
    with copy.store.read() as db:
        assert {copy.blobs.get(each).decode() for each in transfer.raw_hashes(db)} == {LIGHTHOUSE, BREAD}
    vouch("run", "--force", "--source", "office", "--until", "index", "--home", new)
    assert vouch.finds("Corran Light tower", "38 metres", "--home", new)
    assert vouch("docs", "show", bench.document("bread.md").id, "--home", new)["status"] == "withdrawn"


@pytest.mark.sqlite
def test_a_decision_that_was_undone_is_restored(bench, ws, office, vouch, file, new):
    document = bench.document("bread.md").id
    vouch("review", "reject", document, "--reason", "A slip.")
    vouch("review", "undo", document)
    back_up(ws, OPERATOR, str(file))

    assert contents(restored(file, new)) == contents(ws)


@pytest.mark.sqlite
def test_the_id_of_a_deleted_row_is_not_given_out_again(bench, ws, file, new):
    document = shelve(bench, "light", LIGHTHOUSE)
    with ws.store.read() as db:
        used = set(db.scalars(select(passages.c.id)))
    withdrawal.withdraw(ws, OPERATOR, document, "Stale.")
    back_up(ws, OPERATOR, str(file))

    copy = restored(file, new)
    withdrawal.reinstate(copy, OPERATOR, document)

    with copy.store.read() as db:
        assert min(db.scalars(select(passages.c.id))) > max(used)


@pytest.mark.sqlite
def test_it_holds_one_moment_while_others_write(bench, ws, file, new, monkeypatch):
    shelve(bench, "light", LIGHTHOUSE)
    dump = transfer.dump

    def interrupted(db, tables):
        rows = dump(db, tables)
        yield next(rows)
        shelve(bench, "canal", CANAL)
        yield from rows

    monkeypatch.setattr(transfer, "dump", interrupted)
    back_up(ws, OPERATOR, str(file))

    assert restore(str(file), new).document_count == 1 and len(bench.documents()) == 2


def test_a_backup_that_a_purge_overtakes_starts_again(bench, ws, office, file, monkeypatch):
    get, purged = ws.blobs.get, []
    monkeypatch.setattr("vouch.store.withdrawal.vacuum._empty_sqlite_log", lambda *_: True)

    def purging(raw_hash):
        if not purged:
            purged.append(withdrawal.withdraw(ws, OPERATOR, bench.document("light.md").id, "Private.", purge=True))
        return get(raw_hash)

    monkeypatch.setattr(ws.blobs, "get", purging)

    assert back_up(ws, OPERATOR, str(file)).raw_missing == 0
    assert b"Corran" not in gzip.decompress(file.read_bytes())


def test_a_purge_names_the_backups_and_exports_that_have_the_text(bench, vouch, file, tmp_path):
    document = shelve(bench, "light", LIGHTHOUSE)
    for words in (("backup", file), ("backup", file), ("export", tmp_path / "out")):
        vouch(*words)
    said = vouch.attempt("withdraw", document, "--reason", "Private.", "--purge", "--json").out
    assert (said.count(str(file)), said.count(str(tmp_path / "out"))) == (1, 1)


@pytest.mark.sqlite
def test_secrets_and_the_originals_places_are_left_out(ws, file, new):
    (ws.home / "vouch.toml").write_text(
        '# Ours.\ntime_zone = "Europe/Oslo"\nllm_key = "hunter2"\n# llm_key = "hunter2-old"\n'
        f'llm_url = "http://me:hunter2@127.0.0.1/v1"\ndatabase_url = "sqlite:///{ws.home}/vouch.db"\n'
    )
    assert back_up(ws, OPERATOR, str(file)).settings_left_out == ["llm_key", "llm_url", "database_url"]
    assert b"hunter2" not in gzip.decompress(file.read_bytes())
    assert "llm_key, llm_url." in restore(str(file), new).notes[0]
    assert (new / "vouch.toml").read_text() == '# Ours.\ntime_zone = "Europe/Oslo"\n'


@pytest.mark.sqlite
def test_it_goes_to_and_comes_from_an_fsspec_url(bench, vouch, new, tmp_path):
    shelve(bench, "light", LIGHTHOUSE)
    vouch("backup", url := f"memory://{tmp_path.name}/backup")
    assert vouch("restore", url, "--home", new)["document_count"] == 1


@pytest.mark.sqlite
def test_a_folder_that_is_not_here_is_explained(bench, ws, file, new):
    (ws.home / "notes").mkdir()
    bench.add_source("notes", "notes", "folder")
    bench.run()
    back_up(ws, OPERATOR, str(file))
    (ws.home / "notes").rmdir()
    (note,) = restore(str(file), new).notes
    assert f"Source notes reads {ws.home / 'notes'}, which is not here" in note


@pytest.mark.sqlite
def test_a_backup_is_loaded_at_its_revision_and_then_migrated(bench, ws, file, new, tmp_path, monkeypatch):
    shelve(bench, "light", LIGHTHOUSE)
    back_up(ws, OPERATOR, str(file))
    later = shutil.copytree(migrations.__path__[0], tmp_path / "migrations")
    (later / "versions" / "r9000.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9000', '{migrations.REVISIONS[-1]}'\n"
        "def upgrade():\n    op.execute('ALTER TABLE texts RENAME COLUMN extractor TO read_by')\n"
    )
    monkeypatch.setattr(migrations, "__file__", str(later / "__init__.py"))
    monkeypatch.setattr(migrations, "REVISIONS", (*migrations.REVISIONS, "9000"))

    with restored(file, new).store.read() as db:
        assert (migrations.stored_revision(db), db.scalar(text("SELECT count(read_by) FROM texts"))) == ("9000", 1)


def garbled(file):
    data = bytearray(file.read_bytes())
    data[len(data) * 3 // 4] ^= 255
    file.write_bytes(data)


def edited(file):
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b"38 metres", b"83 metres")))


def foreign(file):
    with tarfile.open(file, "w:gz") as tar:
        tar.addfile(tarfile.TarInfo("readme"))


FAULTS = {
    "damaged": garbled,
    "checksum does not match": edited,
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-4]),
    "not a Vouch backup": foreign,
    "is not a Vouch backup": lambda file: file.write_bytes(b""),
    "cannot be read": lambda file: file.unlink(),
    "never writes": lambda file: rewrite(file, lambda members: [*members, Member("../outside", b"")]),
    "match their hash": lambda file: rewrite(file, lambda members: [*members, Member("raw/" + "0" * 64, b"")]),
    "store from a newer Vouch": lambda file: rewrite(file, revision="9999"),
    "format 2, from a newer Vouch": lambda file: rewrite(file, format=2),
    "do not fit": lambda file: rewrite(file, lambda members: [m for m in members if "/sources/" not in m.name]),
}


@pytest.mark.sqlite
@pytest.mark.parametrize("message", FAULTS)
def test_a_bad_file_is_refused_and_leaves_nothing(bench, vouch, file, new, message):
    shelve(bench, "light", LIGHTHOUSE)
    vouch("backup", file)
    FAULTS[message](file)
    ended = vouch.attempt("restore", file, "--home", new)
    assert ended.status == 1 and message in ended.err and not new.parent.exists()


@pytest.mark.sqlite
def test_nothing_that_exists_is_overwritten(ws, vouch, file, new, monkeypatch):
    vouch("backup", file)
    assert "not a Vouch backup" in vouch.attempt("backup", ws.catalogue_path).err
    assert "not a file" in vouch.attempt("backup", ws.home).err
    assert "names a folder" in vouch.attempt("backup", f"{new}/").err
    assert "not empty" in vouch.attempt("restore", file).err
    monkeypatch.setenv("VOUCH_DATABASE_URL", f"sqlite:///{ws.home}/vouch.db")
    assert "has tables" in vouch.attempt("restore", file, "--home", new).err and not new.exists()
    assert vouch("audit", "verify")["entries"] == 1


def test_a_failed_backup_leaves_the_last_one(bench, ws, file, monkeypatch):
    back_up(ws, OPERATOR, str(file))
    before = file.read_bytes()

    def full_disk(stream, *_):
        stream.write(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(container, "write", full_disk)
    with pytest.raises(StoreError, match="No space left"):
        back_up(bench.day(1).ws, OPERATOR, str(file))

    assert file.read_bytes() == before and list(file.parent.glob("backup*")) == [file]
    assert [backup.made_at.day for backup in list_backups(ws, OPERATOR)] == [4]


@pytest.mark.sqlite
def test_a_killed_restore_is_unusable_until_it_is_run_again(bench, vouch, file, new):
    shelve(bench, "light", LIGHTHOUSE)
    vouch("backup", file)
    dying = (
        "import os, sys; from vouch.backup import restorer\n"
        "restorer.write_folder = lambda ws: os.kill(os.getpid(), 9); restorer.restore(*sys.argv[1:])"
    )
    assert subprocess.run([sys.executable, "-c", dying, file, new], check=False).returncode == -signal.SIGKILL

    for words in (("docs", "list"), ("init",)):
        assert "has not finished" in vouch.attempt(*words, "--home", new).err
    vouch("restore", file, "--home", new)
    assert vouch("docs", "list", "--home", new) == vouch("docs", "list")


def test_retention_deletes_only_this_workspaces_scheduled_backups(bench, ws, tmp_path):
    assert scheduled_backup(ws)["written"] == 0
    safe = tmp_path / "safe"
    bench.set(backup_url=str(safe), backups_kept=2)
    back_up_now(ws, OPERATOR)
    (safe / "vouch-scheduled-20200101T000000Z-00000000.tar.gz").write_text("Another workspace's.")

    removed = [scheduled_backup(bench.day(day).ws)["removed"] for day in (1, 2, 3, 4)]

    assert removed == [0, 0, 1, 1] and len(list_backups(ws, OPERATOR)) == 3
    kept = sorted(path.name.partition("T")[0].removeprefix("vouch-") for path in safe.glob("*.tar.gz"))
    assert kept == ["manual-20260504", "scheduled-20200101", "scheduled-20260507", "scheduled-20260508"]


@pytest.mark.sqlite
@pytest.mark.parametrize("how", ["restored", "copied"])
def test_a_copy_deletes_only_the_scheduled_backups_that_it_made(bench, ws, new, tmp_path, how):
    scheduled_backup(bench.set(backup_url=str(safe := tmp_path / "safe"), backups_kept=1).ws)
    (original,) = safe.glob("*.tar.gz")
    ws.store.close()
    restore(str(original), new) if how == "restored" else shutil.copytree(ws.home, new)
    copy = open_workspace(new, backup_url=str(safe), backups_kept=1)

    assert [scheduled_backup(copy)["removed"] for _ in range(2)] == [0, 1] and original.exists()
    assert scheduled_backup(ws)["removed"] == 1 and len(list(safe.glob("*.tar.gz"))) == 2


@pytest.mark.sqlite
def test_lost_raw_bytes_are_reported_and_stop_retention(bench, ws, office, vouch, file, new, tmp_path):
    scheduled_backup(bench.set(backup_url=str(tmp_path / "safe"), backups_kept=1).ws)
    next((ws.home / "blobs").rglob("*.gz")).unlink()

    ended = vouch.attempt("backup", file)

    assert ended.status == 1 and "has lost 1 raw file" in ended.err and restore(str(file), new).document_count == 2
    assert scheduled_backup(ws)["removed"] == 0
    with ws.store.read() as db:
        assert list(db.scalars(select(alerts.c.code))) == ["backup"]


def test_a_blob_store_that_is_down_does_not_pass_for_lost_bytes(ws, office, file):
    back_up(ws, OPERATOR, str(file))
    whole = file.read_bytes()
    shutil.rmtree(ws.home / "blobs")
    (ws.home / "blobs").touch()
    with pytest.raises(StoreError, match="blobs cannot be read"):
        back_up(ws, OPERATOR, str(file))
    assert file.read_bytes() == whole


def test_a_remote_clients_own_error_is_explained(ws, monkeypatch):
    class EndpointError(Exception):
        pass

    def down(*_, **__):
        raise EndpointError

    for call in ("_open", "rm_file"):
        monkeypatch.setattr(f"fsspec.implementations.memory.MemoryFileSystem.{call}", down)
    with pytest.raises(StoreError, match=r"cannot be written: EndpointError\. Check its address"):
        back_up(ws, OPERATOR, "memory://down/vouch.tar.gz")
