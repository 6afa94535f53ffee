"""How well do typed definitions tag CoarseWSD, alone and with ten answers?

    python benchmarks/definitions.py DATA WORK

Its uses become a model in WORK, with the default encoder. A simulated annotator answers with the labels, and the lines
that were not asked are scored. The rivals are ten answers with no definitions, and the commonest sense.
"""

import sys
from pathlib import Path

import pandas as pd
from finding_senses import halves_of, read_table
from typed_definitions import DEFINITIONS

import polyseme
from polyseme.contents import open_contents
from polyseme.model import Model
from polyseme.senses.drafts import survey
from polyseme.senses.entries.store import Store

ANSWERS = 10


def accuracy(folder: Path, word: str, uses: pd.DataFrame, *, defined: bool, answers: int) -> float:
    model = Model(open_contents(folder).with_store(Store(None)))
    model.define(word, {f"sense {n}": text if defined else "" for n, text in enumerate(DEFINITIONS[word])})
    asked = model.to_annotate(word, answers).merge(uses, how="left")
    # The word also stands in other uses' sentences, where it has no label.
    if answers:
        model.annotate(word, asked.assign(annotation=asked["right"].fillna("cannot tell")))
    lines = model.uses(word).merge(uses)
    return float((lines["label"] == lines["right"])[lines["annotation"].isna()].mean())


def main(data: Path, work: Path) -> None:
    table, folder = read_table(data, "coarsewsd"), work / "homonyms"
    if not folder.exists():
        survey.MOST_WORDS = 0
        texts = table["before"] + " " + table["form"] + " " + table["after"]
        polyseme.build(texts.tolist(), folder, language="en", map=False, epochs=1, keep_repeats=True)
    rows = []
    for (_, word), half in halves_of(table).items():
        own = table[table["word"] == word]
        uses = pd.DataFrame(
            {"document": own.index, "start": own["before"].str.len() + 1, "right": "sense " + own["sense"]}
        )
        scores = {
            "commonest sense": own["sense"].value_counts(normalize=True).iloc[0],
            "definitions": accuracy(folder, word, uses, defined=True, answers=0),
            f"{ANSWERS} answers": accuracy(folder, word, uses, defined=False, answers=ANSWERS),
            "both": accuracy(folder, word, uses, defined=True, answers=ANSWERS),
        }
        rows += [{"half": name} | scores for name in (half, "all")]
    print((100 * pd.DataFrame(rows).groupby("half").mean()).round(1).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
