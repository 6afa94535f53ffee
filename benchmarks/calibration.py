"""How often the likeliest sense is right, by the probability that it is given.

    python benchmarks/calibration.py DATA [MODEL]

A use is right if it has its sense's commonest label. Words that are left whole have no choice, and are left out.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from polyseme.contents import Contents, open_contents
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.senses import read_labelled_uses

BANDS = [0, 0.6, 0.8, 0.9, 0.97, 1]


def labelled(model: Contents, data: Path) -> Iterator[tuple[str, str, list[Context], list]]:
    for word, (occurrences, labels) in read_coarsewsd(data / "coarsewsd").items():
        yield "CoarseWSD", word, [each.context(model.tokeniser) for each in occurrences], labels
    items, _ = read_labelled_uses(model, data / "semeval2010" / "uses.csv", "sense", "utf-8")
    for item, (contexts, labels) in items.items():
        yield "SemEval", item.query, contexts, labels


def main(data: str, *folder: str) -> None:
    model, tables = open_contents(*folder), []
    for benchmark, word, contexts, labels in labelled(model, Path(data)):
        if word in model.vocabulary and (probabilities := model.inventory(word).assign(contexts)).shape[1] > 1:
            uses = pd.DataFrame({"sense": probabilities.argmax(axis=1), "label": labels, "benchmark": benchmark})
            commonest = uses.groupby("sense")["label"].transform(lambda own: own.mode()[0])
            tables.append(uses.assign(given=np.minimum(probabilities.max(axis=1), 1), right=uses["label"] == commonest))
    uses = pd.concat(tables, ignore_index=True)
    bands = uses.groupby(["benchmark", pd.cut(uses["given"], BANDS)], observed=True)
    print(bands.agg(uses=("right", "size"), given=("given", "mean"), right=("right", "mean")).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
