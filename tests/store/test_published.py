"""Files that one machine makes and another needs."""

import shutil
import threading

import pytest

from vouch.errors import StoreError
from vouch.store.files import published
from vouch.store.files.folders import Files
from vouch.store.files.published import Published


@pytest.fixture
def shared(tmp_path):
    return Files(str(tmp_path / "blobs"))


@pytest.fixture
def machines(tmp_path, shared):
    return [Published(tmp_path / name / "tables", shared, "tables") for name in ("first", "second")]


@pytest.fixture
def tables(tmp_path):
    def made(**files):
        (folder := tmp_path / "new").mkdir(exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text)
        return folder

    return made


def held(machine):
    assert machine.fetch()
    return {path.name: path.read_text() for path in machine.path.iterdir()}


def test_another_machine_gets_the_latest_edition_and_nothing_of_the_one_before(machines, tables):
    first, second = machines
    assert not second.fetch()
    first.replace_with(tables(a="1", b="1"))
    assert held(second) == {"a": "1", "b": "1"}
    second.replace_with(tables(a="2"))
    assert held(first) == {"a": "2"}


def test_an_upload_that_breaks_off_leaves_the_last_edition_in_service(machines, tables, shared, monkeypatch):
    first, second = machines
    first.replace_with(tables(a="1", b="1"))
    upload = shared.upload

    def only_the_first(local, name):
        if local.name == "b":
            raise StoreError("cut off")
        upload(local, name)

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(shared, "upload", only_the_first)
        first.replace_with(tables(a="2", b="2"))
    assert held(first) == held(second) == {"a": "1", "b": "1"}


def test_only_two_editions_are_kept(machines, tables, shared):
    for number in "1234":
        machines[0].replace_with(tables(a=number))
    assert sorted(shared.read(f"tables/{name}") for name in shared.names("tables") if "/" in name) == [b"3", b"4"]


def test_a_withdrawn_file_leaves_the_machine_that_made_it(tmp_path, shared):
    first, second = (Published(tmp_path / name / "ready", shared, "ready") for name in ("first", "second"))
    (new := tmp_path / "built").write_text("marts")
    first.replace_with(new)
    assert second.fetch() and second.path.read_text() == "marts"
    second.withdraw()
    assert not first.fetch() and shared.names("ready") == []


def test_readers_keep_their_copy_while_the_blob_store_is_down(tmp_path, machines, tables):
    first, second = machines
    first.replace_with(tables(a="1"))
    shutil.rmtree(tmp_path / "blobs")
    (tmp_path / "blobs").touch()
    assert first.fetch_or_keep()
    with pytest.raises(StoreError, match="blobs cannot be read"):
        second.fetch_or_keep()


def test_a_reader_takes_a_new_edition_but_gives_up_on_a_silent_blob_store(machines, tables, shared, monkeypatch):
    first, second = machines
    first.replace_with(tables(a="1"))
    second.replace_with(tables(a="2"))
    assert first.fetch_or_keep() and (first.path / "a").read_text() == "2"

    asked, over = threading.Semaphore(0), threading.Event()

    def silent(name):
        asked.release()
        over.wait()
        raise StoreError("no answer")

    monkeypatch.setattr(published, "READER_PATIENCE_S", 0.01)
    monkeypatch.setattr(shared, "read", silent)
    assert first.fetch_or_keep() and asked.acquire()
    assert first.fetch_or_keep() and not asked.acquire(blocking=False), "the next read does not wait again"
    over.set()
