"""Hands senses that a pretrained encoder found to bags of words, which can then tag any use without it."""

import numpy as np

from polyseme.maths.k_means import members_of
from polyseme.senses.describing.found import Found, Settled
from polyseme.senses.finding.close import CloseSample, Limit
from polyseme.senses.finding.drafting import Draft, draft_closely
from polyseme.senses.finding.finder import Finder
from polyseme.senses.ranking import polysemy
from polyseme.senses.tagging.groups import Groups
from polyseme.senses.tagging.tagger import Examples, Read, prior_from_lines

# A fine cluster is cut by sense, but a piece with fewer uses than this stays with the rest of its cluster.
_USES_OF_A_PIECE = 4
# Nobody asked about this word, so it is left whole unless its best split comes back in the halves.
LEAST_SUPPORT = 0.25


def hand_over(finder: Finder, sample: CloseSample, limit: Limit, *, exact: bool) -> Found:
    """The lines of the `sample` keep their own senses."""
    draft = draft_closely(finder, sample, limit)
    if polysemy(draft.supports) < LEAST_SUPPORT:
        return finder.describe(finder.grouped(finder.tree.clusters, finder.tree.cut(1)))
    chances = _chances(sample.readings, draft, sample.readings)
    settled = Settled(finder.uses.places[draft.rows], chances.argmax(axis=1), chances.max(axis=1))
    return finder.describe(_groups(finder, sample, draft), draft.supports, settled, exact=exact)


def _groups(finder: Finder, sample: CloseSample, draft: Draft) -> Groups:
    """A rare sense's chances are raised, or the fast encoder would seldom give it."""
    count, rows, clusters = len(draft.supports), finder.sample.rows, finder.tree.clusters
    chances = _chances(sample.fast.readings, draft, finder.sample.readings) / np.bincount(draft.senses)
    read = np.isin(rows, draft.rows)
    senses = chances.argmax(axis=1)
    senses[read] = draft.senses[np.searchsorted(draft.rows, rows[read])]
    pieces = members_of(clusters) @ np.eye(count)[senses]
    stands = (pieces >= _USES_OF_A_PIECE) | (pieces == pieces.max(axis=0))
    senses = np.where(stands[clusters, senses], senses, pieces.argmax(axis=1)[clusters])
    labels, cut = np.unique(clusters * count + senses, return_inverse=True)
    if len(np.unique(senses)) < count:
        # A sense that none of the sampled uses has is known only by the lines that were read.
        return Groups.of(sample.fast, draft.senses, np.arange(count)).as_stored()
    return finder.grouped(cut, labels % count)


def _chances(known: np.ndarray, draft: Draft, readings: np.ndarray) -> np.ndarray:
    examples = Examples(Read(known, np.zeros(len(known))), draft.senses)
    return prior_from_lines(len(draft.supports), known.mean(axis=0), examples)(Read(readings, np.zeros(len(readings))))
