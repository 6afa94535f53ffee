"""How well a build's senses of English words agree with labelled ones, with and without a pretrained encoder's help.

    python benchmarks/refining.py DATA MODEL

MODEL keeps its text, and reads it with Bi-RAE. Senses are found in that text, with no labels, and Bi-RAE then tags the
benchmarks' sentences. The two settings are chosen on every other word, as the best that leave 85% of those plain words
whole, and are scored on the rest; then the halves swap. Readings are cached.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from plain_words import CHECK, TUNING
from threadpoolctl import threadpool_limits

from polyseme.contents import Contents, open_contents
from polyseme.corpus.new_text import windows_of
from polyseme.encoders.choosing import open_encoder
from polyseme.encoders.kept_readings import read_and_keep
from polyseme.encoders.pretrained.encoder import PretrainedEncoder
from polyseme.maths.compiling import compiled
from polyseme.senses.finding import close
from polyseme.senses.finding.drafting import close_sample
from polyseme.senses.finding.handing_over import hand_over
from polyseme.senses.finding.refining import Refiner
from polyseme.senses.finding.sample import capitals_of, evenly
from polyseme.senses.tagging.groups import Groups
from polyseme.text.context import Context
from polyseme.text.query import Query
from polyseme_pipelines.build.close_stages import BESIDE_BIRAE
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.sense_scores import Scores
from polyseme_pipelines.evaluation.senses import read_labelled_uses

PLAIN, WHOLE = ("plain, tuned on", "plain, others"), 85
# Strictness, and the distance at which Bi-RAE's senses are clear.
SETTINGS = list(product((1, 1.25, 1.5, 1.75), (0.5, 0.6, 0.7, 0.8)))


class Item(NamedTuple):
    kind: str
    word: str
    contexts: Sequence[Context] = ()
    labels: Sequence[object] = ()


def items_of(data: Path, model: Contents) -> Iterator[Item]:
    for item, labelled in read_labelled_uses(model, data / "semeval2010" / "uses.csv", None, "utf-8")[0].items():
        yield Item(item.word_class, item.query, *labelled)
    for word, (occurrences, labels) in read_coarsewsd(data / "coarsewsd").items():
        yield Item("homonym", word, [one.context(model.tokeniser) for one in occurrences], labels)
    yield from (Item(kind, word) for kind, words in zip(PLAIN, (TUNING, CHECK), strict=True) for word in words)


def scores_of(item: Item, model: Contents, encoder: PretrainedEncoder) -> dict[object, tuple[float, float]]:
    """For each method or setting: the adjusted Rand index and purity, or for a plain word 100 twice if it is whole."""
    finder = replace(model.by_uses.part.finder(Query.of_word(item.word)), left_whole=False)
    some = finder.sample.take(evenly(len(finder.sample), BESIDE_BIRAE.uses))
    with encoder.network.roughly():
        lines = close_sample(finder, some, read_and_keep(model.corpus, encoder, finder.query, finder.uses, some.rows))
    refiner, limit = Refiner(finder, lines), close.Limit(close.LIMIT_BESIDE_BIRAE, close.FOR_COHERENCE)
    found = {
        "Bi-RAE, with no screen": replace(finder, screening=False).groups,
        "Bi-RAE": finder.groups,
        "Close senses, handed to Bi-RAE": hand_over(finder, lines, limit, exact=False).groups,
        "Refined, as shipped": refiner.groups(limit)[0],
    } | {setting: refiner.groups(limit, *setting)[0] for setting in SETTINGS}
    if item.kind in PLAIN:
        return {name: (100 * (groups.senses == 1 or not finder.may_split),) * 2 for name, groups in found.items()}
    windows, owners = windows_of(item.contexts, model.tokeniser, 1)
    readings = finder.reader.read_around(finder.reader.words_around(windows), finder.sample.own)

    def score(groups: Groups) -> tuple[float, float]:
        scores = Scores.of(groups.probabilities(readings, capitals_of(windows)), np.array(item.labels)[owners])
        return scores.ari, scores.purity

    return {name: score(groups) for name, groups in found.items()}


def cross_validated(kinds: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, list[tuple[float, float]]]:
    """From `scores` (settings, words, 2): each word's under the setting chosen without it, and the two settings."""
    odd, plain = pd.Series(kinds).groupby(kinds).cumcount().to_numpy() % 2 > 0, np.isin(kinds, PLAIN)
    held_out, chosen = np.zeros(scores.shape[1:]), []
    for seen in (odd, ~odd):
        allowed = scores[:, seen & plain, 0].mean(axis=1) >= WHOLE
        best = (scores[:, seen & ~plain, 0].mean(axis=1) + 100 * allowed).argmax()
        held_out[~seen] = scores[best, ~seen]
        chosen.append(SETTINGS[best])
    return held_out, chosen


def main(data: str, folder: str) -> None:
    model, encoder = open_contents(folder), open_encoder("pretrained", "en")
    items = list(items_of(Path(data), model))
    kinds, scored = np.array([item.kind for item in items]), [scores_of(item, model, encoder) for item in items]
    rows = {name: np.array([one[name] for one in scored]) for name in scored[0]}
    held_out, chosen = cross_validated(kinds, np.array([rows.pop(setting) for setting in SETTINGS]))
    rows[f"Refined, cross-validated {chosen}"] = held_out
    table = pd.DataFrame({name: row[:, 0] for name, row in rows.items()}).groupby(kinds).mean().T
    table["homonym, purity"] = [row[kinds == "homonym", 1].mean() for row in rows.values()]
    print(f"Adjusted Rand index × 100; for plain words, the per cent left whole.\n{table.round(1).to_string()}")


if __name__ == "__main__":
    with threadpool_limits(1), compiled():
        main(*sys.argv[1:])
