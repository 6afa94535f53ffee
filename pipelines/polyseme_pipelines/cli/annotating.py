"""The commands for an annotated study: sheets out and in, the tags' accuracy, and repeating the study."""

from pathlib import Path
from typing import Annotated, Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import argument, given, open_model, option
from polyseme_pipelines.cli.output import check_destination, print_csv, print_json, write_whole
from polyseme_pipelines.running.progress import say, warn

_SHEET = "A blind sheet"

_FILLED_IN = "A table with the columns document, start and annotation. One with the column query needs no word."


def annotations(
    word: Annotated[str | None, argument("The word; all of them if left out.")] = None,
    *,
    model: options.OwnModel,
    out: Annotated[Path | None, option(_SHEET, "Write lines to answer into this .csv or .xlsx file.")] = None,
    lines: Annotated[int, option(_SHEET, "How many lines; 30.")] = 30,
    check: Annotated[bool, option(_SHEET, "Draw them at random, to check the tags.", "--check")] = False,
    by: Annotated[str | None, option(_SHEET, "Draw evenly from this column's groups.")] = None,
    bins: Annotated[str | None, option(_SHEET, 'Its periods, such as "25 years".')] = None,
    again_for: Annotated[str | None, option(_SHEET, "Lines that others have answered, for this annotator.")] = None,
    force: options.Force = False,
) -> None:
    """Prints what people have said of which lines, as CSV. With --out, it writes a blind sheet to be filled in."""
    from polyseme.analysis.annotation.asking import lines_to_annotate
    from polyseme.analysis.annotation.checked import within_text
    from polyseme.analysis.annotation.record import annotations_table, stored_annotations
    from polyseme.senses.entries.store import Store
    from polyseme_pipelines.annotation.sheets import blind_sheet

    if out:
        if not word or (suffix := out.suffix.lower()[1:]) not in ("csv", "xlsx"):
            raise PolysemeError("A sheet needs a word, and a .csv or .xlsx file in ", Setting("out"), ".")
        check_destination(out, force=force)
        loaded, within = open_model(model), within_text(by, {"bins": bins})
        check = check or bool(by)
        rows = lines_to_annotate(loaded, word, lines, check=check, within=within, again_for=again_for, sheet=True)
        write_whole(out, [blind_sheet(loaded, word, rows, suffix)])
        say(f"Wrote {len(rows):,} lines to {out}. Fill in the column `annotation`, and give it to `polyseme annotate`.")
        return
    if check or by or bins or again_for:
        raise PolysemeError("A blind sheet needs a file: name it with ", Setting("out"), ".")
    try:
        loaded = open_model(model)
    except PolysemeError as error:
        if not (store := Store(model.expanduser())).exists:
            raise
        warn(*error.message, " The annotations are printed as they were recorded, with no text.")
        print_csv(stored_annotations(store.book(), word))
    else:
        if "entries" in loaded.damaged:
            raise PolysemeError(loaded.damaged["entries"])
        print_csv(annotations_table(loaded, word))


def annotate(
    named: Annotated[list[str], argument(_FILLED_IN, metavar="[WORD] FILE")],
    *,
    model: options.OwnModel,
    annotator: Annotated[str, option(None, "Whose answers they are, if the file does not say.")] = "",
    encoding: Annotated[str | None, option(None, "The file's encoding, if not UTF-8.")] = None,
    sheet: Annotated[str | None, option(None, "The one tab to read, by name or number.")] = None,
    replace: Annotated[bool, option(None, "Let its answers replace saved ones.", "--replace")] = False,
) -> None:
    """Saves the answers in a filled-in sheet. If any row is at fault, it says which, and saves nothing."""
    from polyseme.analysis.annotation.agreement import replacements
    from polyseme.analysis.annotation.answers import save_answers
    from polyseme_pipelines.annotation.returned import answers_in_sheet, read_sheet

    if len(named) > 2:
        raise PolysemeError("Give one file, and before it one word if the file does not name it.")
    loaded, table = open_model(model), read_sheet(Path(named[-1]), **given(encoding=encoding, sheet=sheet))
    answers = answers_in_sheet(loaded, named[0] if len(named) == 2 else None, table, annotator)
    for word, own in answers.items():
        if not replace and (replaced := replacements(loaded, word, own)):
            other = ("If these are another person's, give another name; otherwise add ", Setting("replace"), ".")
            raise PolysemeError(f"Nothing was saved. {replaced} ", *other)
    for note in table.attrs["notes"]:
        say(note)
    for word, own in answers.items():
        say(f"{word}: {save_answers(loaded, word, own, annotator)!r}")


def accuracy(
    word: Annotated[str, argument("A word or any query.")],
    *,
    model: options.OwnModel,
    as_json: options.Json = False,
) -> None:
    """Prints how often a word's tags are right, by the lines that were drawn at random and checked."""
    from polyseme.analysis.annotation.accuracy import accuracy_sentence, accuracy_table, confusion_table
    from polyseme.analysis.annotation.checked import checked_grouping
    from polyseme.analysis.change.shares import count_senses, further_checks, shares_table

    loaded = open_model(model)
    table = accuracy_table(loaded, word)
    if not (said := accuracy_sentence(loaded, word)):
        raise PolysemeError(
            f"No line of “{word}” has been checked. The dashboard's Annotate page draws some, and so does "
            "`polyseme annotations WORD --check --out FILE`."
        )
    if table["precision"].isna().all():
        raise PolysemeError(said)
    if as_json:
        print_json(table)
        return
    figures = table.to_string(index=False, float_format="{:.0%}".format, na_rep="")
    print(said, figures, confusion_table(loaded, word).to_string(), sep="\n\n")
    grouping = checked_grouping(loaded, word)
    if grouping and (advice := further_checks(shares_table(loaded, count_senses(loaded, word), grouping))):
        print(f"\n{advice}")


@options.with_reading_options
def repeat(
    study: Annotated[Path, argument("A word's archive: the .zip file, or its folder.")],
    inputs: Annotated[list[Path] | None, argument("The study's corpus.")] = None,
    *,
    out: Annotated[Path, option(None, "The model folder to make; with no corpus, one that is built.")],
    encoder: options.EncoderName = None,
    reading: dict[str, Any],
) -> None:
    """Builds a study's model again from its archive and its corpus, and says whether the numbers are the same."""
    from polyseme_pipelines.annotation.repeating import repeat_study

    tables = repeat_study(study.expanduser(), inputs or [], out.expanduser(), reading | given(encoder=encoder))
    for name, (same, rows) in tables.items():
        print(f"{name}: {same:,} of {rows:,} rows are the same.")
    if any(same < rows for same, rows in tables.values()):
        raise PolysemeError("The numbers differ. The corpus, its encoder or Polyseme's version may be another.")
