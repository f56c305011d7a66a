"""Fictional probe texts, and the tolerances within which a faster model must agree with the reference on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vouch.models.engine import Input, Task, softmax

# A passage; a question that it answers; a statement that follows from it, one that it denies, and one it leaves open.
_CASES = (
    (
        "The ferry to Orsa leaves at seven and takes forty minutes.",
        "How long does the ferry take?",
        ("The crossing takes under an hour.", "The ferry to Orsa takes three hours.", "The ferry carries cars."),
    ),
    (
        "By default, connect() waits 30 seconds for a lock. Pass timeout=None to wait for ever, or 0 to fail at once.",
        "What is the default timeout of connect()?",
        ("connect() accepts a timeout.", "The default wait for a lock is 5 seconds.", "close() releases every lock."),
    ),
    (
        "In a randomised trial of 412 adults, the drug lowered systolic pressure by 9 mmHg (95% CI 6-12) against "
        "placebo. Headache was more common in the treated group, and no deaths were recorded in either arm.",
        "Which side effect was more common?",
        ("The drug reduces blood pressure.", "The drug had no effect on blood pressure.", "The drug is cheap."),
    ),
    (
        "The Velm Bridge was designed by the city's harbour office and opened in 1931. It was closed to lorries in "
        "1988, after cracks were found in two of its five piers, and reopened to all traffic six years later.",
        "When did the Velm Bridge open?",
        ("The bridge has five piers.", "The Velm Bridge first opened in 1952.", "The bridge is painted green."),
    ),
    (
        "Stoneware is fired to about 1,250 °C. Glaze crawls when the pot is dusty, so sponge it first!",
        "Why does glaze crawl?",
        ("Dust can make a glaze crawl.", "Stoneware is never fired.", "Porcelain is fired hotter than stoneware."),
    ),
    (
        "Critics called the council's budget a reckless disgrace, but it passed on Tuesday by 14 votes to 11.",
        "Who opposed the budget?",
        ("The budget was approved.", "The council voted the budget down.", "The budget raises taxes on homes."),
    ),
    (
        "Le café ouvre à huit heures. Die Bäckerei ist sonntags geschlossen. 東京 → Zürich: 9,600 km.",
        "How far is Zürich from 東京?",
        ("The café opens at eight.", "The distance is 200 km.", "The bakery sells rye bread."),
    ),
    (
        "VACUUM rebuilds the file and frees unused pages. It cannot run inside a transaction.\n\n"
        "| option | default |\n| page_size | 4096 |\n| journal | delete |",
        "What does VACUUM do?",
        ("The default page size is 4096.", "VACUUM can run inside a transaction.", "Indexes make reads faster."),
    ),
)
# Longer than any window, which tries truncation and the furthest positions.
_LONG = " ".join(passage for passage, _, _ in _CASES) * 2

# The mean and the worst distance that a candidate may have; `_distance` gives the units.
_TOLERANCES = {
    Task.EMBEDDING: (0.01, 0.025),
    Task.NLI: (0.1, 0.5),
    Task.RERANKER: (0.25, 1.0),
    Task.READER: (0.04, 0.3),
    Task.NER: (0.05, 0.3),
}


@dataclass(frozen=True)
class Agreement:
    """`close` says that no probe was far out, and `agrees` that the mean was near as well."""

    mean_distance: float
    worst_distance: float
    close: bool
    agrees: bool


def probes(task: Task) -> list[Input]:
    if task in (Task.EMBEDDING, Task.NER):
        return [*(text for passage, question, claims in _CASES for text in (passage, question, claims[0])), _LONG]
    if task is Task.NLI:
        return [*((passage, claim) for passage, _, claims in _CASES for claim in claims), (_LONG, _CASES[3][2][1])]
    # Each question is put to its own passage, and to the one before, which does not answer it.
    asked = [(question, _CASES[i - back][0]) for i, (_, question, _) in enumerate(_CASES) for back in (0, 1)]
    return [*asked, (_CASES[3][1], _LONG)]


def agreement(task: Task, expected: Sequence[np.ndarray], found: Sequence[np.ndarray]) -> Agreement:
    distances = np.array([_distance(task, a, b) for a, b in zip(expected, found, strict=True)])
    mean, worst = float(distances.mean()), float(distances.max())
    mean_allowed, worst_allowed = _TOLERANCES[task]
    close = worst <= worst_allowed
    return Agreement(round(mean, 5), round(worst, 5), close, close and mean <= mean_allowed)


def _distance(task: Task, expected: np.ndarray, found: np.ndarray) -> float:
    """Cosine distance for vectors, the probability moved for a reader or NER, and else the change in logits."""
    if expected.shape != found.shape:
        return np.inf
    if task is Task.EMBEDDING:
        return float(1 - expected @ found / (np.linalg.norm(expected) * np.linalg.norm(found)))
    if task is Task.RERANKER:
        return float(np.abs(expected - found).max())
    if task is Task.NER:
        return float(np.abs(softmax(expected) - softmax(found)).sum(axis=1).max() / 2)
    if task is Task.NLI:
        # Probabilities near 1 would hide a shift that overturns a closer case.
        return float(np.abs(expected - found - (expected - found).mean()).max())
    return float(np.abs(softmax(expected, axis=0) - softmax(found, axis=0)).sum(axis=0).mean() / 2)
