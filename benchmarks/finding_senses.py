"""How well senses agree with people's labels, on the words that the settings were chosen on and on the others.

    python benchmarks/finding_senses.py DATA                 # English, with the demo
    python benchmarks/finding_senses.py DATA RUSSIAN_MODEL   # RUSSE, and a model of Debian's fortunes-ru with its text

Senses are found in a benchmark's own uses, with no label seen. In English the demo's saved senses are scored too, and
each labelled sense is left out of them in turn, to see whether its uses then get no sense.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from plain_words import CHECK, RUSSIAN, TUNING
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from polyseme.contents import Contents, open_contents
from polyseme.corpus.facets import capitals_of
from polyseme.corpus.new_text import NewText
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.base import Encoder
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.encoders.store import readings_of
from polyseme.maths.vectors import evenly
from polyseme.senses.drafts.draft import SAMPLED_USES, limit_of_word
from polyseme.senses.finding.finder import MIN_USES, UseSample, find_senses
from polyseme.senses.finding.inflections import levelled
from polyseme.senses.tagging.centroids import Centroids
from polyseme.senses.tagging.tagger import Tagger
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.statistics import purity

# Senses are found in an English word's own labelled uses only if it has this many.
LEAST_USES = 50
HALVES = ("chosen on", "others")
_LEAST_ON_A_SIDE = 8


class Item(NamedTuple):
    """One word's uses, and their labels. `half` says whether the settings were chosen on it."""

    kind: str
    word: str
    half: str
    text: Stream
    uses: Uses
    labels: np.ndarray


def read_table(data: Path, name: str) -> pd.DataFrame:
    if name != "coarsewsd":
        return pd.read_csv(data / name / "uses.csv", dtype=str, keep_default_na=False)
    rows = [
        (word, "homonym", occurrence.before, occurrence.word, occurrence.after, str(label))
        for word, (occurrences, labels) in read_coarsewsd(data / name).items()
        for occurrence, label in zip(occurrences, labels, strict=True)
    ]
    return pd.DataFrame(rows, columns=["word", "class", "before", "form", "after", "sense"])


def halves_of(table: pd.DataFrame) -> pd.Series:
    """By class and word: every other word of each class in turn, among the common ones and among the rare."""
    sizes = table.groupby(["class", "word"]).size()
    turns = sizes.groupby([sizes.index.get_level_values("class"), sizes >= LEAST_USES]).cumcount()
    return turns.map(lambda turn: HALVES[turn % 2])


def items_of(table: pd.DataFrame, model: Contents) -> Iterator[Item]:
    halves = halves_of(table)
    for (kind, word), own in table.groupby(["class", "word"]):
        before = own["before"].str.rstrip() + " "
        text = NewText((before + own["form"] + " " + own["after"].str.lstrip()).tolist(), model.tokeniser)
        starts = before.str.len().to_numpy()
        uses = text.tokens_within(np.arange(len(own)), starts, starts + own["form"].str.len().to_numpy())
        yield Item(kind, word, halves[kind, word], text, uses, pd.factorize(own["sense"])[0])


def in_its_own_uses(item: Item, encoder: Encoder, readings: np.ndarray) -> dict[str, float]:
    """As a model of these uses alone would draft and tag them."""
    forms = np.unique(item.text.words_at(item.uses.places), return_inverse=True)[1]
    sample = UseSample(levelled(readings, forms, 0 * forms), np.arange(len(forms)), capitals_of(item.text, item.uses))
    assert encoder.limit
    rows = evenly(len(forms), SAMPLED_USES)
    senses = find_senses(sample.take(rows), limit_of_word(encoder.limit, encoder, [item.word])).senses
    found = Centroids.of(readings[rows], senses).scores(readings).argmax(axis=1)
    rival = KMeans(3, random_state=0, n_init=3).fit_predict
    return {
        "ARI": adjusted_rand_score(item.labels, found),
        "ARI, three k-means": adjusted_rand_score(item.labels, rival(readings)),
        "ARI, three k-means of the fast encoder's": adjusted_rand_score(item.labels, rival(encoder.subjects(readings))),
    }


