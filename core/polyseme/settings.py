"""Every setting of a model, the paper's recipe, and the defaults that suit a corpus's size."""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from polyseme.errors import PolysemeError

TokeniserName = Literal["icu", "whitespace"]
Architecture = Literal["skipgram", "cbow"]
Trainer = Literal["polyseme", "gensim"]
Precision = Literal["float32", "int8", "int4"]
Strategy = Literal[
    "frequent", "paper", "paper-scaled", "paper-per-topic", "random", "random-shared", "monosemous", "variance", "list"
]

STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
MAX_TOPICS = 200
MAX_DIM = 1000
# Measured with planted words, as is `_BY_SIZE`: see docs/your-own-corpus.md.
WORDS_FOR_SENSES = 1_000_000


@dataclass(frozen=True)
class Training:
    """What the trained part depends on. `polyseme build --help` explains each."""

    tokeniser: TokeniserName = "icu"
    topics: int = 32
    dim: int = 128
    epochs: int = 6
    architecture: Architecture = "skipgram"
    window: int = 5
    learning_rate: float = 0.025
    sample: float = 1e-4
    topic_sample: float = 3e-4
    min_count: int = 10
    topic_min_count: int = 10
    threshold: float = 0.1
    passage_words: int = 1000
    document_weight: float = 3.0
    trainer: Trainer = "polyseme"
    lda: Trainer = "polyseme"
    precision: Precision = "float32"
    max_vectors: int = 0
    examples: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "topics": (2, MAX_TOPICS),
            "dim": (2, MAX_DIM),
            "epochs": (1, 1000),
            "window": (1, 100),
            "learning_rate": (1e-4, 0.5),
            "sample": (0, 1),
            "topic_sample": (0, 1),
            "min_count": (1, math.inf),
            "topic_min_count": (1, math.inf),
            "threshold": (0.001, 0.999),
            "passage_words": (0, math.inf),
            "document_weight": (0, 1000),
            "max_vectors": (0, math.inf),
            "examples": (0, 20),
            "seed": (0, 2**31 - 1),
        }
        for name, (least, most) in limits.items():
            if not least <= getattr(self, name) <= most:
                allowed = f"at least {least}" if most == math.inf else f"between {least} and {most}"
                raise PolysemeError(f"--{name.replace('_', '-')} must be {allowed}, not {getattr(self, name)}.")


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


# What the paper does not name is gensim's default.
PAPER_TRAINING: dict[str, Any] = {
    "topics": 50,
    "dim": 300,
    "epochs": 5,
    "architecture": "cbow",
    "window": 5,
    "learning_rate": 0.025,
    "sample": 1e-3,
    "topic_sample": 1e-3,
    "min_count": 5,
    "topic_min_count": 5,
    "threshold": 0.1,
    "passage_words": 0,
    "document_weight": 0.0,
    "trainer": "gensim",
    "lda": "gensim",
}
PAPER_ANCHORING = Anchoring("paper", 5000, centre=False)


class _Size(NamedTuple):
    words_below: float
    anchors: int
    training: dict[str, Any]


_BY_SIZE = (
    _Size(2_500_000, 500, {"topics": 8, "dim": 48, "epochs": 20, "min_count": 5, "topic_min_count": 5}),
    _Size(10_000_000, 1000, {"topics": 12, "dim": 64, "epochs": 15, "min_count": 5, "topic_min_count": 5}),
    _Size(40_000_000, 3000, {"topics": 16, "dim": 96, "epochs": 10, "min_count": 5}),
    _Size(math.inf, Anchoring.count, {}),
)


def suited_to(words: int) -> dict[str, Any]:
    """Training settings for a corpus of this many words."""
    return dict(_size_of(words).training)


def anchoring_suited_to(words: int, dim: int) -> Anchoring:
    return Anchoring(count=max(4 * dim, _size_of(words).anchors))


def _size_of(words: int) -> _Size:
    return next(size for size in _BY_SIZE if words < size.words_below)


def parse_anchor_list(text: str) -> tuple[str, ...]:
    """Words as people list them: between spaces, lines, commas or semicolons, in quotation marks or not."""
    return tuple(dict.fromkeys(re.findall(r'[^\s,;"，、]+', text)))
