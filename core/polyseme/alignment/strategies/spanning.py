"""Words that reach into every direction of the space.

A rotation is pinned down only in the directions that its anchors reach. A word counts for less if its topic vector
disagrees with its global one, under a rough first alignment on all the candidates.
"""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy
from polyseme.maths.alignment import procrustes, spanning_order

# Per dimension, this many of a topic's commonest words are candidates, and this many are chosen. The rest go by count.
_CANDIDATES, _CHOSEN = 32, 8


def rank(request: AnchorRequest) -> Anchors:
    spaces, ranked = request.spaces, []
    for pairs in map(request.allowed, request.commonest()):
        candidates = pairs[: _CANDIDATES * spaces.dim]
        own, whole = spaces.topic_vectors(candidates), spaces.global_vectors(spaces.trained.pair_words[candidates])
        agreement = np.maximum(np.einsum("wd,wd->w", own @ procrustes(own, whole), whole), 1e-6)
        chosen = spanning_order(whole * np.sqrt(agreement / agreement.mean())[:, None], _CHOSEN * spaces.dim)
        ranked.append(np.concatenate([pairs[chosen], np.delete(pairs, chosen)]))
    return ranked


STRATEGY = Strategy(
    rank,
    label="Spanning",
    meaning="Of each topic's common words, always the one that points where the anchors so far reach least, "
    "preferring words that the topic uses as the whole corpus does.",
    place=90,
    colour="#d1305c",
    marker="hexagon",
    usual=True,
)
