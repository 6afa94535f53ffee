"""Whether the intervals and the ranking of changed words keep their promises.

    python benchmarks/change.py coverage
    python benchmarks/change.py ranking EXAMPLE_MODEL
    python benchmarks/change.py head EXAMPLE_MODEL    how soon a first ranking shows its first words
    python benchmarks/change.py topics EXAMPLE_MODEL NEW_FOLDER
    python benchmarks/change.py copies EXAMPLE_MODEL NEW_FOLDER
    python benchmarks/change.py dwug DWUG_FOLDER NEW_FOLDER

`ranking` reads each word's sampled uses once, and deals those readings anew for every experiment; a third of the
words serve. The last three build the models that they need, unless the folder has them.

Of DWUG's words in alphabetical order, the score's settings were chosen on the odd ones, and not on the even ones.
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
from polyseme.analysis.change.changes import (
    Changes,
    changes_table,
    common_queries,
    count_findings,
    find_changes,
    measure_word,
)
from polyseme.analysis.change.comparison import DOCUMENTS, compare, with_units
from polyseme.analysis.change.design import design_of
from polyseme.analysis.change.word_change import ReadUses, draw_uses, read_uses
from polyseme.analysis.topics.contrasts import between_topics, documents_of_topics, findings_of
from polyseme.contents import Contents, open_contents
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.maths.intervals import rate_interval, share_interval
from polyseme.text.query import Query

PLANTED, TOP = 20, 40
AUTHORS, CAREER = 14, 40
SWAPPED = ("navy", "tariff")


class SampledWord(NamedTuple):
    query: Query
    read: ReadUses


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


def read_all(model: Contents, step: int = 1) -> list[SampledWord]:
    """All documents are put into one group, so that the sample serves every deal."""
    grouping, drafter = dealt(model.corpus.documents, 0, share=0), model.senses_part.drafter()
    design = design_of(model.corpus, grouping)
    queries = common_queries(model, grouping)[::step]
    return [SampledWord(query, read_uses(drafter, draw_uses(drafter, query, design), design)) for query in queries]


def within(read: ReadUses, documents: np.ndarray) -> ReadUses:
    """The uses in a mask of documents."""
    rows = documents[read.stretches]
    arrays = {name: getattr(read, name)[rows] for name in ("stretches", "vectors", "capitals", "neighbours")}
    return read._replace(uses=read.uses.take(rows), everywhere=read.everywhere[documents[read.everywhere]], **arrays)


def rank(model: Contents, words: list[SampledWord], grouping: Grouping) -> pd.DataFrame:
    counted = design_of(model.corpus, grouping).groups >= 0
    rows = (measure_word(model, query, within(read, counted), grouping) for query, read in words)
    return changes_table(model, Changes.of(rows, grouping), grouping)


def dealt(documents: int, seed: int, share: float = 0.5) -> Grouping:
    groups = (np.random.default_rng(seed).permutation(documents) < share * documents).astype(int)
    return Grouping("deal", False, ("one", "other"), groups, np.zeros(documents, bool))


def plant(
    words: list[SampledWord], grouping: Grouping, seed: int, least: int, sudden: bool
) -> tuple[list[SampledWord], set[str]]:
    """Half of some words' uses give way to another word's, from the middle period on or else little by little."""
    random, words, groups = np.random.default_rng(seed), list(words), grouping.groups
    times = groups >= np.median(groups[groups >= 0]) if sudden else groups / groups.max()
    common = [n for n, word in enumerate(words) if (grouping.groups[word.read.everywhere] >= 0).sum() >= least]
    hosts, donors = random.choice(common, (2, PLANTED), replace=False)
    for host, donor in zip(hosts, donors, strict=True):
        own, other = words[host].read, words[donor].read.vectors
        replaced = random.random(len(own.stretches)) < times[own.stretches] / 2
        borrowed = np.resize(random.permutation(other), own.vectors.shape)
        vectors = np.where(replaced[:, None], borrowed, own.vectors)
        words[host] = words[host]._replace(read=own._replace(vectors=vectors))
    return words, {words[host].query.name for host in hosts}


def planted_findings(
    model: Contents, words: list[SampledWord], grouping: Grouping, seed: int, least: int = 100, *, sudden: bool = False
) -> tuple[int, int]:
    """How many of the planted words are findings, and how many others are."""
    words, hosts = plant(words, grouping, seed, least, sudden)
    table = rank(model, words, grouping)
    findings = set(table["word"].head(count_findings(table)))
    return len(findings & hosts), len(findings - hosts)


def careers(model: Contents, column: str, seed: int, independent: str | None = None) -> Grouping:
    """The authors with most text each get a random career, and their documents random years within it."""
    random, authors = np.random.default_rng(seed), model.corpus.metadata[column]
    lengths = pd.Series(np.diff(model.corpus.document_tokens)).groupby(authors).sum()
    starts = dict(zip(lengths.nlargest(AUTHORS).index, random.integers(1800, 2000 - CAREER, AUTHORS), strict=True))
    years = authors.map(starts) + random.integers(CAREER, size=len(authors))
    return with_units(model, group_documents(pd.DataFrame({"year": years}), "year"), independent)


def authors_dealt(model: Contents, column: str, seed: int, independent: str | None = None) -> Grouping:
    """Each value of the column goes whole to one of two groups. The comparison is not told so."""
    authors, names = pd.factorize(model.corpus.metadata[column])
    deal = dealt(len(names), seed)
    return with_units(model, Grouping("deal", False, deal.labels, deal.groups[authors], authors < 0), independent)


def ranking(model: Contents) -> None:
    years, documents = compare(model, "year"), model.corpus.documents
    started = time.process_time()
    table = changes_table(model, find_changes(model, years), years)
    print(f"By year: {count_findings(table)} of {len(table)} words, in {time.process_time() - started:.0f} s")
    print(*table["word"].head(30))
    words = read_all(model, step=3)

    def findings(groupings: list[Grouping]) -> list[int]:
        return [count_findings(rank(model, words, grouping)) for grouping in groupings]

    def shuffled(seed: int) -> Grouping:
        groups = np.random.default_rng(seed).permutation(years.groups)
        return with_units(model, replace(years, groups=groups), DOCUMENTS)

    for name, deal in (("shuffled years", shuffled), ("careers", lambda seed: careers(model, "president", seed))):
        for sudden in (True, False):
            found = [planted_findings(model, words, deal(seed), seed, sudden=sudden) for seed in range(3)]
            print(
                f"Planted words and others that are findings, with {name}, {'at once' if sudden else 'slowly'}:", found
            )
    for share in (0.5, 0.1):
        print(f"Deals of {share:.0%} against the rest:", findings([dealt(documents, n, share) for n in range(10)]))
    for independent, count in ((None, 20), (DOCUMENTS, 5)):
        deals = [authors_dealt(model, "president", seed, independent) for seed in range(count // 2)]
        print(deals[0].independence, "Deals of presidents:", findings(deals))
        print("Random careers:", findings([careers(model, "president", seed, independent) for seed in range(count)]))


def head(model: Contents) -> None:
    started, shown = time.perf_counter(), []
    find_changes(model, compare(model, "year"), head=lambda *_: shown.append(time.perf_counter() - started))
    if not shown:
        sys.exit("This ranking is cached already. Set POLYSEME_CACHE to an empty folder.")
    whole = time.perf_counter() - started
    print(f"The first words show after {shown[0]:.1f} s of {whole:.1f} s: {shown[0] / whole:.0%}")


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
        table = changes_table(versions, find_changes(versions, grouping), grouping)
        print(f"{count_findings(table)} of {len(table)} words. {grouping.independence}")


def texts_of(model: Contents) -> list[str]:
    return [model.corpus.characters(start, end) for start, end in pairwise(model.corpus.document_starts.tolist())]


def dwug(data: Path, folder: Path) -> None:
    """Each use is a document, with its form as written. The judgements are of lemmas, so lemmas are asked for."""
    uses, judged = pd.read_csv(data / "uses.csv", keep_default_na=False), pd.read_csv(data / "change.csv", index_col=0)
    if not folder.exists():
        table = uses.assign(text=uses["before"] + uses["form"] + uses["after"])[["text", "period"]]
        polyseme.build(table, folder, map=False, language="en")
    model, judged = open_contents(folder), judged["change"].sort_index()
    grouping = compare(model, "period")
    for way, queries in (("lemmas", [f"{{{word}}}" for word in judged.index]), ("bare words", list(judged.index))):
        table = changes_table(model, find_changes(model, grouping, words=queries), grouping)
        # A word that could not be compared scores 0.
        pairs = np.column_stack([table.set_index("word")["score"].reindex(queries, fill_value=0), judged])
        for name, some in (("odd", pairs[::2]), ("even", pairs[1::2]), ("all", pairs)):
            print(f"As {way}, {name}: {spearmanr(some).statistic:.2f} on {len(some)} words")
        random = np.random.default_rng(0)
        resampled = [spearmanr(random.choice(pairs, len(pairs))).statistic for _ in range(1000)]
        print("  95% interval over all words:", np.nanquantile(resampled, [0.025, 0.975]).round(2))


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
    elif sys.argv[1:2] == ["head"]:
        head(open_contents(sys.argv[2]))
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
