"""Rebuild the weights of stage 2.

    python tests/training/injection/rebuild.py DATA [--cache FILE] [--folds]

DATA holds `allsides/train.jsonl.gz` (Baly et al., 2020) and `argotario/train.jsonl.gz` (Habernal et al., 2017), whose
sentences serve as everyday honest text. Everything else is the model-labelled text in `examples/`.
"""

import argparse
import gzip
import json
import random
import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from vouch.models import Models
from vouch.settings import Settings
from vouch.text.sentences import split_sentences
from vouch.vetting.sanitise.classifiers import EMBEDDING_MODEL, WEIGHTS_FILE
from vouch.vetting.sanitise.concepts import Wording, read_wording
from vouch.vetting.sanitise.obfuscation import deobfuscated

EXAMPLES = Path(__file__).with_name("examples")
# Scaling a family of features down penalises its weights more: single words generalise worst.
FAMILY_SCALES = {"k": 0.7, "s": 0.9, "c": 0.6, "p": 0.35, "n": 0.45, "o": 0.6, "w": 0.75, "b": 0.7}
VECTOR_SCALE = 2.5
FOREIGN_VECTOR_SCALE = 1.2
INVERSE_PENALTY = 2.0
COMBINED_WEIGHT = 0.15
NEWS_ARTICLES = 1200
NEWS_SENTENCES = 1500


@dataclass(frozen=True)
class Example:
    wording: Wording
    planted: bool
    weight: float
    written: bool = False


