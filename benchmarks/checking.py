"""Do the intervals of a check hold the truth, and how many lines do they cost?

    python benchmarks/checking.py actions WORK [STUDIES]
    python benchmarks/checking.py cost WORK BENCHMARKS

`actions` uses the library on a generated corpus whose senses are known. Each study does six things at random, such as
skipping the hard checks, undoing a merge or adding documents, and every interval that is then shown is judged.

`cost` takes the tags that `annotating.py` gives each SemEval-2010 and DWUG word after thirty answers. It resamples them
into corpora of 2,000 uses in four periods, and checks those in two ways: as Polyseme does, and plainly, as its release
with format 3 did. The plain check draws evenly at random, post-stratifies by tag alone, and supposes one whole check
against each bound. Senses under 5% are left out, being easy to cover. The constants of `maths/checks.py` were chosen on
every second word, and the figures are for the others.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from polyseme.analysis.change.shares import Counts, shares_table
from polyseme.contents import open_contents
from polyseme.corpus.grouping import Grouping
from polyseme.maths.checks import Sample, levels_of, sampling_rate, sizes_of, systematic_order
from polyseme.maths.intervals import share_interval, widened
from polyseme.senses.inventory import Heading

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

USES, PERIODS, CORPORA = 2000, 4, 4
CHECKS, PLAIN_CHECKS = (40, 80, 160), (40, 60, 80, 120, 160, 240, 320)
# How much likelier than usual a wrongly tagged use is in each period, and the share of the last period's uses that
# are given another sense than their tag, however sure the tagger is.
ERRORS = {
    "alike in each period": ((1, 1, 1, 1), 0),
    "25 times likelier in the last": ((0.2, 0.6, 1.7, 5), 0),
    "unsuspected in the last": ((1, 1, 1, 1), 0.2),
}


def resampled(lines: pd.DataFrame, errors: str, random: np.random.Generator) -> pd.DataFrame:
    """A corpus in which the senses' shares differ by period."""
    classes, names = pd.factorize(pd.concat([lines["sense"], lines["label"]]), use_na_sentinel=False)
    (senses, tags), (odds, unsuspected), rows = np.split(classes, 2), ERRORS[errors], []
    for error in odds:
        chances = random.gamma(2, size=len(names))[senses] * np.where(senses == tags, 1, error)
        rows += random.choice(len(lines), USES // PERIODS, p=chances / chances.sum()).tolist()
    periods, doubts = np.arange(USES) * PERIODS // USES, 1 - lines["probability"].fillna(0).to_numpy()
    changed = (periods == PERIODS - 1) & (random.random(USES) < unsuspected)
    senses = np.where(changed, (tags[rows] + 1) % len(names), senses[rows])
    return pd.DataFrame({"period": periods, "sense": senses, "tag": tags[rows], "doubt": doubts[rows]})


def our_intervals(corpus: pd.DataFrame, senses: int, checks: int, random: np.random.Generator) -> np.ndarray:
    """(periods, senses, 2)."""
    periods, truth, tags, doubts = (corpus[name].to_numpy() for name in ("period", "sense", "tag", "doubt"))
    levels, drawn, chances = levels_of(doubts), np.zeros(USES, bool), sizes_of(doubts)
    for own in np.split(np.arange(USES), PERIODS):
        drawn[own[systematic_order((3 * tags + levels)[own], chances[own], random)[: checks // PERIODS]]] = True
        chances[own] *= sampling_rate(chances[own], checks // PERIODS)
    answers, by_hand = np.where(drawn, truth, -1), np.zeros(USES, bool)
    sample = Sample(senses + 2, tags, doubts, tags, levels, answers, by_hand, drawn, chances, np.ones(USES))
    headings = [Heading(str(sense), str(sense)) for sense in range(senses)]
    counts = Counts(headings, np.arange(USES), np.where(drawn, truth, tags), drawn, doubts, sample)
    model = SimpleNamespace(corpus=SimpleNamespace(document_tokens=np.arange(USES + 1)))
    grouping = Grouping("period", True, tuple(map(str, range(PERIODS))), periods, np.zeros(USES, bool))
    return shares_table(model, counts, grouping)[["low", "high"]].to_numpy().reshape(PERIODS, senses, 2)  # type: ignore[arg-type]


def plain_intervals(corpus: pd.DataFrame, senses: int, checks: int, random: np.random.Generator) -> np.ndarray:
    """The same, by a plain check."""
    tables, intervals = np.zeros((PERIODS, senses, senses)), np.zeros((PERIODS, senses, 2))
    drawn = corpus.groupby("period").sample(checks // PERIODS, random_state=random)
    np.add.at(tables, (drawn["period"], drawn["tag"], drawn["sense"]), 1)
    overall, size = tables.sum(axis=0) + 1e-9 * np.eye(senses), USES // PERIODS
    for period, table in enumerate(tables):
        tagged = np.bincount(corpus.query("period == @period")["tag"], minlength=senses) - table.sum(axis=1)
        rates, further = table + 2 * overall / overall.sum(axis=1, keepdims=True), tagged / (table.sum(axis=1) + 1)
        found, further = table.sum(axis=0) + tagged / rates.sum(axis=1) @ rates, further / further.sum() + 1e-3
        for sense, share in enumerate(found / size):
            hits, misses = table[:, sense], table.sum(axis=1) - table[:, sense]
            lows = random.beta(hits + 1e-12, misses + further, (1000, senses))
            highs = random.beta(hits + further, misses + 1e-12, (1000, senses))
            low, high = (
                (np.quantile(random.binomial(tagged.astype(int), own).sum(axis=1), quantile) + hits.sum()) / size
                for own, quantile in ((lows, 0.025), (highs, 0.975))
            )
            by_documents = share_interval(np.full(size, share), np.ones(size))
            intervals[period, sense] = widened(share, by_documents, (min(low, share), max(high, share)))
    return intervals.clip(0, 1)


def cost(words: list[pd.DataFrame]) -> None:
    rows = []
    for number, lines in enumerate(words * CORPORA):
        for errors in ERRORS:
            corpus = resampled(lines, errors, random := np.random.default_rng(number))
            senses = corpus[["sense", "tag"]].max(axis=None) + 1
            truth = np.array(
                [np.bincount(own, minlength=senses) for own in corpus["sense"].to_numpy().reshape(PERIODS, -1)]
            )
            common = (truth := truth * PERIODS / USES) >= 0.05
            for way, counts in ((our_intervals, CHECKS), (plain_intervals, PLAIN_CHECKS)):
                for checks in counts:
                    low, high = way(corpus, senses, checks, random)[common].T
                    held = (low <= truth[common] + 1e-9) & (truth[common] <= high + 1e-9)
                    rows += [(errors, way, checks, *one) for one in zip(held, high - low, strict=True)]
    table = pd.DataFrame(rows, columns=["errors", "way", "checks", "held", "width"])
    ours, plain = (
        table[table["way"] == way].groupby(["errors", "checks"])[["held", "width"]].mean()
        for way in (our_intervals, plain_intervals)
    )
    print(f"{len(words)} words, {CORPORA} corpora each.\n")
    print(
        "| Errors | Checks | Held | Width | Plain: held | Width | Plain checks for our width | Saved |\n"
        + "|---" * 8
        + "|"
    )
    for (errors, checks), row in ours.iterrows():
        rival = plain.loc[errors]
        same = np.exp(np.interp(-np.log(row["width"]), -np.log(rival["width"]), np.log(rival.index)))
        both = " | ".join(f"{one['held']:.1%} | {one['width']:.3f}" for one in (row, rival.loc[checks]))
        print(f"| {errors} | {checks} | {both} | {same:.0f} | {1 - checks / same:.0%} |")


def tagged_words(work: Path, benchmarks: Path) -> list[pd.DataFrame]:
    from annotating import annotated, labelled_uses, model_of

    folder = model_of(uses := labelled_uses(benchmarks), work)
    words = (
        annotated(folder, own, at_random=False) for _, own in uses[uses["set"] != "CoarseWSD"].groupby(["set", "word"])
    )
    return [lines for lines in words if (lines["label"] != lines["sense"]).any()][1::2]


def actions(work: Path, studies: int = 300) -> None:
    import dated
    import simulated_study

    for name, build in (("earlier", simulated_study.build_earlier), ("later", dated.build)):
        if not (work / name).exists():
            build(work / name)
    found = simulated_study.simulate(open_contents(work / "earlier"), open_contents(work / "later"), range(studies), 6)
    print(f"Of the intervals shown after each action in {studies} studies, the percentage that held the truth:")
    held = 100 * found.pivot_table("held", "action", "figure", margins=True, margins_name="all")
    print(held.round(1).assign(intervals=found["action"].value_counts()).to_string(na_rep=""))
    print("\nTheir median widths:", found.groupby("figure")["width"].median().round(2).to_dict())


if __name__ == "__main__":
    if sys.argv[1] == "cost":
        cost(tagged_words(*map(Path, sys.argv[2:])))
    else:
        actions(Path(sys.argv[2]), *map(int, sys.argv[3:]))
