"""Every setting of a model, the paper's recipe, the defaults for a corpus's size, and a language's one code."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, get_args, get_type_hints

from polyseme.errors import PolysemeError, Setting

TokeniserName = Literal["icu", "whitespace"]
Architecture = Literal["skipgram", "cbow"]
TrainerName = Literal["polyseme", "gensim"]
Precision = Literal["float32", "int8", "int4"]

MAX_TOPICS = 200
MAX_DIM = 1000
# Measured with planted words: docs/your-own-corpus.md has `_BY_SIZE`.
WORDS_FOR_SENSES = 100_000

# ISO 639-2 gives these languages a second code, which library catalogues use and ICU does not know.
_BIBLIOGRAPHIC = {"alb": "sq", "arm": "hy", "baq": "eu", "bur": "my", "chi": "zh", "cze": "cs", "dut": "nl"}
_BIBLIOGRAPHIC |= {"fre": "fr", "geo": "ka", "ger": "de", "gre": "el", "ice": "is", "mac": "mk", "mao": "mi"}
_BIBLIOGRAPHIC |= {"may": "ms", "per": "fa", "rum": "ro", "slo": "sk", "tib": "bo", "wel": "cy"}
_TAG = re.compile(r"([a-z]{2,3})([-_][a-z0-9]+)*")


def check_ranges(settings: object, limits: Mapping[str, tuple[float, float]]) -> None:
    """Refuses a numeric attribute that is not between the least and the most in `limits`. None is in any range."""
    for name, (least, most) in limits.items():
        if (value := getattr(settings, name)) is not None and not least <= value <= most:
            allowed = f"at least {least}" if most == math.inf else f"between {least} and {most}"
            raise PolysemeError(Setting(name), f" must be {allowed}, not {value}.")


def _between(least: float, most: float, *, default: Any) -> Any:
    return field(default=default, metadata={"limits": (least, most)})


@dataclass(frozen=True)
class Training:
    """What the trained part depends on. `polyseme build --help` explains each."""

    tokeniser: TokeniserName = "icu"
    language: str = ""
    keep_repeats: bool = False
    topics: int = _between(2, MAX_TOPICS, default=32)
    dim: int = _between(2, MAX_DIM, default=128)
    epochs: int = _between(1, 1000, default=6)
    architecture: Architecture = "skipgram"
    window: int = _between(1, 100, default=5)
    learning_rate: float = _between(1e-4, 0.5, default=0.025)
    sample: float = _between(0, 1, default=1e-4)
    topic_sample: float = _between(0, 1, default=3e-4)
    min_count: int = _between(1, math.inf, default=10)
    topic_min_count: int = _between(1, math.inf, default=10)
    threshold: float = _between(0.001, 0.999, default=0.1)
    passage_words: int = _between(0, math.inf, default=1000)
    document_weight: float = _between(0, 1000, default=3.0)
    trainer: TrainerName = "polyseme"
    lda: TrainerName = "polyseme"
    precision: Precision = "float32"
    max_vectors: int = _between(0, math.inf, default=0)
    examples: int = _between(0, 20, default=3)
    seed: int = _between(0, 2**31 - 1, default=0)

    def __post_init__(self) -> None:
        check_ranges(self, {one.name: one.metadata["limits"] for one in fields(self) if one.metadata})
        for name, kind in get_type_hints(Training).items():
            if (choices := get_args(kind)) and (value := getattr(self, name)) not in choices:
                raise PolysemeError(Setting(name), f" is one of {', '.join(choices)}, not {value!r}.")
        if not re.fullmatch("[a-z]{2,3}|", self.language):
            raise PolysemeError(Setting("language"), f" is a code such as en, de or tr, not {self.language!r}.")


# What the paper does not name is gensim's default.
PAPER_TRAINING: dict[str, Any] = {
    "keep_repeats": True,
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


class _Size(NamedTuple):
    words_below: float
    anchors: int
    training: dict[str, Any]


_BY_SIZE = (
    _Size(2_500_000, 500, {"topics": 8, "dim": 48, "epochs": 20, "min_count": 5, "topic_min_count": 5}),
    _Size(10_000_000, 1000, {"topics": 12, "dim": 64, "epochs": 15, "min_count": 5, "topic_min_count": 5}),
    _Size(40_000_000, 3000, {"topics": 16, "dim": 96, "epochs": 10, "min_count": 5}),
    _Size(math.inf, 6000, {}),
)


def suited_to(words: int) -> dict[str, Any]:
    """Training settings for a corpus of this many words."""
    return dict(_size_of(words).training)


def anchors_suited_to(words: int, dim: int) -> int:
    return max(4 * dim, _size_of(words).anchors)


def _size_of(words: int) -> _Size:
    return next(size for size in _BY_SIZE if words < size.words_below)


def language_code(typed: str) -> str:
    """Gives `en` for `EN`, `eng` or `en-GB`, and nothing for nothing."""
    from icu4py.locale import Locale

    if not (written := typed.strip().lower()):
        return ""
    if not (tag := _TAG.fullmatch(written)):
        raise PolysemeError(Setting("language"), f" is a code such as en, de or tr, not {typed!r}.")
    return _BIBLIOGRAPHIC.get(tag[1]) or Locale(tag[1]).language
