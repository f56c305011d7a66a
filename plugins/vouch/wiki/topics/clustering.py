"""Group document vectors into topics. No document is compared with more than a bounded number of others."""

import warnings
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vouch.wiki.material import Vectors, unit

Rows = NDArray[np.intp]

# With fewer documents than this, topics are provisional, and a single document may be one.
SETTLED_DOCUMENTS = 30
# More documents than this make sub-topics, since one article could not do them justice.
LARGEST_TOPIC = 48
SMALLEST_TOPIC = 5
# The size of a sub-topic, which grows with the square root of the base, between these bounds.
_USUAL_SIZES, _SIZE_PER_ROOT = (12, 22), 1.2
# In a manual: the mean likeness of one subject's pages, what shared links add to it, and how many are compared at once.
_ONE_SUBJECT, _WEIGHT_OF_LINKS, _SMALLEST_SUBJECT, _MOST_COMPARED = 0.1, 0.4, 3, 2_000
_MOST_PIECES, _DOCUMENTS_A_PIECE = 200, 4
# The mean cosine between two groups' documents above which they are one topic. Few documents need a plainer case.
_KINSHIP, _PROVISIONAL_KINSHIP = 0.14, 0.25
# A topic is cut in two where its halves are less than this share as alike as each is within itself.
_SEAM, _NO_SEAM = 0.55, 0.94
# The smallest group that survives each round of settling. It rises by degrees, so that a small group has time to fill.
_LEAST_BY_ROUND = (2, 3, 3, 4, 4, *[SMALLEST_TOPIC] * 5)
# Few clusters depend much on where k-means starts, so it is started several times. Many would make that too dear.
_FEW_CLUSTERS, _RESTARTS = 20, 10
_COMPONENTS = 20
_KEPT_OVERLAP = 0.25


def cluster(vectors: Vectors) -> list[list[Rows]]:
    """Topics, largest first, each as the rows of its sub-topics. A topic of one group has no sub-topics."""
    if len(vectors) < SETTLED_DOCUMENTS:
        topics = [[part] for rows in _kin(vectors, _PROVISIONAL_KINSHIP) for part in _cut_at_seams(vectors, rows)]
    else:
        topics, usual = [], float(np.clip(_SIZE_PER_ROOT * np.sqrt(len(vectors)), *_USUAL_SIZES))
        for rows in _settle(vectors, _kin(vectors, _KINSHIP)):
            if len(rows) > LARGEST_TOPIC:
                topics.append(_divide(vectors, rows, usual))
            else:
                topics += [[part] for part in _cut_at_seams(vectors, rows)]
    if len(topics) == 1:  # A parent of everything would say nothing.
        topics = [[rows] for rows in topics[0]]
    return sorted(topics, key=lambda topic: -sum(map(len, topic)))


def divide(vectors: Vectors, links: Sequence[Collection[int]]) -> list[Rows]:
    """The subjects of one manual's pages, by their meaning and by the rows that each links to. Some are in none."""
    if len(vectors) > _MOST_COMPARED:
        parts = _k_means(vectors, 1 + 2 * len(vectors) // _MOST_COMPARED)
        places = ({row: at for at, row in enumerate(part)} for part in parts)
        inner = ([{place[to] for to in links[row] if to in place} for row in place] for place in places)
        return [
            part[rows]
            for part, own in zip(parts, inner, strict=True)
            for rows in _subjects(vectors[part][:_MOST_COMPARED], own[:_MOST_COMPARED])
        ]
    return _subjects(vectors, links)


def _subjects(vectors: Vectors, links: Sequence[Collection[int]]) -> list[Rows]:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) <= _SMALLEST_SUBJECT:
        return []
    # What every page of the manual has in common would hide its subjects, and so would a page that all link to.
    own, neighbours = unit(vectors - vectors.mean(axis=0)), np.eye(len(vectors), dtype=np.float32)
    for row, targets in enumerate(links):
        rows = [each for each in targets if each < len(vectors)]
        neighbours[row, rows] = neighbours[rows, row] = 1
    neighbours = unit(neighbours / np.sqrt(neighbours.sum(axis=0)))
    shared = neighbours @ neighbours.T
    likeness = own @ own.T + _WEIGHT_OF_LINKS * (shared - shared.mean())
    tree = linkage(np.maximum(1 - likeness, 0)[np.triu_indices(len(vectors), 1)], "average")
    groups = _groups_of(fcluster(tree, 1 - _ONE_SUBJECT, "distance"))
    return [rows for rows in groups if len(rows) >= _SMALLEST_SUBJECT]


