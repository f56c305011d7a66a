"""Fit the coefficients of ranking and confidence, and print their cross-validated figures.

Usage: PYTHONPATH=tests python -m training.answers.fit DATA MANUALS WORK [MODEL...]
Each model is fitted on what those before it pass on. WORK keeps the workspaces and the neural models' scores.
"""

import json
import pickle
import sys
from collections import Counter, defaultdict
from contextlib import contextmanager
from functools import cache
from itertools import compress
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax
from sklearn.linear_model import LogisticRegression

from training.answers.cases import Case, all_cases, load, page_of, workspace
from training.answers.disagreement import disagreement_rows, fit_disagreement
from vouch.access.users import local_operator
from vouch.answer import candidates, confidence, lookup, rerank
from vouch.answer.asking import ask
from vouch.models import Embedder, Nli, Reader, Reranker, linear
from vouch.search import ranking
from vouch.search.hits import search
from vouch.store.documents import documents
from vouch.store.search.searchable import Filters

FOLDS = 5
# Ray's labels name one page. Of 27 answers from other pages, a model that read them found 9 useful.
OTHER_PAGES_ANSWER = 1 / 3
# How much each group counts in all. Questions over manuals are what users bring.
RANKING_SHARES = {"ray": 5, "manuals": 1.5, "scifact": 5, "squad": 2, "wikiqa": 2, "handbook": 0.5}
CONFIDENCE_SHARES = {"ray": 3, "ray, other products": 2.5, "manuals": 2, "handbook": 1.5, "squad": 4, "wikiqa": 3}
CONFIDENCE_SHARES |= {"hotpot": 1.5, "fetaqa": 2, "xquad": 1.5}
CONFIDENCE_SHARES |= {f"{name}, page removed": 0.5 for name in ("hotpot", "fetaqa", "xquad")}


class Bench:
    def __init__(self, data, manuals, work):
        self.cases, self.data = all_cases(data), data
        self.ws = cache(lambda name: workspace(work, data, manuals, name))

    def filters(self, case):
        if not case.hidden:
            return Filters()
        with self.ws(case.corpus).store.read() as db:
            listed = documents.list_documents(db, local_operator())
        return Filters(documents=tuple(each.id for each in listed if page_of(each.url) not in case.hidden))

    def ask(self, case):
        return ask(self.ws(case.corpus), case.text, None, self.filters(case))


@contextmanager
def remembered_scores(path):
    """Each input goes through a neural model once, however often the fit is repeated."""
    known = pickle.loads(path.read_bytes()) if path.exists() else {}

    def each_once(name, compute, keys):
        if missing := [key for key in dict.fromkeys(keys) if (name, key) not in known]:
            known.update(((name, key), value) for key, value in zip(missing, compute(missing), strict=True))
        return [known[name, key] for key in keys]

    score, judge, read, embed = Reranker.score, Nli.judge, Reader.read_parts, Embedder.embed_query

    def scored(self, query, texts):
        return np.array(each_once(("score", query), lambda new: score(self, query, new), texts))

    def judged(self, pairs):
        return np.array(each_once("judge", lambda new: judge(self, new), pairs))

    def was_read(self, question, texts, parts):
        keys = list(zip(texts, map(tuple, parts), strict=True))
        return each_once(("read", question), lambda new: read(self, question, *zip(*new, strict=True)), keys)

    def embedded(self, query):
        return each_once(("embed", self.name), lambda new: [embed(self, *new)], [query])[0]

    with (
        mock.patch.object(Reranker, "score", scored),
        mock.patch.object(Nli, "judge", judged),
        mock.patch.object(Reader, "read_parts", was_read),
        mock.patch.object(Embedder, "embed_query", embedded),
    ):
        try:
            yield
        finally:
            path.write_bytes(pickle.dumps(known))


class EnoughError(Exception):
    """The features that were wanted have been seen, so the rest of the path need not run."""


def first_call(module, name, work):
    """The arguments and result of the first call of a feature function, or None."""
    seen, real = [], getattr(module, name)

    def spy(*arguments, **options):
        seen.append((arguments, real(*arguments, **options)))
        raise EnoughError

    with mock.patch.object(module, name, spy):
        try:
            work()
        except EnoughError:
            return seen[0]
    return None


