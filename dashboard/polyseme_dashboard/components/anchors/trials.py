"""Alignments and their scores, computed once for all visitors. Every cache is bounded, and none holds a name."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import streamlit as st

from polyseme.alignment.aligning import UnifiedSpace, align, no_rotations
from polyseme.alignment.anchoring import Anchoring, Strategy
from polyseme.alignment.quality import Curve, HeldOutTest, Quality, curve_counts
from polyseme.analysis.alignment_differences import sense_differences, words_to_compare
from polyseme.analysis.densities import Densities, similarity_densities
from polyseme.model import Model
from polyseme.spaces.vectors import Spaces, open_spaces
from polyseme_dashboard import visitor

RANDOM_DRAWS = 5


class Trial(NamedTuple):
    space: UnifiedSpace
    quality: Quality


Trials = dict[Strategy, Trial]


def held_out_test(centre: bool) -> HeldOutTest:
    saved = visitor.saved_model()
    return _test(_key(centre), saved, centre)


def trial(anchoring: Anchoring) -> Trial:
    return _trial(_key(anchoring), visitor.saved_model(), anchoring)


def unaligned_quality(centre: bool) -> Quality:
    return _unaligned(_key(centre), held_out_test(centre))


def curve(anchoring: Anchoring) -> Curve:
    any_count = replace(anchoring, count=1)
    return _curve(_key(any_count), visitor.saved_model(), any_count)


def random_draws(centre: bool) -> list[Curve]:
    return [curve(Anchoring("random", centre=centre, seed=seed)) for seed in range(RANDOM_DRAWS)]


def densities(spaces: Spaces, word: int) -> Densities | None:
    return _densities(_key(bool(spaces.centres.any()), word), spaces, word)


def differences(first: UnifiedSpace, second: UnifiedSpace) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the words compared, and how much each one's senses differ."""
    return _differences(_key(first.anchoring, second.anchoring), visitor.saved_model(), first, second)


def _key(*settings: object) -> Hashable:
    saved = visitor.saved_model()
    return repr((visitor.cache_key(saved), saved.monosemous is None, settings))


@st.cache_resource(max_entries=4, show_spinner=False)
def _test(key: Hashable, _model: Model, _centre: bool) -> HeldOutTest:
    as_saved = _centre == _model.space.anchoring.centre
    return HeldOutTest(_model.space.spaces if as_saved else open_spaces(_model.trained, _centre))


@st.cache_resource(max_entries=20, show_spinner=False)
def _trial(key: Hashable, _model: Model, _anchoring: Anchoring) -> Trial:
    test = held_out_test(_anchoring.centre)
    space = _model.space if _anchoring == _model.space.anchoring else align(test.spaces, _anchoring, _model.monosemous)
    return Trial(space, test.score(space.rotations))


@st.cache_resource(max_entries=4, show_spinner=False)
def _unaligned(key: Hashable, _test: HeldOutTest) -> Quality:
    return _test.score(no_rotations(_test.spaces))


@st.cache_resource(max_entries=200, show_spinner=False)
def _curve(key: Hashable, _model: Model, _anchoring: Anchoring) -> Curve:
    test = held_out_test(_anchoring.centre)
    return test.curve(_anchoring, curve_counts(test.spaces), _model.monosemous)


@st.cache_resource(max_entries=100, show_spinner=False)
def _densities(key: Hashable, _spaces: Spaces, _word: int) -> Densities | None:
    return similarity_densities(_spaces, _word)


@st.cache_resource(max_entries=100, show_spinner="Finding senses under both alignments…")
def _differences(
    key: Hashable, _model: Model, _first: UnifiedSpace, _second: UnifiedSpace
) -> tuple[np.ndarray, np.ndarray]:
    words = words_to_compare(_model.space, _model.derived.ranking)
    return words, sense_differences(_first, _second, words)
