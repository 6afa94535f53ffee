"""Where one sense's uses part in two."""

from collections.abc import Sequence

import numpy as np

from polyseme.senses.finding.finder import Finder

# A split that takes less of a sense than this is passed over, if a finer one takes more.
_LEAST_PART = 0.1


def sides_of_clusters(finder: Finder, own: np.ndarray, sides: Sequence[np.ndarray] = ()) -> np.ndarray:
    """For each of the finder's fine clusters, whether it goes with the part that leaves.

    `own` says which sampled uses have the sense. The parts are the two largest where the hierarchy first divides those,
    or else the two `sides`, given as readings. Any other cluster goes with the part that it is nearest to.
    """
    tree, groups = finder.tree, finder.groups
    clusters = np.flatnonzero(np.bincount(tree.clusters, own, len(groups.sizes)) > groups.sizes / 2)
    if not sides:
        if len(clusters) < 2:
            return np.zeros(len(groups.sizes), bool)
        sizes = groups.sizes[clusters]
        levels = [tree.cut(count)[clusters] for count in range(2, len(tree.joins) + 2)]
        enough = _LEAST_PART * sizes.sum()
        labels = max(levels, key=lambda level: min(np.sort(np.bincount(level, sizes, 2))[-2], enough))
        sides = [groups.means[clusters[labels == part]] for part in np.argsort(-np.bincount(labels, sizes))[:2]]
    staying, leaving = (groups.cosines(side).max(axis=0) for side in sides)
    return leaving > staying
