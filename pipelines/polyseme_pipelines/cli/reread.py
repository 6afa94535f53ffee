"""`polyseme reread`."""

from pathlib import Path
from typing import Annotated, Any

from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.reading_options import with_reading_options


@with_reading_options
def reread(
    inputs: options.Inputs,
    model: Annotated[Path, options.option(None, "The model that was built from these files.", "--model")],
    *,
    text: options.Text = True,
    encoder: options.Encoder = None,
    work: options.Work = None,
    reading: dict[str, Any],
) -> None:
    """Reads a model's corpus again, to give it lines and senses by uses. Nothing is trained anew."""
    from polyseme_pipelines.build import resensing
    from polyseme_pipelines.build.deriving import add_map
    from polyseme_pipelines.reading import ReadOptions
    from polyseme_pipelines.running.progress import say

    resensing.reread(model, inputs, ReadOptions(**reading), encoder, text, work)
    add_map(model)
    say(f"Saved in {model}.")
