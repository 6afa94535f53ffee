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
# A keyword enters a label only if it is among this many of the best substitutes, which keeps out "if" and "containing".
_NEAR_IN_MEANING = 60


class Wording(NamedTuple):
    """`neighbours` are ids in the model's vocabulary, nearest first."""

    label: str
    neighbours: np.ndarray


def wordings_of(
    part: SensesPart, spaces: Spaces, query: Query, means: np.ndarray | None, profiles: Sequence[Profile]
) -> list[Wording]:
    """`means` (senses, width) has each sense's mean reading by the fast encoder. A word of one sense may have none."""
    vocabulary, forms = part.trained.vocabulary, query.words
    own, borrowed = vocabulary.ids(query.single_words), part.encoder.vocabulary is not vocabulary
    own, count = own[own >= 0], LABEL_CANDIDATES + len(query.single_words)
    keywords: list[list[int]] = [[]]
    if len(profiles) == 1 and len(own) and (means is None or (query.is_word and not borrowed)):
        rows = spaces.neighbours(unit(spaces.global_vectors(own).sum(axis=0))[None], count)
    else:
        scores = _scores(part, spaces, query, own, part.calibration.usual[None] if means is None else means, profiles)
        rows = part.shared_words[largest(scores, min(count, scores.shape[1]))]
        keywords = [_keywords(part, number, profiles, scores[number]) for number in range(len(profiles))]
    nearest = [row[(row >= 0) & ~np.isin(row, own)][:LABEL_CANDIDATES] for row in rows]
    return [
        Wording(choose_label(vocabulary, forms, number, nearest, part.lemma, keywords[number]), neighbours)
        for number, neighbours in enumerate(nearest)
    ]


def _scores(
    part: SensesPart, spaces: Spaces, query: Query, own: np.ndarray, means: np.ndarray, profiles: Sequence[Profile]
) -> np.ndarray:
    """(senses, the encoder's common words): how well each could stand in the word's place."""
    encoder, usual = part.encoder, part.calibration.usual
    mean = np.average(means, axis=0, weights=[profile.uses + 0.5 for profile in profiles]).astype(np.float32)
    like_the_word = encoder.common_vectors @ target_vector(encoder, encoder.own_words(query), mean, usual)
    if len(own) and encoder.vocabulary is not part.trained.vocabulary and part.saved.has_keywords:
        # A borrowed encoder knows what the word means in the lender's corpus, so this corpus has an equal say.
        # Senses from before keywords keep the labels that their users know.
        here = unit(np.sqrt(part.trained.vocabulary.counts[own]).astype(np.float32) @ spaces.global_vectors(own))
        like_the_word = (like_the_word + spaces.global_vectors(part.shared_words) @ here) / 2
    scores = unit(means - usual) @ encoder.common_vectors.T + _LIKE_THE_WORD * like_the_word
    scores[:, part.shared_words < 0] = -np.inf
    return scores


def _keywords(part: SensesPart, number: int, profiles: Sequence[Profile], scores: np.ndarray) -> list[int]:
    """Those that no commoner sense has and that are near the sense in meaning, the nearest first."""
    taken = {word for profile in profiles if profile.uses > profiles[number].uses for word in profile.keywords}
    if not (wanted := set(profiles[number].keywords) - taken):
        return []
    near = part.shared_words[largest(scores[None], min(_NEAR_IN_MEANING, len(scores)))[0]]
    return [word for word in near.tolist() if word in wanted]
