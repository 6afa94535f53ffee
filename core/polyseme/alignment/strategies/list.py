"""The user's own words, in their order."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy


def rank(request: AnchorRequest) -> Anchors:
    vocabulary, words = request.spaces.trained.vocabulary, request.spaces.trained.pair_words
    listed = vocabulary.ids(dict.fromkeys(map(vocabulary.tokeniser.fold, request.anchoring.words)))
    places = np.full(len(vocabulary), len(listed))
    places[listed[listed >= 0]] = np.flatnonzero(listed >= 0)
    ranked = request.each_topic(lambda pairs: places[words[pairs]])
    return [pairs[places[words[pairs]] < len(listed)] for pairs in ranked]


STRATEGY = Strategy(
    rank,
    label="Your list",
    meaning="Words that you paste, the first of them first.",
    place=110,
    colour="#8877dd",
    marker="star",
    takes_words=True,
)
