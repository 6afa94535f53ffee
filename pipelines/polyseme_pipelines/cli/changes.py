"""`polyseme changes`, and the options of a comparison, which `polyseme export` shares."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import open_model, option, panel, with_options
from polyseme_pipelines.cli.output import print_json
from polyseme_pipelines.running.progress import say

if TYPE_CHECKING:
    from polyseme.contents import Contents
    from polyseme_pipelines.export.study import Study

_PANEL = "Comparing"
_option = panel(_PANEL)
_Dates = Literal["day-first", "month-first", "years", "months", "unix", "spreadsheet", "numbers", "categories"]
_COMPARING_OPTIONS = {
    "by": _option(str, "The column to compare by, such as year.", metavar="COLUMN"),
    "bins": _option(str, 'How many, as 5; how wide, as "25 years"; or starts, as 1865,1933.'),
    "groups": _option(
        list[str], "A value or a range, as 1900..1949. Give it once for each group.", "--groups", "--group"
    ),
    "where": _option(list[str], "Only these documents, as year=1933.. or party=Whig.", metavar="COLUMN=VALUE"),
    "dates": _option(_Dates, "How to read the column, where it does not show that itself."),
    "independent": _option(
        str, "The column whose values count as one each, such as author; or `documents`.", metavar="COLUMN"
    ),
}
with_comparing_options = with_options("comparing", _COMPARING_OPTIONS)

Names = Annotated[bool, option(_PANEL, "Rank words that mostly have a capital.", "--names/--no-names")]
Subjects = Annotated[
    bool, option(_PANEL, "Rank the words whose meaning stays while their subject moves.", "--subjects")
]
RankedWords = Annotated[
    list[str] | None,
    option(_PANEL, "Rank only this word or query, such as '{want}'. Give it once for each.", "--words", "--word"),
]


@with_comparing_options
def changes(
    count: Annotated[int, typer.Argument(help="How many words.", min=1)] = 30,
    model: options.ModelFolder = None,
    *,
    comparing: dict[str, Any],
    names: Names = True,
    subjects: Subjects = False,
    words: RankedWords = None,
    as_json: options.Json = False,
) -> None:
    """Prints the words whose meaning differs most over time, or between groups of documents."""
    from polyseme.analysis.change.changes import FINDING

    study = open_study(open_model(model), **comparing)
    study = replace(study, names=names, subjects=subjects, words=tuple(words) if words else None)
    shown = study.changed(count)
    say(f"{study.findings:,} of {len(study.ranking):,} words {study.claim}.")
    if as_json:
        print_json(shown.table)
        return
    print("score   FDR  word, what moved, and a line from each side")
    for place, row in enumerate(shown.table.to_dict("records")):
        if place == study.findings:
            print(f"--- Findings end here: below, the false-discovery rate is above {FINDING:.0%}. ---")
        print(f"{row['score']:5.2f} {row['false_discovery_rate']:5.0%}  {row['word']}: {row['moved']}")
        for side in ("first", "second"):
            line, definition = " ".join(row[f"{side}_line"].split()), row[f"{side}_definition"]
            defined = f" [{definition}]" if definition else ""
            print(f"{'':15}{row[side]} ({row[f'{side}_uses']:,} uses): {line}{defined}")


def open_study(model: "Contents", by: str | None = None, where: Sequence[str] = (), **more: Any) -> "Study":
    """Groups the documents, and says how the column was read, how many have no value, and what counts as one."""
    from polyseme.analysis.change.comparison import NO_COLUMNS, comparable_columns, compare
    from polyseme_pipelines.export.study import Study

    if by is None:
        if not (columns := comparable_columns(model)):
            raise PolysemeError(NO_COLUMNS)
        raise PolysemeError("Name a column with ", Setting("by"), f": {', '.join(columns)}.")
    filters: dict[str, list[str]] = {}
    for condition in where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise PolysemeError(Setting("where"), f" takes COLUMN=VALUE, such as year=1933.., not {condition!r}.")
        filters.setdefault(name.strip(), []).append(value)
    grouping = compare(model, by, where=filters, **more)
    say(grouping.understanding)
    if missing := int(grouping.missing.sum()):
        say(f"{missing:,} of the documents have no usable value in the column {by!r}.")
    say(grouping.independence)
    return Study(model, grouping)
