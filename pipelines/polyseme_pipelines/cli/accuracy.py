"""`polyseme accuracy`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme.errors import PolysemeError
from polyseme_pipelines.cli import options


def accuracy(
    word: Annotated[str, typer.Argument(help="A word or any query.", show_default=False)],
    *,
    model: Annotated[Path, options.option(None, "The model folder.", "--model")],
    as_json: options.Json = False,
) -> None:
    """Prints how often a word's tags are right, by the lines that were drawn at random and checked."""
    from polyseme.analysis.annotation.accuracy import accuracy_sentence, accuracy_table, confusion_table
    from polyseme.analysis.annotation.within import checked_grouping
    from polyseme.analysis.change.shares import count_senses, further_checks, shares_table
    from polyseme.contents import open_contents

    loaded = open_contents(model)
    table = accuracy_table(loaded, word)
    if not (said := accuracy_sentence(loaded, word)):
        raise PolysemeError(
            f"No line of “{word}” has been checked. The dashboard's Annotate page draws some, and so does "
            "`polyseme annotations WORD --check --out FILE`."
        )
    if table["precision"].isna().all():
        raise PolysemeError(said)
    if as_json:
        print(table.to_json(orient="records", indent=1))
    else:
        figures = table.to_string(index=False, float_format="{:.0%}".format, na_rep="")
        print(said, figures, confusion_table(loaded, word).to_string(), sep="\n\n")
        grouping = checked_grouping(loaded, word)
        if grouping and (advice := further_checks(shares_table(loaded, count_senses(loaded, word), grouping))):
            print(f"\n{advice}")
