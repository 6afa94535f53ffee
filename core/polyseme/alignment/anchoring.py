"""How to align: a strategy, its settings, and the anchors that it takes with them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.alignment.strategies import strategy_named
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.deferred import stats
from polyseme.spaces.vectors import Spaces

# For each topic that has a space, the numbers of its pairs.
Anchors = list[np.ndarray]
Marker = Literal["circle", "square", "diamond", "triangle-up", "triangle-down", "hexagon", "cross", "x", "star"]

# A cache of each strategy's ranking, where that depends on the spaces alone.
_kept_orders: WeakKeyDictionary[Spaces, dict[str, Anchors]] = WeakKeyDictionary()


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


@dataclass(frozen=True)
class Anchoring:
    """A strategy's name, the number of anchors wanted for each topic, and for `list` the words themselves."""

    strategy: str = "spanning"
    count: int = 6000
    centre: bool = True
    seed: int = 0
    words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.count < 1:
            raise PolysemeError(f"The number of anchors must be at least 1, not {self.count}.")
        if self.chooser.takes_words and not self.words:
            raise PolysemeError("The anchor list is empty.")
        if self.seed < 0:
            raise PolysemeError(f"The seed cannot be negative: {self.seed}.")

    @property
    def chooser(self) -> Strategy:
        return strategy_named(self.strategy)

    def varied(self, strategy: str, count: int, centre: bool, seed: int, words: tuple[str, ...] = ()) -> "Anchoring":
        """A copy with these settings, less those that the strategy ignores, so that equal alignments compare equal."""
        chooser = strategy_named(strategy)
        seed, words = seed if chooser.seeded else self.seed, words if chooser.takes_words else ()
        return replace(self, strategy=strategy, count=count, centre=centre, seed=seed, words=words)

    def check_enough_for(self, dim: int) -> None:
        if (count := min(self.count, len(self.words)) if self.chooser.takes_words else self.count) < dim:
            raise PolysemeError(f"{count:,} anchors cannot fix a rotation in {dim} dimensions: give at least {dim}.")


PAPER_ANCHORING = Anchoring("paper", 5000, centre=False)


def choose_anchors(spaces: Spaces, anchoring: Anchoring, monosemous: np.ndarray | None = None) -> Anchors:
    """Takes up to `anchoring.count` anchors in each topic, none held out. `monosemous` is WordNet's flag by word."""
    if not len(spaces.trained.topics):
        return []
    anchoring.check_enough_for(spaces.dim)
    strategy, request = anchoring.chooser, AnchorRequest(spaces, anchoring, monosemous)
    if strategy.needs_wordnet and monosemous is None:
        lacks = "This model does not know WordNet's monosemous words: refresh it with "
        raise PolysemeError(lacks, Setting("wordnet", "FOLDER"), ".")
    kept = _kept_orders.setdefault(spaces, {}) if strategy.is_fixed else {}
    if strategy.name not in kept:
        kept[strategy.name] = strategy.rank(request)
    anchors = request.taken(kept[strategy.name])
    if (fewest := min(map(len, anchors))) < spaces.dim:
        found = f"The strategy '{strategy.name}' finds only {fewest:,} anchors in some topic"
        if strategy.takes_words:
            known = sum(word in spaces.trained.vocabulary for word in anchoring.words)
            found = (
                f"The model knows {known:,} of the {len(anchoring.words):,} listed words, and in some topic only "
                f"{fewest:,} can be anchors"
            )
        raise PolysemeError(f"{found}, too few to fix a rotation in {spaces.dim} dimensions.")
    return anchors


class Candidates(NamedTuple):
    """The words among which the paper chooses, best first, with their `distances` and their `counts` in the corpus."""

    words: np.ndarray
    distances: np.ndarray
    counts: np.ndarray

    def cut(self, anchors: int) -> float:
        """The distance of the last word to be taken."""
        return float(self.distances[:anchors][-1])

    @property
    def frequency_correlation(self) -> float:
        """Spearman's correlation between distance and count, or 0 if all the counts are the same."""
        return float(stats.spearmanr(self.distances, self.counts).statistic) if np.ptp(self.counts) else 0.0


def rank_candidates(spaces: Spaces, distances: np.ndarray) -> Candidates:
    """Sorts the shared words that are not held out by their `distances` under a criterion."""
    trained = spaces.trained
    order = np.argsort(distances, kind="stable")
    order = order[~np.isin(trained.shared_words[order], trained.held_out)]
    words = trained.shared_words[order]
    return Candidates(words, distances[order], trained.vocabulary.counts[words])
