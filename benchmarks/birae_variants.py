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
from scipy.stats import spearmanr

import polyseme
from polyseme.birae.encoder import PART, Encoder
from polyseme.birae.settings import Settings
from polyseme.birae.weights import initial_weights
from polyseme.evidence import gather_evidence
from polyseme.model import Model
from polyseme.storage.encoding import unit
from polyseme_pipelines.birae.run import add_birae
from polyseme_pipelines.corpus import ReadOptions
from polyseme_pipelines.evaluation.readers import read_scws, read_wic

COLUMNS = ("SCWS all", "covered", "odd", "even", "same-word", "odd", "even", "WiC train", "WiC dev")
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
    """`contexts` holds both of each pair: SCWS's, then WiC's training and development pairs."""

    def __init__(self, folder: Path, model: Model) -> None:
        scws, train, dev = read_scws(folder / "scws"), *(read_wic(folder / "wic", part) for part in ("train", "dev"))
        vocabulary = model.trained.vocabulary
        pairs = [*scws, *train, *dev]
        self.contexts = [side.context(vocabulary.tokeniser) for pair in pairs for side in (pair.first, pair.second)]
        self.bounds = [len(scws), len(scws) + len(train)]
        self.ratings = np.array([pair.rating for pair in scws])
        self.labels = [np.array([pair.same_sense for pair in part]) for part in (train, dev)]
        words = vocabulary.ids(context.word for context in self.contexts).reshape(-1, 2)[: len(scws)]
        covered, odd = (words >= 0).all(1), np.array([pair.number % 2 == 1 for pair in scws])
        same = covered & (words[:, 0] == words[:, 1])
        self.parts = [odd | ~odd, covered, covered & odd, covered & ~odd, same, same & odd, same & ~odd]

    def score(self, vectors: np.ndarray) -> list[float]:
        """In the order of COLUMNS. Rounding keeps equal cosines tied, and WiC's threshold is its train's best."""
        vectors = unit(vectors.astype(float))
        scws, train, dev = np.split((vectors[::2] * vectors[1::2]).sum(1).round(9), self.bounds)
        ranks = [spearmanr(scws[p], self.ratings[p]).statistic if np.ptp(scws[p]) else np.nan for p in self.parts]
        threshold = max(np.unique(train), key=lambda cut: np.mean((train >= cut) == self.labels[0]))
        right = [np.mean((part >= threshold) == labels) for part, labels in zip((train, dev), self.labels, strict=True)]
        return [100 * figure for figure in (*ranks, *right)]

    def report(self, name: str, vectors: np.ndarray) -> None:
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in self.score(vectors))} |", flush=True)


def compare(benchmarks: Benchmarks, model: Model) -> None:
    contexts, encoder = benchmarks.contexts, Encoder.from_part(model.added.get(PART), model.trained)
    plain = model.vectors(contexts, "global")
    benchmarks.report("Global vectors", plain)
    around = gather_evidence(model.space.spaces, contexts).surroundings * plain.any(1, keepdims=True)
    share = max(np.arange(1, 11) / 10, key=lambda share: benchmarks.score(plain + share * around)[2])
    benchmarks.report(f"Global vector + {share} of the context words' mean", plain + share * around)
    untrained = encoder.weights | initial_weights(
        encoder.settings, np.zeros((len(encoder.weights.get("rows", [])), encoder.dim))
    )
    benchmarks.report("The encoder, untrained", Encoder(encoder.settings, untrained, model.trained).vectors(contexts))
    bare = Encoder(replace(encoder.settings, substitutes=0), encoder.weights, model.trained)
    benchmarks.report("Bi-RAE without substitutes", bare.vectors(contexts))
    benchmarks.report("Bi-RAE", encoder.vectors(contexts))


def train_each(benchmarks: Benchmarks, model: Model, inputs: list[Path], max_words: int) -> None:
    trained: dict[Settings, Encoder] = {}
    with tempfile.TemporaryDirectory() as folder:
        copy = polyseme.load(shutil.copytree(model.folder, Path(folder) / "model"))
        for name, settings in CHANGES.items():
            # The residual path and the substitutes change how weights are used, and not how they are trained.
            training, started = replace(settings, residual=True, substitutes=0), time.process_time()
            if training not in trained:
                part = add_birae(copy, inputs, ReadOptions(), training, max_words)
                trained[training] = Encoder.from_part(part, model.trained)
                name += f" ({time.process_time() - started:.0f} s)"
            benchmarks.report(
                name, Encoder(settings, trained[training].weights, model.trained).vectors(benchmarks.contexts)
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("benchmarks", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--train", type=Path, nargs="+")
    parser.add_argument("--max-words", type=int, default=600_000)
    arguments = parser.parse_args()
    loaded = polyseme.load(arguments.model)
    print(f"| | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 1)}|")
    if arguments.train:
        train_each(Benchmarks(arguments.benchmarks, loaded), loaded, arguments.train, arguments.max_words)
    else:
        compare(Benchmarks(arguments.benchmarks, loaded), loaded)
