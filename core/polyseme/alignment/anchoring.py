"""How to align: a strategy and its settings."""

from dataclasses import dataclass, replace

from polyseme.alignment.strategies import strategy_named
from polyseme.alignment.strategy import Strategy
from polyseme.errors import PolysemeError
from polyseme.settings import anchors_suited_to


@dataclass(frozen=True)
class Anchoring:
    """How to align: the strategy, the anchors wanted for each topic, and for `list` the words themselves."""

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
        """Settings that the strategy ignores stay as they are, so that the same alignment compares equal."""
        chooser = strategy_named(strategy)
        seed, words = seed if chooser.seeded else self.seed, words if chooser.takes_words else ()
        return replace(self, strategy=strategy, count=count, centre=centre, seed=seed, words=words)

    def check_enough_for(self, dim: int) -> None:
        if (count := min(self.count, len(self.words)) if self.chooser.takes_words else self.count) < dim:
            raise PolysemeError(f"{count:,} anchors cannot fix a rotation in {dim} dimensions: give at least {dim}.")


PAPER_ANCHORING = Anchoring("paper", 5000, centre=False)


def anchoring_suited_to(words: int, dim: int) -> Anchoring:
    return Anchoring(count=anchors_suited_to(words, dim))
