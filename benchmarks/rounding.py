"""What reading in eight bits costs in senses, beside what another seed does.

    python benchmarks/rounding.py DATA MODEL [--seeds N]

The model keeps its text, and reads it with Bi-RAE. Senses are found there with no labels, and then tag the benchmarks'
sentences.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import pandas as pd
from refining import items_of, scored
from threadpoolctl import threadpool_limits

from polyseme.contents import open_contents
from polyseme.encoders.readers import reader_from
from polyseme.maths.compiling import compiled
from polyseme.senses.finding.calibration import calibrate
from polyseme.senses.finding.finder import Finder
from polyseme.text.query import Query


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--seeds", type=int, default=8)
    options = parser.parse_args()
    model = open_contents(options.model)
    part, trained, items, rows = model.by_uses.part.part, model.trained, list(items_of(options.data, model)), []
    for name, rough in {"exact": False, "in eight bits": True}.items():
        reader = reader_from(replace(part, info=part.info | {"rough": rough}), trained)
        about = reader, calibrate(model.corpus, model.vocabulary, reader, model.language), part.arrays["lemmas"]
        for seed in range(options.seeds):
            trained.settings = replace(trained.settings, seed=seed)
            for item in items:
                finder = Finder(model.corpus, trained, *about, Query.of_word(item.word.lower()))
                score, purity = scored(item, finder, {name: finder.groups})[name]
                rows.append((name, seed, item.kind, score))
                rows += [(name, seed, "homonym, purity", purity)] * (item.kind == "homonym")
    scores = pd.DataFrame(rows, columns=["reading", "seed", "words", "score"]).groupby(["words", "reading", "seed"])
    print("Adjusted Rand index × 100; for plain words, the per cent left whole. Mean and spread over the seeds.")
    print(scores["score"].mean().groupby(["words", "reading"]).agg(["mean", "std"]).unstack().round(1).to_string())


if __name__ == "__main__":
    with threadpool_limits(1), compiled():
        main()
