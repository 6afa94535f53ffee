import pytest

import polyseme


@pytest.fixture(scope="module")
def example(read_example_folder):
    return polyseme.load(read_example_folder)


def neighbours_in(model, word, sentence):
    return set(model.senses(word)[model.disambiguate(word, sentence).argmax()].neighbours)


def test_afford_is_to_provide_and_to_spare_the_cost(example):
    assert neighbours_in(example, "afford", "The forts afford protection to our commerce.") & {"provide", "give"}
    assert neighbours_in(example, "afford", "Families cannot afford to buy a home.") & {"pay", "buy", "spend"}


@pytest.mark.parametrize(("word", "phrase", "kind"), [("treat", "to treat", "meaning"), ("hard", "hard to", "meaning")])
def test_a_word_of_grammar_makes_no_compound(demo, word, phrase, kind):
    assert {sense.kind for sense in demo.senses(word) if phrase in set(sense.collocations["phrase"])} == {kind}


def test_a_fixed_phrase_of_two_meaningful_words_is_a_compound(demo):
    compounds = [sense for word in ("cell", "hard", "bank") for sense in demo.senses(word) if sense.kind == "compound"]
    assert compounds and all(sense.collocations["count"].max() > 0.6 * sense.count for sense in compounds)


def test_a_word_that_is_too_rare_to_judge_says_so(example, demo, run):
    (rare,), (plain,) = example.senses("volcano"), example.senses("the")
    assert (rare.too_few_uses, plain.too_few_uses) == (True, False)
    assert "too few uses" in rare._repr_html_() and "100%" not in rare._repr_html_()
    assert "too few uses" in run("senses", polyseme.model.contents_of(demo).vocabulary.words[-1])[1]
