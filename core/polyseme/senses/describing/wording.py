"""Puts a word's senses into words: a label for each, and the neighbours that could stand in the word's place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.maths.vectors import largest, unit
from polyseme.senses.describing.found import Profile
from polyseme.senses.describing.labels import LABEL_CANDIDATES, choose_label
from polyseme.senses.finding.likeness import target_vector
from polyseme.senses.finding.part import SensesPart
from polyseme.spaces.vectors import Spaces
from polyseme.text.query import Query

# A substitute is near both the sense's mean reading and, with this weight, the word itself.
_LIKE_THE_WORD = 0.7


class Wording(NamedTuple):
    """`neighbours` are ids in the model's vocabulary, nearest first."""

    label: str
    neighbours: np.ndarray


def wordings_of(
    part: SensesPart, spaces: Spaces, query: Query, means: np.ndarray | None, profiles: Sequence[Profile]
) -> list[Wording]:
    """`means` (senses, width) has each sense's mean reading by the fast encoder. A word of one sense may have none."""
    nearest = _nearest(part, spaces, query, means, profiles)
    forms = query.words
    return [
        Wording(choose_label(part.trained.vocabulary, forms, number, nearest, part.lemma), neighbours)
        for number, neighbours in enumerate(nearest)
    ]


def _nearest(
    part: SensesPart, spaces: Spaces, query: Query, means: np.ndarray | None, profiles: Sequence[Profile]
) -> list[np.ndarray]:
    encoder, vocabulary, usual = part.encoder, part.trained.vocabulary, part.calibration.usual
    own, known = vocabulary.ids(query.single_words), encoder.own_words(query)
    count = LABEL_CANDIDATES + len(query.single_words)
    if means is None and not (encoder.vocabulary is not vocabulary and known):
        rows = spaces.neighbours(spaces.global_vectors(own), count)
    else:
        means = usual[None] if means is None else means
        mean = np.average(means, axis=0, weights=[profile.uses + 0.5 for profile in profiles]).astype(np.float32)
        target = target_vector(encoder, known, mean, usual)
        scores = (unit(means - usual) + _LIKE_THE_WORD * target) @ encoder.common_vectors.T
        scores[:, part.shared_words < 0] = -np.inf
        rows = part.shared_words[largest(scores, min(count, scores.shape[1]))]
    return [row[(row >= 0) & ~np.isin(row, own)][:LABEL_CANDIDATES] for row in rows]
