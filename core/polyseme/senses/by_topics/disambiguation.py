"""Which sense a context shows, from its topics and its words together."""

from collections.abc import Sequence

import numpy as np

from polyseme.maths.vectors import unit
from polyseme.senses.sense import Sense
from polyseme.similarity.evidence import ContextEvidence, gather_evidence
from polyseme.spaces.vectors import Spaces
from polyseme.text.context import Context

# Tuned on planted words and on CoarseWSD's development words.
WORD_WEIGHT = 18
TOPIC_WEIGHT = 0.7
ATTENTION = 3
# No topic is ever ruled out, and a context of a few common words says little.
_UNLIKELY = 0.01
_SLIGHT = 0.3
# A sense vector is noisy, and is steadied by the mean of this many of its neighbours.
_STEADYING_WORDS = 20
_CONTEXTS_AT_ONCE = 2000


def sense_probabilities(spaces: Spaces, senses: Sequence[Sense], contexts: Sequence[Context]) -> np.ndarray:
    """(contexts, senses), for contexts of one word. With no evidence they are the senses' shares."""
    if len(senses) == 1 or not contexts:
        return np.ones((len(contexts), len(senses)))
    shares, vectors = np.array([sense.share for sense in senses]), _steadied_vectors(spaces, senses)
    logs = np.empty((len(contexts), len(senses)))
    for start in range(0, len(contexts), _CONTEXTS_AT_ONCE):
        batch = slice(start, start + _CONTEXTS_AT_ONCE)
        evidence = gather_evidence(spaces, contexts[batch])
        logs[batch] = WORD_WEIGHT * _word_scores(vectors, evidence) + TOPIC_WEIGHT * _topic_scores(senses, evidence)
    probabilities = shares * np.exp(logs - logs.max(axis=1, keepdims=True))
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def _steadied_vectors(spaces: Spaces, senses: Sequence[Sense]) -> np.ndarray:
    vectors = np.array([sense.vector for sense in senses])
    nearest = spaces.neighbours(vectors, min(_STEADYING_WORDS, spaces.near_limit))
    return unit(vectors + unit(spaces.candidates[nearest].sum(axis=1)))


def _word_scores(sense_vectors: np.ndarray, evidence: ContextEvidence) -> np.ndarray:
    """The nearby words' cosines with each sense, above all of words close to some sense."""
    cosines = evidence.vectors @ sense_vectors.T
    weights = (evidence.weights / np.sqrt(evidence.distances) * np.exp(ATTENTION * cosines.max(axis=1)))[:, None]
    return evidence.total(weights * cosines) / np.sqrt(evidence.total(weights**2) + _SLIGHT**2)


def _topic_scores(senses: Sequence[Sense], evidence: ContextEvidence) -> np.ndarray:
    """The log of how much commoner each sense is under the context's topics than in the corpus."""
    trained = evidence.spaces.trained
    pairs = trained.pairs_of(trained.vocabulary.id(senses[0].word))
    topics = trained.pair_topics[pairs]
    use = np.array([np.isin(topics, sense.topic_ids) for sense in senses]) * trained.pair_shares[pairs].astype(float)
    usual = trained.topic_use[topics] / trained.topic_use.sum()
    lift = (evidence.posteriors[:, topics] + _UNLIKELY) / (usual + _UNLIKELY)
    # A flat posterior means that no word told of any topic.
    informed = np.ptp(evidence.posteriors, axis=1, keepdims=True) > 0
    return np.log(lift @ (use / use.sum(axis=1, keepdims=True)).T) * informed
