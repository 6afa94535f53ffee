"""The rival that needs no topics: a word's global vector plus the words around it."""

from collections.abc import Callable

import numpy as np

from polyseme.encoders.evidence import gather_evidence
from polyseme.maths.vectors import unit
from polyseme.model import Model
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.statistics import similarities

LABEL = "Global + context words, no topics"

_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0)


def tuned_rival(
    model: Model, contexts: list[Context], merit: Callable[[np.ndarray], float]
) -> tuple[np.ndarray, float]:
    """The pairs' similarities at the context words' share that has the most `merit`, and that share."""
    evidence = gather_evidence(model.space.spaces, contexts)
    words, known = model.vectors(contexts, "global"), (evidence.words >= 0)[:, None]
    candidates = [similarities(unit(words + share * evidence.surroundings) * known) for share in _SHARES]
    best = np.nan_to_num([merit(scores) for scores in candidates], nan=-np.inf).argmax()
    return candidates[best], _SHARES[best]
