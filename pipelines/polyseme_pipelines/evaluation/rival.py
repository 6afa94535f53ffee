"""The rivals that need no topics: a word's global vector plus the words around it, and Bi-RAE alone."""

from collections.abc import Callable

import numpy as np

from polyseme.contents import Contents
from polyseme.maths.vectors import unit
from polyseme.similarity.evidence import gather_evidence
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.statistics import similarities

LABEL = "Global + context words, no topics"
BIRAE_VARIANT = "Our Bi-RAE variant alone"
BIRAE_NOTE = (
    "The Bi-RAE here is our variant, with no decoder and no topics: it learns to guess a hidden word. The published "
    "form, an auto-encoder, scored like chance when we trained it."
)

_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0)


def birae_notes(model: Contents) -> list[str]:
    return [BIRAE_NOTE] if "birae" in model.parts and model.birae.settings.predict else []


def tuned_rival(
    model: Contents, contexts: list[Context], merit: Callable[[np.ndarray], float]
) -> tuple[np.ndarray, float]:
    """The pairs' similarities at the context words' share that has the most `merit`, and that share."""
    evidence = gather_evidence(model.space.spaces, contexts)
    words, known = model.vectors(contexts, "global"), (evidence.words >= 0)[:, None]
    candidates = [similarities(unit(words + share * evidence.surroundings) * known) for share in _SHARES]
    best = np.nan_to_num([merit(scores) for scores in candidates], nan=-np.inf).argmax()
    return candidates[best], _SHARES[best]
