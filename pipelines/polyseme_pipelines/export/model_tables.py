"""The tables of `polyseme export --table`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from polyseme.alignment.anchor_lists import anchor_words
from polyseme.alignment.anchoring import STRATEGIES
from polyseme.alignment.quality import HeldOutTest, curve_counts
from polyseme.errors import PolysemeError
from polyseme.model import Model

_TOP_WORDS = 10


def senses_table(model: Model, words: Sequence[str]) -> pd.DataFrame:
    rows = [
        {
            "word": sense.word,
            "sense": number,
            "label": sense.label,
            "share": sense.share,
            "count": sense.count,
            "support": sense.support,
            "false_discovery_rate": np.nan if sense.false_discovery_rate is None else sense.false_discovery_rate,
            "neighbours": sense.neighbours,
            "topics": " | ".join(sense.topics),
        }
        for word in words
        for number, sense in enumerate(model.senses(word), start=1)
    ]
    return pd.DataFrame(rows)


def topics_table(model: Model) -> pd.DataFrame:
    trained = model.trained
    return pd.DataFrame(
        {
            "topic": model.topic_names,
            "share": trained.topic_use / trained.topic_use.sum(),
            "topic_vectors": np.bincount(trained.pair_topics, minlength=len(model.topic_names)),
            "words": [trained.vocabulary.spell(words) for words in trained.topic_model.top_words(_TOP_WORDS)],
        }
    )


def anchors_table(model: Model) -> pd.DataFrame:
    words, topics = anchor_words(model.space)
    vocabulary = model.vocabulary
    return pd.DataFrame({"word": vocabulary.spell(words), "topics": topics, "count": vocabulary.counts[words]})


def quality_table(model: Model) -> pd.DataFrame:
    """Held-out accuracy by strategy and by the anchors asked for. A strategy that the model cannot use is left out."""
    test, counts, rows = HeldOutTest(model.space.spaces), curve_counts(model.space.spaces), []
    for strategy in STRATEGIES:
        with suppress(PolysemeError):
            curve = test.curve(replace(model.space.anchoring, strategy=strategy), counts, model.monosemous)
            reached = np.minimum(np.searchsorted(curve.counts, counts), len(curve.counts) - 1)
            rows.append([strategy, *curve.of()[reached]])
    return pd.DataFrame(rows, columns=["strategy", *(f"{count} anchors" for count in counts)])
