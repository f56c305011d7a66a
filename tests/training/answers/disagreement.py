"""Fit when another page's answer is shown as a disagreement, on QACC (Liu et al., 2024)."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from training.answers.cases import load
from vouch.answer.inquiry import Inquiry
from vouch.answer.polling import poll

FOLDS = 5
# The bias is placed so that this share of the questions on which sources agree shows a disagreement.
FALSE_ALARMS = 0.07


def disagreement_rows(bench):
    ws = bench.ws("qacc")
    for case in load(bench.data / "qacc/cases"):
        found = poll(ws.models, Inquiry(ws, None).look_up(case["text"]))
        yield case["conflict"], [rival.features for rival in found.rivals] if found else []


def fit_disagreement(rows):
    """People labelled questions, so each rival takes its question's label, and a question its best score."""
    names = [name for name in next(rivals[0] for _, rivals in rows if rivals) if name != "bias"]
    labels = np.array([label for label, _ in rows])
    tables = [np.array([[rival[name] for name in names] for rival in rivals], float) for _, rivals in rows]

    def scores(weights):
        return np.array([(table @ weights).max() if len(table) else -np.inf for table in tables])

    def fitted(chosen):
        used = [at for at in np.flatnonzero(chosen) if len(tables[at])]
        table, sizes = np.vstack([tables[at] for at in used]), [len(tables[at]) for at in used]
        model = LogisticRegression().fit(table, np.repeat(labels[used], sizes), 1 / np.repeat(sizes, sizes))
        weights = model.coef_[0]
        agreeing = np.sort(scores(weights)[chosen & ~labels])[::-1]
        allowed = round(FALSE_ALARMS * len(agreeing))
        return weights, -agreeing[allowed - 1 : allowed + 1].mean()

    shown, folds = np.zeros(len(rows), bool), np.arange(len(rows)) % FOLDS
    for fold in range(FOLDS):
        weights, bias = fitted(folds != fold)
        shown[folds == fold] = (scores(weights) + bias > 0)[folds == fold]
    print(f"  disagreements shown {shown[labels].mean():.3f}, agreement left alone {1 - shown[~labels].mean():.3f}")
    weights, bias = fitted(folds >= 0)
    return {"bias": bias, **dict(zip(names, weights, strict=True))}
