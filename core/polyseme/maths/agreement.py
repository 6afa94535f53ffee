"""How far annotators agree, beyond what chance would give."""

import numpy as np


def cohens_kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Two people's agreement on the same lines. It is NaN if both always give one and the same answer."""
    chance = sum(np.mean(first == answer) * np.mean(second == answer) for answer in np.unique(first))
    return float((np.mean(first == second) - chance) / (1 - chance)) if len(first) and chance < 1 else np.nan


def krippendorffs_alpha(counts: np.ndarray) -> float:
    """For nominal answers. `counts` (lines, answers) says how many people gave each; a line needs two to count."""
    counts = counts[counts.sum(axis=1) > 1].astype(float)
    people, totals = counts.sum(axis=1), counts.sum(axis=0)
    observed = ((people**2 - np.square(counts).sum(axis=1)) / (people - 1)).sum()
    expected = totals.sum() ** 2 - np.square(totals).sum()
    return float(1 - (totals.sum() - 1) * observed / expected) if expected else np.nan
