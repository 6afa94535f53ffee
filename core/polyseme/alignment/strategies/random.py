"""A draw from each topic's own words: the paper's baseline."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    random, trained = np.random.default_rng(request.anchoring.seed), request.spaces.trained
    return [random.permutation(trained.pairs_in(topic)) for topic in trained.topics]


STRATEGY = Strategy(
    rank,
    label="Random",
    meaning="Drawn at random from each topic's own words.",
    place=50,
    colour="#8a9099",
    marker="x",
    dotted=True,
    usual=True,
    seeded=True,
    baseline=True,
)
