"""The split words' trees as flat arrays. Grown again with other rounding, one in fifty would differ."""

from collections.abc import Mapping, Sequence

import numpy as np

from polyseme.senses.finding.clustering import Tree

_NO_TREE = Tree(np.zeros(0, int), [], 1)


def pack_trees(trees: Sequence[Tree | None]) -> dict[str, np.ndarray]:
    """For the words with ids 0, 1, 2 and so on."""
    own = [tree or _NO_TREE for tree in trees]
    return {
        "tree_sizes": np.array([(len(one.clusters), len(one.joins), one.senses) for one in own], np.uint16).reshape(
            -1, 3
        ),
        "tree_distances": np.array([one.distance for one in own], np.float32),
        "tree_clusters": np.concatenate([one.clusters for one in (_NO_TREE, *own)]).astype(np.uint8),
        "tree_joins": np.array([join for one in own for join in one.joins], np.uint8).reshape(-1, 2),
    }


def saved_tree(arrays: Mapping[str, np.ndarray], word: int) -> Tree | None:
    """None for a word that was left whole, and in a model with no text or from an earlier version."""
    sizes = arrays.get("tree_sizes", np.zeros((0, 3), np.uint16))
    if not (0 <= word < len(sizes) and sizes[word, 0]):
        return None
    (first_use, first_join, _), (uses, joins, senses) = sizes[:word].sum(axis=0).tolist(), sizes[word].tolist()
    clusters = arrays["tree_clusters"][first_use : first_use + uses].astype(int)
    pairs = [(kept, joined) for kept, joined in arrays["tree_joins"][first_join : first_join + joins].tolist()]
    return Tree(clusters, pairs, senses, float(arrays["tree_distances"][word]))
