"""Scores a model's Bi-RAE weights beside their rivals; or trains each change to the published form, and scores that.

    python benchmarks/birae_variants.py BENCHMARKS [--model DIR]
    python benchmarks/birae_variants.py BENCHMARKS [--model DIR] --train TEXT... [--max-words N]

BENCHMARKS holds the folders scws and wic. SCWS's odd pairs and WiC's training pairs are the ones tuned on.
"""

import argparse
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from polyseme.contents import Contents, open_contents
from polyseme.encoders.birae.encoder import BiRae
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import initial_weights
from polyseme_pipelines.birae.run import add_birae
from polyseme_pipelines.evaluation.pairs import tuned_rival
from polyseme_pipelines.evaluation.readers import read_scws, read_wic
from polyseme_pipelines.evaluation.statistics import Spearman, similarities
from polyseme_pipelines.evaluation.wic import answers
from polyseme_pipelines.reading import ReadOptions

COLUMNS = ("SCWS", "covered", "covered odd", "covered even", "same", "same odd", "same even", "WiC train", "WiC dev")
SHORT = Settings(passage=32, epochs=1)
BOTH = replace(SHORT, reconstruction=1e-3, substitutes=0)
CHANGES = {
    "Global start, fixed targets": replace(BOTH, predict=False, residual=False),
    "+ residual path": replace(BOTH, predict=False),
    "+ guessing the word": replace(BOTH, heads=0),
    "+ attention": BOTH,
    "+ substitutes": replace(BOTH, substitutes=Settings.substitutes),
    "− decoder": SHORT,
}


class Benchmarks:
    """Scored as by `polyseme evaluate`. The pairs are SCWS's, then WiC's training and development pairs."""

    def __init__(self, folder: Path, model: Contents) -> None:
        scws, train, dev = read_scws(folder / "scws"), *(read_wic(folder / "wic", part) for part in ("train", "dev"))
        vocabulary, pairs = model.trained.vocabulary, [*scws, *train, *dev]
        occurrences = [pair.first for pair in pairs] + [pair.second for pair in pairs]
        self.contexts = [occurrence.context(vocabulary.tokeniser) for occurrence in occurrences]
        self.in_scws = np.arange(len(pairs)) < len(scws)
        self.ratings = np.array([pair.rating for pair in scws])
        self.labels = np.array([pair.same_sense for pair in train + dev])
        self.training = np.arange(len(self.labels)) < len(train)
        words = vocabulary.ids(context.word for context in self.contexts).reshape(2, -1)
        self.known, words = words[0, ~self.in_scws] >= 0, words[:, self.in_scws]
        covered, odd = (words >= 0).all(0), np.array([pair.number % 2 == 1 for pair in scws])
        same = covered & (words[0] == words[1])
        self.parts = [odd | ~odd, covered, covered & odd, covered & ~odd, same, same & odd, same & ~odd]

    def score(self, scores: np.ndarray) -> dict[str, float]:
        """Of each pair's similarity."""
        scws, wic = scores[self.in_scws], scores[~self.in_scws]
        ranks = [Spearman(self.ratings[part], resamples=0)(scws[part]).value for part in self.parts]
        right = answers(wic, self.known, self.training, self.labels[self.training]) == self.labels
        accuracies = [100 * right[part].mean() for part in (self.training, ~self.training)]
        return dict(zip(COLUMNS, ranks + accuracies, strict=True))

    def report(self, name: str, scores: np.ndarray) -> None:
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in self.score(scores).values())} |", flush=True)

    def report_encoder(self, name: str, encoder: BiRae) -> None:
        self.report(name, similarities(encoder.vectors(self.contexts)))


def untrained(encoder: BiRae) -> BiRae:
    own_words = np.zeros((len(encoder.weights.get("rows", [])), encoder.dim))
    return BiRae(encoder.settings, encoder.weights | initial_weights(encoder.settings, own_words), encoder.trained)


def compare(benchmarks: Benchmarks, model: Contents) -> None:
    contexts, encoder = benchmarks.contexts, model.birae
    benchmarks.report("Global vectors", similarities(model.vectors(contexts, "global")))
    scws, scws_share = tuned_rival(model, contexts, lambda scores: benchmarks.score(scores)["covered odd"])
    wic, wic_share = tuned_rival(model, contexts, lambda scores: benchmarks.score(scores)["WiC train"])
    name = f"Global vector + the context words' mean, × {scws_share} on SCWS and × {wic_share} on WiC"
    benchmarks.report(name, np.where(benchmarks.in_scws, scws, wic))
    benchmarks.report_encoder("The encoder, untrained", untrained(encoder))
    bare = BiRae(replace(encoder.settings, substitutes=0), encoder.weights, model.trained)
    benchmarks.report_encoder("Bi-RAE without substitutes", bare)
    benchmarks.report_encoder("Bi-RAE", encoder)


def train_each(benchmarks: Benchmarks, model: Contents, inputs: list[Path], max_words: int) -> None:
    trained: dict[Settings, BiRae] = {}
    with tempfile.TemporaryDirectory() as folder:
        copy = open_contents(shutil.copytree(model.folder, Path(folder) / "model"))
        for name, settings in CHANGES.items():
            # The residual path and the substitutes change how weights are used, and not how they are trained.
            training, started = replace(settings, residual=True, substitutes=0), time.process_time()
            if training not in trained:
                part = add_birae(copy, inputs, ReadOptions(), training, max_words)
                trained[training] = BiRae.from_part(part, model.trained)
                name += f" ({time.process_time() - started:.0f} s)"
            benchmarks.report_encoder(name, BiRae(settings, trained[training].weights, model.trained))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmarks", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--train", type=Path, nargs="+")
    parser.add_argument("--max-words", type=int, default=600_000)
    arguments = parser.parse_args()
    loaded = open_contents(arguments.model)
    print(f"| | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    if arguments.train:
        train_each(Benchmarks(arguments.benchmarks, loaded), loaded, arguments.train, arguments.max_words)
    else:
        compare(Benchmarks(arguments.benchmarks, loaded), loaded)
