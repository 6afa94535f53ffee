"""A flat picture of the senses, by UMAP."""

import warnings
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.senses.by_topics.grouping import sense_vectors
from polyseme.senses.by_topics.ranking import Ranking

_POLYSEMOUS_WORDS = 1000
_TYPICAL_WORDS = 3000
_NEIGHBOURS = 15


class SenseMap(NamedTuple):
    """For each point: the word's id, the sense's number, its leading topic, and its place (points, 2)."""

    words: np.ndarray
    senses: np.ndarray
    topics: np.ndarray
    places: np.ndarray


def draw_map(space: UnifiedSpace, ranking: Ranking, seed: int) -> SenseMap:
    """Every sense of the most polysemous words, among those of the words most typical of each topic."""
    trained = space.spaces.trained
    polysemous = np.argsort(-ranking.scores, kind="stable")[: min(_POLYSEMOUS_WORDS, np.count_nonzero(ranking.scores))]
    points, vectors = [], []
    typicality, each = (
        trained.pair_counts * trained.pair_shares.astype(np.float32) ** 2,
        _TYPICAL_WORDS // len(trained.topics),
    )
    typical = [
        pairs[np.argsort(-typicality[pairs], kind="stable")[:each]] for pairs in map(trained.pairs_in, trained.topics)
    ]
    for word in np.union1d(polysemous, trained.pair_words[np.concatenate(typical)]):
        pairs = trained.pairs_of(word)
        labels, topics = ranking.labels[pairs], trained.pair_topics[pairs]
        rates = trained.pair_shares[pairs] / trained.topic_use[topics]
        points += [(word, sense, topics[np.argmax(rates * (labels == sense))]) for sense in range(labels.max() + 1)]
        vectors.append(sense_vectors(space, pairs, labels))
    words, senses, topics = np.array(points, np.int32).T
    return SenseMap(words, senses.astype(np.uint8), topics.astype(np.uint8), _flatten(np.concatenate(vectors), seed))


def _flatten(vectors: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.neighbors import NearestNeighbors
    from umap import UMAP

    # So few points have their exact neighbours sooner than UMAP compiles its approximate search.
    count = min(_NEIGHBOURS, len(vectors) - 1)
    distances, nearest = NearestNeighbors(n_neighbors=count, metric="cosine").fit(vectors).kneighbors(vectors)
    known = (nearest, distances.astype(np.float32))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        umap = UMAP(count, min_dist=0.15, init="pca", n_epochs=200, random_state=seed, precomputed_knn=known)
        return umap.fit_transform(vectors).astype(np.float32)