def page_rows(bench):
    papers = [
        Case("scifact", "scifact", row["text"], tuple(f"{id}.md" for id in row["relevant"]))
        for row in load(bench.data / "scifact/cases")
    ]
    for case in (each for each in [*bench.cases, *papers] if each.pages):
        if seen := first_call(ranking, "page_features", lambda case=case: search(bench.ws(case.corpus), case.text)):
            yield case, seen[1], [page_of(place.url) in case.pages for place in seen[0][2].places]


def passage_rows(bench, cases):
    """Each passage's features, and whether it is on a right page and shows the answer."""
    for case in cases:
        if seen := first_call(rerank, "passage_features", lambda case=case: bench.ask(case)):
            (_, matches, _), features = seen
            showing = np.array([not case.shows or case.shows(match.text) for match in matches])
            pages = [page_of(match.served.url) for match in matches]
            yield case, features, np.isin(pages, case.pages or list(compress(pages, showing))), showing


def between_rows(bench):
    for case, features, on_page, _ in passage_rows(bench, [each for each in bench.cases if each.is_answerable]):
        yield case, {name: features[name] for name in ("relevance", "retrieval", "verbatim")}, on_page


def within_rows(bench):
    for case, features, on_page, showing in passage_rows(bench, [each for each in bench.cases if each.shows]):
        if on_page.sum() > 1 and case.group != "hotpot":  # Its two pages are both needed.
            yield case, {name: values[on_page] for name, values in features.items()}, showing[on_page]


def statement_rows(bench):
    for case in (each for each in bench.cases if each.shows and each.group not in ("fetaqa", "xquad", "hotpot")):
        if seen := first_call(candidates, "statement_features", lambda case=case: bench.ask(case)):
            yield case, seen[1], [case.shows(each.said) for each in seen[0][0]]


def never(question, piece):
    return np.inf


def confidence_rows(bench):
    """Every piece that a question could be answered with, in the order in which they are tried."""
    real = confidence.piece_features
    for case in bench.cases:
        seen, nli = [], bench.ws(case.corpus).models.nli

        def spy(question, piece, rivals, seen=seen, nli=nli):
            features = real(question, piece, rivals) | confidence.support_feature(nli, question, piece)
            seen.append(
                (
                    question.text,
                    features | {"least": confidence.least_confidence(question, piece)},
                    lookup.sentences_of(piece, 1),
                )
            )
            return features

        with mock.patch.object(confidence, "piece_features", spy), mock.patch.object(lookup, "least_confidence", never):
            bench.ask(case)
        # Of a message that was tried in several wordings, the fullest stands for all.
        own = [each for each in seen if each[0] == max((text for text, *_ in seen), key=len)]
        yield case, [each[1] for each in own], [case.is_right(each[2]) for each in own]


def weights_of(cases, shares):
    sizes = Counter(case.group for case in cases)
    weights = np.array([shares.get(case.group, 1) / sizes[case.group] for case in cases])
    return weights / weights.mean()


def fit_listwise(lists, weights):
    """Softmax over each list, with the likelihood of its right items together."""
    scale = np.concatenate([features for features, _ in lists]).std(axis=0) + 1e-9
    table = np.zeros((len(lists), max(len(right) for _, right in lists), len(scale)))
    listed, wanted = np.full((2, *table.shape[:2]), -np.inf)
    for row, (features, right) in enumerate(lists):
        table[row, : len(right)], listed[row, : len(right)], wanted[row, np.flatnonzero(right)] = features / scale, 0, 0

    def loss(coefficients):
        every, right = table @ coefficients + listed, table @ coefficients + wanted
        total = weights @ (logsumexp(every, 1) - logsumexp(right, 1)) + coefficients @ coefficients
        gradient = np.einsum("n,nk,nkf->f", weights, softmax(every, 1) - softmax(right, 1), table)
        return total, gradient + 2 * coefficients

    return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale


