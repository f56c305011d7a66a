"""Time Vouch, with every stage and gate, beside indexers that vet nothing. Exits 1 if a ceiling is passed.

Usage: python tests/benchmarks/baseline.py [FOLDER], where FOLDER holds Debian's documentation (/usr/share/doc) with
python3.11-doc, postgresql-doc-15 and sqlite3-doc. Times are of whole processes. `BASELINE_PYTHON` names an interpreter
that also has fastembed, llama-index-core and llama-index-embeddings-huggingface, to compare with those too.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from timing import CLOCKED_VOUCH, INGEST, VOUCH, median_of, prepare_models, timed, workspace_over

PAGES = {
    "postgres": "postgresql-doc-15/html/sql-*.html",
    "python": "python3.11/html/library/[a-d]*.html",
    "sqlite": "sqlite3/lang_*.html",
}
TIERS = {"postgres": "verified", "python": "verified", "sqlite": "standard"}
PLAIN = [sys.executable, "-P", Path(__file__).with_name("plain_indexer.py")]
QUERY = "undo a transaction back to a savepoint"


def copy_pages(manuals, folder):
    for name, pattern in PAGES.items():
        (folder / name).mkdir()
        if not [shutil.copy(page, folder / name) for page in manuals.glob(pattern)]:
            sys.exit(f"Nothing matches {manuals / pattern}. Install the manuals, or name their folder.")


def main(manuals, folder):
    copy_pages(manuals, folder)
    prepare_models()
    home = workspace_over(folder, TIERS)
    plain_index, first = timed(*PLAIN, "sentence_transformers", folder), timed(*CLOCKED_VOUCH, *INGEST, home=home)
    plain_search = median_of(3, *PLAIN, "search", folder, QUERY)
    rows = [
        ("first run", first, plain_index, 0.33),
        ("unchanged run", median_of(5, *VOUCH, *INGEST, home=home), plain_index, 0.02),
        ("cold search", median_of(5, *VOUCH, "search", QUERY, "--json", home=home), plain_search, 0.15),
    ]
    if python := os.environ.get("BASELINE_PYTHON"):
        for name, ceiling in (("fastembed", 1.3), ("llama_index", 1)):
            rows.append((f"to {name}", first, theirs := timed(python, *PLAIN[1:], name, folder), ceiling))
            print(f"{name:14}{theirs}")
    print(f"{'plain index':14}{plain_index}\n{'plain search':14}{plain_search}")
    for name, ours, theirs, ceiling in rows:
        print(f"{name:14}{ours}: {ours.wall_s / theirs.wall_s:.3f} of plain (at most {ceiling})")
    print(f"Decisions: {json.loads(first.out)['decisions']}. Models: {first.models_s / first.cpu_s:.0%} of the CPU.")
    return any(ours.wall_s > ceiling * theirs.wall_s for _, ours, theirs, ceiling in rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(sys.argv[1] if sys.argv[1:] else "/usr/share/doc"), Path(scratch)))
