"""Whether anchors keep one meaning from topic to topic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import generated
from polyseme.analysis.anchors.meanings import LEVEL, SHARED, against_shared_words, independence_p, meanings_table
from polyseme.analysis.anchors.strategy_comparison import Bench
from polyseme.contents import Contents
from polyseme.errors import PolysemeError


def on_words(model, *words):
    """A trial whose anchors are these words, in every topic that has them."""
    trial = Bench(model, True).trial(model.space.anchoring)
    return replace(trial, anchors=[model.trained.pairs_of(model.vocabulary.id(word)) for word in words])


def test_on_whole_uses_the_test_is_pearsons():
    uses = np.array([[12, 3, 9, 0], [4, 10, 6, 0]])
    assert independence_p(uses) == pytest.approx(chi2_contingency(uses[:, :3]).pvalue)
    assert independence_p(uses[:1]) == independence_p(uses[:, :1]) == independence_p(0 * uses) == 1


@pytest.mark.parametrize("spread", [0.001, 0.1, 10])
def test_senses_that_ignore_the_topics_seldom_pass_however_sure_the_topics_are(spread):
    topics = np.random.default_rng(0).dirichlet(spread / np.arange(1, 17), (1000, 3, 30))
    assert np.mean([independence_p(uses) < LEVEL for uses in topics.sum(axis=2)]) <= LEVEL + 0.02


def test_the_word_with_a_sense_for_each_subject_changes_and_a_plain_word_does_not(built_contents):
    for word, expected in ((generated.TWO_SENSES, [1, 0, 1]), ("fishab", [1, 1, 0])):
        table = meanings_table(built_contents, [on_words(built_contents, word)])
        assert table.loc[0, ["Judged", "One sense", "Changing"]].tolist() == expected


def test_a_word_counts_once_for_each_topic_and_function_words_are_not_judged(demo_contents):
    words = ("the", "java", "october")
    the, java, october = (len(demo_contents.trained.pairs_of(demo_contents.vocabulary.id(word))) for word in words)
    row = meanings_table(demo_contents, [on_words(demo_contents, *words)]).iloc[0]
    assert row["Judged"] == pytest.approx((java + october) / (the + java + october))
    assert row["Changing"] == pytest.approx(java / (java + october)) == pytest.approx(1 - row["One sense"])
    unjudged = meanings_table(demo_contents, [on_words(demo_contents, "the")])
    assert unjudged["Judged"][0] == 0 and against_shared_words(unjudged) == {}


def test_a_strategy_differs_from_the_shared_words_only_if_its_interval_does():
    rows = [("a", 0.1, 0.05, 0.2), ("b", 0.3, 0.2, 0.45), ("c", 0.6, 0.5, 0.7), (SHARED, 0.4, 0.39, 0.41)]
    table = pd.DataFrame(rows, columns=["Anchors", "Changing", "Changing, from", "Changing, to"])
    assert against_shared_words(table) == {"less often": ["a"], "about as often": ["b"], "more often": ["c"]}


def test_a_model_without_senses_by_uses_says_so(format_1_copy):
    with pytest.raises(PolysemeError, match="has not saved"):
        meanings_table(Contents.open(format_1_copy), [])