def fit_ranking(rows):
    names = list(rows[0][1])
    lists = [
        (np.column_stack([each[name] for name in names]).astype(float), np.array(right)) for _, each, right in rows
    ]
    weights = weights_of([case for case, *_ in rows], RANKING_SHARES)

    def fitted(numbers):
        usable = [number for number in numbers if lists[number][1].any()]
        return fit_listwise([lists[number] for number in usable], weights[usable])

    figures = defaultdict(list)
    for fold in range(FOLDS):
        coefficients = fitted([number for number in range(len(rows)) if number % FOLDS != fold])
        for (case, *_), (features, right) in zip(rows[fold::FOLDS], lists[fold::FOLDS], strict=True):
            ranked = right[np.argsort(-(features @ coefficients), kind="stable")]
            figures[case.group].append((ranked[0], ranked[:5].any(), ranked[:5].sum() >= len(case.pages)))
    for group, found in figures.items():
        print("  {:10} first {:.3f}, in five {:.3f}, all in five {:.3f}".format(group, *np.mean(found, axis=0)))
    return dict(zip(names, fitted(range(len(rows))), strict=True))


def fit_confidence(rows):
    names = [name for name in next(features[0] for _, features, _ in rows if features) if name != "least"]
    weights = weights_of([case for case, *_ in rows], CONFIDENCE_SHARES)
    owners = np.array([number for number, (_, features, _) in enumerate(rows) for _ in features])
    table = np.array([[each[name] for name in names] for _, features, _ in rows for each in features], float)
    right = np.array([each for *_, labels in rows for each in labels])
    worth = np.where(right, 1, [OTHER_PAGES_ANSWER * (rows[owner][0].group == "ray") for owner in owners])
    scale = np.where(table.std(axis=0) > 0, table.std(axis=0), 0.1)

    def fitted(chosen):
        # Each row stands twice, as right and as wrong, with its weight shared between the two.
        shares = np.r_[worth[chosen], 1 - worth[chosen]] * np.tile(weights[owners[chosen]], 2)
        model = LogisticRegression(fit_intercept=False, max_iter=2000)
        return (
            model.fit(np.tile(table[chosen] / scale, (2, 1)), np.repeat([1, 0], chosen.sum()), shares).coef_[0] / scale
        )

    chances = np.zeros(len(owners))
    for held_out in (owners % FOLDS == fold for fold in range(FOLDS)):
        chances[held_out] = expit(table[held_out] @ fitted(~held_out))
    least = np.array([each["least"] for _, features, _ in rows for each in features])
    outcomes = defaultdict(list)
    for number, (case, *_) in enumerate(rows):
        given = np.flatnonzero((owners == number) & (chances >= least))[:1]
        outcomes[case.group].append((case.is_answerable, len(given), right[given].sum(), chances[given].sum()))
    for group, found in outcomes.items():
        answerable, given, useful, sure = np.array(found, float).T
        declined = 1 - given[answerable == 0].mean() if not answerable.all() else np.nan
        print(
            f"  {group:22} right {useful.sum() / max(answerable.sum(), 1):.3f}, declined {declined:.3f}, "
            f"precision {useful.sum() / max(given.sum(), 1):.3f}, confidence {sure.sum() / max(given.sum(), 1):.3f}"
        )
    return dict(zip(names, fitted(owners >= 0), strict=True))


MODELS = {
    "page": (page_rows, fit_ranking),
    "between_pages": (between_rows, fit_ranking),
    "within_page": (within_rows, fit_ranking),
    "statement": (statement_rows, fit_ranking),
    "confidence": (confidence_rows, fit_confidence),
    "disagreement": (disagreement_rows, fit_disagreement),
}


def main(data, manuals, work, *names):
    bench = Bench(Path(data).resolve(), Path(manuals), Path(work).resolve())
    Path(work).mkdir(exist_ok=True)
    with remembered_scores(Path(work) / "scores.pickle"):
        for name in names or MODELS:
            print(name)
            rows, fit = MODELS[name]
            linear.COEFFICIENTS[name] = {key: round(float(value), 3) for key, value in fit(list(rows(bench))).items()}
            linear.PATH.write_text(json.dumps(linear.COEFFICIENTS, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
