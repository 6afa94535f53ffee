"""Which sense a context shows, from its topics and its words together."""

from collections.abc import Sequence

import numpy as np

from polyseme.evidence import Evidence
from polyseme.senses import Sense


def sense_probabilities(senses: Sequence[Sense], evidence: Evidence) -> np.ndarray:
    """(contexts, senses). With no evidence they are the senses' shares."""
    shares = np.array([sense.share for sense in senses])
    logs = np.log(shares) + 15 * evidence.surroundings @ np.array([sense.vector for sense in senses]).T
    probabilities = np.exp(logs - logs.max(axis=1, keepdims=True))
    return probabilities / probabilities.sum(axis=1, keepdims=True)
