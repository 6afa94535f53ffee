from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ortho_group
from sklearn.metrics.cluster import pair_confusion_matrix

import altered
import generated
from polyseme.alignment.aligning import align, anchor_words, no_rotations
from polyseme.alignment.anchoring import Anchoring, rank_candidates
from polyseme.alignment.quality import HeldOutTest
from polyseme.alignment.strategies import NAMES
from polyseme.analysis.anchors.differences import (
    disagreement,
    project_side_by_side,
    sense_differences,
    words_to_compare,
)
from polyseme.analysis.anchors.projection import project_words
from polyseme.analysis.anchors.strategy_comparison import Bench
from polyseme.analysis.anchors.words import overlap_table, taken_by
from polyseme.analysis.method.walkthrough import neighbours_in_global_space, some_topic_spaces
from polyseme.analysis.topics.topic_views import view_by_topic
from polyseme.errors import PolysemeError
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces


def spaces_with(folder, **arrays):
    part = altered.trained_part(folder)
    return open_spaces(Trained(replace(part, arrays=part.arrays | arrays)), centre=False)


def test_quality_equals_a_word_by_word_count(built_contents):
    space, trained = built_contents.space, built_contents.trained
    quality, everything = HeldOutTest(space.spaces).score(space.rotations), space.spaces.global_vectors(slice(None))
    for column, word in enumerate(trained.held_out):
        cosines = space.vectors(trained.pairs_of(word)) @ everything.T
        assert quality.hits[:, column].tolist() == (cosines.argmax(axis=1) == word).tolist()
        np.testing.assert_allclose(quality.cosines[:, column], cosines[:, word], atol=1e-3)
    assert 0 < quality.accuracy < 1


@pytest.mark.parametrize("strategy", NAMES)
def test_every_strategy_recovers_known_rotations(built_contents, strategy):
    trained = built_contents.trained
    turns = ortho_group.rvs(trained.settings.dim, trained.settings.topics, 0).astype(np.float32)
    whole = np.random.default_rng(0).normal(size=trained.stored_global_vectors.shape).astype(np.float32)
    turned = np.einsum("pd,ped->pe", whole[trained.pair_words], turns[trained.pair_topics])
    spaces = spaces_with(built_contents.folder, global_vectors=whole, topic_vectors=turned)
    anchoring = Anchoring(strategy, 48, centre=False, words=tuple(trained.vocabulary.words))
    space = align(spaces, anchoring, np.ones(len(whole), bool))
    np.testing.assert_allclose(space.rotations, turns, atol=1e-4)
    assert HeldOutTest(spaces).score(space.rotations).accuracy == 1
    assert HeldOutTest(spaces).score(no_rotations(spaces)).accuracy < 0.1


def test_a_model_with_no_held_out_words_says_so(built_folder):
    with pytest.raises(PolysemeError, match="Too few words occur in every topic"):
        HeldOutTest(spaces_with(built_folder, held_out=np.zeros(0, int)))


@pytest.mark.parametrize("strategy", NAMES)
def test_a_model_with_no_topic_spaces_needs_no_anchors(built_folder, strategy):
    arrays = altered.trained_part(built_folder).arrays
    none = {name: array[:0] for name, array in arrays.items() if name.startswith("pair_")}
    spaces = spaces_with(built_folder, **none | {"pair_offsets": 0 * arrays["pair_offsets"]})
    space = align(spaces, Anchoring(strategy, 1, words=("a",)))
    assert (len(space.anchors), len(anchor_words(space)[0])) == (0, 0)
    np.testing.assert_array_equal(space.rotations, no_rotations(spaces))
    assert len(spaces.criterion) == len(spaces.trained.shared_words)
    with pytest.raises(PolysemeError, match="no topic spaces"):
        HeldOutTest(spaces)


def test_lists_cuts_and_overlaps(built_contents):
    trials = [Bench(built_contents, centre=True).trial(Anchoring("paper", count)) for count in (30, 120)]
    few = trials[0].space
    candidates, (words, topics) = rank_candidates(few.spaces, few.spaces.criterion), anchor_words(few)
    assert set(words) == set(candidates.words[candidates.distances <= candidates.cut(30)])
    assert topics.tolist() == [len(built_contents.trained.topics)] * 30
    assert overlap_table(trials).to_numpy().tolist() == [[1, 1], [0.25, 1]]
    own = [set(taken.own) for taken in taken_by(built_contents, trials)]
    assert own == [set(), set(built_contents.vocabulary.spell(candidates.words[30:120]))]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 9)), min_size=2, max_size=8))
def test_disagreement_counts_pairs_of_uses(points):
    first, second, uses = np.array(points).T
    pairs = pair_confusion_matrix(np.repeat(first, uses), np.repeat(second, uses))
    assert disagreement(first, second, uses) == pytest.approx((pairs[0, 1] + pairs[1, 0]) / uses.sum() ** 2)


def test_senses_differ_only_between_different_alignments(built_contents):
    space = built_contents.space
    words, unaligned = words_to_compare(built_contents), no_rotations(space.spaces)
    assert built_contents.trained.vocabulary.id(generated.TWO_SENSES) in words
    assert not sense_differences(space, space, words).any()
    assert sense_differences(space, replace(space, rotations=unaligned), words).any()


def test_turning_the_pictures_to_face_alike_keeps_their_areas(built_contents):
    spaces = [built_contents.space, built_contents.realigned(Anchoring("random", 30)).space]
    words = built_contents.trained.shared_words[:3].tolist()
    before, after = project_side_by_side(spaces, words)
    plain = [project_words(spaces[0], words, aligned=False), *(project_words(space, words) for space in spaces)]
    for turned, unturned in zip([before, *after], plain, strict=True):
        assert turned.ellipse(words[0]).area == pytest.approx(unturned.ellipse(words[0]).area)


def test_neighbours_inside_a_topic_show_the_sense_there(built_contents):
    word, spaces, vocabulary = generated.TWO_SENSES, built_contents.space.spaces, built_contents.vocabulary
    leading = some_topic_spaces(built_contents, word, view_by_topic(built_contents, word), 2, 3)
    assert {other[:4] for *_, neighbours in leading for other in neighbours} == {"fish", "musi"}
    nearest = spaces.neighbours(spaces.global_vectors(vocabulary.id(word))[None], 5)[0, 1:]
    assert [one.word for one in neighbours_in_global_space(built_contents, word, 4)] == vocabulary.spell(nearest)
