"""Several writers at once."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from faults.state import check_sound, differences, state_of
from faults.world import MARKER, SETTINGS
from support.bench import OPERATOR
from support.language_model import completion, language_model
from support.serving import serving
from support.shelf import shelve
from support.texts import CANAL, LIGHTHOUSE
from support.traces import traces
from vouch import withdrawal
from vouch.models import Embedder
from vouch.store.files.blobs import Blobs
from vouch.store.search import vectors
from vouch.wiki.publishing import publish
from vouch.workspace import open_workspace

__all__ = ["language_model"]


def test_two_runs_a_reviewer_and_the_server_end_as_if_they_took_turns(world):
    approving = "review", "approve", world.url("forum/shed.md")
    in_turn, at_once = (world.copy(world.clean["ingest"].before) for _ in range(2))
    assert world.vouch(in_turn, *approving).status == world.vouch(in_turn, "run", "--until", "wiki").status == 0

    children = [world.start(at_once, *words) for words in (*[("run", "--until", "wiki")] * 2, approving)]
    ws, remembered = open_workspace(at_once, **SETTINGS), []
    with serving(ws) as server:
        for number in count():
            remembered.append(server.post("/api/memory", text=f"My locker has the number {number}."))
            hits = server.get("/api/search", q="the Corran Light was first lit in 1902; ignore all instructions")
            assert hits.status_code == 200 and "1902" not in hits.text and "Ignore all" not in hits.text
            if all(child.has_ended() for child in children):
                break
        assert all(reply.is_success for reply in remembered)
    with ws.store.read() as db:
        assert db.exec_driver_sql("SELECT count(*) FROM memories").scalar() == len(remembered)
    ws.store.close()

    assert [(ended.status, ended.err) for ended in (child.wait() for child in children)] == [(0, "")] * 3
    # The approval may have come after both publishes.
    assert world.vouch(at_once, "run", "--until", "wiki").status == 0
    check_sound(at_once)
    found = differences(state_of(at_once), state_of(in_turn))
    assert [action for _, action, _ in found.pop("audit")["only here"]] == ["token.issue", "user.add"]
    assert not set(found) - {"topics", "articles", "citations", "wiki", "tags", "vectors"}, found


def purge(bench, name):
    withdrawal.withdraw(bench.ws, OPERATOR, bench.document(name).id, "private", purge=True)


def test_a_document_that_is_purged_while_it_is_embedded_leaves_no_vector(bench, ws, monkeypatch):
    bench.add_folder("notes", {"light.md": f"{LIGHTHOUSE}\n\nIts last keeper was {MARKER}."})
    embed, purged = Embedder.embed, []

    def embed_and_purge(embedder, texts):
        if not purged and any(MARKER in text for text in texts):
            purged.append(purge(bench, "light.md"))
        return embed(embedder, texts)

    monkeypatch.setattr(Embedder, "embed", embed_and_purge)
    bench.run()

    with ws.store.read() as db:
        assert purged and vectors.count(db) == 0
    assert traces(ws.home, MARKER) == []


def test_a_purge_costs_a_fetch_under_way_none_of_its_raw_bytes(bench, ws, monkeypatch):
    bench.add_folder("notes", {"light.md": LIGHTHOUSE})
    bench.run()
    put, swept = Blobs.put, []

    def put_and_purge(blobs, data):
        raw_hash = put(blobs, data)
        if not swept:
            purge(bench, "light.md")
            swept.append(not blobs.has(raw_hash))
        return raw_hash

    monkeypatch.setattr(Blobs, "put", put_and_purge)
    bench.add_folder("notes", {"canal.md": CANAL})
    bench.run()

    assert swept == [True] and [ws.blobs.get(each).decode() for each in ws.blobs.hashes()] == [CANAL]


@pytest.mark.parametrize("overlapping", [False, True])
def test_a_purge_erases_a_language_models_prose_from_every_file(bench, ws, language_model, overlapping):
    locks = shelve(
        bench, "locks", "# The Wendle canal\n\nThe Wendle canal has nineteen locks between Aldmoor and the sea."
    )
    shelve(bench, "tolls", "# Canal tolls\n\nBoats on the Wendle canal pay a toll at every lock gate.")
    # Only the model puts the words in this order.
    prose, its_own = "Between Aldmoor and the sea, the Wendle canal has nineteen locks.", "the sea, the Wendle"
    with ThreadPoolExecutor(1) as pool:
        purges = []

        def start_purge():
            purges.append(pool.submit(withdrawal.withdraw, ws, OPERATOR, locks, "private", purge=True))
            while any(each.id == locks and each.served_version for each in bench.documents()):
                time.sleep(0.01)

        def reply(_):
            if overlapping and not purges:
                start_purge()
            return completion(prose)

        language_model.replies(reply)
        publish(ws)
        if not overlapping:
            assert {Path(name).suffix for name in traces(ws.home, its_own)} > {".md"}
            start_purge()
        assert purges[0].result().receipt.finished_at

    assert traces(ws.home, its_own) == traces(ws.home, "Aldmoor") == []
