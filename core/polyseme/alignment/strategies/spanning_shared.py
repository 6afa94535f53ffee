"""Spanning from the global space alone, which shows what coverage gains with no first alignment."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy
from polyseme.maths.alignment import spanning_order

# This many words are chosen per dimension. The rest follow by count.
_CHOSEN = 16


def rank(request: AnchorRequest) -> Anchors:
    spaces, trained = request.spaces, request.spaces.trained
    words = np.setdiff1d(trained.shared_words, trained.held_out)
    chosen = spanning_order(spaces.global_vectors(words), _CHOSEN * spaces.dim)
    return list(trained.shared_pairs(np.concatenate([words[chosen], np.delete(words, chosen)])))


STRATEGY = Strategy(
    rank,
    label="Spanning, shared",
    meaning="Of the words that every topic has, always the one that points where the anchors so far reach least.",
    place=100,
    colour="#d1305c",
    marker="triangle-down",
    dotted=True,
)
