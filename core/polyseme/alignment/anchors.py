"""Strategies for choosing anchors. Each puts every topic's candidates in order, best first."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.alignment.anchoring import Anchoring, Strategy
from polyseme.errors import PolysemeError
from polyseme.maths.criterion import row_distances
from polyseme.maths.procrustes import procrustes
from polyseme.spaces.vectors import Spaces

_VARIANCE_ROUNDS = 3

# For each topic that has a space, the numbers of its pairs.
Anchors = list[np.ndarray]

# Orders that are slow to find and depend on the spaces alone, kept for as long as those are.
_kept_orders: WeakKeyDictionary[Spaces, dict[Strategy, Anchors]] = WeakKeyDictionary()


@dataclass(frozen=True)
class _Request:
    spaces: Spaces
    anchoring: Anchoring
    monosemous: np.ndarray | None

    def shared(self, scores: np.ndarray) -> Anchors:
        """The shared words, lowest score first."""
        trained = self.spaces.trained
        return list(trained.shared_pairs(trained.shared_words[np.argsort(scores, kind="stable")]))

    def each_topic(self, scores: Callable[[np.ndarray], np.ndarray]) -> Anchors:
        """Each topic's own words, lowest score first."""
        trained = self.spaces.trained
        return [pairs[np.argsort(scores(pairs), kind="stable")] for pairs in map(trained.pairs_in, trained.topics)]

    def once(self, rank: Callable[[], Anchors]) -> Anchors:
        kept = _kept_orders.setdefault(self.spaces, {})
        if self.anchoring.strategy not in kept:
            kept[self.anchoring.strategy] = rank()
        return kept[self.anchoring.strategy]

    def usable(self, ranked: Anchors) -> Anchors:
        trained = self.spaces.trained
        held_out = np.zeros(len(trained.vocabulary), bool)
        held_out[trained.held_out] = True
        return [pairs[~held_out[trained.pair_words[pairs]]][: self.anchoring.count] for pairs in ranked]


def choose_anchors(spaces: Spaces, anchoring: Anchoring, monosemous: np.ndarray | None = None) -> Anchors:
    """At most `anchoring.count` in each topic, and no held-out word. `monosemous` is WordNet's flag for each word."""
    anchoring.check_enough_for(spaces.dim)
    request = _Request(spaces, anchoring, monosemous)
    anchors = request.usable(_STRATEGIES[anchoring.strategy](request))
    if (fewest := min(map(len, anchors))) < spaces.dim:
        found = f"The strategy '{anchoring.strategy}' finds only {fewest:,} anchors in some topic"
        if anchoring.strategy == "list":
            known = sum(word in spaces.trained.vocabulary for word in anchoring.words)
            found = (
                f"The model knows {known:,} of the {len(anchoring.words):,} listed words, and in some topic only "
                f"{fewest:,} can be anchors"
            )
        raise PolysemeError(f"{found}, too few to fix a rotation in {spaces.dim} dimensions.")
    return anchors


def _frequent(request: _Request) -> Anchors:
    return request.once(lambda: request.each_topic(lambda pairs: -request.spaces.trained.pair_counts[pairs]))


def _paper(request: _Request) -> Anchors:
    return request.shared(request.spaces.criterion)


def _paper_scaled(request: _Request) -> Anchors:
    return request.shared(request.spaces.scaled_criterion)


def _paper_per_topic(request: _Request) -> Anchors:
    spaces = request.spaces
    words = spaces.trained.pair_words

    def distances(pairs: np.ndarray) -> np.ndarray:
        return row_distances(spaces.global_vectors(words[pairs]), [spaces.topic_vectors(pairs)])

    return request.once(lambda: request.each_topic(distances))


def _random(request: _Request) -> Anchors:
    random, trained = np.random.default_rng(request.anchoring.seed), request.spaces.trained
    return [random.permutation(trained.pairs_in(topic)) for topic in trained.topics]


def _random_shared(request: _Request) -> Anchors:
    return request.shared(
        np.random.default_rng(request.anchoring.seed).random(len(request.spaces.trained.shared_words))
    )


def _monosemous(request: _Request) -> Anchors:
    if request.monosemous is None:
        raise PolysemeError("This model does not know WordNet's monosemous words: refresh it with --wordnet FOLDER.")
    words = request.spaces.trained.pair_words
    return [pairs[request.monosemous[words[pairs]]] for pairs in _frequent(request)]


def _variance(request: _Request) -> Anchors:
    """Aligns on all the shared words, then again and again on those whose topic vectors then vary least."""
    spaces, trained = request.spaces, request.spaces.trained
    vectors = [spaces.topic_vectors(pairs) for pairs in trained.shared_pairs(trained.shared_words)]
    targets = spaces.global_vectors(trained.shared_words)

    def rank_after_aligning(words: np.ndarray) -> Anchors:
        rows = np.searchsorted(trained.shared_words, words)
        mean = sum(space @ procrustes(space[rows], targets[rows]) for space in vectors) / len(vectors)
        # The variance of unit vectors about their mean.
        return request.shared(1 - np.square(mean).sum(axis=1))

    ranked = request.once(lambda: rank_after_aligning(np.setdiff1d(trained.shared_words, trained.held_out)))
    for _ in range(_VARIANCE_ROUNDS - 1):
        ranked = rank_after_aligning(trained.pair_words[request.usable(ranked)[0]])
    return ranked


def _listed(request: _Request) -> Anchors:
    vocabulary, words = request.spaces.trained.vocabulary, request.spaces.trained.pair_words
    listed = vocabulary.ids(dict.fromkeys(map(vocabulary.tokeniser.fold, request.anchoring.words)))
    places = np.full(len(vocabulary), len(listed))
    places[listed[listed >= 0]] = np.flatnonzero(listed >= 0)
    return [
        pairs[places[words[pairs]] < len(listed)] for pairs in request.each_topic(lambda pairs: places[words[pairs]])
    ]


_STRATEGIES: dict[Strategy, Callable[[_Request], Anchors]] = {
    "frequent": _frequent,
    "paper": _paper,
    "paper-scaled": _paper_scaled,
    "paper-per-topic": _paper_per_topic,
    "random": _random,
    "random-shared": _random_shared,
    "monosemous": _monosemous,
    "variance": _variance,
    "list": _listed,
}
