"""`polyseme polysemous`."""

from typing import Annotated

import typer

import polyseme
from polyseme_pipelines.cli import options


def polysemous(
    count: Annotated[int, typer.Argument(help="How many words.", min=1)] = 30,
    names: Annotated[bool, typer.Option(help="Count a name and a common word as two senses.")] = True,
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    as_json: options.Json = False,
) -> None:
    """Prints the most polysemous words."""
    loaded = polyseme.load(model).using(by)
    table = loaded.polysemous(count, names=names)
    if as_json:
        print(table.to_json(orient="records", indent=1))
        return
    for word, score in zip(table["word"], table["score"], strict=True):
        senses = " | ".join(f"{sense.label} ({sense.share:.0%})" for sense in loaded.senses(word))
        print(f"{score:.2f}  {word:<16}{senses}")
