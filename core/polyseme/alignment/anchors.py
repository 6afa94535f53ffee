"""Takes a strategy's anchors."""

from weakref import WeakKeyDictionary

import numpy as np

from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.strategy import AnchorRequest, Anchors
from polyseme.errors import PolysemeError, Setting
from polyseme.spaces.vectors import Spaces

# A cache of each strategy's ranking, where that depends on the spaces alone.
_kept_orders: WeakKeyDictionary[Spaces, dict[str, Anchors]] = WeakKeyDictionary()


def choose_anchors(spaces: Spaces, anchoring: Anchoring, monosemous: np.ndarray | None = None) -> Anchors:
    """At most `anchoring.count` in each topic, and no held-out word. `monosemous` is WordNet's flag for each word."""
    if not len(spaces.trained.topics):
        return []
    anchoring.check_enough_for(spaces.dim)
    strategy, request = anchoring.chooser, AnchorRequest(spaces, anchoring, monosemous)
    if strategy.needs_wordnet and monosemous is None:
        lacks = "This model does not know WordNet's monosemous words: refresh it with "
        raise PolysemeError(lacks, Setting("wordnet", "FOLDER"), ".")
    kept = _kept_orders.setdefault(spaces, {}) if strategy.is_fixed else {}
    if strategy.name not in kept:
        kept[strategy.name] = strategy.rank(request)
    anchors = request.taken(kept[strategy.name])
    if (fewest := min(map(len, anchors))) < spaces.dim:
        found = f"The strategy '{strategy.name}' finds only {fewest:,} anchors in some topic"
        if strategy.takes_words:
            known = sum(word in spaces.trained.vocabulary for word in anchoring.words)
            found = (
                f"The model knows {known:,} of the {len(anchoring.words):,} listed words, and in some topic only "
                f"{fewest:,} can be anchors"
            )
        raise PolysemeError(f"{found}, too few to fix a rotation in {spaces.dim} dimensions.")
    return anchors
