"""Scores adapters beside the untaught layers and the shipped adapter, on words that `train_adapter.py` leaves out.

    python benchmarks/score_adapter.py DATA [ADAPTER...]

Each is loaded and run as Polyseme runs it, but alone, without the subject and the capital letter that a reading adds.
"Pairs" is the chance that two uses of one sense are nearer than two of different senses. "ARI" is for average linkage,
cut at the limit that is best for the other half of the words. Both are × 100, with the standard error of the gain.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from finding_senses import LEAST_USES, read_table
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score, roc_auc_score

from polyseme.encoders.pretrained import weights
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.encoders.pretrained.hub import on_this_machine
from polyseme.encoders.pretrained.network import our_network
from polyseme.encoders.pretrained.passages import Passage

USES_OF_A_WORD, WORDS_ON_A_SIDE = 80, 14
LIMITS = np.arange(0.04, 0.9, 0.01)


def words_of(data: Path) -> Iterator[tuple[list[Passage], np.ndarray]]:
    """A sample of each common word's uses, and their labels, if they have several senses."""
    table = pd.concat([read_table(data, name) for name in ("semeval2010", "coarsewsd")])
    for _, own in table.groupby(["class", "word"]):
        own, passages = own.sample(min(len(own), USES_OF_A_WORD), random_state=0), []
        for use in own.itertuples():
            before = " ".join([*use.before.split()[-WORDS_ON_A_SIDE:], ""])
            text = " ".join([before + use.form, *use.after.split()[:WORDS_ON_A_SIDE]])
            passages.append(Passage(text, [(len(before), len(before + use.form))]))
        if len(own) >= LEAST_USES and own["sense"].nunique() > 1:
            yield passages, pd.factorize(own["sense"])[0]


def scores_of(adapter: Path | None, words: list[tuple[list[Passage], np.ndarray]]) -> pd.DataFrame:
    """A row for each word."""
    untaught = patch.object(weights, "load_file", lambda _: {})
    with patch.object(weights, "ADAPTER", adapter) if adapter else untaught:
        network = our_network(on_this_machine(ENGLISH))
    pairs, by_limit = [], []
    for passages, labels in words:
        distances = pdist(network.vectors(passages), "cosine")
        pairs.append(roc_auc_score(pdist(labels[:, None]) > 0, distances))
        tree = linkage(distances, "average")
        by_limit.append([adjusted_rand_score(labels, fcluster(tree, limit, "distance")) for limit in LIMITS])
    best = [np.mean(by_limit[1 - half :: 2], axis=0).argmax() for half in (0, 1)]
    return 100 * pd.DataFrame({"Pairs": pairs, "ARI": [own[best[row % 2]] for row, own in enumerate(by_limit)]})


def main(data: str, *adapters: str) -> None:
    words = list(words_of(Path(data)))
    untaught = scores_of(None, words)
    print(f"{len(words)} words, untaught:", *(f"{name} {mean:.1f}" for name, mean in untaught.mean().items()), sep="  ")
    for name, adapter in {**{one: Path(one) for one in adapters}, "shipped": weights.ADAPTER}.items():
        gains = (scores := scores_of(adapter, words)) - untaught
        told = (f"{one} {scores[one].mean():.1f} ({gains[one].mean():+.1f} ± {gains[one].sem():.1f})" for one in scores)
        print(f"{name}:", *told, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
