"""A draw from the words that every space has."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    random = np.random.default_rng(request.anchoring.seed)
    return request.shared(random.random(len(request.spaces.trained.shared_words)))


STRATEGY = Strategy(
    rank,
    label="Random, shared",
    meaning="Drawn at random from the words that every topic has.",
    place=60,
    colour="#56b4e9",
    marker="cross",
    seeded=True,
)
