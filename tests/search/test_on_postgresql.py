"""PostgreSQL's indexes rank as the embedded store does, and keep doing so when they can look at only a part."""

import pytest
from sqlalchemy import event, text

from support import texts
from support.bench import OPERATOR, Bench
from support.shelf import shelve
from vouch import withdrawal
from vouch.errors import StoreError
from vouch.search import postgres
from vouch.search.hits import Filters, search
from vouch.search.indexer import apply_change, pending_changes
from vouch.store.postgres import bm25
from vouch.store.search import searchable

pytestmark = pytest.mark.postgresql
PAGES = {
    "light": texts.LIGHTHOUSE,
    "bread": texts.BREAD,
    "orchard": texts.ORCHARD,
    "canal": texts.CANAL,
    "limits": "# Limits\n\nRaise max_wal_size when checkpoints come too often.",
    "sizes": "# Sizes\n\nThe size of the wal has no max. Water, water and more water.",
    "cafe": "# Café Übermut\n\nThe CAFÉ by the canal serves crêpes. Москва is far away.",
}


def fill(bench):
    return {name: shelve(bench, name, body) for name, body in PAGES.items()}


def names(hits):
    return [hit.url.rpartition("/")[2] for hit in hits]


def test_scores_are_those_of_the_embedded_store(bench, tmp_path, monkeypatch):
    monkeypatch.delenv("VOUCH_DATABASE_URL")
    embedded = Bench(tmp_path / "embedded")
    for each in (bench, embedded):
        fill(each)
    for query in ("water in canal locks", "max_wal_size", "cafe crepes", "москва", "pruning pruned apples", "the"):
        there, here = ({hit.url: hit.score for hit in search(each.ws, query)} for each in (bench, embedded))
        assert there == pytest.approx(here, abs=0.002) and there


def test_a_narrow_filter_gives_full_results_from_an_index_that_gives_up(bench, ws, monkeypatch):
    for number in range(12):
        shelve(bench, f"canal{number}", f"{texts.CANAL} Reach {number}.")
    shelve(bench, "secret", f"{texts.CANAL} Secret.", source="board", readers=["ada"])
    for name in ("east", "west"):  # They share no word with the query.
        shelve(bench, name, f"# Waterways\n\nBarges climb the {name} waterway through sluice gates.", source="paper")
    monkeypatch.setattr(postgres, "_LEAST_DEPTH", 1)
    monkeypatch.setattr(postgres, "_DEPTH_A_RESULT", 0)
    forcing = "SET LOCAL enable_sort = off; SET LOCAL hnsw.max_scan_tuples = 1"
    event.listen(ws.store.engine, "begin", lambda db: db.connection.cursor().execute(forcing))

    assert sorted(names(search(ws, "canal locks", filters=Filters(sources=("paper",))))) == ["east", "west"]
    assert len(found := names(search(ws, "canal locks", limit=20))) == 14 and "secret" not in found


def test_the_nearest_passages_come_from_the_hnsw_index(bench, ws):
    fill(bench)
    sent = []
    event.listen(ws.store.engine, "before_cursor_execute", lambda _, __, *said: sent.append(said[:2]))
    search(ws, "canal")
    statement, values = next(each for each in sent if "<#>" in each[0])
    with ws.store.read() as db:
        db.execute(text("SET LOCAL enable_sort = off"))
        assert "ix_meanings_hnsw_384" in "".join(db.exec_driver_sql(f"EXPLAIN {statement}", values).scalars())


def test_among_common_words_the_passage_with_all_of_them_is_found(bench, ws, monkeypatch):
    for number, word in enumerate(["amber", "basalt", "cobalt"] * 4):
        shelve(bench, f"one{number}", f"# Sample {number}\n\nIt is {word}.")
    shelve(bench, "all", "# Sample\n\nIt is amber, basalt and cobalt.")
    monkeypatch.setattr(bm25, "_SCORED_PASSAGES", 2)
    with ws.store.read() as db:
        everything, query = searchable.allowed(db, None, Filters()), bm25.weigh(db, ["amber", "basalt", "cobalt"])
        assert list(bm25.best(db, everything, query, 1)) == [db.scalar(text("SELECT max(id) FROM passages"))]


def test_a_model_of_another_width_takes_over(bench, ws, monkeypatch):
    fill(bench)
    embedder = ws.models.embedder
    embed, embed_query = embedder.embed, embedder.embed_query
    ws.settings = ws.settings.model_copy(update={"embedding_model": "narrower"})
    monkeypatch.setattr(embedder, "embed", lambda given: embed(given)[:, :256])
    monkeypatch.setattr(embedder, "embed_query", lambda query: embed_query(query)[:256])
    *others, last = pending_changes(ws)
    for change in others:
        apply_change(ws, change)
    with pytest.raises(StoreError, match="not built with the model narrower"):
        search(ws, "canal locks")

    apply_change(ws, last)

    assert names(search(ws, "canal locks"))[0] == "canal"
    with ws.store.read() as db:
        assert db.scalar(text("SELECT to_regclass('ix_meanings_hnsw_256')"))


def test_a_purged_documents_words_leave_every_table(bench, ws):
    ids = fill(bench)
    shelve(bench, "cafe", PAGES["cafe"] + " Ask for Zebrafinch.")
    withdrawal.withdraw(ws, OPERATOR, ids["cafe"], "Private.", purge=True)
    with ws.store.read() as db:
        tables = db.scalars(text("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")).all()
        rows = [row for table in tables for row in db.scalars(text(f"SELECT lower(t::text) FROM {table} t"))]
        assert [row for row in rows if "zebrafinch" in row or "ubermut" in row] == []
        counted = text("SELECT word, ndoc FROM ts_stat('SELECT words FROM keywords')")
        assert set(db.execute(text("SELECT * FROM keyword_counts"))) == set(db.execute(counted))
        totals = db.execute(text("SELECT count(*), sum(length_words) FROM keywords")).all()
        assert db.execute(text("SELECT * FROM keyword_totals")).all() == totals
