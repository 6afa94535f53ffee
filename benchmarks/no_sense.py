"""How often a use of an unknown meaning gets no sense, and how often a use of a known one loses its sense.

    python benchmarks/no_sense.py DATA [MODEL]

Each labelled sense is left out in turn: the model's fine clusters that lie nearest to its uses are removed. Then all
the word's labelled uses are tagged. A case needs eight uses on each side, and three clusters left.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from close_reading import SEMCOR, Item, english_items

from polyseme.contents import Contents, open_contents
from polyseme.senses.tagging.groups import SHARPNESS, Groups


def cases_of(item: Item, model: Contents) -> Iterator[tuple[str, float, float]]:
    part = model.by_uses.part
    if item.kind == SEMCOR or not ((found := part.found(item.query)) and (groups := found.groups)):
        return
    readings, labels = part.encoder.read(item.text, item.uses, item.query), np.unique(item.labels)
    nearness = np.exp(SHARPNESS * groups.cosines(readings))
    owners = labels[np.argmax([nearness[item.labels == label].mean(axis=0) for label in labels], axis=0)]
    for label in labels:
        unknown, kept = item.labels == label, owners != label
        if min(unknown.sum(), (~unknown).sum()) >= 8 and kept.sum() >= 3:
            senses = np.unique(groups.labels[kept], return_inverse=True)[1]
            rest = Groups(groups.means[kept], groups.sizes[kept], groups.capitals[kept], senses)
            chances = rest.wary(part.calibration.usual).probabilities(readings, np.full(len(readings), np.nan))
            refused = chances.sum(axis=1) < 0.5
            yield item.kind, refused[unknown].mean(), refused[~unknown].mean()


def main(data: str, *folder: str) -> None:
    model = open_contents(*folder)
    cases = [case for item in english_items(Path(data), model) for case in cases_of(item, model)]
    by_kind = pd.DataFrame(cases, columns=["kind", "caught", "lost"]).groupby("kind")
    print(by_kind.mean().assign(cases=by_kind.size()).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
