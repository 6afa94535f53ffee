"""Finds a checkpoint's files in Hugging Face's cache, and downloads them."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from polyseme import progress
from polyseme.encoders.pretrained.checkpoint import ENGLISH, Checkpoint
from polyseme.errors import EncoderMissingError, PolysemeError

NOT_INSTALLED = (
    "This encoder needs PyTorch and transformers, which are not installed. In Polyseme's folder, run "
    '`python3 run.py pretrained`, or `pip install ".[pretrained]"`.'
)

# Only data is fetched: no Python file, and no pickle.
_OUR_FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_FILES = [*_OUR_FILES, "model*.safetensors", "model.safetensors.index.json", "vocab.*", "merges.txt"]
_FILES += ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"]


class Download(NamedTuple):
    """The `files` that are to be fetched for a checkpoint, each with the bytes that this machine lacks."""

    checkpoint: Checkpoint
    files: dict[str, int]

    @property
    def size(self) -> int:
        return sum(self.files.values())

    @property
    def size_in_words(self) -> str:
        return f"{self.size / 1e9:.1f} GB" if self.size >= 1e9 else f"{max(self.size / 1e6, 1):.0f} MB"

    def __str__(self) -> str:
        name = self.checkpoint.name
        return f"{name} must be downloaded once from Hugging Face ({self.size_in_words}). No text is sent."

    def fetch(self, display: progress.Display | None = None) -> None:
        from huggingface_hub import hf_hub_download

        (name, revision), done = (self.checkpoint.name, self.checkpoint.revision or None), 0
        with (display or progress.display)(f"Downloading {name} ({self.size_in_words})", self.size) as update:
            for file, size in self.files.items():
                with _asking_the_hub(self.checkpoint):
                    hf_hub_download(name, file, revision=revision, tqdm_class=_bar(update, done, size))
                done += size


def needed_download(checkpoint: Checkpoint) -> Download | None:
    """The hub is asked only if the files are not here."""
    check_installed(checkpoint)
    if located(checkpoint):
        return None
    from huggingface_hub import snapshot_download

    with _asking_the_hub(checkpoint):
        listed = snapshot_download(
            checkpoint.name,
            revision=checkpoint.revision or None,
            allow_patterns=_OUR_FILES if checkpoint.is_ours else _FILES,
            dry_run=True,
            tqdm_class=_bar(lambda done: None, 0, 0),
        )
    if lack := _lack([file.filename for file in listed]):
        raise PolysemeError(f"{checkpoint.name} has no {lack}.")
    # A file that another commit shares costs nothing, but must still be fetched to appear in this one.
    # The settings come last, so that a download which was cut short is never taken for a whole one.
    listed.sort(key=lambda file: file.filename == "config.json")
    return Download(checkpoint, {file.filename: (file.file_size or 0) if file.will_download else 0 for file in listed})


def check_installed(checkpoint: Checkpoint) -> None:
    if not (checkpoint.is_ours or all(map(find_spec, ("torch", "transformers")))):
        raise EncoderMissingError(NOT_INSTALLED)


def ask_user(download: Download) -> bool:
    """In a terminal or a notebook. The default encoder needs no consent, and where nobody can be asked it is no."""
    if download.checkpoint == ENGLISH:
        return True
    if not ("ipykernel" in sys.modules or (sys.stdin and sys.stdin.isatty())):
        return False
    try:
        return input(f"{download} Download it? [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, NotImplementedError):
        return False


def on_this_machine(
    checkpoint: Checkpoint, agree: Callable[[Download], bool] = ask_user, display: progress.Display | None = None
) -> Checkpoint:
    """The checkpoint with its folder and revision, after a download if one is needed."""
    if download := needed_download(checkpoint):
        if not agree(download):
            raise EncoderMissingError(f"{download} To agree, run {_command(checkpoint)}.")
        download.fetch(display)
    if not (found := located(checkpoint)):
        raise PolysemeError(f"{checkpoint.name} is no whole model: it needs config.json, weights and a tokenizer.")
    return found


def located(checkpoint: Checkpoint) -> Checkpoint | None:
    """With its folder and revision, if its files are on this machine."""
    if checkpoint.folder:
        return checkpoint
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(checkpoint.name, "config.json", revision=checkpoint.revision or None)
    if not isinstance(config, str) or _lack(os.listdir(folder := Path(config).parent)):  # noqa: PTH208
        return None
    return replace(checkpoint, revision=folder.name, folder=folder)


def _lack(names: list[str]) -> str:
    if not any(name.endswith(".safetensors") for name in names):
        return "model.safetensors, and other formats can run code"
    if not any(name == "tokenizer.json" or name.startswith("vocab.") for name in names):
        return "tokenizer.json, which says where each subword lies"
    return ""


def _command(checkpoint: Checkpoint) -> str:
    if checkpoint == ENGLISH:
        return "`polyseme download`"
    return f"`polyseme download {'@'.join(filter(None, [checkpoint.name, checkpoint.revision]))}`"


def _bar(update: progress.Update, before: int, size: int) -> Any:
    """A progress bar's class that draws nothing, and tells `update` of the bytes."""
    from tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            update(before + min(int(self.n), size))

    return Bar


@contextmanager
def _asking_the_hub(checkpoint: Checkpoint) -> Iterator[None]:
    """Over plain HTTP, since a download by Xet cannot be cancelled. A failure is told in one line."""
    import httpx2
    from huggingface_hub import constants
    from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    # A SOCKS proxy gives an ImportError, and a login page in place of JSON a ValueError.
    except (OSError, httpx2.HTTPError, ImportError, ValueError) as error:
        name, cause = checkpoint.name, error.__cause__ or error
        unknown = any(isinstance(one, RepositoryNotFoundError | RevisionNotFoundError) for one in (error, cause))
        if unknown and not checkpoint.is_ours:
            raise PolysemeError(f"The Hugging Face hub has no public model {name}, or not that revision.") from error
        reason = str(cause).strip().partition("\n")[0] or type(cause).__name__
        raise EncoderMissingError(
            f"{name} is not on this machine, and could not be downloaded from Hugging Face ({reason}). "
            f"Run {_command(checkpoint)} when you are online."
        ) from error
    finally:
        constants.HF_HUB_DISABLE_XET = before
