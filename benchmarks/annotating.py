"""How well does a tagger do after thirty answers, and do the intervals of a check hold the truth?

    python benchmarks/annotating.py BENCHMARKS WORK

BENCHMARKS has the folders semeval2010, coarsewsd and dwug. Each of their labelled uses becomes a document of a model in
WORK, with the default encoder. A simulated annotator names each word's labelled senses, with no definitions, and
answers with the labels. The tagger's settings were chosen on half of the words.
"""

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
from finding_senses import HALVES, halves_of, read_table

import polyseme
from polyseme.analysis.annotation.asking import codes_to_teach
from polyseme.analysis.annotation.checked import Checked
from polyseme.analysis.change.shares import Counts, shares_table
from polyseme.contents import open_contents
from polyseme.corpus.grouping import Grouping
from polyseme.maths.checks import proportion
from polyseme.model import Model, contents_of
from polyseme.senses.drafts import survey
from polyseme.senses.entries.store import Store
from polyseme.senses.inventory import Heading

ROUNDS, LEAST_USES = (10, 5, 5, 5, 5), 50
CORPUS_USES, PERIODS, CORPORA = 2000, 4, 10
# How much likelier than usual a wrongly tagged use is in a period.
ERRORS = {"alike": (1, 1, 1, 1), "differing by period": (0.2, 0.6, 1.7, 5)}


def labelled_uses(folder: Path) -> pd.DataFrame:
    semeval, dwug, homonyms = (read_table(folder, name) for name in ("semeval2010", "dwug", "coarsewsd"))
    tables = [semeval.assign(set="SemEval " + semeval["class"] + "s"), homonyms.assign(set="CoarseWSD")]
    tables = [one.join(halves_of(one).rename("half"), on=["class", "word"]) for one in tables]
    tables.append(dwug[dwug["sense"] != ""].assign(set="DWUG", half=HALVES[1]))
    uses = pd.concat(tables, ignore_index=True)
    uses = uses[uses.groupby(["set", "word"])["word"].transform("size") >= LEAST_USES].reset_index(drop=True)
    return uses.assign(document=uses.index, start=uses["before"].str.len() + 1, sense="sense " + uses["sense"])


def annotated(folder: Path, uses: pd.DataFrame, *, at_random: bool) -> pd.DataFrame:
    """One word's labelled lines that were not asked, each with its `sense` and its tag, the `label`."""
    model = Model(open_contents(folder).with_store(Store(None)))
    query = "|".join(sorted({form for form in uses["form"].str.lower() if form.isalpha()}))
    model.define(query, sorted(set(uses["sense"])))
    lines = model.uses(query)[["document", "start"]].assign(code=contents_of(model).word(query).lines.codes)
    lines = lines.merge(uses[["document", "start", "sense"]], how="left")
    # The word also stands in other uses' contexts, where it has no label.
    unlabelled, lines = set(lines["code"][lines["sense"].isna()]), lines.dropna().set_index("code")
    for count in ROUNDS:
        asked = (
            lines.sample(count, random_state=0).index
            if at_random
            else codes_to_teach(contents_of(model), query, count, unlabelled)
        )
        model.annotate(query, lines.loc[asked].assign(annotation=lines["sense"], asked="teach"))
        lines = lines.drop(asked)
    return lines.merge(model.uses(query)[["document", "start", "label", "probability"]])


def coverage(
    lines: pd.DataFrame, checks: int, errors: tuple[float, ...], random: np.random.Generator
) -> dict[str, list[bool]]:
    """In a corpus resampled from these lines, in which the senses' shares differ by period, checked within periods."""
    classes, names = pd.factorize(pd.concat([lines["sense"], lines["label"]]))
    senses, tags = np.split(classes, 2)
    drawn = []
    for error in errors:
        chances = random.gamma(2, size=len(names))[senses] * np.where(senses == tags, 1, error)
        drawn.append(random.choice(len(lines), CORPUS_USES // PERIODS, p=chances / chances.sum()))
    senses, tags, documents = senses[np.concatenate(drawn)], tags[np.concatenate(drawn)], np.arange(CORPUS_USES)
    periods = documents * PERIODS // CORPUS_USES
    rows = np.sort(np.argsort(documents % (CORPUS_USES // PERIODS), kind="stable")[:checks])
    weights, answered = 1 / np.bincount(periods[rows])[periods[rows]], np.isin(documents, rows)
    checked = Checked(rows, tags[rows], senses[rows], weights, np.ones(CORPUS_USES, bool), 0)

    headings, truth = [Heading(name, name) for name in names], pd.crosstab(periods, senses, normalize="index")
    model = SimpleNamespace(corpus=SimpleNamespace(document_tokens=np.arange(CORPUS_USES + 1)))
    grouping = Grouping("period", True, tuple(map(str, range(PERIODS))), periods, np.zeros(CORPUS_USES, bool))
    _, low, high = proportion(tags[rows] == senses[rows], weights)
    held = {"accuracy": [low <= np.mean(tags == senses) <= high]}
    kinds = {
        "shares": Counts(headings, documents, np.where(answered, senses, tags), answered, checked),
        "shares of unchecked tags": Counts(headings, documents, tags, np.zeros(CORPUS_USES, bool), None),
    }
    for kind, counts in kinds.items():
        table = shares_table(model, counts, grouping)  # type: ignore[arg-type]
        shares = truth.reindex(columns=range(len(names)), fill_value=0).to_numpy().ravel()
        # A sense that is all but absent would be easy to cover.
        held[kind] = ((table["low"] <= shares + 1e-9) & (shares <= table["high"] + 1e-9))[shares >= 0.05].tolist()
    return held


def main(benchmarks: Path, work: Path) -> None:
    uses, folder = labelled_uses(benchmarks), work / "labelled-uses"
    if not folder.exists():
        texts = uses["before"] + " " + uses["form"] + " " + uses["after"]
        # Only the labelled words are read, when they are opened.
        survey.MOST_WORDS = 0
        polyseme.build(texts.tolist(), folder, language="en", map=False, epochs=1, keep_repeats=True)
    scores, tagged = [], []
    for (name, _), own in uses.groupby(["set", "word"]):
        lines, rival = (annotated(folder, own, at_random=at_random) for at_random in (False, True))
        scores.append(
            {
                "set": name,
                "half": own["half"].iloc[0],
                "commonest sense": own["sense"].value_counts(normalize=True).iloc[0],
                "30 at random": (rival["label"] == rival["sense"]).mean(),
                "30 chosen": (right := lines["label"] == lines["sense"]).mean(),
                "their mean probability": lines["probability"].mean(),
            }
        )
        tagged += [lines] if name != "CoarseWSD" and not right.all() else []
    by_set = pd.concat([pd.DataFrame(scores), pd.DataFrame(scores).assign(half="all")]).groupby(["set", "half"])
    print((100 * by_set.mean()).round(1).assign(words=by_set.size()).to_string())
    random = np.random.default_rng(0)
    print(f"\nOf 95% intervals, the share that held the truth, in {CORPORA} corpora for each of {len(tagged)} words:")
    for checks in (30, 100):
        for name, errors in ERRORS.items():
            held = [coverage(lines, checks, errors, random) for lines in tagged for _ in range(CORPORA)]
            said = ", ".join(f"{kind} {np.mean([hit for one in held for hit in one[kind]]):.1%}" for kind in held[0])
            print(f"{checks} checked lines, errors {name}: {said}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
