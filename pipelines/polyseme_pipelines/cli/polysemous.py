"""`polyseme polysemous`."""

from typing import Annotated

import typer

from polyseme_pipelines.cli import options


def polysemous(
    count: Annotated[int, typer.Argument(help="How many words.", min=1)] = 30,
    names: Annotated[bool, typer.Option(help="Count a name and a common word as two senses.")] = True,
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    as_json: options.Json = False,
) -> None:
    """Prints the most polysemous words."""
    from polyseme.contents import open_contents
    from polyseme.model import Model
    from polyseme.senses.dictionary.folding import folded

    loaded = open_contents(model).using(by)
    table = Model(loaded).polysemous(count, names=names)
    if as_json:
        print(table.to_json(orient="records", indent=1))
        return
    for word, score in zip(table["word"], table["score"], strict=True):
        senses = " | ".join(
            f"{fold.senses[0].label} ({fold.share:.0%})" for fold in folded(loaded.senses(word, read=False))
        )
        print(f"{score:.2f}  {word:<16}{senses}")