def _kin(vectors: Vectors, kinship: float) -> list[Rows]:
    """Cut into small pieces and join those that are alike, so the number of topics comes from the documents."""
    if len(vectors) == 1:
        return [np.arange(1)]
    from sklearn.cluster import AgglomerativeClustering

    pieces = _k_means(
        vectors, min(len(vectors), max(SETTLED_DOCUMENTS, len(vectors) // _DOCUMENTS_A_PIECE), _MOST_PIECES)
    )
    if len(pieces) == 1:
        return pieces
    means = np.stack([vectors[rows].mean(axis=0) for rows in pieces])
    joining = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=1 - kinship)
    labels = joining.fit_predict(1 - means @ means.T)
    return [np.sort(np.concatenate([pieces[piece] for piece in joined])) for joined in _groups_of(labels)]


def _settle(vectors: Vectors, groups: list[Rows]) -> list[Rows]:
    """Dissolve the groups that are too small for an article, and move each document to its nearest centre."""
    for least in _LEAST_BY_ROUND:
        kept = [rows for rows in groups if len(rows) >= least] or groups
        sums = np.stack([vectors[rows].sum(axis=0) for rows in kept])
        dots, squares = vectors @ sums.T, np.tile((sums**2).sum(axis=1), (len(vectors), 1))
        for column, rows in enumerate(kept):
            if len(rows) > 1:  # A document is taken out of its own centre, or its own weight would hold it there.
                squares[rows, column] += 1 - 2 * dots[rows, column]
                dots[rows, column] -= 1
        groups = _groups_of(np.argmax(dots / np.sqrt(np.maximum(squares, 1e-6)), axis=1))
    return groups


def _divide(vectors: Vectors, rows: Rows, usual_size: float) -> list[Rows]:
    from sklearn.decomposition import PCA

    if len(rows) <= LARGEST_TOPIC or not np.ptp(vectors[rows], axis=0).any():
        return [rows]
    # What the whole topic has in common, and what is peculiar to one document, both hide its parts.
    reduced = unit(PCA(min(_COMPONENTS, vectors.shape[1]), random_state=0).fit_transform(vectors[rows]))
    parts = _settle(reduced, _k_means(reduced, min(round(len(rows) / usual_size), _MOST_PIECES)))
    parts = _rejoin(vectors[rows], parts)
    if len(parts) == 1:
        return [rows]
    return [
        piece
        for part in parts
        for smaller in _divide(vectors, rows[part], usual_size)
        for piece in _cut_at_seams(vectors, smaller)
    ]


def _rejoin(vectors: Vectors, parts: list[Rows]) -> list[Rows]:
    """Undo the cuts that only k-means wanted, between parts that are as like each other as themselves."""
    joined: list[Rows] = []
    for part in parts:
        for at, other in enumerate(joined):
            if len(part) + len(other) <= LARGEST_TOPIC and _likeness(vectors[part], vectors[other]) >= _NO_SEAM:
                joined[at] = np.sort(np.concatenate([other, part]))
                break
        else:
            joined.append(part)
    return joined


def _likeness(one: Vectors, other: Vectors) -> float:
    """The mean cosine between two groups' documents, as a share of that within each."""
    means = [group.mean(axis=0) for group in (one, other)]
    within = [(len(g) * mean @ mean - 1) / max(1, len(g) - 1) for g, mean in zip((one, other), means, strict=True)]
    return float(means[0] @ means[1] / np.sqrt(max(1e-6, within[0] * within[1])))


def _cut_at_seams(vectors: Vectors, rows: Rows) -> list[Rows]:
    if len(rows) < 2 * SMALLEST_TOPIC:
        return [rows]
    halves = [rows[half] for half in _k_means(vectors[rows], 2)]
    if len(halves) == 1 or min(map(len, halves)) < SMALLEST_TOPIC:
        return [rows]
    if _likeness(vectors[halves[0]], vectors[halves[1]]) >= _SEAM:
        return [rows]
    return [part for half in halves for part in _cut_at_seams(vectors, half)]


def _k_means(vectors: Vectors, count: int) -> list[Rows]:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # Copies of one text leave some clusters empty.
        restarts = _RESTARTS if count < _FEW_CLUSTERS else 1
        return _groups_of(KMeans(count, n_init=restarts, random_state=0).fit_predict(vectors))


def _groups_of(labels: NDArray[np.integer]) -> list[Rows]:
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
