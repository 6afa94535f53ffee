"""Words that have one sense in WordNet."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    flags, words = np.asarray(request.monosemous), request.spaces.trained.pair_words
    return [pairs[flags[words[pairs]]] for pairs in request.commonest()]


STRATEGY = Strategy(
    rank,
    label="Monosemous",
    meaning="Each topic's commonest words among those with one sense in WordNet.",
    place=70,
    colour="#009e73",
    marker="square",
    needs_wordnet=True,
)
