"""Whether the intervals and the ranking of changed words keep their promises.

    python benchmarks/change.py coverage
    python benchmarks/change.py ranking EXAMPLE_MODEL
    python benchmarks/change.py topics EXAMPLE_MODEL NEW_FOLDER

`ranking` reads each word's sampled uses once, and deals those readings anew for every experiment. `topics` builds a
model of the example's text dealt into two groups, unless the folder has one.
"""

import re
import sys
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import polyseme
from polyseme.analysis.change.changes import Changes, changes_table, count_findings, find_changes, read_words
from polyseme.analysis.change.word_change import Readings, measure_change, shuffle_keys
from polyseme.analysis.topics.contrasts import between_topics, documents_of_topics, findings_of
from polyseme.contents import Contents, open_contents
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.maths.intervals import rate_interval, share_interval

PLANTED, TOP = 20, 40
SWAPPED = ("navy", "tariff")


class Word(NamedTuple):
    number: int
    uses: int
    readings: Readings


def coverage(documents: int, share: float, correlation: float, trials: int = 1000) -> dict[str, float]:
    """Documents of very different lengths, each with a rate and a share of its own."""
    random, covered, spread = np.random.default_rng(0), [], 1 / correlation - 1
    for _ in range(trials):
        lengths = random.lognormal(8, 0.8, documents).round()
        totals = random.poisson(lengths * 0.002 * random.gamma(2, 0.5, documents))
        counts = random.binomial(totals, random.beta(share * spread, (1 - share) * spread, documents))
        if totals.any():
            independent = share_interval(np.arange(totals.sum()) < counts.sum(), np.ones(totals.sum()))
            intervals = share_interval(counts, totals), rate_interval(counts, lengths, 2), independent
            truths = share, share * 0.002, share
            covered.append([low <= truth <= high for (low, high), truth in zip(intervals, truths, strict=True)])
    return dict(zip(("share", "rate", "uses as independent"), np.mean(covered, axis=0).round(3).tolist(), strict=True))


def read_all(model: Contents) -> list[Word]:
    """With all documents in one group, so that the sample serves every deal."""
    return [Word(*word) for word in read_words(model, dealt(model.corpus.documents, 0, share=0))]


def rank(model: Contents, words: list[Word], grouping: Grouping) -> pd.DataFrame:
    keys = shuffle_keys(len(grouping.groups))
    found = [(word, uses, change) for word, uses, read in words if (change := measure_change(read, grouping, keys))]
    return changes_table(model, Changes.of(found), grouping)


def dealt(documents: int, seed: int, share: float = 0.5) -> Grouping:
    groups = (np.random.default_rng(seed).permutation(documents) < share * documents).astype(int)
    return Grouping("deal", False, ("one", "other"), groups, np.zeros(documents, bool))


def plant(words: list[Word], times: np.ndarray, seed: int, least: int = 100) -> tuple[list[Word], list[int]]:
    """Some words' uses give way to another word's: none at time 0, and half at time 1. Both are drawn at random."""
    random, words = np.random.default_rng(seed), list(words)
    hosts, donors = random.choice(
        [n for n, word in enumerate(words) if word.uses >= least], (2, PLANTED), replace=False
    )
    for host, donor in zip(hosts, donors, strict=True):
        own, other = words[host].readings, words[donor].readings.vectors
        replaced = random.random(len(own.documents)) < times[own.documents] / 2
        borrowed = np.resize(random.permutation(other), own.vectors.shape)
        vectors = np.where(replaced[:, None], borrowed, own.vectors)
        words[host] = words[host]._replace(readings=own._replace(vectors=vectors))
    return words, [words[host].number for host in hosts]


def planted_at_the_top(words: list[Word], grouping: Grouping, seed: int) -> dict[int, int]:
    """By the fewest uses that the two words of a pair may have."""

    def scores(some: list[Word]) -> dict[int, float]:
        no_shuffles = shuffle_keys(len(grouping.groups))[:, :0]
        changes = {word.number: measure_change(word.readings, grouping, no_shuffles) for word in some}
        return {number: change.scores[0] for number, change in changes.items() if change}

    untouched, found = scores(words), {}
    for least in (100, 300, 1000):
        planted, hosts = plant(words, grouping.groups / grouping.groups.max(), seed, least)
        ranked = pd.Series(untouched | scores([word for word in planted if word.number in hosts]))
        found[least] = int(ranked.nlargest(TOP).index.isin(hosts).sum())
    return found


def ranking(model: Contents) -> None:
    years, documents = group_documents(model.corpus.metadata, "year"), model.corpus.documents
    started = time.process_time()
    words = read_all(model)
    table = rank(model, words, years)
    print(f"By year: {count_findings(table)} of {len(table)} words, in {time.process_time() - started:.0f} s")
    for seed in range(3):
        shuffled = replace(years, groups=np.random.default_rng(seed).permutation(years.groups))
        print("Planted words at the top, with years shuffled:", planted_at_the_top(words, shuffled, seed))
    print("With the true years:", planted_at_the_top(words, years, 0))
    for share in (0.5, 0.1):
        tables = [rank(model, words, dealt(documents, seed, share)) for seed in range(10)]
        print(f"Findings in ten deals of {share:.0%} against the rest:", [count_findings(table) for table in tables])
        every = pd.concat(tables, ignore_index=True)
        by_count = every.groupby(pd.cut(every["uses"], [0, 100, 300, 1000, np.inf]))["score"].mean()
        print("  mean score by uses:", by_count.round(4).to_dict(), spearmanr(every["uses"], every["score"]).statistic)


def topics(model: Contents, folder: Path) -> None:
    """Two words trade places in one group, so these two are the only true differences."""
    if not folder.exists():
        starts, groups = model.corpus.document_starts.tolist(), dealt(model.corpus.documents, 0).groups
        texts = [model.corpus.characters(start, end) for start, end in pairwise(starts)]
        other, either = dict(zip(SWAPPED, SWAPPED[::-1], strict=True)), re.compile(rf"(?i)\b({'|'.join(SWAPPED)})\b")
        texts = [
            either.sub(lambda found: other[found[0].lower()], t) if g else t for t, g in zip(texts, groups, strict=True)
        ]
        table = pd.DataFrame({"text": texts, "group": groups.astype(str)})[::2]
        polyseme.build(table, folder, group_by="group", map=False, encoder="demo", workers=1)
    swapped = open_contents(folder)
    grouping = documents_of_topics(swapped, 0, 1)
    assert grouping
    for among in (None, findings_of(swapped, find_changes(swapped, grouping), grouping)):
        print(
            "Untested:" if among is None else "Tested:",
            *(one.word for one in between_topics(swapped, 0, 1, TOP, among)),
        )


def main() -> None:
    if sys.argv[1:] == ["coverage"]:
        for documents in (5, 20, 100):
            for share, correlation in ((0.5, 0.05), (0.5, 0.4), (0.1, 0.05), (0.1, 0.4)):
                print(documents, share, correlation, coverage(documents, share, correlation))
    elif sys.argv[1:2] == ["ranking"]:
        ranking(open_contents(sys.argv[2]))
    elif sys.argv[1:2] == ["topics"]:
        topics(open_contents(sys.argv[2]), Path(sys.argv[3]))
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
