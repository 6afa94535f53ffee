"""How well a build's senses of English words agree with labelled ones, with and without a pretrained encoder's help.

    polyseme reread INPUT --model MODEL --encoder pretrained --work WORK
    python benchmarks/refining.py DATA MODEL WORK

Senses are found in that text, from the close readings that are left in WORK, with no labels. Bi-RAE then tags the
benchmarks' sentences. The two settings are chosen on every other word, as the best that leave 85% of those plain words
whole, and are scored on the rest; then the halves swap.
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
from polyseme.corpus.kept import Corpus
from polyseme.corpus.new_text import windows_of
from polyseme.maths.compiling import compiled
from polyseme.senses.finding import close
from polyseme.senses.finding.drafting import sample_at
from polyseme.senses.finding.finder import Finder
from polyseme.senses.finding.handing_over import hand_over
from polyseme.senses.finding.refining import Refiner
from polyseme.senses.finding.sample import capitals_of
from polyseme.senses.tagging.groups import Groups
from polyseme.text.context import Context
from polyseme.text.query import Query
from polyseme_pipelines.build.close_stages import CloseReadings
from polyseme_pipelines.build.tasks import PartFolder
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.sense_scores import Scores
from polyseme_pipelines.evaluation.senses import read_labelled_uses

PLAIN, WHOLE = ("plain, tuned on", "plain, others"), 85
HANDED, SHIPPED = "Close senses, handed to Bi-RAE", "Refined, as shipped"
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


def methods_of(word: str, finder: Finder, readings: CloseReadings) -> dict[object, Groups]:
    """A word that was not read closely keeps Bi-RAE's senses, as in a build."""
    found = {"Bi-RAE, with no screen": replace(finder, screening=False).groups, "Bi-RAE": finder.groups}
    read = readings.of_words(finder.trained.vocabulary.ids([word]).tolist())
    if not read or not finder.may_split:
        return found | dict.fromkeys([HANDED, SHIPPED, *SETTINGS], finder.groups)
    lines, limit = sample_at(finder, *read.popitem()[1]), close.Limit(close.LIMIT_BESIDE_BIRAE, close.FOR_COHERENCE)
    refiner = Refiner(finder, lines)
    found |= {HANDED: hand_over(finder, lines, limit, exact=False).groups, SHIPPED: refiner.groups(limit)[0]}
    return found | {setting: refiner.groups(limit, *setting)[0] for setting in SETTINGS}


def scores_of(item: Item, model: Contents, text: Corpus, read: CloseReadings) -> dict[object, tuple[float, float]]:
    """For each method or setting."""
    part = model.by_uses.part
    about = part.trained, part.encoder, part.calibration, part.part.arrays["lemmas"]
    finder = Finder(text, *about, Query.of_word(item.word.lower()))
    return scored(item, finder, methods_of(item.word.lower(), finder, read))


def scored(item: Item, finder: Finder, found: dict[object, Groups]) -> dict[object, tuple[float, float]]:
    """The adjusted Rand index and purity of each of these groups, or for a plain word 100 twice if it is whole."""
    if item.kind in PLAIN:
        return {name: (100 * (groups.senses == 1 or not finder.may_split),) * 2 for name, groups in found.items()}
    windows, owners = windows_of(item.contexts, finder.trained.vocabulary.tokeniser, 1)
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


def main(data: str, folder: str, work: str) -> None:
    (corpus,), (passages,), (read,) = (Path(work).glob(f"*/{stage}-*") for stage in ("corpus", "passages", "close"))
    model, text = open_contents(folder), Corpus(PartFolder.of_stage(corpus).open())
    readings = CloseReadings("", passages, sorted(read.iterdir()))
    items = list(items_of(Path(data), model))
    kinds = np.array([item.kind for item in items])
    scores = [scores_of(item, model, text, readings) for item in items]
    rows = {name: np.array([one[name] for one in scores]) for name in scores[0]}
    held_out, chosen = cross_validated(kinds, np.array([rows.pop(setting) for setting in SETTINGS]))
    rows[f"Refined, cross-validated {chosen}"] = held_out
    table = pd.DataFrame({name: row[:, 0] for name, row in rows.items()}).groupby(kinds).mean().T
    table["homonym, purity"] = [row[kinds == "homonym", 1].mean() for row in rows.values()]
    print(f"Adjusted Rand index × 100; for plain words, the per cent left whole.\n{table.round(1).to_string()}")


if __name__ == "__main__":
    with threadpool_limits(1), compiled():
        main(*sys.argv[1:])
