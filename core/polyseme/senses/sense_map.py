"""A flat picture of the senses, by UMAP."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import By
from polyseme.spaces.trained import Trained
from polyseme.storage.folder import Part

_POLYSEMOUS_WORDS = 1000
_TYPICAL_WORDS = 3000
_NEIGHBOURS = 15


class Point(NamedTuple):
    """A sense, by its word's id and one of its members, with the topic that it is most typical of."""

    word: int
    member: int
    topic: int
    vector: np.ndarray


class SenseMap(NamedTuple):
    """The fields of each `Point`, its place (points, 2), and the kind of sense that they are."""

    words: np.ndarray
    members: np.ndarray
    topics: np.ndarray
    places: np.ndarray
    by: By

    @classmethod
    def from_part(cls, part: Part) -> "SenseMap":
        return cls(**part.arrays, by=part.info["by"])

    @classmethod
    def from_format_1(cls, derived: Part) -> "SenseMap | None":
        if "map_words" not in (arrays := derived.arrays):
            return None
        return cls(arrays["map_words"], arrays["map_topics"], arrays["map_topics"], arrays["map_places"], "topics")

    def to_part(self) -> Part:
        return Part({"by": self.by}, {name: array for name, array in self._asdict().items() if name != "by"})


def words_to_map(trained: Trained, ranking: Ranking) -> np.ndarray:
    """The most polysemous words, among those most typical of each topic."""
    typicality = trained.pair_counts * trained.pair_shares.astype(np.float32) ** 2
    typical = [
        trained.pair_words[pairs[np.argsort(-typicality[pairs], kind="stable")]][
            : _TYPICAL_WORDS // len(trained.topics)
        ]
        for pairs in map(trained.pairs_in, trained.topics)
    ] or [np.arange(min(_TYPICAL_WORDS, len(trained.vocabulary)))]
    return np.unique(np.concatenate([ranking.ordered()[0][:_POLYSEMOUS_WORDS], *typical]))


def draw_map(points: Iterable[Point], by: By, seed: int) -> SenseMap:
    words, members, topics, vectors = map(np.array, zip(*points, strict=True))
    places = _flatten(vectors, seed)
    return SenseMap(words.astype(np.int32), members.astype(np.uint8), topics.astype(np.uint8), places, by)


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
