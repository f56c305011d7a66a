"""Time search and answers over a large index.

Usage: python tests/benchmarks/answering.py [PASSAGES]

The index is a few real pages among synthetic ones, whose words follow Zipf's law over the real pages' vocabulary and
then invented words. Their vectors are random, which costs a search the same as real ones.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))
from support import texts
from support.bench import Bench
from support.shelf import shelve
from vouch.answer.asking import ask
from vouch.records import Content
from vouch.search.embeddings import passages_of
from vouch.search.hits import search
from vouch.store.search import vectors
from vouch.text.words import STOP_WORDS, words

REAL = [texts.LIGHTHOUSE, texts.BREAD, texts.ORCHARD, texts.CANAL]
QUESTIONS = {
    "How tall is the tower of the Corran Light?": "38 metres",
    "When are apple trees pruned?": "late winter",
    "How many locks does the Wendle canal have?": "nineteen",
    "How long do the oak gates last?": "twenty-five",
}
PASSAGES_A_PAGE = 50


def fill(bench, passages):
    random = np.random.default_rng(0)
    vocabulary = [f"w{number}x" for number in range(50_000)]
    real = sorted(set(words(" ".join(REAL))) - STOP_WORDS)
    for word, rank in zip(real, random.choice(np.arange(20, 5000), len(real), replace=False), strict=True):
        vocabulary[rank] = word
    vocabulary = np.array([*sorted(STOP_WORDS), *vocabulary])
    chances = np.cumsum(1 / np.arange(1, len(vocabulary) + 1))
    width = len(bench.ws.models.embedder.embed_query("width"))
    for page in range(passages // PASSAGES_A_PAGE):
        picked = vocabulary[np.searchsorted(chances, random.random((PASSAGES_A_PAGE, 6, 18)) * chances[-1])]
        paragraphs = [" ".join(" ".join(sentence).capitalize() + "." for sentence in block) for block in picked]
        text = "\n\n".join([f"# Page {page}", *paragraphs])
        parts = passages_of(Content(f"Page {page}", text), ())
        rows = random.normal(size=(len(parts), width))
        rows = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(vectors.DTYPE)
        with bench.ws.store.write() as db:
            by_hash = {part.text_hash: row.tobytes() for part, row in zip(parts, rows, strict=True)}
            vectors.save(db, bench.ws.settings.embedding_model, by_hash)
        shelve(bench, f"page{page}", text, tier="standard", source="filler", enabled=False)
    for number, text in enumerate(REAL):
        shelve(bench, f"real{number}", text, enabled=False)
    return width


def median_ms(work):
    def once(question):
        started = time.perf_counter()
        work(question)
        return 1000 * (time.perf_counter() - started)

    return median([once(question) for question in [*QUESTIONS] * 4][len(QUESTIONS) :])


def after_a_change_ms(bench):
    def once(number):
        shelve(bench, "changing", f"# Notice\n\nThe ferry leaves from pier {number}.")
        started = time.perf_counter()
        search(bench.ws, "Where does the ferry leave from?")
        return 1000 * (time.perf_counter() - started)

    return median(map(once, range(5)))


def time_reads(bench, width):
    ws = bench.ws
    with ws.store.read() as db:
        count = vectors.count(db)
    matrix = np.random.default_rng(0).random((count, width), np.float32)
    bare = median_ms(lambda question: (matrix @ ws.models.embedder.embed_query(question)).argmax())
    found = median_ms(lambda question: search(ws, question))
    print(f"{count} passages: embedding and product {bare:.0f} ms, search {found:.0f} ms ({found / bare:.1f} times)")
    right = sum(fact in str(ask(ws, question).sentences[:1]) for question, fact in QUESTIONS.items())
    print(f"answer {median_ms(lambda question: ask(ws, question)):.0f} ms, {right} of {len(QUESTIONS)} right")
    print(f"first search after one page changes {after_a_change_ms(bench):.0f} ms")
    print(f"{psutil.Process().memory_info().rss >> 20} MB in use")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        time_reads(bench, fill(bench, int(sys.argv[1]) if sys.argv[1:] else 100_000))
