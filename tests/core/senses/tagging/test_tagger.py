"""The tagger and its centroids, on readings whose meanings are known."""

import numpy as np
import pytest

from polyseme.maths.vectors import unit
from polyseme.senses.describing.profiles import Profile
from polyseme.senses.drafts.draft import Draft
from polyseme.senses.drafts.saved import SavedDrafts, pack
from polyseme.senses.tagging import tagger
from polyseme.senses.tagging.centroids import Centroids
from polyseme.senses.tagging.tagger import NOISE, Tagger, centred, kernel

WIDTH = 256
DIRECTIONS = unit(np.random.default_rng(0).normal(size=(6, WIDTH)))


def uses_of(meanings, seed=1):
    noise = np.random.default_rng(seed).normal(size=(len(meanings), WIDTH)) / 24
    return unit(DIRECTIONS[-1] + DIRECTIONS[meanings] + noise).astype(np.float32)


MEANINGS = np.arange(120) % 3
CENTROIDS = Centroids.of(LINES := uses_of(MEANINGS), MEANINGS)
DRAFTED = Tagger.drafted("abc", CENTROIDS)


def tags(tagger, readings):
    return [tagger.senses[row.argmax()] if row.any() else "" for row in tagger.probabilities(readings)]


def test_answers_give_the_mean_of_a_naive_gaussian_process(monkeypatch):
    monkeypatch.setattr(tagger, "_FIRM", np.inf)
    answers, centre = np.random.default_rng(0).integers(0, 3, 20), LINES.mean(axis=0)
    known, others = (centred(some, centre) for some in (np.vstack([CENTROIDS.means, LINES[:20]]), LINES[20:]))
    spread = np.mean([LINES[n == MEANINGS].var(axis=0).sum() for n in range(3)]) / LINES.var(axis=0).sum()
    spread /= tagger._BESIDE_A_DRAFT
    errors = np.vstack([np.zeros((3, 3)), np.eye(3)[answers] - DRAFTED.scores(LINES[:20])])
    weights = np.linalg.inv(kernel(known, known, spread) + NOISE * np.eye(23)) @ errors
    corrected = DRAFTED.corrected(LINES[:20], ["abc"[answer] for answer in answers], centre)
    expected = DRAFTED.scores(LINES[20:]) + kernel(others, known, spread) @ weights
    np.testing.assert_allclose(corrected.scores(LINES[20:]), expected, atol=1e-4)


def test_a_use_with_no_context_gets_no_sense_unless_there_is_only_one():
    nothing = np.zeros((1, WIDTH), np.float32)
    assert (tags(DRAFTED, nothing), tags(Tagger.drafted("a", None), nothing)) == ([""], ["a"])


def test_definitions_share_out_only_the_lines_of_senses_that_go():
    glosses = {"x": DIRECTIONS[1], "y": DIRECTIONS[2], "z": DIRECTIONS[0]}
    assert tags(DRAFTED.defined(set("axyz"), glosses, LINES), LINES[:3]) == ["a", "x", "y"]
    assert tags(DRAFTED.defined(set("axyz"), {}, LINES), LINES[:3]) == ["a", "", ""]


@pytest.mark.parametrize("small", [False, True])
def test_saved_centroids_tag_alike_and_refuse_a_stranger(small):
    draft = Draft(CENTROIDS, [Profile(40, 1.0, 0.0, np.ones(1), [], [])] * 3, 1.0, [[0], [1], [2]])
    saved = SavedDrafts(pack([None, draft], WIDTH, 1, small=small), WIDTH)
    centroids, new = saved.get(1).centroids, uses_of(meanings := np.arange(200) % 4, seed=2)
    assert saved.get(0) is None
    assert centroids.scores(new).argmax(axis=1)[meanings < 3].tolist() == meanings[meanings < 3].tolist()
    assert np.vecdot(centroids.directions, CENTROIDS.directions) == pytest.approx(1, abs=0.002)
    assert ((centroids.familiarity(new, new[:0]) > 0.5) == (meanings < 3)).all()
    assert centroids.familiarity(new[3:4], new[3:4])[0] > 0.5
