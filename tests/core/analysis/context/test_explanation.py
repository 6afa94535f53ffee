import numpy as np
import pytest
from scipy.special import logit

import generated
from polyseme.analysis.context.explanation import explain
from polyseme.model import Model

SENTENCE = "On Java, an island of Indonesia near Sumatra, she bought a compiler."


@pytest.fixture
def by_topics(demo_contents):
    return demo_contents.using("topics")


def test_a_words_strength_is_what_its_absence_costs(by_topics):
    model, explanation = Model(by_topics), explain(by_topics, "java", SENTENCE)
    np.testing.assert_allclose(explanation.probabilities, model.disambiguate("java", SENTENCE), atol=1e-6)
    for token, sense, strength in explanation.influences:
        if token.word != "java":
            without = model.disambiguate("java", f"{SENTENCE[: token.start]}zzzzqq{SENTENCE[token.end :]}")
            drop = logit(explanation.probabilities[sense]) - logit(without[sense])
            assert strength == pytest.approx(max(drop, 0), abs=0.02)


def test_words_point_to_their_own_senses(by_topics):
    explanation = explain(by_topics, "java", SENTENCE)
    senses = {influence.token.word: influence.sense for influence in explanation.influences}
    assert senses["indonesia"] == explanation.probabilities.argmax() != senses["compiler"]


@pytest.mark.parametrize(("word", "sentence"), [("java", ""), ("java", "Java zzzzqq java"), ("october", "In October")])
def test_with_nothing_to_decide_no_word_has_influence(by_topics, word, sentence):
    explanation = explain(by_topics, word, sentence)
    assert not any(influence.strength for influence in explanation.influences)
    np.testing.assert_allclose(explanation.probabilities, [sense.share for sense in by_topics.senses(word)], atol=1e-6)


def test_by_uses_the_subjects_words_point_to_the_winner(built_model, built_contents):
    word, sentence = generated.TWO_SENSES, generated.sentence_about("fish")
    explanation = explain(built_contents, word, sentence)
    np.testing.assert_allclose(explanation.probabilities, built_model.disambiguate(word, sentence), atol=1e-6)
    strongest = max(explanation.influences, key=lambda influence: influence.strength)
    assert strongest.strength > 0 and strongest.token.word.startswith("fish")
