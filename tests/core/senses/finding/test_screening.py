"""A build reads only a few uses of a word with no sign of a split, and saves little of any but the clearest."""

import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import polyseme
from polyseme.contents import open_contents
from polyseme.errors import ModelWarning
from polyseme.senses.finding.finder import SCREENED_USES, prepared
from polyseme.senses.ranking import polysemy
from polyseme.text.query import Query


@pytest.fixture
def example(example_folder):
    return open_contents(example_folder)


def described(model, word):
    return [(sense.id, sense.label, sense.count, sense.support, sense.phrases) for sense in model.senses(word)]


def saved_words(model):
    return model.vocabulary.words[: len(model.by_uses.part.saved)]


def test_the_screen_keeps_the_splits_and_spares_most_uses_of_the_rest(example):
    counts, part = example.vocabulary.counts, example.by_uses.part
    words = example.vocabulary.spell(np.flatnonzero((counts > 400) & (counts < 800))[::3])
    screened = [part.finder(Query.of_word(word)) for word in words]
    split = [one for one in screened if replace(one, screening=False, saved_tree=None).is_split]
    assert len(split) > 20
    assert np.mean([one.is_split for one in split]) > 0.9
    stopped = [one for one in screened if not one.is_split and not one.shows_a_sign]
    assert len(stopped) > len(words) / 10
    assert all("sample" not in vars(one) and len(one._first_sample) <= SCREENED_USES for one in stopped)


def test_a_word_that_passes_the_screen_gets_the_senses_that_it_would_get_without_one(example):
    finder = replace(example.by_uses.part.finder(Query.of_word("interest")), saved_tree=None)
    full = replace(finder, screening=False)
    assert finder.is_split and len(finder._first_sample) < len(full._first_sample)
    np.testing.assert_array_equal(finder.sample.rows, full.sample.rows)
    np.testing.assert_array_equal(finder.groups.labels, full.groups.labels)


def test_words_taken_together_get_the_senses_that_each_gets_alone(example):
    words = example.vocabulary.words[20:3000:45]
    alone = [replace(example.by_uses.part.finder(Query.of_word(word)), saved_tree=None) for word in words]
    together = list(prepared(map(replace, alone)))
    assert [one.query.name for one in together] == words
    assert [one.is_split for one in together] == [one.is_split for one in alone]
    assert [one.groups.labels.tolist() for one in together if one.is_split] == [
        one.groups.labels.tolist() for one in alone if one.is_split
    ]
    assert 0 < sum(one.is_split for one in together) < len(words)


def test_a_split_words_hierarchy_is_the_builds_however_this_machine_would_grow_it(example, monkeypatch):
    monkeypatch.setattr(example.trained, "settings", replace(example.trained.settings, seed=1))
    part, regrown = example.by_uses.part, []
    for word in np.flatnonzero(example.ranking.sense_counts > 1):
        finder, saved = part.finder(Query.of_word(example.vocabulary.words[word])), part.saved[word].groups
        np.testing.assert_array_equal(finder.groups.sizes, saved.sizes)
        assert len(set(zip(finder.groups.labels, saved.labels, strict=True))) == saved.senses == finder.groups.senses
        regrown.append(np.array_equal(replace(finder, saved_tree=None).tree.clusters, finder.tree.clusters))
    assert len(regrown) > 5 and not any(regrown)


def test_a_build_reads_roughly_and_senses_that_were_saved_before_keep_their_exact_reader(example, demo_contents):
    assert example.by_uses.part.encoder.rough and not demo_contents.by_uses.part.encoder.rough


def test_the_ranking_and_each_words_own_senses_agree(example):
    words, counts = saved_words(example), example.ranking.sense_counts
    assert 1 in counts[: len(words)] and counts.max() > 1
    assert [len(example.senses(word)) for word in words] == counts[: len(words)].tolist()


def test_a_word_that_the_build_only_sketched_is_described_when_asked_as_it_was_ranked(example_folder, example):
    part, model = example.by_uses.part, polyseme.load(example_folder)
    sketched = [word for word in np.flatnonzero(example.ranking.sense_counts > 1) if part.saved[word].sketch]
    assert len(sketched) > 5
    for number in sketched:
        word, sketch = example.vocabulary.words[number], part.saved[number]
        found = part.found(Query.of_word(word))
        assert not found.sketch and not any(one.phrases for one in sketch.profiles)
        assert found.profiles[0].phrases and found.profiles[0].documents
        assert sorted((one.support, one.capitalised, one.topics.argmax()) for one in found.profiles) == sorted(
            (one.support, one.capitalised, one.topics.argmax()) for one in sketch.profiles
        )
        senses = model.senses(word)
        assert polysemy([sense.support for sense in senses]) == pytest.approx(example.ranking.scores[number], abs=2e-3)
        if not senses[0].estimated:
            assert [sense.count for sense in senses] == model.uses(word)["sense"].value_counts().sort_index().tolist()


def test_a_sketch_still_tags_and_has_labels_once_the_text_is_lost(example_folder, example, tmp_path):
    saved = example.by_uses.part.saved
    word = next(word for number, word in enumerate(saved_words(example)) if saved[number].sketch)
    shutil.copytree(example_folder, tmp_path / "model", ignore=shutil.ignore_patterns("tokens.npy"))
    with pytest.warns(ModelWarning, match="tokens.npy is missing"):
        textless = polyseme.load(tmp_path / "model")
    whole, sentence = polyseme.load(example_folder), f"The {word} of the people is at stake."
    assert {sense.id for sense in textless.senses(word) if sense.label} == {sense.id for sense in whole.senses(word)}
    np.testing.assert_allclose(*(np.sort(one.disambiguate(word, sentence)) for one in (textless, whole)))


def test_a_word_left_whole_is_described_when_asked_whatever_was_asked_before(example_folder, example):
    saved = example.by_uses.part.saved
    whole = [word for number, word in enumerate(saved_words(example)) if saved.left_whole(number)][-6:]
    before = polyseme.load(example_folder).polysemous(1000)
    one, other = polyseme.load(example_folder), polyseme.load(example_folder)
    answers = {word: described(one, word) for word in whole}
    assert answers == {word: described(other, word) for word in reversed(whole)}
    assert len(answers) == 6 and all(len(senses) == 1 and senses[0][-1] for senses in answers.values())
    assert one.polysemous(1000).equals(before)


def test_asking_about_a_word_that_was_not_saved_imports_no_numba(example_folder):
    script = (
        "import sys, polyseme; model = polyseme.load(sys.argv[1]); model.senses('liberal'); model.uses('bank');"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, example_folder], check=True)
