"""Compare embedders by how often keywords and meaning together put a question's page first, and among the first five.

Usage: PYTHONPATH=tests python tests/benchmarks/embedders.py DATA WORK CORPUS MODEL...
WORK has the workspaces of training/answers/fit.py. The page model is left out, since it was fitted to one embedder.
"""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sqlalchemy import text

from training.answers.cases import all_cases, page_of
from vouch.search.ranking import Signals, best_pages, fuse
from vouch.store.access import serving
from vouch.store.search import sqlite_index
from vouch.text.keywords import keyword_phrases
from vouch.text.passages import for_models
from vouch.workspace import open_workspace


def main(data, work, corpus, *models):
    cases = [case for case in all_cases(Path(data)) if case.corpus == corpus and case.pages]
    with open_workspace(home := Path(work) / corpus / "home").store.read() as db:
        rows = db.execute(text("SELECT * FROM passages ORDER BY id")).all()
        served = serving.served_texts(db, list({row.version_id for row in rows}), None)
        matched = [Counter() for _ in cases]
        for case, scores in zip(cases, matched, strict=True):
            for phrase in keyword_phrases(case.text):
                scores.update(dict(sqlite_index.keyword_scores(db, phrase)))
    passages = [for_models(row.context, served[row.version_id].text[row.start : row.end]) for row in rows]
    ids, versions = np.array([(row.id, row.version_id) for row in rows]).T
    for model in models:
        embedder = open_workspace(home, embedding_model=model).models.embedder
        queries, started = [embedder.embed_query(case.text) for case in cases], time.perf_counter()
        vectors, found = embedder.embed(passages), []
        rate = len(passages) / (time.perf_counter() - started)
        for case, query, keyword in zip(cases, queries, matched, strict=True):
            cosine = vectors @ query
            cosine = (cosine - cosine.min()) / np.ptp(cosine)  # Some models keep all cosines close to 1.
            signals = Signals(ids, versions, np.ones(len(ids)), np.array([keyword.get(id, 0) for id in ids]), cosine)
            right = [
                page_of(served[versions[page[0]]].url) in case.pages for page in best_pages(signals, fuse(signals), 5)
            ]
            found.append((right[0], any(right)))
        print(
            "{}: first {:.3f}, in five {:.3f}, {:.0f} passages a second".format(model, *np.mean(found, 0), rate),
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
