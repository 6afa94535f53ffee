"""The Bi-RAE paper's experiment: train on SCWS's own contexts from a random start, and score SCWS after each epoch.

    python benchmarks/birae_paper.py SCWS --dim 50 --epochs 100 [--minutes 60] [--every-word] [--reading NAME]
    python benchmarks/birae_paper.py SCWS --dim 50 --baselines

Prints a line of JSON for each epoch, and stops early if another would not fit into the minutes.
Scores are Spearman × 100 on [all, different-word, same-word] pairs.
"""

import argparse
import json
import time
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr

from polyseme.encoders.birae.batches import Sentences
from polyseme.encoders.birae.settings import PAPER
from polyseme.encoders.birae.trainer import Trainer
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.evaluation.readers import read_scws

READINGS: dict[str, dict[str, bool]] = {
    "plain": {},
    "each-parent": {"unfold_each_parent": True},
    "step-weights": {"step_weights": True},
    "fixed-words": {"train_words": False},
    "trained-sense": {"evolve": False},
}


@dataclass(frozen=True)
class Experiment:
    """`places` holds the index in `sentences.words` of each pair's first and second marked word."""

    sentences: Sentences
    vocabulary: list[str]
    places: np.ndarray
    ratings: np.ndarray

    @classmethod
    def read(cls, path: Path, every_word: bool) -> "Experiment":
        tokeniser, pairs = Tokeniser(), read_scws(path)
        ids: dict[str, int] = {}
        sentences, positions, places, total = [], [], [], 0
        for occurrence in (occurrence for pair in pairs for occurrence in (pair.first, pair.second)):
            context = occurrence.context(tokeniser)
            # A one-token stand-in keeps a hyphenated marked word whole.
            text = f"{occurrence.before} {occurrence.word[0]}x {occurrence.after}"
            start, (place,) = 0, context.positions
            for sentence in tokeniser.sentences(text):
                end = start + len(tokeniser.words(sentence))
                if start <= place < end:
                    positions.append(place - start)
                    places.append(total + place - start)
                if start <= place < end or (every_word and start < end):
                    sentences.append([ids.setdefault(word, len(ids)) for word in context.words[start:end]])
                    total += end - start
                start = end
        corpus = Sentences.of(sentences, None if every_word else positions)
        return cls(corpus, list(ids), np.reshape(places, (-1, 2)), np.array([pair.rating for pair in pairs]))

    @property
    def pairs(self) -> np.ndarray:
        return self.sentences.words[self.places]

    def score(self, vectors: np.ndarray) -> list[float | None]:
        """Of the dot products of (pairs, 2, d) vectors. Rounding keeps equal cosines tied."""
        similarities = (vectors[:, 0] * vectors[:, 1]).sum(-1).round(12)
        same = self.pairs[:, 0] == self.pairs[:, 1]
        return [
            round(100 * spearmanr(similarities[part], self.ratings[part]).statistic, 1)
            if np.ptp(similarities[part])
            else None
            for part in (same | ~same, ~same, same)
        ]


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(float)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30)


def mean_cosine(vectors: np.ndarray) -> float:
    """Between two of the vectors drawn at random: 1 once they have collapsed to one direction."""
    return round(float(np.square(unit(vectors).mean(0)).sum()), 4)


def report(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def train(experiment: Experiment, dim: int, epochs: int, minutes: float, reading: str) -> None:
    started = time.monotonic()
    sentences, pairs = experiment.sentences, experiment.pairs
    settings = replace(PAPER, dim=dim, epochs=epochs, **READINGS[reading])  # type: ignore[arg-type]
    if sentences.marked is not None:
        settings = replace(settings, batch=128)
    trainer = Trainer(settings, sentences, np.zeros((len(experiment.vocabulary), dim)))
    steps = trainer.run()
    codes = np.zeros((len(sentences.words), dim), np.float32)
    for epoch in range(1, epochs + 1):
        total, epoch_started = 0.0, time.monotonic()
        for step in islice(steps, trainer.steps_per_epoch):
            codes[step.places] = step.codes
            total += step.loss * len(step.places)
        trained = np.flatnonzero(np.isin(sentences.words, pairs) & codes.any(1))
        sums = np.zeros((len(experiment.vocabulary), dim))
        np.add.at(sums, sentences.words[trained], unit(codes[trained]))
        counts = np.bincount(sentences.words[trained], minlength=len(sums))
        weights = trainer.weights()
        final = weights["senses" if settings.evolve else "words"]
        report(
            epoch=epoch,
            seconds=round(time.monotonic() - started),
            loss=round(total / sentences.occurrences, 5),
            globalsim=experiment.score(unit(final[pairs])),
            avgsim=experiment.score(sums[pairs] / counts[pairs][..., None]),
            occurrence=experiment.score(unit(codes[experiment.places])),
            input_vectors=experiment.score(unit(weights["words"][pairs])),
            evolved_cosine=mean_cosine(final[np.unique(pairs)]),
            word_spread=round(float(np.sqrt(weights["words"][sentences.words[::16]].var(0).mean())), 5),
        )
        now = time.monotonic()
        if (now - started) + (now - epoch_started) > 60 * minutes:
            break


def baselines(experiment: Experiment, dim: int) -> None:
    from gensim.models import Word2Vec

    sentences = experiment.sentences
    for seed in range(5):
        vectors = np.random.default_rng(seed).uniform(-1, 1, (len(experiment.vocabulary), dim))
        report(baseline="random", seed=seed, globalsim=experiment.score(unit(vectors[experiment.pairs])))
    text = [sentence.tolist() for sentence in np.split(sentences.words, sentences.starts[1:-1])]
    for epochs in (5, 100):
        model = Word2Vec(text, vector_size=dim, min_count=1, epochs=epochs, workers=1, seed=0)
        vectors = np.array([[model.wv.get_vector(word) for word in pair] for pair in experiment.pairs.tolist()])
        report(baseline="word2vec", epochs=epochs, globalsim=experiment.score(unit(vectors)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scws", type=Path)
    parser.add_argument("--dim", type=int, default=50)
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--every-word", action="store_true")
    parser.add_argument("--reading", choices=READINGS, default="plain")
    parser.add_argument("--baselines", action="store_true")
    arguments = parser.parse_args()
    experiment = Experiment.read(arguments.scws, arguments.every_word or arguments.baselines)
    if arguments.baselines:
        baselines(experiment, arguments.dim)
    else:
        train(experiment, arguments.dim, arguments.epochs, arguments.minutes, arguments.reading)
