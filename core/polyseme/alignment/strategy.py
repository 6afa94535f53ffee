"""What an anchor strategy is, and what it is given to choose from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from polyseme.spaces.vectors import Spaces

if TYPE_CHECKING:
    from polyseme.alignment.anchoring import Anchoring

# For each topic that has a space, the numbers of its pairs.
Anchors = list[np.ndarray]
Marker = Literal["circle", "square", "diamond", "triangle-up", "triangle-down", "hexagon", "cross", "x", "star"]


@dataclass(frozen=True)
class AnchorRequest:
    """What a strategy chooses from. `monosemous` has WordNet's flag for each word, if the model has them."""

    spaces: Spaces
    anchoring: "Anchoring"
    monosemous: np.ndarray | None

    def shared(self, scores: np.ndarray) -> Anchors:
        """The shared words, lowest score first."""
        trained = self.spaces.trained
        return list(trained.shared_pairs(trained.shared_words[np.argsort(scores, kind="stable")]))

    def each_topic(self, scores: Callable[[np.ndarray], np.ndarray]) -> Anchors:
        """Each topic's own words, lowest score first."""
        trained = self.spaces.trained
        return [pairs[np.argsort(scores(pairs), kind="stable")] for pairs in map(trained.pairs_in, trained.topics)]

    def commonest(self) -> Anchors:
        return self.each_topic(lambda pairs: -self.spaces.trained.pair_counts[pairs])

    def allowed(self, pairs: np.ndarray) -> np.ndarray:
        """These pairs, less those of the held-out words."""
        trained = self.spaces.trained
        return pairs[~np.isin(trained.pair_words[pairs], trained.held_out)]

    def taken(self, ranked: Anchors) -> Anchors:
        return [self.allowed(pairs)[: self.anchoring.count] for pairs in ranked]


@dataclass(frozen=True)
class Strategy:
    """`rank` puts every topic's candidates in order, best first. `place` orders the strategies in tables."""

    rank: Callable[[AnchorRequest], Anchors]
    label: str
    meaning: str
    place: int
    colour: str
    marker: Marker
    dotted: bool = False
    # It is compared unless the user names others.
    usual: bool = False
    # It draws at random.
    seeded: bool = False
    # The others are measured against it, and several of its draws show what chance alone does.
    baseline: bool = False
    # Its first n anchors are the same however many are asked for.
    nested: bool = True
    takes_words: bool = False
    needs_wordnet: bool = False
    # The distance by which it ranks the shared words, if it compares rows of similarities.
    criterion: Callable[[Spaces], np.ndarray] | None = None

    @property
    def name(self) -> str:
        return self.rank.__module__.rpartition(".")[2].replace("_", "-")

    @property
    def is_fixed(self) -> bool:
        """Whether its order depends on the spaces alone."""
        return self.nested and not (self.seeded or self.takes_words or self.needs_wordnet)
