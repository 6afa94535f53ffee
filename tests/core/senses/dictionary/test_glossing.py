import dataclasses
import pickle

import pytest

import polyseme
from polyseme.errors import PolysemeError
from polyseme.senses.dictionary import sources
from polyseme.senses.dictionary.folding import folded
from pretrained import cut_off_the_hub

pytestmark = pytest.mark.filterwarnings("ignore:Changes to the demo")


@pytest.mark.parametrize(
    ("word", "said"),
    [("crane", ["lifts", "bird"]), ("mouse", ["rodent", "device"]), ("organ", ["animal", "music", "agency"])],
)
def test_a_homonyms_senses_get_their_definitions(demo, wordnet, word, said):
    glosses = [sense.gloss or "" for sense in demo.senses(word)]
    assert all(any(part in gloss for gloss in glosses) for part in said)
    assert not any(sense.definition for sense in demo.senses(word))


def test_python_the_language_is_not_in_the_dictionary_and_the_snake_is(demo, wordnet):
    language, snake = (
        demo.senses("python")[demo.disambiguate("python", sentence).argmax()]
        for sentence in ("I wrote the script in Python.", "A python swallowed the goat.")
    )
    assert (language.gloss, language.in_dictionary, language.explanation) == (None, False, "not in the dictionary")
    assert snake.in_dictionary and "boa" in snake.gloss


def test_senses_with_one_definition_fold_and_phrases_and_names_come_last(demo, wordnet):
    folds = folded(senses := demo.senses("bank"))
    assert sorted(place for fold in folds for place in fold.places) == list(range(len(senses)))
    assert len(folds[0].senses) > 1 and "financial" in folds[0].senses[0].gloss
    assert [fold.is_main for fold in folds] == sorted((fold.is_main for fold in folds), reverse=True)
    assert any(fold.senses[0].gloss.startswith("West Bank: ") for fold in folds if not fold.is_main)
    assert sum(fold.share for fold in folds) == pytest.approx(1)


def test_a_word_of_many_senses_has_six_main_meanings_at_most(demo, wordnet):
    folds = folded(demo.senses("charge"))
    assert [fold.is_main for fold in folds] == [True] * 6 + [False] * (len(folds) - 6) and len(folds) > 6


def test_a_pick_is_kept_regroups_the_cards_and_can_be_undone(wordnet):
    demo = polyseme.load()
    first, second = demo.senses("spring")[:2]
    assert first.gloss == second.gloss
    other = next(text for text in first.looked_up.offered if "leap" in text or "elastic" in text)
    demo.pick_gloss("spring", first, other)
    demo.pick_gloss("spring", second, "")
    picked = demo.senses("spring")
    assert [(one.gloss, one.definition, one.count) for one in picked[:2]] == [
        (other, "", first.count),
        (None, "", second.count),
    ]
    demo.rename("spring", first, "season")
    assert demo.senses("spring")[0].gloss == other
    with pytest.raises(PolysemeError, match="does not define"):
        demo.pick_gloss("spring", first, "words of my own")
    for _ in range(3):
        demo.undo("spring")
    assert [one.gloss for one in demo.senses("spring")[:2]] == [first.gloss] * 2


def test_without_wordnet_the_senses_and_tags_are_the_same(demo, wordnet, monkeypatch):
    def seen(model):
        tags = model.disambiguate("bank", "We sat on the bank of the river.").tolist()
        return [(one.id, one.label, one.count) for one in model.senses("bank")], tags

    before = seen(demo)
    monkeypatch.setattr(sources, "_packaged_folder", lambda: None)
    bare = polyseme.load()
    assert seen(bare) == before
    assert {(one.gloss, one.in_dictionary, one.explanation) for one in bare.senses("bank")} == {(None, None, "")}
    with pytest.raises(PolysemeError, match=r"polyseme\[dictionary\]"):
        bare.dictionary("bank")


def test_a_sense_is_pickled_with_its_gloss_and_without_the_encoder(demo, wordnet):
    content = pickle.dumps(sense := demo.senses("oak")[0])
    assert dataclasses.asdict(sense)["label"] == sense.label
    assert pickle.loads(content).gloss == sense.gloss is not None and len(content) < 50_000


def test_other_encoders_and_senses_by_topics_claim_nothing(demo, built_model):
    for sense in (demo.senses("java", by="topics")[0], built_model.senses(built_model.polysemous(1)["word"][0])[0]):
        assert (sense.gloss, sense.in_dictionary) == (None, None)


def test_definitions_come_once_the_encoder_has_been_downloaded(wordnet, monkeypatch, tmp_path):
    sense = polyseme.load().senses("oak")[0]
    with monkeypatch.context() as patch:
        cut_off_the_hub(patch, tmp_path)
        assert sense.gloss is None
    assert "tree" in sense.gloss
