"""Extend the word list to every word of the news, from what words mean and who uses them."""

import re
from collections import Counter, defaultdict

import numpy as np
from corpus import articles, sections
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from vouch.text.words import stem
from vouch.vetting.bias.features import Kind, Word

CHARGE = {Kind.PLAIN: 0.0, Kind.MILD: 0.4, Kind.EMOTIVE: 0.7, Kind.LOADED: 0.85, Kind.ABUSE: 1.0}
QUOTED = re.compile(r'“[^“”]*(?:”|$)|"[^"]*(?:"|$)', re.MULTILINE)
TOKEN = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*")
REPORTING = {"said", "says", "told", "according"}


def listed_words(vocabulary):
    """The word list, with each word's plural and those of its other forms that the news uses."""
    listed = {
        word: Kind[kind.upper()] for kind, lines in sections("words.txt").items() for word in " ".join(lines).split()
    }
    forms = {}
    for word, kind in listed.items():
        bare = word.removesuffix("e")
        endings = [
            word + "es",
            bare + "ed",
            bare + "ing",
            word + "ly",
            word + "ness",
            word[:-1] + "ies",
            word + word[-1] + "ed",
        ]
        forms |= {form: kind for form in endings if form in vocabulary and stem(form) == stem(word) and len(word) > 4}
        if not word.endswith(("s", "ed", "ing", "ly", "y")):
            forms[word + "s"] = kind
    return forms | listed


def own_words(article):
    return TOKEN.findall(QUOTED.sub(" ", article.text.replace("’", "'")))


def commentary_of(tokens, listed):
    """A standard score of how much an article comments, by its loaded words against its attributions."""
    loaded = sum(listed.get(token, 0) >= Kind.EMOTIVE for token in tokens)
    reporting = sum(token in REPORTING for token in tokens)
    return np.log((loaded + 2) / (reporting + 2))


def build_lexicon(data, vectors):
    """The lexicon, and how much each article comments."""
    texts = [own_words(article) for article in articles(data)]
    spellings = Counter(token for tokens in texts for token in set(tokens))
    # Names are left out: they say who is discussed, not how.
    vocabulary = {w for w, n in spellings.items() if w.islower() and n >= 2 and 3 * n >= spellings[w.capitalize()]}
    listed = listed_words(vocabulary)
    commentary = np.array([commentary_of(tokens, listed) for tokens in texts])
    commentary += [0.7 * article.title.startswith("OPINION") for article in articles(data)]
    commentary = (commentary - commentary.mean()) / commentary.std()

    used = defaultdict(list)
    for tokens, score in zip(texts, commentary, strict=True):
        for token in vocabulary.intersection(tokens):
            used[token].append(score)
    words = sorted(vocabulary | set(listed))
    usual = np.mean([score for scores in used.values() for score in scores])
    opinion = np.array([(np.sum(used[w]) - usual * len(used[w])) / (len(used[w]) + 8) for w in words])
    frequency = np.log1p([len(used[w]) for w in words])
    inferred = _infer_charge(words, listed, np.c_[4 * vectors.of(words), 3 * opinion, frequency / 2])
    lexicon = {}
    for word, guess, comments in zip(words, inferred, opinion, strict=True):
        kind = listed.get(word, Kind.UNLISTED)
        lexicon[word] = Word(int(kind), round(CHARGE.get(kind, 0.8 * float(guess)), 2), round(3 * float(comments), 1))
    return lexicon, commentary


def _infer_charge(words, listed, features):
    """Most unlisted words are plain, so they stand as the negatives; each is judged by models that did not see it."""
    charged = np.array([listed.get(word, 0) >= Kind.EMOTIVE for word in words])
    usable = np.array([listed.get(word) != Kind.MILD for word in words])
    folds = np.random.default_rng(0).integers(3, size=len(words))
    chance = np.zeros(len(words))
    for fold in range(3):
        rows = np.r_[np.flatnonzero(usable & (folds != fold)), np.tile(np.flatnonzero(charged), 2)]
        for model in (
            LogisticRegression(C=0.3, max_iter=300),
            MLPClassifier(48, alpha=0.1, max_iter=12, random_state=0),
        ):
            model.fit(features[rows], charged[rows])
            chance[folds == fold] += model.predict_proba(features[folds == fold])[:, 1] / 2
    return chance
