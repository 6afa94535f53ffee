"""The folder in which the dashboard keeps its models."""

import os
import re
import shutil
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme.storage.folder import MANIFEST
from polyseme_pipelines.reading.folders import WORK_SUFFIX

MAX_NAME_LENGTH = 60

_DELETED = ".deleted-"


def list_models(models: Path) -> list[Path]:
    return sorted(file.parent for file in models.glob(f"[!.]*/{MANIFEST}"))


def last_saved(folder: Path) -> int:
    """When any part of the model was last saved, or 0 if there is no model."""
    try:
        return (folder / MANIFEST).stat().st_mtime_ns
    except OSError:
        return 0


def check_name(name: str) -> None:
    if not name[:1].isalnum() or not name.isprintable() or re.search(r'[/\\<>:"|?*]|\.$', name):
        raise PolysemeError(
            'A name starts with a letter or digit, holds none of / \\ < > : " | ? *, and ends in no dot.'
        )
    if len(name) > MAX_NAME_LENGTH or name.endswith(WORK_SUFFIX):
        raise PolysemeError(f"A name has at most {MAX_NAME_LENGTH} characters, and does not end in {WORK_SUFFIX}.")


def check_free(models: Path, name: str) -> None:
    check_name(name)
    if (models / name).exists() or (models / (name + WORK_SUFFIX)).exists():
        raise PolysemeError(f"The name {name} is taken; choose another.")


def move_model(folder: Path, name: str) -> Path:
    try:
        return folder.rename(folder.with_name(name))
    except OSError as error:
        cause = f"{error.strerror}. Close any program that is using it"
        raise PolysemeError(f"{folder.name} was left as it is: {cause}.") from error


def remove_model(folder: Path) -> None:
    """Moves the model aside and deletes it, so it is either whole or gone. Of a link, only the link goes."""
    move_model(folder, _DELETED + os.urandom(4).hex())
    for aside in folder.parent.glob(f"{_DELETED}*"):
        if aside.is_symlink():
            aside.unlink()
        else:
            shutil.rmtree(aside, ignore_errors=True)
