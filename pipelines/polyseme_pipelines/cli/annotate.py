"""`polyseme annotate`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme_pipelines.cli import options


def annotate(
    given: Annotated[
        list[str],
        typer.Argument(
            metavar="[WORD] FILE",
            help="A table with the columns document, start and annotation. One with the column query needs no word.",
            show_default=False,
        ),
    ],
    *,
    model: Annotated[Path, options.option(None, "The model folder.", "--model")],
    annotator: Annotated[str, options.option(None, "Whose answers they are, if the file does not say.")] = "",
    encoding: Annotated[str | None, options.option(None, "The file's encoding, if not UTF-8.")] = None,
    sheet: Annotated[str | None, options.option(None, "The one tab to read, by name or number.")] = None,
    replace: Annotated[bool, options.option(None, "Let its answers replace saved ones.", "--replace")] = False,
) -> None:
    """Saves the answers in a filled-in sheet. If any row is at fault, it says which, and saves nothing."""
    from polyseme.analysis.annotation.authorship import replacements
    from polyseme.analysis.annotation.drawing import recognise_checks
    from polyseme.contents import open_contents
    from polyseme.errors import PolysemeError, Setting
    from polyseme_pipelines.annotation.returned import answers_in_sheet, read_sheet
    from polyseme_pipelines.running.progress import say

    if len(given) > 2:
        raise PolysemeError("Give one file, and before it one word if the file does not name it.")
    loaded, table = open_contents(model), read_sheet(Path(given[-1]), **options.given(encoding=encoding, sheet=sheet))
    answers = answers_in_sheet(loaded, given[0] if len(given) == 2 else None, table, annotator)
    for word, own in answers.items():
        if not replace and (replaced := replacements(loaded, word, own)):
            other = ("If these are another person's, give another name; otherwise add ", Setting("replace"), ".")
            raise PolysemeError(f"Nothing was saved. {replaced} ", *other)
    for note in table.attrs["notes"]:
        say(note)
    for word, own in answers.items():
        recognise_checks(loaded, word, own)
        say(f"{word}: {loaded.line_editor(annotator).annotate(loaded.query(word), own)!r}")
