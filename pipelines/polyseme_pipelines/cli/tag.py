"""`polyseme tag`."""

from typing import Annotated, Any

import typer

from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.reading_options import with_reading_options


@with_reading_options
def tag(
    word: Annotated[str, typer.Argument(help="The word, or several between commas.", show_default=False)],
    inputs: options.Inputs,
    *,
    more: Annotated[list[str] | None, options.option(None, "A further word; may be repeated.", "--word")] = None,
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    reading: dict[str, Any],
) -> None:
    """Prints every use of some words in your files, with its sense, as CSV: the rows of `model.tag`."""
    from polyseme.contents import open_contents
    from polyseme.model import Model
    from polyseme_pipelines.build.frames import read
    from polyseme_pipelines.export.printing import print_csv
    from polyseme_pipelines.reading import ReadOptions
    from polyseme_pipelines.running.progress import say

    loaded = open_contents(model).using(by)
    words = [word] if word in loaded.vocabulary else [one for one in word.split(",") if one.strip()] or [word]
    # An unknown word is reported before the files are read.
    for one in (words := words + (more or [])):
        loaded.inventory(one)
    documents = read(inputs, **vars(ReadOptions(**reading).for_tokeniser(loaded.tokeniser.name)))
    print_csv(table := Model(loaded).tag(documents, words))
    say(f"Tagged {len(table):,} uses.")
