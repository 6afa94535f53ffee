"""Counts what each sense's uses have: capitals, topics, collocations, keywords and documents."""

import numpy as np

from polyseme.corpus.collocations import MOST_WORDS, adjoining, find_collocations
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, Windows
from polyseme.senses.describing.found import Profile
from polyseme.senses.finding.sample import capitals_of_tokens, evenly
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
    capitals, documents = capitals_of_tokens(windows.own_marks), corpus.documents_of(uses.places)
    of_senses = [np.flatnonzero(senses == sense) for sense in range(count)]
    near = _words_near(trained, windows) if count > 1 else None
    profiles = []
    for rows, support, topics in zip(of_senses, supports, _topics(corpus, trained, uses, of_senses), strict=True):
        telling = capitals[rows][~np.isnan(capitals[rows])]
        numbers, counts = np.unique(documents[rows], return_counts=True)
        profiles.append(
            Profile(
                len(rows),
                float(support),
                float(telling.mean()) if len(telling) else 0.0,
                topics,
                find_collocations(around[rows], vocabulary.counts, trained.corpus["words"]),
                numbers[np.argsort(-counts, kind="stable")[:DOCUMENTS_OF_A_SENSE]].tolist(),
                () if near is None else _keywords(trained, near[rows]),
            )
        )
    return profiles


def _words_near(trained: Trained, windows: Windows) -> np.ndarray:
    """Each use's other words. One that is there twice, or is too rare to be a keyword, has the id `MOST_WORDS`."""
    others = np.where(np.isin(windows.words, np.unique(windows.own_words)), -1, windows.words)
    near = np.sort(windows.lexicon.translate(others, trained.vocabulary), axis=1)
    return np.where((near >= 0) & (np.diff(near, axis=1, prepend=-1) == 0) | (near >= MOST_WORDS - 1), MOST_WORDS, near)


def _keywords(trained: Trained, near: np.ndarray) -> tuple[int, ...]:
    vocabulary, near = trained.vocabulary, near[near >= 0]
    words, counts = np.unique(near[near < MOST_WORDS], return_counts=True)
    ratios = (counts + 1) / (len(near) * (vocabulary.counts[words] / trained.corpus["words"]) + 1)
    telling = np.flatnonzero((counts >= _USES_OF_A_KEYWORD) & (ratios >= _TIMES_CHANCE))
    order = np.argsort(-np.sqrt(counts[telling]) * np.log(ratios[telling]), kind="stable")
    best = words[telling[order[: 3 * KEYWORDS_OF_A_SENSE]]]
    spelt = np.array([not any(map(str.isdigit, word)) for word in vocabulary.spell(best)], bool)
    return tuple(best[spelt & ~are_grammar(trained, best)][:KEYWORDS_OF_A_SENSE].tolist())


def _topics(corpus: Corpus, trained: Trained, uses: Uses, of_senses: list[np.ndarray]) -> list[np.ndarray]:
    chosen = [rows[evenly(len(rows), _USES_FOR_TOPICS)] for rows in of_senses]
    windows = corpus.windows(uses.take(np.concatenate(chosen)), _REACH_FOR_TOPICS)
    posteriors = trained.topic_model.quick_posteriors(windows.lexicon.translate(windows.words, trained.vocabulary))
    ends = np.cumsum([len(rows) for rows in chosen])
    return [own.sum(axis=0) / max(len(own), 1) for own in np.split(posteriors, ends[:-1])]
