"""Fit the leaning, calibrated on outlets that the model did not see."""

from collections import Counter

import numpy as np
from corpus import articles, sections
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from vouch.vetting.bias.leaning import DAMPING, partisan_balance, terms_of

# A term is house style when one outlet has more than this share of its uses.
HOUSE_STYLE = 0.35


def fit_sides(data):
    """The terms, their rows of weights, the intercept, and the weight of the partisan terms."""
    texts = [article.text for article in articles(data)]
    leanings = np.array([article.leaning for article in articles(data)])
    outlets = np.array([_publisher(article.outlet) for article in articles(data)])
    signs = {
        term: 1 if side == "right" else -1
        for side, lines in sections("sides.txt").items()
        for term in ", ".join(lines).split(", ")
    }
    found = [terms_of(text) for text in texts]
    balance = np.array([partisan_balance(np.array([signs[term] for term in terms & signs.keys()])) for terms in found])
    counter = CountVectorizer(analyzer=list, min_df=25)
    present = counter.fit_transform(found)
    uses = np.asarray(present.sum(axis=0))[0]
    most = np.max([np.asarray(present[outlets == outlet].sum(axis=0))[0] for outlet in set(outlets)], axis=0)
    kept = most / uses <= HOUSE_STYLE
    rarity = 1 + np.log(len(texts) / uses[kept])
    rows = present[:, kept] @ sparse.diags(rarity)
    rows = sparse.diags(1 / np.sqrt(np.asarray(rows.power(2).sum(axis=1))[:, 0] + DAMPING)) @ rows
    sided = leanings != "center"
    right, partisan = _fit(rows[sided], balance[sided], leanings[sided] == "right", outlets[sided])
    learned = dict(zip(counter.get_feature_names_out()[kept], np.c_[rarity, right[:-1]], strict=True))
    terms = sorted(learned.keys() | signs.keys())
    table = np.array([[*learned.get(term, (0, 0)), signs.get(term, 0)] for term in terms])
    return {term: row for row, term in enumerate(terms)}, table, right[-1], partisan


def _publisher(outlet):
    return outlet.split()[0] if outlet.startswith(("Fox", "CNN", "NPR")) else outlet


def _fit(rows, balance, labels, outlets):
    sizes = Counter(outlets)
    weights = np.array([sizes[outlet] ** -0.5 for outlet in outlets])

    def balanced(part):
        mine, theirs = weights[part], labels[part]
        return mine / np.where(theirs, mine[theirs].sum(), mine[~theirs].sum()) * len(mine) / 2

    def fitted(part):
        return LogisticRegression(C=2, solver="liblinear", random_state=0).fit(rows[part], labels[part], balanced(part))

    everything = np.arange(len(labels))
    unseen = np.zeros(len(labels))
    for seen, held in GroupKFold(5).split(rows, labels, outlets):
        unseen[held] = fitted(seen).decision_function(rows[held])
    inputs = np.c_[unseen, balance]
    slope, partisan = LogisticRegression(fit_intercept=False).fit(inputs, labels, balanced(everything)).coef_[0]
    unseen = inputs @ [slope, partisan]
    sure = np.abs(unseen) > 0.95
    print(f"Held-out outlets: side named for {sure.mean():.2f}, right in {((unseen > 0) == labels)[sure].mean():.2f}")
    model = fitted(everything)
    return slope * np.r_[model.coef_[0], model.intercept_], partisan
