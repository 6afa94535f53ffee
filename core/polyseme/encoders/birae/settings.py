"""Bi-RAE's settings: the default variant, and the published form."""

import math
from dataclasses import dataclass
from typing import Literal

from polyseme.errors import PolysemeError, Setting
from polyseme.settings import MAX_DIM, check_ranges

Start = Literal["global", "random"]

# Unfolding every occurrence costs the square of a sentence's length, so longer ones are cut.
MAX_WORDS = 96


@dataclass(frozen=True)
class Settings:
    """`polyseme birae --help` explains each. `dim` applies to a random start, and `epochs` of None suits the text."""

    start: Start = "global"
    dim: int = 400
    train_words: bool = False
    evolve: bool = False
    step_weights: bool = False
    unfold_each_parent: bool = False
    residual: bool = True
    predict: bool = True
    heads: int = 4
    reconstruction: float = 0.0
    share: float = 0.5
    substitutes: float = 0.5
    passage: int = 48
    sample: float = 1e-4
    learning_rate: float = 3e-3
    decay: bool = True
    batch: int = 1024
    epochs: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "dim": (2, MAX_DIM),
            "heads": (0, 16),
            "reconstruction": (0, 1000),
            "share": (0, 100),
            "substitutes": (0, 100),
            "passage": (0, MAX_WORDS),
            "sample": (0, 1),
            "learning_rate": (1e-6, 1),
            "batch": (1, 8192),
            "epochs": (1, 10_000),
            "seed": (0, math.inf),
        }
        check_ranges(self, limits)
        if self.passage == 1:
            raise PolysemeError(Setting("passage", "1"), " leaves a word no context; 0 trains on sentences.")
        if (self.residual or self.predict) and self.own_words:
            raise PolysemeError(
                *(Setting("start", "random"), ", ", Setting("train_words"), " and ", Setting("evolve")),
                " leave the global space, so they need ",
                *(Setting("no_residual"), " and ", Setting("no_predict"), ", or ", Setting("preset", "paper"), "."),
            )

    @property
    def own_words(self) -> bool:
        """Whether the weights hold a vector for each word trained on, in place of the global space."""
        return self.start == "random" or self.train_words or self.evolve

    @property
    def reconstructs(self) -> bool:
        return self.reconstruction > 0 or not self.predict

    @property
    def longest(self) -> int:
        """The most words trained on at once; one fewer are read on each side of a word."""
        return self.passage or MAX_WORDS


PAPER = Settings(
    start="random",
    train_words=True,
    evolve=True,
    residual=False,
    predict=False,
    passage=0,
    sample=0,
    learning_rate=1e-3,
    decay=False,
    batch=512,
    epochs=100,
)
