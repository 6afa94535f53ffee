"""`polyseme label`."""

import csv
import sys
from typing import Annotated

import typer

import polyseme
from polyseme_pipelines.cli import options


def label(
    word: Annotated[str, typer.Argument(help="The word to look for.", show_default=False)],
    inputs: options.Inputs,
    model: options.ModelFolder = None,
    encoding: options.Encoding = None,
    file_format: options.Format = None,
    text_column: options.TextColumn = None,
    title_column: options.TitleColumn = None,
    header_row: options.HeaderRow = None,
    sheet: options.Sheet = None,
    documents: options.Documents = None,
) -> None:
    """Labels every occurrence of a word in your files with its sense, as CSV on standard output."""
    from polyseme_pipelines.corpus import ReadOptions, ReadReport, list_files, read_documents
    from polyseme_pipelines.labelling import label_occurrences
    from polyseme_pipelines.progress import say

    reading = options.given(
        encoding=encoding, format=file_format, documents=documents, header_row=header_row, sheet=sheet
    )
    reading |= options.given(text_column=text_column, title_column=title_column)
    loaded, report, written = polyseme.load(model), ReadReport(), -1
    list_files(inputs)
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    writer = csv.writer(sys.stdout)
    for row in label_occurrences(loaded, word, read_documents(inputs, ReadOptions(**reading), report)):
        writer.writerow(row)
        written += 1
    say("\n".join([*report.lines(), f"Labelled {written:,} occurrences."]))
