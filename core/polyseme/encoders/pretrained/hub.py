"""Finds a checkpoint's files in Hugging Face's cache, and downloads them once the user has agreed."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.encoders.pretrained.checkpoint import NOT_INSTALLED, Checkpoint, is_installed, weight_files
from polyseme.encoders.protocol import Progress
from polyseme.errors import PolysemeError

# Only data is fetched: no Python file, and no pickle.
_FILES = [
    "config.json",
    "model*.safetensors",
    "model.safetensors.index.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
]


class Download(NamedTuple):
    """The `files` of a checkpoint that are not yet on this machine, each with its size in bytes."""

    checkpoint: Checkpoint
    files: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.files.values())

    def __str__(self) -> str:
        size = f"{self.size / 1e9:.1f} GB" if self.size >= 1e9 else f"{max(self.size / 1e6, 1):.0f} MB"
        return f"{self.checkpoint.name} must be downloaded once from Hugging Face ({size}). No text is sent."

    def fetch(self, progress: Progress | None = None) -> None:
        """With no `progress`, the hub's own bars show it."""
        from huggingface_hub import hf_hub_download

        name, done = self.checkpoint.name, 0
        for file, size in self.files.items():
            bar = _bar(progress, done, self.size) if progress else None
            with _explaining(name):
                hf_hub_download(name, file, revision=self.checkpoint.revision or None, tqdm_class=bar)
            done += size


def needed_download(checkpoint: Checkpoint) -> Download | None:
    """The hub is asked only if the files are not here."""
    if not is_installed():
        raise PolysemeError(NOT_INSTALLED)
    if located(checkpoint):
        return None
    from huggingface_hub import snapshot_download

    with _explaining(checkpoint.name):
        listed = snapshot_download(
            checkpoint.name,
            revision=checkpoint.revision or None,
            allow_patterns=_FILES,
            dry_run=True,
            tqdm_class=_bar(lambda *_: None, 0, 0),
        )
    if not any(file.filename.endswith(".safetensors") for file in listed):
        raise PolysemeError(f"{checkpoint.name} has no model.safetensors, and other formats can run code.")
    # The settings come last, so that a download which was cut short is never taken for a whole one.
    wanted = [file for file in listed if file.will_download or file.filename == "config.json"]
    wanted.sort(key=lambda file: file.filename == "config.json")
    return Download(checkpoint, {file.filename: file.file_size or 0 for file in wanted})


def on_this_machine(checkpoint: Checkpoint, agree: Callable[[Download], bool]) -> Checkpoint:
    """The checkpoint with its folder and revision, after a download if one is needed."""
    if download := needed_download(checkpoint):
        if not agree(download):
            revision = f"@{checkpoint.revision}" if checkpoint.revision else ""
            raise PolysemeError(f"{download} To agree, run `polyseme download {checkpoint.name}{revision}`.")
        download.fetch()
    if not (found := located(checkpoint)):
        raise PolysemeError(f"{checkpoint.name} is no whole model: it needs config.json, weights and a tokenizer.")
    return found


def ask_user(download: Download) -> bool:
    """In a terminal or a notebook. Where nobody can be asked, the answer is no."""
    if not ("ipykernel" in sys.modules or (sys.stdin and sys.stdin.isatty())):
        return False
    try:
        return input(f"{download} Download it? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, NotImplementedError):
        return False


def located(checkpoint: Checkpoint) -> Checkpoint | None:
    """With its folder and revision, if its files are on this machine."""
    if checkpoint.folder:
        return checkpoint
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(checkpoint.name, "config.json", revision=checkpoint.revision or None)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    whole = weight_files(folder) and any([*folder.glob("tokenizer.json"), *folder.glob("vocab.*")])
    return replace(checkpoint, revision=folder.name, folder=folder) if whole else None


def _bar(progress: Progress, before: int, total: int) -> Any:
    """A progress bar's class that draws nothing, and tells `progress` of the bytes."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(before + int(self.n), total), total)

    return Bar


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError, RevisionNotFoundError

    try:
        yield
    except (OSError, httpx2.HTTPError, HFValidationError) as error:
        cause = error.__cause__ or error
        if any(isinstance(one, RepositoryNotFoundError | RevisionNotFoundError) for one in (error, cause)):
            raise PolysemeError(f"The Hugging Face hub has no public model {name}, or not that revision.") from error
        reason = str(cause).strip().partition("\n")[0] or type(cause).__name__
        raise PolysemeError(
            f"{name} is not on this machine, and could not be downloaded from Hugging Face ({reason}). "
            "Try again when online, or give a model's folder as the encoder."
        ) from error
