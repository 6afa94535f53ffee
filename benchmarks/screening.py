"""What the screen costs in senses: the same words with it, and with all their sampled uses read.

    python benchmarks/screening.py MODEL [--every N]

The model keeps its text, and reads it with Bi-RAE. `--every` tries only each Nth word.
"""

import argparse
import time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from polyseme.contents import open_contents
from polyseme.maths.compiling import compiled
from polyseme.senses.finding.finder import MIN_USES, Finder
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.ranking import polysemy
from polyseme.text.query import Query


def score(part: SensesPart, word: str, screening: bool) -> tuple[float, float]:
    """As the ranking has it, and the seconds that it took."""
    about = part.corpus, part.trained, part.encoder, part.calibration, part.part.arrays["lemmas"]
    started, finder = time.process_time(), Finder(*about, Query.of_word(word), screening=screening)
    found = polysemy(finder.supports) if finder.is_split else 0.0
    return found, time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    model = open_contents(options.model)
    words = model.vocabulary.spell(np.flatnonzero(model.vocabulary.counts >= MIN_USES)[:: options.every])
    rows = [(*score(model.by_uses.part, word, False), *score(model.by_uses.part, word, True)) for word in words]
    table = pd.DataFrame(rows, words, ["full", "full_seconds", "screened", "seconds"])
    kept = table.nlargest(100, "full").index.isin(table.nlargest(150, "screened").index).sum()
    split = table[table["full"] > 0]
    print(f"{kept} of the 100 most polysemous words are in the first 150.")
    print(f"{(split['screened'] > 0).mean():.1%} of {len(split):,} split words stay split, of {len(table):,} tried.")
    print(f"The screen takes {table['seconds'].sum() / table['full_seconds'].sum():.0%} of the time.")


if __name__ == "__main__":
    with threadpool_limits(1), compiled():
        main()
