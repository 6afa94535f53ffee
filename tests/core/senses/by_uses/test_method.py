"""Senses by uses, on the generated corpus and on the example."""

import numpy as np
import pytest

import polyseme
from generated import ONE_SENSE, TWO_SENSES, sentence_about
from polyseme.errors import ModelWarning
from polyseme.senses.finding import finder


@pytest.fixture(scope="module")
def example(read_example_folder):
    return polyseme.load(read_example_folder)


def test_the_planted_words_uses_part_by_subject_and_it_leads_the_ranking(built_model, built_contents):
    uses = built_model.uses(TWO_SENSES).dropna(subset="sense")
    assert built_contents.by == "uses"
    assert len(built_model.senses(TWO_SENSES)) == 2
    assert uses.groupby("subject")["sense"].agg(lambda own: own.value_counts(normalize=True).max()).min() > 0.97
    assert built_model.polysemous(1)["word"].tolist() == [TWO_SENSES]
    assert len(built_model.senses(ONE_SENSE)) == 1
    assert [sense.false_discovery_rate for sense in built_model.senses(TWO_SENSES)] == [None, None]


def test_two_words_asked_for_as_one_part_again_in_any_order(built_model):
    uses = built_model.uses("lawab|starab").dropna(subset="sense")
    assert uses.groupby(uses["word"].str.lower())["sense"].agg(lambda own: own.mode()[0]).nunique() == 2
    assert uses.equals(built_model.uses("STARAB | lawab").dropna(subset="sense"))


def test_a_sentence_that_lacks_the_word_is_no_evidence(built_model):
    shares = [sense.share for sense in built_model.senses(TWO_SENSES)]
    lacking = sentence_about("fish").replace(TWO_SENSES, "")
    np.testing.assert_allclose(built_model.disambiguate(TWO_SENSES, lacking), shares)


def test_saved_senses_are_those_found_on_the_spot(built_contents):
    part, query = built_contents.senses_part, built_contents.query(TWO_SENSES)
    saved, found = part.draft(query, read=False), part.drafter().draft(query)
    assert [(one.uses, one.phrases) for one in saved.profiles] == [(one.uses, one.phrases) for one in found.profiles]
    assert np.vecdot(saved.centroids.directions, found.centroids.directions) == pytest.approx([1, 1], abs=1e-3)


def test_senses_outlive_the_loss_of_the_text(built_model, model_copy):
    (model_copy / "corpus-1" / "tokens.npy").unlink()
    with pytest.warns(ModelWarning, match="tokens.npy is missing"):
        model = polyseme.load(model_copy)
    sentences = [sentence_about(subject) for subject in ("fish", "music")]
    without, with_text = (
        dict(
            zip([s.label for s in one.senses(TWO_SENSES)], one.disambiguate_many(TWO_SENSES, sentences).T, strict=True)
        )
        for one in (model, built_model)
    )
    assert without.keys() == with_text.keys()
    np.testing.assert_allclose(list(without.values()), [with_text[label] for label in without], atol=1e-4)


def test_senses_by_an_earlier_method_are_named_until_a_refresh(model_copy, monkeypatch):
    monkeypatch.setattr(finder, "CLUSTERING_VERSION", finder.CLUSTERING_VERSION + 1)
    with pytest.warns(ModelWarning, match="senses by uses.*polyseme refresh"):
        polyseme.load(model_copy)


@pytest.mark.parametrize("query", ["welfare", "afford", "raise|raised"])
def test_counts_and_collocations_are_those_of_the_lines(example, query):
    uses, senses = example.uses(query), example.senses(query)
    assert len(senses) > 1
    assert [sense.count for sense in senses] == uses["sense"].value_counts().sort_index().tolist()
    for number, sense in enumerate(senses, start=1):
        own = uses[uses["sense"].eq(number).fillna(False)]
        for phrase in [phrase for phrase in sense.phrases if not phrase.before and len(phrase.after) == 1]:
            assert (
                own["after"].str.lower().str.match(rf"(?:'s)?(?:\s+|\s*-\s*){phrase.after[0]}(?!\.?\w)").sum()
                == phrase.uses
            )


@pytest.mark.parametrize(
    ("word", "first", "second"),
    [
        (
            "welfare",
            "to promote the general welfare and happiness of the people",
            "moving families from welfare to work",
        ),
        ("union", "the admission of new States into the Union", "arms talks with the Soviet Union"),
        ("interest", "the rate of interest on the public debt", "they take a deep interest in the subject"),
        ("power", "the power of Congress under the Constitution", "dams that generate electric power"),
        ("right", "the right of every citizen to vote", "let's pass it right now"),
    ],
)
def test_a_historians_meanings_stand_apart(example, word, first, second):
    assert len(set(example.disambiguate_many(word, [first, second]).argmax(axis=1))) == 2


def test_being_does_not_split_by_period(example):
    uses = example.uses("being").dropna(subset="sense")
    earlier = (uses["year"] < uses["year"].median()).groupby(uses["sense"]).agg(["mean", "size"])
    main = earlier[earlier["size"] > len(uses) / 5]
    assert len(main) and main["mean"].between(0.2, 0.8).all()


def test_a_label_holds_no_form_of_its_word(example):
    for word in ("raise", "draw", "afford"):
        labels = {part for sense in example.senses(word) for part in sense.label.split(", ")}
        assert labels and not labels & set(example.forms(word))
