"""Whether the intervals and the ranking of changed words keep their promises.

    python benchmarks/change.py coverage
    python benchmarks/change.py ranking EXAMPLE_MODEL
    python benchmarks/change.py topics EXAMPLE_MODEL NEW_FOLDER
    python benchmarks/change.py copies EXAMPLE_MODEL NEW_FOLDER
    python benchmarks/change.py dwug DWUG_FOLDER NEW_FOLDER

`ranking` reads each word's sampled uses once, and deals those readings anew for every experiment; a third of
the words serve for the random deals. The last three build the models that they need, unless the folder has them.
"""

import re
import sys
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import polyseme
from polyseme.analysis.change.changes import (
    Changes,
    SampledWord,
    changes_table,
    count_findings,
    find_changes,
    measure_word,
    read_word,
    words_to_compare,
)
from polyseme.analysis.change.comparison import DOCUMENTS, compare, with_units
from polyseme.analysis.topics.contrasts import between_topics, documents_of_topics, findings_of
from polyseme.contents import Contents, open_contents
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.maths import separation
from polyseme.maths.intervals import rate_interval, share_interval

PLANTED, TOP = 20, 40
SPREADS = (0, 30, 60, 100)
SWAPPED = ("navy", "tariff")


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


def read_words(model: Contents, grouping: Grouping) -> list[SampledWord]:
    return list(filter(None, (read_word(model, word, grouping) for word in words_to_compare(model).tolist())))


def measure_words(model: Contents, words: list[SampledWord], grouping: Grouping) -> Changes:
    return Changes.of(measure_word(model, word, grouping) for word in words)


def read_all(model: Contents) -> list[SampledWord]:
    """With all documents in one group, so that the sample serves every deal."""
    return read_words(model, dealt(model.corpus.documents, 0, share=0))


def rank(model: Contents, words: list[SampledWord], grouping: Grouping) -> pd.DataFrame:
    return changes_table(model, measure_words(model, words, grouping), grouping)


def dealt(documents: int, seed: int, share: float = 0.5) -> Grouping:
    groups = (np.random.default_rng(seed).permutation(documents) < share * documents).astype(int)
    return Grouping("deal", False, ("one", "other"), groups, np.zeros(documents, bool))


def plant(
    words: list[SampledWord], times: np.ndarray, seed: int, least: int = 100
) -> tuple[list[SampledWord], list[int]]:
    """Some words' uses give way to another word's: none at time 0, and half at time 1. Both are drawn at random."""
    random, words = np.random.default_rng(seed), list(words)
    hosts, donors = random.choice(
        [n for n, word in enumerate(words) if len(word.documents) >= least], (2, PLANTED), replace=False
    )
    for host, donor in zip(hosts, donors, strict=True):
        own, other = words[host].readings, words[donor].readings.vectors
        replaced = random.random(len(own.stretches)) < times[own.stretches] / 2
        borrowed = np.resize(random.permutation(other), own.vectors.shape)
        vectors = np.where(replaced[:, None], borrowed, own.vectors)
        words[host] = words[host]._replace(readings=own._replace(vectors=vectors))
    return words, [words[host].number for host in hosts]


def planted_at_the_top(model: Contents, words: list[SampledWord], grouping: Grouping, seed: int) -> dict[int, int]:
    """By the fewest uses that the two words of a pair may have."""
    untouched, found = measure_words(model, words, grouping), {}
    for least in (100, 300, 1000):
        planted, hosts = plant(words, grouping.groups / grouping.groups.max(), seed, least)
        new, kept = (
            measure_words(model, [word for word in planted if word.number in hosts], grouping),
            ~np.isin(untouched.words, hosts),
        )
        changes = Changes(*(np.concatenate([old[kept], own]) for old, own in zip(untouched, new, strict=True)))
        top = changes_table(model, changes, grouping)["word"].head(TOP)
        found[least] = int(top.isin(model.vocabulary.spell(np.array(hosts))).sum())
    return found


def authors_dealt(model: Contents, column: str, seed: int, independent: str | None = None) -> Grouping:
    """Each value of the column goes whole to one of two groups. The comparison is not told so."""
    authors, names = pd.factorize(model.corpus.metadata[column])
    deal = dealt(len(names), seed)
    return with_units(model, Grouping("deal", False, deal.labels, deal.groups[authors], authors < 0), independent)


