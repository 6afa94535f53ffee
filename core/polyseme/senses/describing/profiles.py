"""Counts what each sense's uses have: capitals, topics, collocations, keywords and documents."""

import numpy as np

from polyseme.corpus.collocations import MOST_WORDS, adjoining, find_collocations
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, Windows
from polyseme.senses.describing.found import Profile
from polyseme.senses.finding.sample import capitals_of, evenly
from polyseme.spaces.grammar import are_grammar
from polyseme.spaces.trained import Trained

DOCUMENTS_OF_A_SENSE = 3
KEYWORDS_OF_A_SENSE = 4

# A sense's topics are inferred from this many of its uses, with this many words on each side.
_USES_FOR_TOPICS = 40
_REACH_FOR_TOPICS = 20
# A keyword lies within so many words of three uses or more, and this many times as often as chance would have it.
_REACH_FOR_KEYWORDS = 8
_USES_OF_A_KEYWORD = 3
_TIMES_CHANCE = 4


def profiles_of(
    corpus: Corpus, trained: Trained, uses: Uses, senses: np.ndarray, count: int, supports: np.ndarray
) -> list[Profile]:
    """One for each of `count` senses. `senses` has each use's, or -1 for none."""
    vocabulary, windows = trained.vocabulary, corpus.windows(uses, _REACH_FOR_KEYWORDS if count > 1 else 2)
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
                _keywords(trained, windows.take(rows)) if count > 1 else (),
            )
        )
    return profiles


def _keywords(trained: Trained, windows: Windows) -> tuple[int, ...]:
    vocabulary = trained.vocabulary
    others = np.where(np.isin(windows.words, windows.own_words), -1, windows.words)
    near = np.sort(windows.lexicon.translate(others, vocabulary), axis=1)
    once_a_use = (np.diff(near, axis=1, prepend=-1) > 0) & (near < MOST_WORDS - 1)
    words, counts = np.unique(near[once_a_use], return_counts=True)
    ratios = (counts + 1) / ((near >= 0).sum() * (vocabulary.counts[words] / trained.corpus["words"]) + 1)
    order = np.argsort(-np.sqrt(counts) * np.log(ratios), kind="stable")[: 3 * KEYWORDS_OF_A_SENSE]
    best = words[order[(counts[order] >= _USES_OF_A_KEYWORD) & (ratios[order] >= _TIMES_CHANCE)]]
    spelt = np.array([not any(map(str.isdigit, word)) for word in vocabulary.spell(best)], bool)
    return tuple(best[spelt & ~are_grammar(trained, best)][:KEYWORDS_OF_A_SENSE].tolist())


def _topics(corpus: Corpus, trained: Trained, uses: Uses) -> np.ndarray:
    windows = corpus.windows(uses, _REACH_FOR_TOPICS)
    return trained.topic_model.mean_posterior(windows.lexicon.translate(windows.words, trained.vocabulary))