def refused_with_text(item: Item, encoder: Encoder, readings: np.ndarray) -> dict[str, float]:
    """Every other use makes a corpus, but for those of one sense. The remaining uses are new text."""
    assert encoder.limit
    cases, is_new = [], np.arange(len(readings)) % 2 == 1
    for own in (item.labels == label for label in np.unique(item.labels)):
        if own.sum() >= _LEAST_ON_A_SIDE and (known := ~own & ~is_new).sum() >= MIN_USES:
            lines = readings[known]
            senses = find_senses(UseSample(lines, np.arange(len(lines)), np.zeros(len(lines))), encoder.limit).senses
            refused = Centroids.of(lines, senses).familiarity(readings, lines, with_text=True) < 0.5
            cases.append((refused[own].mean(), refused[~own & is_new].mean()))
    names = "with text, no sense: of one left out", "with text, no sense: of the others"
    return dict(zip(names, np.mean(cases, axis=0), strict=True)) if cases else {}


def by_the_demo(item: Item, model: Contents, readings: np.ndarray) -> dict[str, float]:
    ids, centroids = model.word(item.word).fitting.drafted
    found = Tagger.drafted(ids, centroids).probabilities(readings).argmax(axis=1)
    scores = {"the demo, ARI": (ari := adjusted_rand_score(item.labels, found))}
    scores |= {f"the demo, ARI from {LEAST_USES} uses": ari} if len(found) >= LEAST_USES else {}
    scores["the demo, purity"] = purity(found, item.labels)
    meanings = np.array([np.bincount(item.labels[found == n], minlength=1).argmax() for n in range(len(ids))])
    meanings[np.bincount(found, minlength=len(ids)) == 0] = -1
    cases = []
    for left_out in set(meanings.tolist()) - {-1}:
        own, kept = item.labels == left_out, meanings != left_out
        if centroids and (meanings[kept] >= 0).any() and min(own.sum(), (~own).sum()) >= _LEAST_ON_A_SIDE:
            refused = Centroids(*(array[kept] for array in centroids)).familiarity(readings, readings[:0]) < 0.5
            cases.append((refused[own].mean(), refused[~own].mean()))
    names = "no sense: of one left out", "no sense: of the others"
    return scores | (dict(zip(names, np.mean(cases, axis=0), strict=True)) if cases else {})


def plain_words_whole(model: Contents, encoder: Encoder) -> Iterator[dict[str, object]]:
    if model.language == "en":
        found = [
            (half, len(model.senses(word))) for half, own in zip(HALVES, (TUNING, CHECK), strict=True) for word in own
        ]
    else:
        drafter = model.senses_part.drafter(encoder.id)
        queries = [query for word in RUSSIAN if model.corpus.find(query := model.query(f"{{{word}}}")).size >= 60]
        found = [(HALVES[n % 2], len(drafter.find(query).split.supports)) for n, query in enumerate(queries)]
    return ({"kind": "plain", "half": half, "whole": count == 1} for half, count in found)


def main(data: str, *folder: str) -> None:
    model = open_contents(*folder)
    encoder = model.senses_part.encoder(open_pretrained("pretrained", model.language).id)
    names = ("semeval2010", "coarsewsd") if model.language == "en" else ("russe",)
    rows, least = list(plain_words_whole(model, encoder)), LEAST_USES if model.language == "en" else MIN_USES
    for item in items_of(pd.concat([read_table(Path(data), name) for name in names]), model):
        readings, row = readings_of(encoder, item.text, item.uses), {"kind": item.kind, "half": item.half}
        row |= in_its_own_uses(item, encoder, readings) if item.uses.size >= least else {}
        if model.language == "en":
            row |= by_the_demo(item, model, readings) | refused_with_text(item, encoder, readings)
        rows.append(row)
    table = pd.DataFrame(rows)
    groups = (
        pd.concat([table, table.assign(half="all")]).set_index(["kind", "half"]).astype(float).groupby(["kind", "half"])
    )
    print((100 * groups.mean()).round(1).assign(words=groups.size()).T.to_string(na_rep=""))


if __name__ == "__main__":
    main(*sys.argv[1:])
