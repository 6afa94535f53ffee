"""`polyseme label`."""

import csv
import sys
from typing import Annotated, Any

import typer

from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.reading_options import with_reading_options


@with_reading_options
def label(
    word: Annotated[str, typer.Argument(help="The word, or several between commas.", show_default=False)],
    inputs: options.Inputs,
    *,
    more: Annotated[list[str] | None, options.option(None, "A further word; may be repeated.", "--word")] = None,
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    reading: dict[str, Any],
) -> None:
    """Labels every occurrence of some words in your files with its sense, as CSV on standard output."""
    from polyseme.contents import open_contents
    from polyseme_pipelines.labelling import label_occurrences
    from polyseme_pipelines.reading import ReadOptions, ReadReport, list_files, read_documents
    from polyseme_pipelines.running.progress import say

    loaded, report, written = open_contents(model).using(by), ReadReport(), -1
    words = [word] if word in loaded.vocabulary else [one for one in word.split(",") if one.strip()] or [word]
    list_files(inputs)
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    writer = csv.writer(sys.stdout)
    for row in label_occurrences(loaded, words + (more or []), read_documents(inputs, ReadOptions(**reading), report)):
        writer.writerow(row)
        written += 1
    for message in report.messages():
        say(*message)
    say(f"Labelled {written:,} occurrences.")
