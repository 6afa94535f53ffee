"""What encoders offer: vectors for comparing words in context, and readings for finding and tagging senses."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol

import numpy as np

from polyseme.corpus.stream import Stream, Uses
from polyseme.text.context import Context
from polyseme.text.query import Query

Metric = Literal["default", "global", "avgsimc", "maxsimc", "birae"]
# Is told how much is done, and how much there is. It may raise an error to stop the work.
Progress = Callable[[int, int], None]


class Encoder(Protocol):
    def vectors(self, contexts: Sequence[Context]) -> np.ndarray:
        """(contexts, d), with zeros for an unknown word. A similarity is the dot product of two of these."""


class UseEncoder(Protocol):
    """Whatever reads uses: Bi-RAE, bags of words, or a pretrained model."""

    @property
    def id(self) -> str:
        """Names the encoder and pins its weights. Only readings with the same id can be compared."""

    @property
    def width(self) -> int: ...

    def read(self, text: Stream, uses: Uses, query: Query) -> np.ndarray:
        """(uses, width): a unit vector for each of these uses of the query, or zeros for one with no context."""
