"""Repeats the study in a word's archive, and compares the numbers."""

import io
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polyseme.analysis.change.comparison import compare
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError, Setting
from polyseme.senses.entries.store import Store
from polyseme.storage.folder import ENTRIES, MANIFEST
from polyseme_pipelines.annotation.archive import SETTINGS, STUDY, Recipe, word_tables
from polyseme_pipelines.build.example import build_example
from polyseme_pipelines.build.request import Request
from polyseme_pipelines.build.run import build
from polyseme_pipelines.export.study import Study, Timelines
from polyseme_pipelines.running.progress import say

_COMPARED = ("lines.csv", "accuracy.csv", "agreement.csv", "timeline.csv")
_OF_A_LINE = ["document", "start", "label"]
# Processors round differently. A tenth of a point is less than any paper prints.
_TOLERANCE = 0.001


_Agreement = tuple[int, int]  # how many of a table's rows came out the same, and of how many


def repeat_study(archive: Path, inputs: Sequence[Path], out: Path, options: Mapping[str, Any]) -> dict[str, _Agreement]:
    """Builds `out` unless it is a model already. `options` are a build's, and overrule the study's."""
    files = _unpacked(archive)
    try:
        recipe = Recipe.read(files[SETTINGS], files[STUDY])
    except (ValueError, TypeError, AttributeError) as error:
        raise PolysemeError(f"{SETTINGS} or {STUDY} in {archive} is damaged: {error}.") from error
    if not (out / MANIFEST).exists():
        _build(recipe, inputs, out, options)
    elif inputs or options:
        raise PolysemeError(
            f"{out} is a model already. Give no corpus to use it, or choose another ", Setting("out"), "."
        )
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / ENTRIES).write_bytes(files[ENTRIES])
        model = open_contents(out).with_store(store := Store(Path(folder)).copy())
    # A model's own entries are never replaced.
    if not Store(out).exists:
        store.copy(out).secure()
    study = Study(model, compare(model, **recipe.comparison)) if recipe.comparison else None
    again = word_tables(model, recipe.word, Timelines.of(study, [recipe.word]) if study else None)
    return {name: _compared(name, files[name], again.get(name)) for name in _COMPARED if name in files}


def _unpacked(archive: Path) -> dict[str, bytes]:
    """Takes a zip file or its folder, since a browser may unpack what it downloads."""
    try:
        root: Path | zipfile.Path = archive if archive.is_dir() else zipfile.Path(archive)
        names = [name for name in (SETTINGS, STUDY, ENTRIES, *_COMPARED) if (root / name).exists()]
        files = {name: (root / name).read_bytes() for name in names}
    except zipfile.BadZipFile as error:
        raise PolysemeError(f"{archive} is not a study's archive: {error}.") from error
    if missing := [name for name in (SETTINGS, STUDY, ENTRIES, "lines.csv") if name not in files]:
        raise PolysemeError(f"{archive} has no {missing[0]}. `polyseme export WORD --out WORD.zip` makes an archive.")
    return files


def _build(recipe: Recipe, inputs: Sequence[Path], out: Path, options: Mapping[str, Any]) -> None:
    if "metadata" in recipe.settings and "metadata" not in options:
        raise PolysemeError("The study needs ", Setting("metadata", str(recipe.settings["metadata"])), ".")
    settings = recipe.settings | dict(options)
    if inputs:
        build(Request.of(inputs, out, settings), finish=False)
    elif recipe.example:
        build_example(out, True, **settings)
    else:
        raise PolysemeError("Give the study's corpus, as its method.txt says.")
    say(f"Built {out}. `polyseme refresh {out}` reads its other words, for Discover and Compare.")


def _compared(name: str, published: bytes, repeated: bytes | None) -> _Agreement:
    try:
        old = pd.read_csv(io.BytesIO(published), encoding="utf-8-sig")
        if repeated is None:
            return 0, len(old)
        new = pd.read_csv(io.BytesIO(repeated), encoding="utf-8-sig")
        if name == "lines.csv":
            both = old[_OF_A_LINE].astype("string").merge(new[_OF_A_LINE].astype("string"))
            return len(both), max(len(old), len(new))
        numbers = old.select_dtypes("number")
        others = new.reindex(numbers.index, columns=numbers.columns).apply(pd.to_numeric, errors="coerce")
    except (ValueError, KeyError) as error:
        raise PolysemeError(f"The study's {name} is not as it was exported: {error}.") from error
    same = np.isclose(numbers.astype(float), others.astype(float), rtol=1e-4, atol=_TOLERANCE, equal_nan=True)
    return int(same.all(axis=1).sum()), max(len(old), len(new))
