"""How well senses that are found in a benchmark's own uses agree with its labels, cross-validated by word.

    python benchmarks/close_reading.py DATA MODEL [ENCODER...] [--only noun verb]

MODEL keeps its text, and supplies the fast encoder and the uses of the plain words in `plain_words.py`. An English one
is scored on SemEval-2010, CoarseWSD, and SemCor's words with 20 uses or more and one sense; a Russian one on RUSSE.

No label is seen in finding senses. The limit between senses is chosen on every other word, as the best that leaves four
in five of those plain words whole, and is scored on the rest; then the halves swap. Readings are cached.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from plain_words import CHECK, RUSSIAN, TUNING
from sklearn.metrics import adjusted_rand_score

from polyseme.contents import Contents, open_contents
from polyseme.corpus.new_text import NewText
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.choosing import open_encoder
from polyseme.encoders.pretrained.encoder import PretrainedEncoder, windows_as_passages
from polyseme.maths.k_means import spherical_k_means
from polyseme.maths.vectors import unit
from polyseme.senses.finding import close
from polyseme.senses.finding.clustering import grow_tree
from polyseme.senses.finding.inflections import levelled
from polyseme.senses.finding.likeness import Target
from polyseme.senses.finding.sample import Sample, capitals_of, evenly
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.text.query import Query
from polyseme_pipelines.evaluation.readers import read_coarsewsd

PLAIN, SEMCOR = "plain", "one-sense"
WHOLE = 0.8
LIMITS = np.geomspace(0.04, 0.6, 32)


class Item(NamedTuple):
    """One word's uses, and their labels."""

    kind: str
    query: Query
    text: Stream
    uses: Uses
    labels: np.ndarray


def items_of(table: pd.DataFrame, model: Contents) -> Iterator[Item]:
    for (word, kind), own in table.groupby(["word", "class"]):
        before = own["before"].str.rstrip() + " "
        text = NewText((before + own["form"] + " " + own["after"].str.lstrip()).tolist(), model.tokeniser)
        starts = before.str.len().to_numpy()
        uses = text.tokens_within(np.arange(len(own)), starts, starts + own["form"].str.len().to_numpy())
        yield Item(kind, Query.of_word(word), text, uses, own["sense"].to_numpy())


