"""What the limits of the grouping by topics do to the demo's plain words and scores.

    python benchmarks/grouping_rules.py DATA

The first three columns are the percentages left whole: of the two lists in plain_words.py, and of the common words that
have one synset in WordNet. The next two are the adjusted Rand index × 100, and the last two are numbers of senses.

                                  Tuning    Check   Synset   Coarse  SemEval   act  drug
    As they are                     94.9     93.7     82.5     27.7      5.9     2     1
    Any vague group is joined       94.9     93.7     82.7     27.7      5.9     1     1
    No vague group is joined        94.9     93.7     81.7     28.2      5.8     2     1
    8 shared neighbours, not 5      89.7     93.7     72.9     31.4      7.0     2     2

The stage's *act* has looser neighbours than the law's, but is far from it, so a vague group is joined only if it is
also like another. With no such rule at all, *computer* and *third* are split as well. In a control that was trained
on the demo's corpus, the first two rules split the same 243 words into as many senses, so one control serves both.

The paper's *drug* is another case. Even in the medical topic its neighbours are *prescription*, *heroin* and
*cannabis*, so that topic's vector already blends both meanings. Only a group about trafficking stands apart, and it
shares 7 of its 20 neighbours with the rest. Keeping it costs a tenth of the words that have one synset.
"""

import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from plain_words import CHECK, TUNING

from polyseme.contents import Contents, open_contents
from polyseme.senses.by_topics import grouping
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.readers import read_coarsewsd
from polyseme_pipelines.evaluation.senses import read_labelled_uses, score_word

Benchmark = list[tuple[str, list[Context], list]]

RULES = {
    "As they are": {"VAGUE": grouping.VAGUE},
    "Any vague group is joined": {"LIKENESS_IF_VAGUE": -1},
    "No vague group is joined": {"VAGUE": 0},
    "8 shared neighbours, not 5": {"SHARED_NEIGHBOURS": 0.4},
}
COMMON_WORDS = np.arange(200, 8000)


def share_whole(model: Contents, words: np.ndarray) -> float:
    return 100 * np.mean([len(found.supports) == 1 for found in grouping.group_words(model.space, words)])


def mean_ari(model: Contents, benchmark: Benchmark) -> float:
    return np.mean([scores["ari"] if (scores := score_word(model, *item)) else 0 for item in benchmark])


if __name__ == "__main__":
    data, demo = Path(sys.argv[1]), open_contents().using("topics")
    coarse = [
        (word, [use.context(demo.tokeniser) for use in uses], labels)
        for word, (uses, labels) in read_coarsewsd(data / "coarsewsd").items()
    ]
    labelled, _ = read_labelled_uses(demo, data / "semeval2010" / "uses.csv", None, "utf-8")
    semeval = [(item.query, *uses) for item, uses in labelled.items()]
    one_synset = COMMON_WORDS[(demo.monosemous[COMMON_WORDS] > 0) & (demo.trained.capitalised[COMMON_WORDS] < 0.3)]
    lists = demo.vocabulary.ids(TUNING), demo.vocabulary.ids(CHECK), one_synset
    for name, limits in RULES.items():
        with patch.multiple(grouping, **limits):
            # A copy has none of the senses that were found under other limits.
            model = replace(demo)
            whole = [share_whole(model, words[words >= 0]) for words in lists]
            figures = [*whole, mean_ari(model, coarse), mean_ari(model, semeval)]
            senses = [len(model.senses(word)) for word in ("act", "drug")]
        print(f"{name:28}", *(f"{figure:8.1f}" for figure in figures), *(f"{count:5}" for count in senses))
