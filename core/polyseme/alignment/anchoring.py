"""How to align: a strategy, its settings, and the anchors that it takes with them."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.alignment.strategies import strategy_named
from polyseme.alignment.strategy import AnchorRequest, Anchors, Strategy
from polyseme.errors import PolysemeError, Setting
from polyseme.settings import anchors_suited_to
from polyseme.spaces.vectors import Spaces

# A cache of each strategy's ranking, where that depends on the spaces alone.
_kept_orders: WeakKeyDictionary[Spaces, dict[str, Anchors]] = WeakKeyDictionary()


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


def anchoring_suited_to(words: int, dim: int) -> Anchoring:
    return Anchoring(count=anchors_suited_to(words, dim))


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
