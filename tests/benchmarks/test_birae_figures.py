"""What the demo's Bi-RAE must reach on the real benchmarks, and that the paper's experiment scores the right words."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.evaluation.readers import read_scws
from polyseme_pipelines.evaluation.statistics import similarities

SCRIPTS = Path(__file__).parents[2] / "benchmarks"


def copy_lines(source, target, wanted):
    target.parent.mkdir(parents=True, exist_ok=True)
    lines = source.read_bytes().splitlines(keepends=True)
    target.write_bytes(b"".join(line for number, line in enumerate(lines) if wanted(number, line)))


@pytest.fixture(scope="module")
def figures(demo_contents, shared_data, tmp_path_factory):
    """WiC's training pairs only set a threshold, for which a fifth of them are enough."""
    whole, folder = shared_data / "benchmarks", tmp_path_factory.mktemp("benchmarks")
    for file in [*whole.glob("scws/*"), *whole.glob("wic/*/*")]:
        step = 5 if file.parent.name == "train" else 1
        copy_lines(file, folder / file.relative_to(whole), lambda number, _, step=step: number % step == 0)
    script = runpy.run_path(str(SCRIPTS / "birae_variants.py"))
    benchmarks = script["Benchmarks"](folder, demo_contents)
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
def test_the_papers_experiment_trains_and_scores_the_marked_words(shared_data, tmp_path, every_word):
    """On a tenth of the pairs, and on all those whose words are not plain letters."""
    whole, scws, tokeniser = shared_data / "benchmarks" / "scws" / "ratings.txt", tmp_path / "ratings.txt", Tokeniser()
    copy_lines(whole, scws, lambda number, line: number % 10 == 0 or not b"".join(line.split(b"\t")[1:4:2]).isalpha())
    experiment = runpy.run_path(str(SCRIPTS / "birae_paper.py"))["Experiment"].read(scws, every_word)
    marked = [[tokeniser.fold(side.word) for side in (pair.first, pair.second)] for pair in read_scws(scws)]
    assert np.array(experiment.vocabulary)[experiment.pairs].tolist() == marked
    sentences = experiment.sentences
    if every_word:
        assert sentences.occurrences == len(sentences.words)
    else:
        assert (sentences.starts[:-1] + sentences.marked).tolist() == experiment.places.ravel().tolist()
