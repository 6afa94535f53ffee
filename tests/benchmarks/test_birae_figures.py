"""What the demo's Bi-RAE must reach on the real benchmarks, and that the paper's experiment scores the right words."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.evaluation.readers import read_scws
from polyseme_pipelines.evaluation.statistics import similarities

SCRIPTS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture(scope="module")
def figures(demo_contents, shared_data):
    script = runpy.run_path(str(SCRIPTS / "birae_variants.py"))
    benchmarks = script["Benchmarks"](shared_data / "benchmarks", demo_contents)
    vectors = {
        "global": demo_contents.vectors(benchmarks.contexts, "global"),
        "trained": demo_contents.vectors(benchmarks.contexts, "birae"),
        "untrained": script["untrained"](demo_contents.birae).vectors(benchmarks.contexts),
    }
    return {name: benchmarks.score(similarities(found)) for name, found in vectors.items()}


def test_it_beats_the_global_vectors_that_it_starts_from(figures):
    assert figures["trained"]["covered"] >= figures["global"]["covered"] + 1


@pytest.mark.parametrize(("column", "least"), [("same", 35), ("WiC dev", 58)])
def test_training_teaches_it_to_tell_a_words_uses_apart(figures, column, least):
    assert figures["trained"][column] >= max(least, figures["untrained"][column] + 2)


@pytest.mark.parametrize("every_word", [False, True])
def test_the_papers_experiment_trains_and_scores_the_marked_words(shared_data, every_word):
    scws, tokeniser = shared_data / "benchmarks" / "scws", Tokeniser()
    experiment = runpy.run_path(str(SCRIPTS / "birae_paper.py"))["Experiment"].read(scws, every_word)
    marked = [[tokeniser.fold(side.word) for side in (pair.first, pair.second)] for pair in read_scws(scws)]
    assert np.array(experiment.vocabulary)[experiment.pairs].tolist() == marked
    sentences = experiment.sentences
    if every_word:
        assert sentences.occurrences == len(sentences.words)
    else:
        assert (sentences.starts[:-1] + sentences.marked).tolist() == experiment.places.ravel().tolist()
