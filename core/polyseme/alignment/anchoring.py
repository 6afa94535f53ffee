"""How to align: a strategy and its settings."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from polyseme.errors import PolysemeError
from polyseme.settings import anchors_suited_to

Strategy = Literal[
    "frequent", "paper", "paper-scaled", "paper-per-topic", "random", "random-shared", "monosemous", "variance", "list"
]

STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)


@dataclass(frozen=True)
class Anchoring:
    """How to align: the strategy, the anchors wanted for each topic, and for `list` the words themselves."""

    strategy: Strategy = "frequent"
    count: int = 6000
    centre: bool = True
    seed: int = 0
    words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.strategy not in STRATEGIES:
            raise PolysemeError(f"{self.strategy!r} is no anchor strategy; choose from {', '.join(STRATEGIES)}.")
        if self.count < 1:
            raise PolysemeError(f"The number of anchors must be at least 1, not {self.count}.")
        if self.strategy == "list" and not self.words:
            raise PolysemeError("The anchor list is empty.")
        if self.seed < 0:
            raise PolysemeError(f"The seed cannot be negative: {self.seed}.")

    def check_enough_for(self, dim: int) -> None:
        if (count := min(self.count, len(self.words)) if self.strategy == "list" else self.count) < dim:
            raise PolysemeError(f"{count:,} anchors cannot fix a rotation in {dim} dimensions: give at least {dim}.")


PAPER_ANCHORING = Anchoring("paper", 5000, centre=False)


def anchoring_suited_to(words: int, dim: int) -> Anchoring:
    return Anchoring(count=anchors_suited_to(words, dim))


def parse_anchor_list(text: str) -> tuple[str, ...]:
    """Words as people list them: between spaces, lines, commas or semicolons, in quotation marks or not."""
    return tuple(dict.fromkeys(re.findall(r'[^\s,;"，、]+', text)))
