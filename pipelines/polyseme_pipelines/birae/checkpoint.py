"""A run's state in one file, which only the same text, vectors and settings resume."""

import hashlib
import io
import zipfile
from pathlib import Path

import numpy as np

from polyseme.encoders.birae.trainer import Trainer
from polyseme.storage.folder import replace_file
from polyseme_pipelines.running.progress import say

FILE = "birae-checkpoint.npz"


class SavedRun:
    def __init__(self, folder: Path, trainer: Trainer, global_vectors: np.ndarray) -> None:
        self.file, self._trainer = folder / FILE, trainer
        digest = hashlib.sha256(repr(trainer.settings).encode())
        for array in (trainer.sentences.words, trainer.sentences.starts, global_vectors):
            digest.update(array.tobytes())
        self._key = digest.hexdigest()

    def resume(self) -> None:
        if not self.file.exists():
            return
        try:
            with self.file.open("rb") as stream, np.load(stream, allow_pickle=False) as saved:
                if saved["key"] != self._key:
                    say("The checkpoint is of other text or settings, so training starts afresh.")
                    return
                self._trainer.restore(saved)
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
            say(f"{self.file} is damaged, so training starts afresh.")
        else:
            say(f"Resuming after step {len(self._trainer.losses):,} of {self._trainer.steps:,}.")

    def save(self) -> None:
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, key=self._key, **self._trainer.state())
        replace_file(self.file, content.getvalue())
