import pytest
from sqlalchemy import text

from support.bench import OPERATOR
from support.shelf import shelve
from support.texts import BREAD, LIGHTHOUSE
from support.traces import traces
from vouch.backup.archive import archive_old_versions
from vouch.pipeline import review
from vouch.store.backup import archive
from vouch.store.documents import versions
from vouch.store.tables.packed import PACKED, pack

TALLER = LIGHTHOUSE.replace("38 metres", "83 metres")


def stored(ws):
    with ws.store.read() as db:
        return list(db.scalars(text("SELECT text FROM texts ORDER BY version_id")))


def test_only_old_superseded_versions_are_archived_and_they_stay_readable(bench, ws, vouch):
    document = shelve(bench, "light", LIGHTHOUSE * 5)
    shelve(bench, "bread", BREAD)
    shelve(bench.day(2), "light", LIGHTHOUSE)
    shelve(bench.day(3), "light", TALLER)
    assert archive_old_versions(bench.day(90).ws)["archived"] == 0

    counts = archive_old_versions(bench.day(91).ws)

    assert counts["archived"] == 1 and counts["saved_bytes"] > 3 * len(LIGHTHOUSE)
    assert [each.startswith(PACKED) for each in stored(ws)] == [True, False, False, False]
    assert vouch("docs", "show", document, "--version", 1)["text"] == LIGHTHOUSE * 5
    assert archive_old_versions(ws) == {"archived": 0, "saved_bytes": 0}


def test_undo_and_quarantine_put_an_archived_version_back_in_service(bench, ws, vouch):
    bench.add_folder("office", {"light.md": LIGHTHOUSE})
    bench.run()
    bench.day(2).add_folder("office", {"light.md": TALLER})
    bench.run()
    document = bench.document("light.md").id
    assert archive_old_versions(bench.day(100).ws)["archived"] == 1

    review.reject(ws, OPERATOR, document, "Too tall.")
    assert vouch.finds("Corran Light tower", "38 metres")
    review.undo(ws, OPERATOR, document)
    assert vouch.finds("Corran Light tower", "83 metres")
    vouch("sources", "quarantine", "office", "--since", "2026-05-05")
    assert vouch.finds("Corran Light tower", "38 metres")


@pytest.mark.sqlite
def test_a_purge_erases_the_archive_even_while_it_is_being_written(bench, ws, vouch):
    document = shelve(bench, "light", LIGHTHOUSE)
    shelve(bench, "light", TALLER)
    archive_old_versions(bench.day(100).ws)
    packed = pack(LIGHTHOUSE)
    assert traces(ws.home, packed[20:60])

    vouch("withdraw", document, "--reason", "Private.", "--purge")

    with ws.store.write() as db:
        assert not archive.put(db, 1, packed)
    assert traces(ws.home, packed[20:60]) == traces(ws.home, "Corran") == stored(ws) == []


def test_text_that_looks_packed_reads_as_it_was_written(bench, ws):
    shelve(bench, "odd", looks_packed := pack(BREAD))
    with ws.store.read() as db:
        assert versions.content_of(db, 1).text == looks_packed
