"""Groups a word's topic vectors into as many senses as the evidence supports."""

from typing import NamedTuple

import numpy as np

from polyseme.alignment import UnifiedSpace
from polyseme.storage.encoding import unit

# Raise this with any change to the grouping, so that saved rankings and calibrations are seen to be stale.
GROUPING_VERSION = 1


class Grouping(NamedTuple):
    """`labels` has a sense for each of the word's pairs, numbered from the most used; `supports` is by sense."""

    labels: np.ndarray
    supports: np.ndarray


def sense_vectors(space: UnifiedSpace, pairs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = labels == np.arange(labels.max() + 1)[:, None]
    weights = np.sqrt(space.spaces.trained.pair_counts[pairs].astype(np.float32))
    return unit((members * weights) @ space.vectors(pairs))


def group_words(space: UnifiedSpace, words: np.ndarray) -> list[Grouping]:
    trained, found = space.spaces.trained, []
    for word in words:
        pairs = trained.pairs_of(word)
        if len(pairs) < 2:
            found.append(Grouping(np.zeros(len(pairs), int), np.ones(1)))
            continue
        vectors, r, shares = space.vectors(pairs), space.reliability(pairs), trained.pair_shares[pairs].astype(float)
        w = r * np.sqrt(trained.pair_counts[pairs].astype(float))
        members = np.eye(len(pairs))
        while len(members) > 1:
            summed, expected = (members * w) @ vectors, members @ (w * r)
            alike = summed @ summed.T / np.outer(expected, expected)
            np.fill_diagonal(alike, -9)
            a, b = np.unravel_index(alike.argmax(), alike.shape)
            if alike[a, b] < 0.6:
                b = (members @ shares).argmin()
                if (members @ shares)[b] > 0.05 * shares.sum():
                    break
                a = alike[b].argmax()
            members[a] += members[b]
            members = np.delete(members, b, axis=0)
        order = np.argsort(-(members @ shares))
        support = np.clip(1 - alike.max(axis=1), 0, 1) * (members * r).max(axis=1) if len(members) > 1 else np.ones(1)
        found.append(Grouping(members[order].argmax(axis=0), support[order]))
    return found
