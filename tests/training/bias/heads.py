"""Fit the four heads that judge a sentence by its wording and its vector."""

import random
import re

import numpy as np
from corpus import articles, key_of, read_rows, sections
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from vouch.vetting.bias.features import FEATURES, Kind, argument_scale, pooled, read_wording

NEUTRAL = ("technical", "scientific", "careful", "practical", "note", "reference", "report", "classical")
PARTISAN = ("slanted left", "slanted right")
POLITICS = re.compile(
    r"\b(?:[Rr]epublican|[Dd]emocrat|liberal|conservative|[Cc]ongress|[Ss]enat|election|voter|immigra|abortion|"
    r"[Pp]resident|government|politic|legislat|lawmaker|policy|tax|White House|GOP|Obama|Trump)"
)
# Chosen on `cases`, which move no other weight. BABE's annotators call milder wording biased than news.txt does.
SLANT_SHIFT = 1.8
FALLACY_SHIFT = 0.2
WORD_SCALE = 2.2


def _flat(groups):
    return map(list, zip(*((text, label, weight) for texts, label, weight in groups for text in texts), strict=True))


class Trainer:
    def __init__(self, data, vectors, lexicon):
        self.data, self.vectors, self.lexicon = data, vectors, lexicon
        self.examples = sections("examples.txt")
        by_key = {key_of(sentence): sentence for article in articles(data) for sentence in article.sentences}
        self.news = {
            kind: [by_key[key] for key in " ".join(keys).split()] for kind, keys in sections("news.txt").items()
        }
        self.arguments = read_rows(data / "argotario/train.jsonl.gz")

    def heads(self, commentary):
        """The lexicon with each word's pull to fallacy, and the heads."""
        fallacy, pulls = self.fallacy()
        lexicon = {name: word._replace(fallacy=pulls.get(name, 0.0)) for name, word in self.lexicon.items()}
        return lexicon, np.stack([self.slant(commentary), self.emotion(), self.politics(), fallacy], axis=1)

    def own(self, *kinds):
        return [line for kind in kinds for line in self.examples[kind]]

    def rows(self, texts):
        return np.c_[[pooled(read_wording(text, self.lexicon)) for text in texts], self.vectors.of(texts)]

    def fit(self, groups, basis, c=1.0):
        """A logistic head over `groups` of (texts, label, weight). `basis` scales and mixes the inputs."""
        texts, labels, weights = _flat(groups)
        rows = self.rows(texts)
        model = LogisticRegression(C=c, max_iter=1000).fit(rows @ basis, labels, weights)
        return np.r_[basis @ model.coef_[0], model.intercept_]

    def basis(self, wording, vector):
        return np.diag([wording] * len(FEATURES) + [vector] * self.vectors.of(["word"]).shape[1])

    def slant(self, commentary):
        groups = [
            (self.news["slanted"], 1, 1),
            (self.news["plain"], 0, 1),
            (self.own(*PARTISAN, "slanted", "fear"), 1, 2),
            (self.own("fallacy"), 1, 0.5),
            (self.own(*NEUTRAL), 0, 3),
            (self.own("civic", "argument"), 0, 1),
        ]
        direction = np.r_[np.zeros(len(FEATURES)), self._commenting_direction(commentary)]
        head = self.fit(groups, np.c_[self.basis(1, 3), direction], c=0.15)
        head[-1] += SLANT_SHIFT
        return head

    def _commenting_direction(self, commentary):
        """Weak supervision: what sets the sentences of commenting articles apart from those of reporting ones."""
        random.seed(0)
        sampled = [
            (sentence, score)
            for article, score in zip(articles(self.data), commentary, strict=True)
            if abs(score) > 0.75 and len(article.sentences) > 4
            for sentence in random.sample(article.sentences, 3)
        ]
        sentences, scores = zip(*sampled, strict=True)
        return Ridge(2).fit(self.vectors.of(sentences), scores).coef_

    def emotion(self):
        def heated(text):
            kinds = [self.lexicon[word].kind for word in re.findall("[a-z]+", text) if word in self.lexicon]
            return Kind.EMOTIVE in kinds or Kind.ABUSE in kinds

        groups = [
            (self.own("fear"), 1, 6),
            ([text for text in self.own(*PARTISAN, "slanted") if heated(text)], 1, 2),
            ([text for text in self.news["slanted"] if heated(text)], 1, 1),
            ([row["text"] for row in self.arguments if row["fallacy"] == "appeal to emotion"], 1, 0.4),
            ([row["text"] for row in self.arguments if not row["fallacy"]], 0, 0.5),
            (self.news["plain"], 0, 0.5),
            (self.own(*NEUTRAL, "civic", "argument"), 0, 1.5),
        ]
        return self.fit(groups, self.basis(1, 1))

    def fallacy(self):
        groups = [
            ([row["text"] for row in self.arguments if row["fallacy"]], 1, 1),
            ([row["text"] for row in self.arguments if not row["fallacy"]], 0, 1.8),
            (self.own("fallacy"), 1, 2),
            (self.own(*NEUTRAL, "civic", "argument"), 0, 0.35),
            (self.paragraphs(*NEUTRAL, "civic"), 0, 0.9),
            (self.news["plain"], 0, 0.03),
        ]
        texts, labels, weights = _flat(groups)
        words = [re.findall(r"\w+(?:['-]\w+)*", text.lower()) for text in texts]
        counter = CountVectorizer(analyzer=lambda found: [word for word in found if word in self.lexicon], min_df=2)
        counts = WORD_SCALE * counter.fit_transform(words).toarray() / [[argument_scale(len(w))] for w in words]
        basis = self.basis(0.8, 1.3)
        model = LogisticRegression(max_iter=1000).fit(np.c_[self.rows(texts) @ basis, counts], labels, weights)
        head = np.r_[basis @ model.coef_[0, : len(basis)], model.intercept_ + FALLACY_SHIFT]
        head[FEATURES.index("fallacy_words")] = 1
        pulls = WORD_SCALE * model.coef_[0, len(basis) :]
        return head, dict(zip(counter.get_feature_names_out(), pulls.tolist(), strict=True))

    def paragraphs(self, *kinds):
        """Neutral sentences run together, so that length alone does not read as fallacy."""
        runs = (self.examples[kind] for kind in kinds)
        return [" ".join(lines[start : start + 5]) for lines in runs for start in range(0, len(lines), 3)]

    def politics(self):
        groups = [
            ([text for text in self.news["plain"] + self.news["slanted"] if POLITICS.search(text)], 1, 0.4),
            (self.own(*PARTISAN, "civic"), 1, 2),
            (self.own(*NEUTRAL), 0, 2),
            (self.own("slanted", "fear"), 0, 1),
        ]
        return self.fit(groups, self.basis(0, 3))
