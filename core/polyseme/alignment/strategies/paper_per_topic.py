"""The paper's criterion between the global space and one topic at a time."""

import numpy as np

from polyseme.alignment.anchoring import AnchorRequest, Anchors, Strategy
from polyseme.maths.alignment import row_distances


def rank(request: AnchorRequest) -> Anchors:
    spaces = request.spaces

    def distances(pairs: np.ndarray) -> np.ndarray:
        return row_distances(spaces.global_vectors(spaces.trained.pair_words[pairs]), [spaces.topic_vectors(pairs)])

    return request.each_topic(distances)


STRATEGY = Strategy(
    rank,
    label="Paper, by topic",
    meaning="The paper's criterion, applied to each topic's own words.",
    place=40,
    colour="#999933",
    marker="diamond",
    dotted=True,
)
