"""How well does a tagger do after thirty answers?

    python benchmarks/annotating.py BENCHMARKS WORK

BENCHMARKS has the folders semeval2010, coarsewsd and dwug. Each of their labelled uses becomes a document of a model in
WORK, with the default encoder. A simulated annotator names each word's labelled senses, with no definitions, and
answers with the labels, in rounds of 10, 5, 5, 5 and 5. The score is the accuracy on the word's other lines, for words
of 50 uses or more. The tagger's settings were chosen on half of the words. Choosing lines takes the hardest out of the
test, which is part of its gain.
"""

import sys
from pathlib import Path

import pandas as pd
from finding_senses import HALVES, halves_of, read_table

import polyseme
from polyseme.analysis.annotation.asking import codes_to_teach
from polyseme.contents import open_contents
from polyseme.model import Model, contents_of
from polyseme.senses.drafts import survey
from polyseme.senses.entries.store import Store

ROUNDS, LEAST_USES = (10, 5, 5, 5, 5), 50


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


def model_of(uses: pd.DataFrame, work: Path) -> Path:
    folder = work / "labelled-uses"
    if not folder.exists():
        texts = uses["before"] + " " + uses["form"] + " " + uses["after"]
        # Only the labelled words are read, when they are opened.
        survey.MOST_WORDS = 0
        polyseme.build(texts.tolist(), folder, language="en", map=False, epochs=1, keep_repeats=True)
    return folder


def main(benchmarks: Path, work: Path) -> None:
    folder, scores = model_of(uses := labelled_uses(benchmarks), work), []
    for (name, _), own in uses.groupby(["set", "word"]):
        lines, rival = (annotated(folder, own, at_random=at_random) for at_random in (False, True))
        scores.append(
            {
                "set": name,
                "half": own["half"].iloc[0],
                "commonest sense": own["sense"].value_counts(normalize=True).iloc[0],
                "30 at random": (rival["label"] == rival["sense"]).mean(),
                "30 chosen": (lines["label"] == lines["sense"]).mean(),
                "their mean probability": lines["probability"].mean(),
            }
        )
    by_set = pd.concat([pd.DataFrame(scores), pd.DataFrame(scores).assign(half="all")]).groupby(["set", "half"])
    print((100 * by_set.mean()).round(1).assign(words=by_set.size()).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
