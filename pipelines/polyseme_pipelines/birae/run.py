"""Reads the text, trains with checkpoints, and adds the weights to the model."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from polyseme.contents import Contents
from polyseme.encoders.birae.encoder import PART, BiRae, centred_vectors
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.trainer import Trainer
from polyseme.storage.folder import Part
from polyseme_pipelines.birae.checkpoint import SavedRun
from polyseme_pipelines.birae.passages import read_passages
from polyseme_pipelines.reading import ReadOptions
from polyseme_pipelines.running.progress import progress, say

SECONDS_BETWEEN_CHECKPOINTS = 30

_POINTS_IN_A_CURVE = 100


def add_birae(
    model: Contents, inputs: Sequence[Path], options: ReadOptions, settings: Settings, max_words: int
) -> Part:
    """The model changes only at the end, in one step."""
    # A folder that cannot be written should fail now, and not after the training.
    with tempfile.NamedTemporaryFile(dir=model.folder):
        pass
    sentences = read_passages(inputs, options, model.trained.vocabulary, settings, max_words)
    rows, words = np.unique(sentences.words, return_inverse=True)
    centre = model.space.spaces.centres[-1]
    vectors = centred_vectors(model.trained, rows, centre)
    trainer = Trainer(settings, replace(sentences, words=words.astype(np.int32)), vectors)
    checkpoint = SavedRun(model.folder, trainer, vectors)
    checkpoint.resume()
    say(f"Training on {len(words):,} words; epochs: {trainer.epochs}. The same command resumes a stopped run.")
    _train(trainer, checkpoint)
    weights = trainer.weights() | {"centre": centre} | ({"rows": rows} if settings.own_words else {})
    parts = np.array_split(trainer.losses, min(_POINTS_IN_A_CURVE, trainer.steps))
    curve = [float(f"{part.mean():.5g}") for part in parts]
    part = BiRae(settings, weights, model.trained).to_part(words=len(words), epochs=trainer.epochs, curve=curve)
    model.save_part(PART, part)
    checkpoint.file.unlink(missing_ok=True)
    return part


def _train(trainer: Trainer, checkpoint: SavedRun) -> None:
    with progress("Compiling") as update:
        trainer.compile(update)
    saved = time.monotonic()
    with progress("Training Bi-RAE", trainer.steps) as update:
        for _ in trainer.run():
            update(len(trainer.losses))
            if time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
                checkpoint.save()
                saved = time.monotonic()
