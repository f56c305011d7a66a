"""Time a full compile against publishing after one edit, and measure how far placing differs from a rebuild.

Usage: python tests/benchmarks/wiki.py [DOCUMENTS]

The documents are synthetic. Each belongs to a theme, which has its own words and a direction made from the real
embedding of a broad subject, so no passage is embedded. Naming and composing use the real model.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

sys.path.insert(0, str(Path(__file__).parent.parent))

from support.bench import Bench
from vouch.catalogue.sync import sync
from vouch.records import Content, Decision, Outcome, Stage, StageResult, Tier
from vouch.search.embeddings import passages_of
from vouch.search.indexer import index_documents
from vouch.store.documents import documents, versions
from vouch.store.search import vectors
from vouch.store.vetting import assessments, decisions
from vouch.store.wiki import topics
from vouch.wiki.material import unit
from vouch.wiki.publishing import publish
from vouch.wiki.topics import placing

DOCUMENTS_A_THEME = 25
_SUBJECTS = """astronomy baking banking chemistry chess compilers cycling dance elections farming finance forestry
genetics geology insurance law medicine mining music navigation painting poetry railways sailing taxation theatre"""
SUBJECTS = _SUBJECTS.split()
SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
FORMS = [
    "A {} {} keeps the {} of each {} near a {}.",
    "Every {} in the {} has a {} for the {} and its {}.",
    "Most {} work on the {} begins with a {} from the {} {}.",
]


class Filler:
    def __init__(self, bench, count):
        self.ws, self.random = bench.ws, np.random.default_rng(0)
        bench.add_source("filler", "https://filler.example/", tier="standard", enabled=False)
        sync(self.ws)
        self.subjects = self.random.choice(SUBJECTS, max(2, count // DOCUMENTS_A_THEME))
        self.words = [["".join(self.random.choice(SYLLABLES, 3)) for _ in range(60)] for _ in self.subjects]
        fields = self.ws.models.embedder.embed(list(self.subjects))
        self.directions = unit(fields + 0.8 * self.noise(fields.shape))

    def noise(self, shape):
        return unit(self.random.normal(size=shape))

    def add(self, numbers):
        """A number that is already there gets a new version."""
        with self.ws.store.write() as db:
            added = [self._add(db, number) for number in numbers]
        index_documents(self.ws, added)

    def _add(self, db, number):
        theme, now, url = number % len(self.subjects), self.ws.now(), f"https://filler.example/{number}"
        drawn = self.random.choice([*self.words[theme], self.subjects[theme]], (8, len(FORMS), 5))
        paragraphs = [" ".join(form.format(*row) for form, row in zip(FORMS, rows, strict=True)) for rows in drawn]
        title = f"The {drawn[0, 0, 0]} of {self.subjects[theme]}"
        content = Content(title, "\n\n".join([f"# {title}", *paragraphs]))
        parts = passages_of(content, ())
        own = self.directions[theme] + 0.8 * self.noise(self.directions.shape[1])
        rows = unit(own + 0.5 * self.noise((len(parts), len(own)))).astype(vectors.DTYPE)
        by_hash = {part.text_hash: row.tobytes() for part, row in zip(parts, rows, strict=True)}
        vectors.save(db, self.ws.settings.embedding_model, by_hash)
        document_id = documents.ensure(db, "filler", url, now)
        version = versions.add(db, document_id, content, Tier.STANDARD, versions.Arrival(url, now))
        for stage in (Stage.SANITISE, Stage.REVIEW):
            assessments.save(db, version.id, StageResult(), assessments.StageRun(stage, "test", 0, now, gated=True))
        decisions.record(db, version, Decision(Outcome.ADMIT), now, operator="tester")
        return document_id


def timed(ws):
    """Processor time, which other work on the machine disturbs less than the clock."""
    started = time.process_time()
    report = publish(ws)
    return time.process_time() - started, report


def placement(ws):
    with ws.store.read() as db:
        return [member.topic_id for _, member in sorted(topics.members(db).items())]


def measure(bench, count):
    ws = bench.set(graph_budget_s=3600).ws  # No backlog may be left for the second publish to work off.
    filler = Filler(bench, count)
    for start in range(0, count, 500):
        filler.add(range(start, min(start + 500, count)))
    full_s, report = timed(ws)
    print(f"{count} documents: {report.articles_compiled} articles in {full_s:.1f} s", flush=True)
    filler.add([0])
    edit_s, report = timed(ws)
    print(f"one edit: {report.articles_compiled} articles in {edit_s:.2f} s, {edit_s / full_s:.1%} of that")
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(f"peak memory {peak_mb} MB", flush=True)
    filler.add(range(count, count + count // 5))
    placing.update_topics(ws)
    placed = placement(ws)
    placing.rebuild(ws)
    print(
        f"a fifth more, placed and then rebuilt: adjusted Rand index {adjusted_rand_score(placed, placement(ws)):.2f}"
    )
    return edit_s <= 0.05 * full_s and peak_mb < 3072


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure(Bench(Path(scratch)), int(sys.argv[1]) if sys.argv[1:] else 5000))
