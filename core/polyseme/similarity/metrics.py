"""The ways of comparing two words in their contexts."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np

from polyseme.text.context import Context

Metric = Literal["default", "global", "avgsimc", "maxsimc", "birae"]


class ContextVectors(Protocol):
    def vectors(self, contexts: Sequence[Context]) -> np.ndarray:
        """(contexts, d), with zeros for an unknown word. A similarity is the dot product of two of these."""
