"""What is known of a word's senses once its uses have been clustered and counted. It needs no text."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyseme.corpus.collocations import Phrase
from polyseme.senses.finding.clustering import by_size
from polyseme.senses.sense import Kind
from polyseme.senses.tagging.groups import Groups

_MOSTLY = 0.7


class Profile(NamedTuple):
    """One sense, in the uses that were counted: how many are sure to have it, and the share of those with a capital.

    `topics` says how they are divided among the topics, and `documents` are those that have most of them.
    `keywords` are the ids of the words that stand near them far more often than chance would have it.
    """

    uses: int
    support: float
    capitalised: float
    topics: np.ndarray
    phrases: list[Phrase]
    documents: list[int]
    keywords: tuple[int, ...] = ()

    def kind(self, capitals_mark_names: bool) -> Kind:
        if capitals_mark_names and self.capitalised > _MOSTLY:
            return "name"
        return "compound" if any(phrase.uses > _MOSTLY * self.uses for phrase in self.phrases) else "meaning"


class Settled(NamedTuple):
    """The lines that a pretrained encoder read in a build: their places, rising, with a sense and its probability."""

    places: np.ndarray
    senses: np.ndarray
    chances: np.ndarray

    def probabilities(self, count: int) -> np.ndarray:
        """The other senses share what is left."""
        chances = self.chances[:, None].astype(float)
        return np.where(self.senses[:, None] == np.arange(count), chances, (1 - chances) / max(count - 1, 1))

    def overrule(self, places: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """`probabilities` are the fast encoder's, for the lines at `places`."""
        read, probabilities = np.isin(places, self.places), probabilities.copy()
        probabilities[read] = self.probabilities(probabilities.shape[1])[np.searchsorted(self.places, places[read])]
        return probabilities


class Found(NamedTuple):
    """Senses stand most used first. Each counted use stands for `scale` of the corpus's.

    A word of one sense has no `groups` if it is rare, or was saved by an earlier version. In a `sketch`, the counts are
    those of the sample's clusters, and there are no collocations, keywords or documents yet.
    """

    groups: Groups | None
    profiles: list[Profile]
    scale: float
    settled: Settled | None = None
    sketch: bool = False

    @classmethod
    def in_order(cls, groups: Groups, profiles: list[Profile], scale: float, settled: Settled | None = None) -> "Found":
        places = by_size(np.arange(len(profiles)), np.array([profile.uses for profile in profiles]))
        settled = settled._replace(senses=places[settled.senses]) if settled else None
        ordered = [profiles[number] for number in np.argsort(places)]
        return cls(replace(groups, labels=places[groups.labels]), ordered, scale, settled)
