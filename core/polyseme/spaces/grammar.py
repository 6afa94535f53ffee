"""Function words, told by how they are used, in any language."""

import numpy as np

from polyseme.spaces.trained import Trained

# One of the commonest words is grammar if its use over the topics diverges from all text's by less than this, in nats.
EVENLY_SPREAD = 0.1


def are_grammar(trained: Trained, words: np.ndarray) -> np.ndarray:
    """A mask of the function words. They occur in every kind of context, and so would be split by subject."""
    grammar = words < trained.vocabulary.commonest
    for place in np.flatnonzero(grammar):
        pairs, usual = trained.pairs_of(words[place]), trained.topic_use / trained.topic_use.sum()
        shares = trained.pair_shares[pairs].astype(np.float64).clip(1e-9)
        grammar[place] = shares @ np.log(shares / usual[trained.pair_topics[pairs]]) < EVENLY_SPREAD
    return grammar
