"""`polyseme annotations`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options

_SHEET = "A blind sheet"


def annotations(
    word: Annotated[str | None, typer.Argument(help="The word; all of them if left out.", show_default=False)] = None,
    *,
    model: Annotated[Path, options.option(None, "The model folder.", "--model")],
    out: Annotated[Path | None, options.option(_SHEET, "Write lines to answer into this .csv or .xlsx file.")] = None,
    lines: Annotated[int, options.option(_SHEET, "How many lines; 30.")] = 30,
    check: Annotated[bool, options.option(_SHEET, "Draw them at random, to check the tags.", "--check")] = False,
    by: Annotated[str | None, options.option(_SHEET, "Draw evenly from this column's groups.")] = None,
    bins: Annotated[str | None, options.option(_SHEET, 'Its periods, such as "25 years".')] = None,
    again_for: Annotated[
        str | None, options.option(_SHEET, "Lines that others have answered, for this annotator.")
    ] = None,
    force: Annotated[bool, options.option(_SHEET, "Replace the file if it exists.", "--force")] = False,
) -> None:
    """Prints what people have said of which lines, as CSV. With --out, it writes a blind sheet to be filled in."""
    from polyseme.analysis.annotation.asking import lines_to_annotate
    from polyseme.analysis.annotation.record import annotations_table, stored_annotations
    from polyseme.analysis.annotation.within import within_text
    from polyseme.contents import open_contents
    from polyseme.senses.entries.store import Store
    from polyseme_pipelines.annotation.sheets import blind_sheet
    from polyseme_pipelines.export.destination import check_destination, write_whole
    from polyseme_pipelines.export.printing import print_csv
    from polyseme_pipelines.running.progress import say, warn

    if out:
        if not word or (suffix := out.suffix.lower()[1:]) not in ("csv", "xlsx"):
            raise PolysemeError("A sheet needs a word, and a .csv or .xlsx file in ", Setting("out"), ".")
        check_destination(out, [], force=force)
        loaded, within = open_contents(model), within_text(by, {"bins": bins})
        check = check or bool(by)
        rows = lines_to_annotate(loaded, word, lines, check=check, within=within, again_for=again_for, sheet=True)
        write_whole(out, [blind_sheet(loaded, word, rows, suffix)])
        say(f"Wrote {len(rows):,} lines to {out}. Fill in the column `annotation`, and give it to `polyseme annotate`.")
        return
    if check or by or bins or again_for:
        raise PolysemeError("A blind sheet needs a file: name it with ", Setting("out"), ".")
    try:
        loaded = open_contents(model)
    except PolysemeError as error:
        if not (store := Store(model.expanduser())).exists:
            raise
        warn(*error.message, " The annotations are printed as they were recorded, with no text.")
        print_csv(stored_annotations(store.book(), word))
    else:
        if "entries" in loaded.damaged:
            raise PolysemeError(loaded.damaged["entries"])
        print_csv(annotations_table(loaded, word))
