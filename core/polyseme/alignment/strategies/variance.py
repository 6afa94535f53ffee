"""Aligns on all the shared words, then again and again on those whose topic vectors then vary least."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy
from polyseme.maths.alignment import procrustes

_ROUNDS = 3


def rank(request: AnchorRequest) -> Anchors:
    spaces, trained = request.spaces, request.spaces.trained
    vectors = [spaces.topic_vectors(pairs) for pairs in trained.shared_pairs(trained.shared_words)]
    targets = spaces.global_vectors(trained.shared_words)
    words = np.setdiff1d(trained.shared_words, trained.held_out)
    for _ in range(_ROUNDS):
        rows = np.searchsorted(trained.shared_words, words)
        mean = sum(space @ procrustes(space[rows], targets[rows]) for space in vectors) / len(vectors)
        # The variance of unit vectors about their mean.
        ranked = request.shared(1 - np.square(mean).sum(axis=1))
        words = trained.pair_words[request.taken(ranked[:1])[0]]
    return ranked


STRATEGY = Strategy(
    rank,
    label="Least variance",
    meaning="Aligns, takes the words whose topic vectors then vary least, and repeats: "
    "the paper's idea for future work.",
    place=80,
    colour="#cc79a7",
    marker="triangle-up",
    nested=False,
)
