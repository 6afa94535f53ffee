"""`polyseme uses`."""

from typing import Annotated

import typer

from polyseme_pipelines.cli import options

_USES_AT_ONCE = 50_000
_FORMS_NAMED = 10
_QUERY = 'A word, or in quotes a query such as "raise|raised", "secur*", "take * off", "{leave}" or "bank_N*".'


def uses(
    query: Annotated[str, typer.Argument(help=_QUERY, show_default=False)],
    model: options.ModelFolder = None,
    all_forms: Annotated[bool, options.option(None, "Look for the word's inflections too.", "--all-forms")] = False,
    by: options.SensesBy = None,
) -> None:
    """Prints every use in the model's corpus, with its sense and metadata, as CSV."""
    from polyseme.analysis.lines.uses import find_uses, uses_table
    from polyseme.analysis.word.forms import found_forms, with_all_forms
    from polyseme.contents import open_contents
    from polyseme_pipelines.export.printing import print_csv
    from polyseme_pipelines.running.progress import say

    loaded = open_contents(model).using(by)
    query = with_all_forms(loaded, query) if all_forms else query
    found = find_uses(loaded, query)
    for first in range(0, found.size or 1, _USES_AT_ONCE):
        table = uses_table(loaded, query, found.take(slice(first, first + _USES_AT_ONCE)))
        print_csv(table, header=not first)
    say(f"{found.size:,} uses of {query}.")
    if found.size and loaded.query(query).terms:
        forms, total = found_forms(loaded, query, _FORMS_NAMED)
        named = [f"{form.text} ({form.uses:,}{f'; {form.remark}' * bool(form.also)})" for form in forms]
        say(f"Forms: {', '.join(named)}{f', and {total - len(forms):,} more' * (total > len(forms))}.")
