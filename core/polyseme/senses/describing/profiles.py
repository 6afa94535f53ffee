"""Counts what each sense's uses have: capitals, topics, collocations and documents."""

import numpy as np

from polyseme.corpus.collocations import adjoining, find_collocations
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.senses.describing.found import Profile
from polyseme.senses.finding.sample import capitals_of, evenly
from polyseme.spaces.trained import Trained

DOCUMENTS_OF_A_SENSE = 3

# A sense's topics are inferred from this many of its uses, with this many words on each side.
_USES_FOR_TOPICS = 40
_REACH_FOR_TOPICS = 20


def profiles_of(
    corpus: Corpus, trained: Trained, uses: Uses, senses: np.ndarray, count: int, supports: np.ndarray
) -> list[Profile]:
    """One for each of `count` senses. `senses` has each use's, or -1 for none."""
    vocabulary, windows = trained.vocabulary, corpus.windows(uses, 2)
    around = windows.lexicon.translate(adjoining(windows), vocabulary)
    capitals, documents = capitals_of(windows, trusting=True), corpus.documents_of(uses.places)
    profiles = []
    for sense in range(count):
        rows = np.flatnonzero(senses == sense)
        telling = capitals[rows][~np.isnan(capitals[rows])]
        numbers, counts = np.unique(documents[rows], return_counts=True)
        profiles.append(
            Profile(
                len(rows),
                float(supports[sense]),
                float(telling.mean()) if len(telling) else 0.0,
                _topics(corpus, trained, uses.take(rows[evenly(len(rows), _USES_FOR_TOPICS)])),
                find_collocations(around[rows], vocabulary.counts, trained.corpus["words"]),
                numbers[np.argsort(-counts, kind="stable")[:DOCUMENTS_OF_A_SENSE]].tolist(),
            )
        )
    return profiles


def _topics(corpus: Corpus, trained: Trained, uses: Uses) -> np.ndarray:
    windows = corpus.windows(uses, _REACH_FOR_TOPICS)
    return trained.topic_model.mean_posterior(windows.lexicon.translate(windows.words, trained.vocabulary))