def ranking(model: Contents) -> None:
    years, documents = group_documents(model.corpus.metadata, "year"), model.corpus.documents
    started = time.process_time()
    words = read_all(model)
    table = rank(model, words, years)
    print(f"By year: {count_findings(table)} of {len(table)} words, in {time.process_time() - started:.0f} s")
    print("Without names:", *table.loc[~table["name"], "word"].head(30))
    for seed in range(3):
        shuffled = replace(years, groups=np.random.default_rng(seed).permutation(years.groups))
        print("Planted words at the top, with years shuffled:", planted_at_the_top(model, words, shuffled, seed))
    print("With the true years:", planted_at_the_top(model, words, years, 0))
    words = words[::3]
    for share in (0.5, 0.1):
        tables = [rank(model, words, dealt(documents, seed, share)) for seed in range(10)]
        print(f"Findings in ten deals of {share:.0%} against the rest:", [count_findings(table) for table in tables])
    for independent in (None, DOCUMENTS):
        deals = [authors_dealt(model, "president", seed, independent) for seed in range(10)]
        print(deals[0].independence, "Findings in ten deals of presidents:", end=" ")
        print([count_findings(rank(model, words, deal)) for deal in deals])


def with_versions(texts: list[str], changed: float = 0.05) -> pd.DataFrame:
    """Each text in four versions, in which this share of the words are others. Ten columns deal them at random."""
    random, versions = np.random.default_rng(0), []
    for words in map(np.array, map(str.split, texts * 4)):
        versions.append(" ".join(np.where(random.random(len(words)) < changed, random.permutation(words), words)))
    deals = {f"deal {seed}": np.array(["one", "other"])[dealt(len(versions), seed).groups] for seed in range(10)}
    return pd.DataFrame({"text": versions} | deals)


def copies(model: Contents, folder: Path) -> None:
    """Of the first 1,500 words of every third address."""
    if not folder.exists():
        texts = [" ".join(text.split()[:1500]) for text in texts_of(model)[::3]]
        polyseme.build(with_versions(texts), folder, map=False, encoder="demo", workers=1)
    versions = open_contents(folder)
    for seed in range(10):
        grouping = compare(versions, f"deal {seed}")
        table = rank(versions, read_words(versions, grouping), grouping)
        print(f"{count_findings(table)} of {len(table)} words. {grouping.independence}")


def texts_of(model: Contents) -> list[str]:
    return [model.corpus.characters(start, end) for start, end in pairwise(model.corpus.document_starts.tolist())]


def dwug(data: Path, folder: Path) -> None:
    """Each use is a document. The judgements are of lemmas, so the lemma stands in for its forms, unless as written."""
    uses, judged = pd.read_csv(data / "uses.csv", keep_default_na=False), pd.read_csv(data / "change.csv", index_col=0)
    shipped, judged = separation.SPREAD, judged["change"]

    def agreement(scores: pd.Series, rows: np.ndarray) -> float:
        return spearmanr(scores.iloc[rows], judged.iloc[rows]).statistic

    for column in ("word", "form"):
        if not (folder / column).exists():
            table = uses.assign(text=uses["before"] + uses[column] + uses["after"])[["text", "period"]]
            polyseme.build(table, folder / column, map=False, language="en")
        model = open_contents(folder / column)
        words, scores = read_words(model, grouping := compare(model, "period")), {}
        for spread in SPREADS:
            separation.SPREAD = spread
            # A word that could not be compared scores 0.
            scores[spread] = rank(model, words, grouping).set_index("word")["score"].reindex(judged.index, fill_value=0)
        every = np.arange(len(judged))
        print(
            f"By {column}, on all {len(judged)} words:",
            {one: round(float(agreement(scores[one], every)), 2) for one in SPREADS},
        )
        random, held_out = np.random.default_rng(0), []
        for _ in range(200):
            halves = np.array_split(random.permutation(every), 2)
            for tuning, other in (halves, halves[::-1]):
                held_out.append(agreement(scores[max(SPREADS, key=lambda one: agreement(scores[one], tuning))], other))
        print(f"  spread chosen on half of the words, and scored on the others: {np.nanmean(held_out):.2f}")
        resampled = [agreement(scores[shipped], random.choice(every, len(every))) for _ in range(1000)]
        print(f"  95% interval over words, at {shipped}:", np.nanquantile(resampled, [0.025, 0.975]).round(2))


def topics(model: Contents, folder: Path) -> None:
    """Two words trade places in one group, so these two are the only true differences."""
    if not folder.exists():
        texts, groups = texts_of(model), dealt(model.corpus.documents, 0).groups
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
    elif sys.argv[1:2] == ["copies"]:
        copies(open_contents(sys.argv[2]), Path(sys.argv[3]))
    elif sys.argv[1:2] == ["dwug"]:
        dwug(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
