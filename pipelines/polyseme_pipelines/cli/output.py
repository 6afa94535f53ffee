"""Where a command's output goes: to the console, or whole into a file that is no input and lies in no model."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from polyseme.errors import PolysemeError, Setting

if TYPE_CHECKING:
    import pandas as pd

# The formats of tables and figures, by suffix.
FORMATS = {".csv": "csv", ".tex": "latex", ".svg": "svg", ".pdf": "pdf", ".png": "png"}


def print_json(table: "pd.DataFrame") -> None:
    print(table.to_json(orient="records", indent=1))


def print_csv(table: "pd.DataFrame", *, header: bool = True) -> None:
    """Prints in UTF-8, whatever the console's encoding."""
    from polyseme_pipelines.export.tables import to_csv

    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    sys.stdout.write(to_csv(table, header=header, digits=15))


def check_destination(out: Path, *inputs: Path | None, force: bool) -> None:
    target = Path(os.path.realpath(out))
    if not target.parent.is_dir():
        raise PolysemeError(f"{out} cannot be written: there is no folder {out.parent}.")
    # A model's own files lie in its folder and one level below.
    if model := next(filter(_is_model, target.parents[:2]), None):
        raise PolysemeError(f"{out} is inside the model {model}; choose a place outside it.")
    if not target.exists():
        return
    if not target.is_file():
        raise PolysemeError(f"{out} is not an ordinary file, and ", Setting("out"), " needs a file's name.")
    if any(map(target.samefile, filter(None, inputs))):
        raise PolysemeError(f"{out} is an input of this command, so it was left alone.")
    if not force:
        raise PolysemeError(f"{out} exists; add ", Setting("force"), " to replace it.")


def write_whole(out: Path, pieces: Iterable[bytes]) -> None:
    target = Path(os.path.realpath(out))
    staged = target.with_name(f".polyseme-export-{os.urandom(4).hex()}")
    try:
        with staged.open("wb") as stream:
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        staged.replace(target)
    except OSError as error:
        raise PolysemeError(f"{out} could not be written: {error.strerror}.") from error
    finally:
        staged.unlink(missing_ok=True)


def _is_model(folder: Path) -> bool:
    """Whether the folder holds a model, even a damaged or newer one that `read_manifest` would refuse."""
    from polyseme.storage.folder import MANIFEST

    return (folder / MANIFEST).is_file() and any(folder.glob("trained-[0-9]*"))
