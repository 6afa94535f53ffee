"""What every encoder offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from polyseme.corpus.stream import Stream, Uses

if TYPE_CHECKING:
    from polyseme.encoders.bags import Bags


class Encoder(ABC):
    """Its `id` pins its weights, and only readings with the same id can be compared.

    Groups of uses that are further apart than `limit` are senses. An encoder with none gets one from the corpus, which
    leaves the share `left_whole` of its ordinary words unsplit. A `slow` encoder's readings are cached.
    """

    id: str
    width: int
    limit: float | None = None
    left_whole = 0.5
    slow = False
    reads_definitions = False

    @abstractmethod
    def read(self, text: Stream, uses: Uses) -> np.ndarray:
        """(uses, width): a unit vector for each use, or zeros for one with no context. It depends on the text alone."""

    @property
    @abstractmethod
    def fast(self) -> "Bags":
        """The encoder over word vectors that it is, or that it takes a use's subject from."""

    @abstractmethod
    def subjects(self, means: np.ndarray) -> np.ndarray:
        """The directions in which these mean readings point, among the word vectors of `fast`."""

    @property
    def is_at_hand(self) -> bool:
        """Whether it can read with no download."""
        return True

    def load(self) -> None:  # noqa: B027
        """Fetches and loads its weights now, and not at the first reading."""

    def read_definitions(self, definitions: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each word with its definition, a vector near the readings of the uses that the definition fits."""
        raise NotImplementedError
