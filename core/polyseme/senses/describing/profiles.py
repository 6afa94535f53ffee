"""Counts what each sense's uses have: capitals, topics, collocations and documents."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from polyseme.corpus.collocations import MOST, Phrase, adjoining, find_collocations
from polyseme.corpus.facets import capitalised_share, capitals_of_tokens
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.maths.vectors import evenly, tally
from polyseme.senses.finding.finder import MOSTLY
from polyseme.senses.sense import Kind
from polyseme.spaces.trained import Trained, are_grammar

DOCUMENTS_OF_A_SENSE = 3

# A sense's topics are inferred from this many of its uses, with this many words on each side.
USES_FOR_TOPICS = 40
_REACH_FOR_TOPICS = 20


class Profile(NamedTuple):
    """One sense, in the uses that were counted: how many have it, and the share of those with a capital.

    `topics` says how they are divided among the topics, and `documents` are those that have most of them.
    """

    uses: int
    support: float
    capitalised: float
    topics: np.ndarray
    phrases: list[Phrase]
    documents: list[int]

    def kind(self, trained: Trained, capitals_mark_names: bool) -> Kind:
        """A compound joins the word to another that has a meaning: *hard disk* is one, and *hard to* is not."""
        if capitals_mark_names and self.capitalised > MOSTLY:
            return "name"
        fixed = [phrase for phrase in self.phrases if phrase.uses > MOSTLY * self.uses]
        beside = np.array([word for before, after, _ in fixed for word in (*before[-1:], *after[:1])], np.int64)
        return "meaning" if are_grammar(trained, beside).all() else "compound"


def profiles_of(
    corpus: Corpus, trained: Trained, uses: Uses, senses: np.ndarray, supports: np.ndarray
) -> list[Profile]:
    """One for each sense that has a support. `senses` has each use's, or -1 for none."""
    vocabulary, windows = trained.vocabulary, corpus.windows(uses, 2)
    around = windows.lexicon.translate(adjoining(windows), vocabulary)
    capitals, documents = capitals_of_tokens(windows.own_marks), corpus.documents_of(uses.places)
    of_senses = [np.flatnonzero(senses == sense) for sense in range(len(supports))]
    profiles = []
    for rows, support, topics in zip(of_senses, supports, _topics(corpus, trained, uses, of_senses), strict=True):
        numbers, counts = tally(documents[rows])
        phrases = find_collocations(around[rows], vocabulary.counts, trained.corpus["words"])
        fullest = numbers[(-counts).argsort(kind="stable")[:DOCUMENTS_OF_A_SENSE]].tolist()
        profiles.append(Profile(len(rows), float(support), capitalised_share(capitals[rows]), topics, phrases, fullest))
    return profiles


def added_up(profiles: Sequence[Profile], topics: int) -> Profile:
    """Of senses that were merged after they were counted."""
    if len(profiles) < 2:
        return profiles[0] if profiles else Profile(0, 1.0, 0.0, np.zeros(topics), [], [])
    weights, uses = [profile.uses + 0.5 for profile in profiles], Counter[tuple[tuple[int, ...], tuple[int, ...]]]()
    for before, after, count in (phrase for profile in profiles for phrase in profile.phrases):
        uses[before, after] += count
    return profiles[0]._replace(
        uses=sum(profile.uses for profile in profiles),
        capitalised=float(np.average([profile.capitalised for profile in profiles], weights=weights)),
        topics=np.average([profile.topics for profile in profiles], axis=0, weights=weights),
        phrases=[Phrase(*words, count) for words, count in uses.most_common(MOST)],
    )


def _topics(corpus: Corpus, trained: Trained, uses: Uses, of_senses: list[np.ndarray]) -> list[np.ndarray]:
    chosen = [rows[evenly(len(rows), USES_FOR_TOPICS)] for rows in of_senses]
    windows = corpus.windows(uses.take(np.concatenate(chosen)), _REACH_FOR_TOPICS)
    posteriors = trained.topic_model.quick_posteriors(windows.lexicon.translate(windows.words, trained.vocabulary))
    edges = pairwise([0, *accumulate(map(len, chosen))])
    return [posteriors[first:end].sum(axis=0) / max(end - first, 1) for first, end in edges]
