from itertools import product

import numpy as np
import pytest
from scipy.special import logit

import generated
from polyseme.analysis.context.explanation import explain, suggestion_for
from polyseme.model import Model

SENTENCE = "On Java, an island of Indonesia near Sumatra, she bought a compiler."


@pytest.fixture
def by_topics(demo_contents):
    return demo_contents.using("topics")


def test_a_words_strength_is_what_it_adds_on_average_to_every_part_of_the_sentence(by_topics):
    model, words = Model(by_topics), ["island", "Indonesia", "volcano", "Sumatra"]
    explanation = explain(by_topics, "java", f"Java {' '.join(words)}")
    shown = np.array(list(product((False, True), repeat=len(words))))
    texts = [" ".join(["Java", *np.where(row, words, "zzzzqq")]) for row in shown]
    odds = logit(model.disambiguate_many("java", texts)[:, explanation.probabilities.argmax()])
    gains = [odds[own].mean() - odds[~own].mean() for own in shown.T]
    strengths = [influence.strength for influence in explanation.influences[1:]]
    np.testing.assert_allclose(strengths, np.clip(gains, 0, None), atol=max(gains) / 4)


def test_fished_points_to_the_river_and_no_word_to_a_sense_that_is_ruled_out(demo_contents, encoder):
    explanation = explain(demo_contents, "bank", "We fished from the bank of the river all day.")
    telling = {one.token.word: one.sense for one in explanation.influences if one.strength}
    assert {"fished", "river"} <= set(telling) and set(telling.values()) == {explanation.probabilities.argmax()}
    assert not {"we", "from", "all"} & set(telling)


def test_the_island_is_pointed_to_by_indonesia_and_not_by_a_compiler(by_topics):
    explanation = explain(by_topics, "java", SENTENCE)
    np.testing.assert_allclose(explanation.probabilities, Model(by_topics).disambiguate("java", SENTENCE), atol=1e-6)
    winner = explanation.probabilities.argmax()
    telling = [one.token.word for one in explanation.influences if one.sense == winner and one.strength]
    assert "indonesia" in telling and "compiler" not in telling


@pytest.mark.parametrize(
    ("word", "sentence", "defined"),
    [("pitch", "He gave a sales pitch to the investors.", "promot"), ("bark", "The dog gave a loud bark", "dog")],
)
def test_a_meaning_that_the_corpus_lacks_gets_no_sense_but_a_definition(
    demo_contents, wordnet, word, sentence, defined
):
    explanation = explain(demo_contents, word, sentence)
    assert explanation.fits_no_sense and not any(influence.strength for influence in explanation.influences)
    assert defined in suggestion_for(demo_contents, word, sentence).gloss


def test_a_fuel_tank_is_no_artillery_and_a_door_key_no_surname(demo, wordnet):
    tank = demo.senses("tank")[demo.disambiguate("tank", "He filled the fuel tank of the car.").argmax()]
    key = demo.senses("key")[demo.disambiguate("key", "She turned the key in the door.").argmax()]
    assert "liquids" in tank.gloss and key.kind == "meaning"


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
