"""Counts what each sense's uses have: capitals, topics, collocations, keywords and documents."""

from itertools import accumulate, islice, pairwise

import numpy as np

from polyseme.corpus.collocations import MOST_WORDS, adjoining, find_collocations
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, Windows
from polyseme.maths.vectors import tally
from polyseme.senses.describing.found import Profile
from polyseme.senses.finding.sample import capitalised_share, capitals_of_tokens, evenly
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
        numbers, counts = tally(documents[rows])
        profiles.append(
            Profile(
                len(rows),
                float(support),
                capitalised_share(capitals[rows]),
                topics,
                find_collocations(around[rows], vocabulary.counts, trained.corpus["words"]),
                numbers[(-counts).argsort(kind="stable")[:DOCUMENTS_OF_A_SENSE]].tolist(),
                () if near is None else _keywords(trained, near[rows]),
            )
        )
    return profiles


def sketches_of(
    corpus: Corpus, trained: Trained, uses: Uses, senses: np.ndarray, supports: np.ndarray
) -> list[Profile]:
    """Only what Discover ranks and filters by."""
    of_senses = [np.flatnonzero(senses == sense) for sense in range(len(supports))]
    capitals = capitals_of_tokens(corpus.marks(uses.places))
    return [
        Profile(len(rows), float(support), capitalised_share(capitals[rows]), topics, [], [])
        for rows, support, topics in zip(of_senses, supports, _topics(corpus, trained, uses, of_senses), strict=True)
    ]


def _words_near(trained: Trained, windows: Windows) -> np.ndarray:
    """Each use's other words. One that is there twice, or is too rare to be a keyword, has the id `MOST_WORDS`."""
    others = np.where(np.isin(windows.words, tally(windows.own_words)[0]), -1, windows.words)
    near = np.sort(windows.lexicon.translate(others, trained.vocabulary), axis=1)
    passed_over = near >= MOST_WORDS - 1
    passed_over[:, 1:] |= (near[:, 1:] == near[:, :-1]) & (near[:, 1:] >= 0)
    return np.where(passed_over, MOST_WORDS, near)


def _keywords(trained: Trained, near: np.ndarray) -> tuple[int, ...]:
    vocabulary, near = trained.vocabulary, near[near >= 0]
    words, counts = tally(near)
    words, counts = words[often := (counts >= _USES_OF_A_KEYWORD) & (words < MOST_WORDS)], counts[often]
    ratios = (counts + 1) / (len(near) * (vocabulary.counts[words] / trained.corpus["words"]) + 1)
    telling = (ratios >= _TIMES_CHANCE).nonzero()[0]
    order = (-np.sqrt(counts[telling]) * np.log(ratios[telling])).argsort(kind="stable")
    best = words[telling[order[: 3 * KEYWORDS_OF_A_SENSE]]]
    meaningful = best[~are_grammar(trained, best)].tolist()
    spelt = (word for word in meaningful if not any(map(str.isdigit, vocabulary.words[word])))
    return tuple(islice(spelt, KEYWORDS_OF_A_SENSE))


def _topics(corpus: Corpus, trained: Trained, uses: Uses, of_senses: list[np.ndarray]) -> list[np.ndarray]:
    chosen = [rows[evenly(len(rows), _USES_FOR_TOPICS)] for rows in of_senses]
    windows = corpus.windows(uses.take(np.concatenate(chosen)), _REACH_FOR_TOPICS)
    posteriors = trained.topic_model.quick_posteriors(windows.lexicon.translate(windows.words, trained.vocabulary))
    edges = pairwise([0, *accumulate(map(len, chosen))])
    return [posteriors[first:end].sum(axis=0) / max(end - first, 1) for first, end in edges]
