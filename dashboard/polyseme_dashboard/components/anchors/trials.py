"""What is computed once for all visitors. Every cache is bounded, and none holds a name."""

from collections.abc import Hashable, Sequence

import pandas as pd
import streamlit as st

from polyseme.analysis.anchors.differences import changed_senses
from polyseme.analysis.anchors.meanings import meanings_table
from polyseme.analysis.anchors.strategy_comparison import Bench, Trial
from polyseme.analysis.anchors.words import Criterion, criterion_of
from polyseme.contents import Contents
from polyseme_dashboard import visitor


def bench(model: Contents, centre: bool) -> Bench:
    return _bench(visitor.cache_key(model), model, centre)


def criterion(model: Contents, trials: Sequence[Trial]) -> Criterion:
    tried = [(trial.strategy.name, trial.anchoring.centre) for trial in trials]
    return _criterion(visitor.cache_key(model), repr(tried), model, trials)


def differences(model: Contents, first: Trial, second: Trial) -> pd.DataFrame:
    return _differences(visitor.cache_key(model), repr((first.anchoring, second.anchoring)), model, first, second)


def meanings(model: Contents, trials: Sequence[Trial]) -> pd.DataFrame:
    return _meanings(visitor.cache_key(model), repr([trial.anchoring for trial in trials]), model, trials)


@st.cache_resource(max_entries=20, show_spinner="Looking up the anchors' senses…")
def _meanings(key: Hashable, tried: str, _model: Contents, _trials: Sequence[Trial]) -> pd.DataFrame:
    return meanings_table(_model, _trials)


@st.cache_resource(max_entries=4, show_spinner=False)
def _bench(key: Hashable, _model: Contents, centre: bool) -> Bench:
    return Bench(_model, centre)


@st.cache_resource(max_entries=20, show_spinner=False)
def _criterion(key: Hashable, tried: str, _model: Contents, _trials: Sequence[Trial]) -> Criterion:
    return criterion_of(_model, _trials)


@st.cache_resource(max_entries=100, show_spinner="Finding senses under both alignments…")
def _differences(key: Hashable, pair: str, _model: Contents, _first: Trial, _second: Trial) -> pd.DataFrame:
    return changed_senses(_model, _first, _second)