def read_table(data: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(data / name / "uses.csv", dtype=str, keep_default_na=False)


def english_items(data: Path, model: Contents) -> list[Item]:
    homonyms = [
        (word, "homonym", occurrence.before, occurrence.word, occurrence.after, label)
        for word, (occurrences, labels) in read_coarsewsd(data / "coarsewsd").items()
        for occurrence, label in zip(occurrences, labels, strict=True)
    ]
    semcor = read_table(data, "semcor").groupby(["word", "class"])
    plain = semcor.filter(lambda own: len(own) >= 20 and own["sense"].nunique() == 1).assign(**{"class": SEMCOR})
    tables = [
        read_table(data, "semeval2010"),
        pd.DataFrame(homonyms, columns=["word", "class", "before", "form", "after", "sense"]),
        plain.groupby("word").head(80),
    ]
    return [item for table in tables for item in items_of(table, model)]


def plain_items(model: Contents, typed: list[str], most: int) -> Iterator[Item]:
    for query in map(model.query, typed):
        finder = model.by_uses.part.finder(query)
        if len(finder.sample) >= 60:
            uses = finder.uses.take(finder.sample.rows[evenly(len(finder.sample), most)])
            yield Item(PLAIN, query, model.corpus, uses, np.zeros(uses.size))


def all_items(data: Path, model: Contents) -> list[Item]:
    """RUSSE's words come in all their forms, and so do the plain ones beside them."""
    if model.language == "ru":
        return [*items_of(read_table(data, "russe"), model), *plain_items(model, [f"{{{w}}}" for w in RUSSIAN], 80)]
    return [*english_items(data, model), *plain_items(model, (TUNING + CHECK)[::2], 60)]


def readings_file(encoder: PretrainedEncoder, item: Item) -> Path:
    return cache_file("benchmark", encoder.id, list(windows_as_passages(item.text, item.uses)))


def sample_of(item: Item, model: Contents, encoder: PretrainedEncoder) -> close.CloseSample:
    file = readings_file(encoder, item)
    if not (kept := read_cached(file)):
        write_cached(file, kept := {"readings": encoder.read(item.text, item.uses, item.query)}, 5000)
    reader, calibration = model.by_uses.part.encoder, model.by_uses.part.calibration
    windows, own, rows = item.text.windows(item.uses), reader.own_words(item.query), np.arange(item.uses.size)
    around, forms = reader.words_around(windows), np.unique(windows.own_words, return_inverse=True)[1]
    fast, readings = reader.read_around(around, own), kept["readings"]
    sample = Sample(rows, rows, around, fast, levelled(fast, forms, 0 * forms), capitals_of(windows), own)
    target = Target.of(reader, own, fast.mean(axis=0), calibration.usual)
    return close.CloseSample(sample, readings, levelled(readings, forms, 0 * forms), reader, target, calibration)


def scores_of(items: list[Item], samples: list, find: Callable[[close.CloseSample], np.ndarray]) -> np.ndarray:
    """A plain word scores 1 if it is left whole, and otherwise 0."""
    return np.array([adjusted_rand_score(item.labels, find(one)) for item, one in zip(items, samples, strict=True)])


def cross_validated(kinds: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """From `scores` (limits, words): each word's under the limit chosen without it, and the two limits."""
    odd, held_out, chosen = pd.Series(kinds).groupby(kinds).cumcount().to_numpy() % 2 > 0, np.zeros(len(kinds)), []
    for seen in (odd, ~odd):
        allowed = scores[:, seen & (kinds == PLAIN)].mean(axis=1) >= WHOLE
        best = (scores[:, seen & ~np.isin(kinds, [PLAIN, SEMCOR])].mean(axis=1) + allowed).argmax()
        held_out[~seen] = scores[best, ~seen]
        chosen.append(round(float(LIMITS[best]), 3))
    return held_out, chosen


def fast_senses(one: close.CloseSample) -> np.ndarray:
    tree = grow_tree(one.fast, one.reader, one.target, one.calibration, 0)
    return tree.cut()[tree.clusters]


def measure(items: list[Item], model: Contents, name: str) -> dict[str, np.ndarray]:
    encoder = open_encoder(name, model.language)
    samples, kinds = [sample_of(item, model, encoder) for item in items], np.array([item.kind for item in items])
    spread = float(np.median([close.spread_of(one.readings) for one in samples]))
    default = close.limit_for(encoder.id, samples[0].reader, lambda: spread)
    coherence = close.FOR_COHERENCE / close.LIMIT_BESIDE_BIRAE * samples[0].reader.guesses
    limits = [close.Limit(distance, coherence * distance) for distance in LIMITS]
    held_out, chosen = cross_validated(
        kinds, np.array([scores_of(items, samples, lambda one, limit=limit: one.senses(limit)) for limit in limits])
    )
    label = f"{encoder.checkpoint.name.rpartition('/')[2]}:{encoder.checkpoint.layer}"
    return {
        f"{samples[0].reader.name} alone": scores_of(items, samples, fast_senses),
        f"{label}, cross-validated {chosen}": held_out,
        f"{label}, as shipped [{default.distance:.3f}]": scores_of(items, samples, lambda one: one.senses(default)),
        f"{label}, three k-means clusters": scores_of(
            items, samples, lambda one: spherical_k_means(unit(one.readings - one.readings.mean(axis=0)), 3, 0)
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("encoders", nargs="*", default=["pretrained"])
    parser.add_argument("--only", nargs="+", metavar="KIND")
    options = parser.parse_args()
    model = open_contents(options.model)
    items = [item for item in all_items(options.data, model) if item.kind in [PLAIN, *(options.only or [item.kind])]]
    rows = {label: row for name in options.encoders for label, row in measure(items, model, name).items()}
    by_kind = pd.DataFrame(rows).groupby(np.array([item.kind for item in items]))
    print(
        "Mean adjusted Rand index; for plain and one-sense words, the share left whole. Words:",
        by_kind.size().to_dict(),
    )
    print(by_kind.mean().T.round(3).to_string())


if __name__ == "__main__":
    main()
