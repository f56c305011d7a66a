"""Group document vectors into topics. Documents are compared with centres, never with each other."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vouch.wiki.material import Vectors

Rows = NDArray[np.intp]

# More documents than this make sub-topics, since one article could not do them justice.
LARGEST_TOPIC = 60
# Groups whose documents are on average less alike than this are about different things.
KINSHIP = 0.2
_KEPT_OVERLAP = 0.25


def cluster(vectors: Vectors) -> list[list[Rows]]:
    """Topics, largest first, each as the rows of its sub-topics. A topic of one group has no sub-topics."""
    k = max(1, min(len(vectors), max(3, round(len(vectors) / 25))))
    return [[rows] for rows in _k_means(vectors, k)]


def _k_means(vectors: Vectors, count: int) -> list[Rows]:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Copies of one text leave some clusters empty.
        return groups_of(KMeans(count, n_init=3, random_state=0).fit_predict(vectors))


def groups_of(labels: NDArray[np.integer]) -> list[Rows]:
    """The rows that share each label, largest group first."""
    return sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=lambda g: (-len(g), g[0]))


def inherit_ids(groups: Sequence[Sequence[str]], earlier: Mapping[str, Sequence[str]]) -> dict[int, str]:
    """Give each earlier topic's id to the group, by position, that shares most of its documents."""
    topics_of: dict[str, list[str]] = {}
    for topic_id, documents in earlier.items():
        for document in documents:
            topics_of.setdefault(document, []).append(topic_id)
    overlaps = []
    for position, group in enumerate(groups):
        known = [document for document in group if document in topics_of]
        for topic_id, shared in Counter(each for document in known for each in topics_of[document]).items():
            overlaps.append((-shared / (len(known) + len(earlier[topic_id]) - shared), position, topic_id))
    kept: dict[int, str] = {}
    for overlap, position, topic_id in sorted(overlaps):
        if -overlap >= _KEPT_OVERLAP and position not in kept and topic_id not in kept.values():
            kept[position] = topic_id
    return kept
