"""Reads the text, trains with checkpoints, and adds the weights to the model."""

import hashlib
import heapq
import io
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

import numpy as np

from polyseme.contents import Contents
from polyseme.encoders.birae.batches import Sentences
from polyseme.encoders.birae.encoder import PART, BiRae, centred_vectors
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.trainer import Trainer
from polyseme.errors import PolysemeError, Setting
from polyseme.storage.folder import Part, replace_file
from polyseme.text.vocabulary import Vocabulary
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents
from polyseme_pipelines.running.progress import progress, say

SECONDS_BETWEEN_CHECKPOINTS = 30

_POINTS_IN_A_CURVE = 100

_CHECKPOINT = "birae-checkpoint.npz"

_GOLDEN_RATIO = (5**0.5 - 1) / 2


def add_birae(
    model: Contents, inputs: Sequence[Path], options: ReadOptions, settings: Settings, max_words: int
) -> Part:
    """Trains Bi-RAE on the inputs. The model changes only at the end, in one step."""
    # A folder that cannot be written should fail now, and not after the training.
    with tempfile.NamedTemporaryFile(dir=model.folder):
        pass
    sentences = _read_passages(inputs, options, model.trained.vocabulary, settings, max_words)
    rows, words = np.unique(sentences.words, return_inverse=True)
    centre = model.space.spaces.centres[-1]
    vectors = centred_vectors(model.trained, rows, centre)
    trainer = Trainer(settings, replace(sentences, words=words.astype(np.int32)), vectors)
    _train(trainer, checkpoint := model.folder / _CHECKPOINT, vectors)
    weights = trainer.weights() | {"centre": centre} | ({"rows": rows} if settings.own_words else {})
    parts = np.array_split(trainer.losses, min(_POINTS_IN_A_CURVE, trainer.steps))
    curve = [float(f"{part.mean():.5g}") for part in parts]
    part = BiRae(settings, weights, model.trained).to_part(words=len(words), epochs=trainer.epochs, curve=curve)
    model.save_part(PART, part)
    checkpoint.unlink(missing_ok=True)
    return part


def _train(trainer: Trainer, checkpoint: Path, vectors: np.ndarray) -> None:
    """Keeps the run's state in the `checkpoint`, which only the same text, global `vectors` and settings resume."""
    digest, sentences = hashlib.sha256(repr(trainer.settings).encode()), trainer.sentences
    for array in (sentences.words, sentences.starts, vectors):
        digest.update(array.tobytes())
    if checkpoint.exists():
        say(_resume(trainer, checkpoint, digest.hexdigest()))
    words = len(sentences.words)
    say(f"Training on {words:,} words; epochs: {trainer.epochs}. The same command resumes a stopped run.")
    with progress("Compiling") as update:
        trainer.compile(update)
    saved = time.monotonic()
    with progress("Training Bi-RAE", trainer.steps) as update:
        for _ in trainer.run():
            update(len(trainer.losses))
            if time.monotonic() - saved >= SECONDS_BETWEEN_CHECKPOINTS:
                np.savez(content := io.BytesIO(), allow_pickle=False, key=digest.hexdigest(), **trainer.state())
                replace_file(checkpoint, content.getvalue())
                saved = time.monotonic()


def _resume(trainer: Trainer, checkpoint: Path, key: str) -> str:
    """Restores the trainer if the checkpoint has this key, and returns what to tell the user."""
    try:
        with checkpoint.open("rb") as stream, np.load(stream, allow_pickle=False) as saved:
            if saved["key"] != key:
                return "The checkpoint is of other text or settings, so training starts afresh."
            trainer.restore(saved)
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return f"{checkpoint} is damaged, so training starts afresh."
    return f"Resuming after step {len(trainer.losses):,} of {trainer.steps:,}."


def _read_passages(
    inputs: Sequence[Path], options: ReadOptions, vocabulary: Vocabulary, settings: Settings, max_words: int
) -> Sentences:
    """The text's passages. From a text of over `max_words` known words, they are sampled evenly."""
    report = ReadReport()
    with progress("Reading") as update:

        def texts() -> Iterator[str]:
            for document in read_documents(inputs, options, report):
                update(report.bytes_read / max(report.bytes_total, 1))
                yield document.text

        found, total = sample_evenly(passages(texts(), vocabulary, settings), max_words)
    if (used := sum(map(len, found))) < total:
        sampled = f"{used:,} of the {total:,} known words are used, from all over the text; "
        say(sampled, Setting("max_words"), " raises that.")
    for message in report.messages():
        say(*message)
    if not found:
        raise PolysemeError("No sentence of the input has two words that the model knows.")
    return Sentences(np.concatenate(found), np.cumsum([0, *map(len, found)]))


def sample_evenly(passages: Iterable[np.ndarray], words: int) -> tuple[list[np.ndarray], int]:
    """The fewest passages that have so many words, in their order, and how many words all had. One pass is enough."""
    kept: list[tuple[float, int, np.ndarray]] = []
    held = total = 0
    for number, passage in enumerate(passages):
        total, held = total + len(passage), held + len(passage)
        # Those with the highest keys stay. Multiples of the golden ratio spread them more evenly than chance would.
        heapq.heappush(kept, (number * _GOLDEN_RATIO % 1, number, passage.copy()))
        while held - len(kept[0][2]) >= words:
            held -= len(heapq.heappop(kept)[2])
    return [passage for _, _, passage in sorted(kept, key=itemgetter(1))], total


def passages(texts: Iterable[str], vocabulary: Vocabulary, settings: Settings) -> Iterator[np.ndarray]:
    """Yields runs of word ids. Unknown words are left out, and so is a word with no known one beside it."""
    tokeniser = vocabulary.tokeniser
    for number, text in enumerate(texts):
        # Contexts come as lone sentences and as stretches of running text, so training alternates between the two.
        for run in [text] if settings.passage and number % 2 else tokeniser.sentences(text):
            ids = vocabulary.ids(tokeniser.words(run))
            ids = ids[ids >= 0].astype(np.int32)
            for start in range(0, len(ids) - 1, settings.longest):
                yield ids[start : start + settings.longest]
