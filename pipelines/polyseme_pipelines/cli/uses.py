"""`polyseme uses`."""

import sys
from typing import Annotated

import typer

from polyseme_pipelines.cli import options

_USES_AT_ONCE = 50_000


def uses(
    query: Annotated[
        str, typer.Argument(help='A word, a phrase, or several as in "raise|raised".', show_default=False)
    ],
    model: options.ModelFolder = None,
    all_forms: Annotated[bool, options.option(None, "Look for the word's inflections too.", "--all-forms")] = False,
    by: options.SensesBy = None,
) -> None:
    """Prints every use in the model's corpus, with its sense and metadata, as CSV."""
    from polyseme.analysis.lines.uses import find_uses, uses_table
    from polyseme.contents import open_contents
    from polyseme.model import Model
    from polyseme_pipelines.export.tables import to_csv
    from polyseme_pipelines.running.progress import say

    loaded = open_contents(model).using(by)
    query = " | ".join(Model(loaded).forms(query) or [query]) if all_forms else query
    found = find_uses(loaded, query)
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    for first in range(0, found.size or 1, _USES_AT_ONCE):
        table = uses_table(loaded, query, found.take(slice(first, first + _USES_AT_ONCE)))
        sys.stdout.write(to_csv(table, header=not first, digits=15))
    say(f"{found.size:,} uses of {query}.")
