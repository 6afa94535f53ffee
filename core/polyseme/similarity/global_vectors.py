"""One vector a word, whatever the context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.spaces.vectors import Spaces
from polyseme.text.context import Context


@dataclass(frozen=True)
class GlobalVectors:
    spaces: Spaces

    def vectors(self, contexts: Sequence[Context]) -> np.ndarray:
        words = self.spaces.trained.vocabulary.ids(context.word for context in contexts)
        return self.spaces.global_vectors(words) * (words >= 0)[:, None]
