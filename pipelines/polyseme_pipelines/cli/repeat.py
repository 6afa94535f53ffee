"""`polyseme repeat`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from polyseme.errors import PolysemeError
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.reading_options import with_reading_options


@with_reading_options
def repeat(
    study: Annotated[Path, typer.Argument(help="A word's archive: the .zip file, or its folder.", show_default=False)],
    inputs: Annotated[list[Path] | None, typer.Argument(help="The study's corpus.", show_default=False)] = None,
    *,
    out: Annotated[Path, options.option(None, "The model folder to make; with no corpus, one that is built.")],
    encoder: options.Encoder = None,
    reading: dict[str, Any],
) -> None:
    """Builds a study's model again from its archive and its corpus, and says whether the numbers are the same."""
    from polyseme_pipelines.annotation.repeating import repeat_study

    tables = repeat_study(study.expanduser(), inputs or [], out.expanduser(), reading | options.given(encoder=encoder))
    for name, rows, same in tables:
        print(f"{name}: {same:,} of {rows:,} rows are the same.")
    if any(one.same < one.rows for one in tables):
        raise PolysemeError("The numbers differ. The corpus, its encoder or Polyseme's version may be another.")