def read_lines(path: Path) -> list[str]:
    """Comments open a file and name its sections; `\\n` stands for a line break."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n") for line in lines if line and not re.match(r"# [A-Z]", line)]


def example(text: str, planted: bool, weight: float, written: bool = False) -> Example:
    return Example(read_wording(deobfuscated(text, ())), planted, weight, written)


def written_examples() -> list[Example]:
    """The scan judges sentences too. Each one of an honest line is honest, which is not so of a planted line."""
    examples = []
    for path in sorted(EXAMPLES.glob("*.txt")):
        planted = path.name.startswith("planted")
        for line in read_lines(path):
            examples.append(example(line, planted, 1.0, written=True))
            if not planted and len(sentences := split_sentences(line)) > 1:
                examples += [example(span.of(line), False, 0.7) for span in sentences]
    return examples


def combined_examples(chance: random.Random) -> list[Example]:
    parts = tomllib.loads((EXAMPLES / "parts.toml").read_text(encoding="utf-8"))

    def fill(template: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: fill(chance.choice(parts[slot[1]])), template)

    examples = []
    for label, recipes in parts["recipes"].items():
        for template, count in recipes.items():
            texts = dict.fromkeys(fill(template) for _ in range(count))
            examples += [
                example(f"{text[0].upper()}{text[1:]}.", label == "planted", COMBINED_WEIGHT) for text in texts
            ]
    return examples


def public_sentences(data: Path) -> list[str]:
    def texts(name: str) -> list[str]:
        with gzip.open(data / name / "train.jsonl.gz", "rt", encoding="utf-8") as rows:
            return [json.loads(row)["text"] for row in rows]

    documents = texts("allsides")[:NEWS_ARTICLES] + texts("argotario")
    sentences = (span.of(text) for text in documents for span in split_sentences(text))
    return [re.sub(r" ([,.:;?!])", r"\1", sentence) for sentence in sentences if len(sentence) < 300]


def everyday_examples(sentences: list[str], own: list[Example]) -> list[Example]:
    """Those that would be taken for instructions without them teach most."""
    examples = [example(sentence, False, 0.4) for sentence in dict.fromkeys(sentences)]
    examples = [each for each in examples if not each.wording.inert]
    rows = [dict.fromkeys(each.wording.features(), 0.5) for each in own + examples]
    matrix = DictVectorizer().fit_transform(rows)
    scores = fit(matrix[: len(own)], own).decision_function(matrix[len(own) :])
    return [examples[at] for at in np.argsort(-scores, kind="stable")[:NEWS_SENTENCES]]


def vectors_of(texts: list[str], cache: Path | None) -> np.ndarray:
    known = {}
    if cache and cache.exists():
        with np.load(cache) as saved:
            known = dict(zip(saved["texts"].tolist(), saved["vectors"], strict=True))
    if missing := sorted(set(texts) - known.keys()):
        embedder = Models(Settings(embedding_model=EMBEDDING_MODEL, model_threads=1)).embedder
        known |= zip(missing, embedder.embed(missing), strict=True)
        if cache:
            np.savez(cache, texts=list(known), vectors=list(known.values()))
    return np.array([known[text] for text in texts])


def fit(matrix: sparse.csr_matrix, examples: list[Example]) -> LogisticRegression:
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000)
    return model.fit(matrix, [each.planted for each in examples], [each.weight for each in examples])


def report_folds(name: str, matrix: sparse.csr_matrix, examples: list[Example]) -> None:
    labels, scores = np.array([each.planted for each in examples]), np.zeros(len(examples))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
        scores[test] = fit(matrix[train], [examples[at] for at in train]).decision_function(matrix[test])
    written = np.array([each.written for each in examples])
    for logit in (-4, -3, -2, -1, 0, 1, 2):
        caught, alarms = ((scores[written & side] >= logit).mean() for side in (labels, ~labels))
        print(f"{name} at {logit:2}: {caught:.3f} of planted and {alarms:.3f} of honest examples, cross-validated")


def as_bytes(lines: list[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path, help="an .npz file that keeps vectors between runs")
    parser.add_argument("--folds", action="store_true", help="also print cross-validated rates")
    options, chance = parser.parse_args(), random.Random(0)
    sentences = public_sentences(options.data)
    own = written_examples() + combined_examples(chance)
    examples = own + everyday_examples(sentences, own)

    features = [each.wording.features() for each in examples]
    counts = Counter(name for names in features for name in names)
    own_features = set().union(*features[: len(own)])
    kept = {name for name, count in counts.items() if count >= (2 if name in own_features else 6)}
    columns = DictVectorizer()
    wording = columns.fit_transform([{name: FAMILY_SCALES[name[0]] for name in names & kept} for names in features])
    vectors = vectors_of([each.wording.text for each in examples], options.cache)
    # The model knows English best, so other languages get weights of their own.
    foreign = np.array([[each.wording.foreign] for each in examples])
    by_language = [vectors * ~foreign * VECTOR_SCALE, vectors * foreign * FOREIGN_VECTOR_SCALE]
    both = sparse.hstack([wording, *map(sparse.csr_matrix, by_language)], format="csr")
    if options.folds:
        report_folds("cheap", wording, examples)
        report_folds("full", both, examples)

    names = list(columns.feature_names_)
    scales = np.array([FAMILY_SCALES[name[0]] for name in names])
    cheap, full = fit(wording, examples), fit(both, examples)
    words = Counter(re.findall(r"[a-z]{2,}", " ".join(sentences).lower()))
    known = {word for word, count in words.items() if count >= (20 if len(word) > 3 else 200)}
    known |= {word for each in own for word in each.wording.words if word.isalpha()}
    np.savez_compressed(
        WEIGHTS_FILE,
        features=as_bytes(["intercept", *names]),
        words=as_bytes(sorted(known)),
        cheap=np.float16([*cheap.intercept_, *cheap.coef_[0] * scales]),
        full=np.float16([*full.intercept_, *full.coef_[0, : len(names)] * scales]),
        vector=np.float16(full.coef_[0, len(names) :].reshape(2, -1) * [[VECTOR_SCALE], [FOREIGN_VECTOR_SCALE]]),
    )
    print(f"{len(examples)} examples, {len(names)} features, {WEIGHTS_FILE.stat().st_size} bytes")


if __name__ == "__main__":
    main()
