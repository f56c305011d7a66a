"""Size a store on PostgreSQL: bytes, the rate of indexing, HNSW's recall, and the time of a search.

Usage: python tests/benchmarks/postgresql.py [PASSAGES...]

It starts a server of its own from the `initdb` on PATH. No model runs: words follow Zipf's law, and vectors cluster by
topic and by page in 32 directions, with noise in the rest. Pages skip the stages, so their findings and claims are not
in the bytes. CPU time is of this process and the server together, and says more than wall time on a busy machine.
"""

import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean, median
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import psutil
from sqlalchemy import text

sys.path.insert(0, str(Path(__file__).parent.parent))
from support.bench import Bench
from support.postgres import Postgres
from support.shelf import shelve
from vouch.records import Span
from vouch.search import embeddings
from vouch.search.hits import Filters, search
from vouch.store.backup import transfer
from vouch.store.postgres import indexes, meanings
from vouch.store.search import searchable, vectors
from vouch.text.passages import Passage
from vouch.text.words import STOP_WORDS

PASSAGES_A_PAGE, WIDTH, QUERIES = 50, 384, 12
RANDOM = np.random.default_rng(0)
VOCABULARY = np.array([*sorted(STOP_WORDS), *(f"w{number}x" for number in range(200_000))])
CHANCES = np.cumsum(1 / np.arange(1, len(VOCABULARY) + 1))
BASIS, TOPICS = RANDOM.normal(size=(32, WIDTH)), RANDOM.normal(size=(300, 32))
SIZES = """
    SELECT coalesce(t.relname || ' / ', '') || c.relname,
        CASE c.relkind WHEN 'r' THEN pg_table_size(c.oid) ELSE pg_relation_size(c.oid) END
    FROM pg_class c LEFT JOIN pg_index i ON i.indexrelid = c.oid LEFT JOIN pg_class t ON t.oid = i.indrelid
    WHERE c.relnamespace = 'public'::regnamespace AND c.relkind IN ('r', 'i') ORDER BY 2 DESC
"""
EXACT = text("SELECT passage_id FROM meanings ORDER BY vector <#> CAST(:vector AS halfvec) LIMIT :count")


def page_vectors(count):
    latent = TOPICS[RANDOM.integers(len(TOPICS))] + RANDOM.normal(size=32) + RANDOM.normal(size=(count, 32))
    rows = latent @ BASIS + 4 * RANDOM.normal(size=(count, WIDTH))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def add_pages(bench, numbers):
    """One page in a hundred is of the source `narrow`."""
    for page in numbers:
        picked = VOCABULARY[np.searchsorted(CHANCES, RANDOM.random((PASSAGES_A_PAGE, 6, 18)) * CHANCES[-1])].tolist()
        paragraphs = [" ".join(" ".join(sentence).capitalize() + "." for sentence in block) for block in picked]
        source = "wide" if page % 100 else "narrow"
        shelve(bench, f"page{page}", "\n\n".join([f"# Page {page}", *paragraphs]), source, enabled=False)


def costs(server, work):
    """Seconds of wall time and of CPU."""

    def cpu_s():
        root, spent_s = psutil.Process(server.process.pid), time.process_time()
        for process in root.children():
            with suppress(psutil.NoSuchProcess):
                spent_s += sum(process.cpu_times()[:2])
        return spent_s + sum(root.cpu_times()[:4])

    started = time.perf_counter(), cpu_s()
    work()
    return time.perf_counter() - started[0], cpu_s() - started[1]


def report_sizes(db):
    documents, passages = db.execute(text("SELECT count(DISTINCT version_id), count(*) FROM passages")).one()
    sizes = db.execute(text(SIZES)).all()
    whole = sum(size for _, size in sizes)
    print(f"{documents:,} documents in {passages:,} passages")
    for name, size in [("all", whole), *(each for each in sizes if each[1] > whole / 100)]:
        print(
            f"  {name:50} {size / 2**20:7.1f} MB {size / documents:8.0f} B a document {size / passages:6.0f} a passage"
        )


def report_recall(db, queries):
    allowed, shares = searchable.allowed(db, None, Filters()), {10: [], 100: []}
    for vector in queries:
        found = meanings.nearest(db, allowed, vector, 200)
        exact = db.scalars(EXACT, {"vector": meanings.as_pgvector(vector), "count": 100}).all()
        for count, kept in shares.items():
            kept.append(mean(id in found for id in exact[:count]))
    print("  recall of " + ", ".join(f"the nearest {count}: {mean(kept):.3f}" for count, kept in shares.items()))


def report_searches(server, ws):
    def time_of(name, ranks, filters):
        queries = [" ".join(f"w{rank}x" for rank in RANDOM.integers(*ranks, 4)) for _ in range(QUERIES)]
        search(ws, queries[0], filters=filters)
        spent = [costs(server, lambda query=query: search(ws, query, filters=filters)) for query in queries]
        wall_ms, cpu_ms = 1000 * median(s[0] for s in spent), 1000 * mean(s[1] for s in spent)
        print(f"  search, {name}: median {wall_ms:.0f} ms, mean CPU {cpu_ms:.0f} ms")

    time_of("four rare words", (2_000, 20_000), Filters())
    time_of("four common words", (0, 100), Filters())
    time_of("four common words in 1% of the pages", (0, 100), Filters(sources=("narrow",)))


def measure(server, folder, passages):
    bench, pages = Bench(folder, database_url=server.database()), passages // PASSAGES_A_PAGE
    ws = bench.ws
    ws.models = SimpleNamespace(embedder=SimpleNamespace(embed_query=lambda _: page_vectors(1)[0]))
    with patch.object(indexes, "add_version"):
        add_pages(bench, range(pages))
    with ws.store.write() as db:
        built = costs(server, lambda: transfer.index(db))
    grown = costs(server, lambda: add_pages(bench, range(pages, pages + 10)))
    server.execute("VACUUM ANALYZE", ws.settings.database_url)
    with ws.store.read() as db:
        report_sizes(db)
        report_recall(db, [page_vectors(1)[0].tolist() for _ in range(QUERIES)])
    print(f"  indexes built at once, as by a restore: {built[0]:.0f} s, {built[1]:.0f} s of CPU")
    print(f"  {10 * PASSAGES_A_PAGE} more passages, stored and indexed: {grown[0]:.1f} s, {grown[1]:.1f} s of CPU")
    report_searches(server, ws)
    print(f"  this process holds {psutil.Process().memory_info().rss >> 20} MB", flush=True)


def passages_of(content, _):
    """A passage for each paragraph, since cutting at sentences would take most of the time."""
    return [
        Passage(Span(*found.span()), content.title, found[0], found[0])
        for found in re.finditer(r"(?m)^\w.*", content.text)
    ]


def packed_vectors(_, texts):
    rows = page_vectors(len(texts)).astype(vectors.DTYPE)
    return {key: row.tobytes() for key, row in zip(texts, rows, strict=True)}


def main(sizes):
    with (
        Postgres(shared_buffers="512MB", maintenance_work_mem="512MB") as server,
        patch.multiple(embeddings, packed_vectors=packed_vectors, passages_of=passages_of),
    ):
        for passages in sizes:
            with tempfile.TemporaryDirectory() as folder:
                measure(server, Path(folder), passages)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, 100_000])
