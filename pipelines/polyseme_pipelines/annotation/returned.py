"""A sheet that has come back filled in. Unlike a corpus, it is read with all that it hides."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.analysis.annotation.answers import UNUSABLE, offered_senses, read_answers, unguarded
from polyseme.contents import Contents
from polyseme.corpus.table import category_key
from polyseme.errors import PolysemeError
from polyseme.senses.entries.entry import MOST_ANSWERS, NONE_OF_THESE, Answer, checked_name
from polyseme_pipelines.annotation.sheets import COLUMNS, SENSES
from polyseme_pipelines.reading import ReadOptions
from polyseme_pipelines.reading.columns import REPEAT_MARK
from polyseme_pipelines.reading.documents import read_each
from polyseme_pipelines.reading.formats import FORMATS
from polyseme_pipelines.reading.formats.spreadsheets import sheets_of
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import cell_text, listed

_NEEDED = ("document", "start", "annotation")
# What R, pandas and Excel write in a cell that was empty.
_BLANKS = ("NA", "<NA>", "NaN", "#N/A")

Grid = list[list[str]]


def read_sheet(file: Path, **options: Any) -> pd.DataFrame:
    """The rows that have an `annotation`, from every tab unless `sheet` names one. `attrs["notes"]` names the rest."""
    tabs, notes = [], []
    grids = _grids(file, ReadOptions(**options, text_column="annotation"))
    for name, grid in grids.items():
        label = f"The tab {name!r} of {file.name}" if len(grids) > 1 else file.name
        if (tab := _table(grid, label)) is not None:
            tabs.append(_signed(tab, label))
            notes += _unread(tab, label)
        elif name != SENSES and any(map(any, grid)):
            notes.append(f"{label} was not read, since it has no column `annotation`.")
    if not tabs:
        raise PolysemeError(f"{file.name} needs the columns {', '.join(_NEEDED)}, and lacks 'annotation'.")
    table = pd.concat(tabs, ignore_index=True).fillna("")
    if (table := table[table["annotation"] != ""]).empty:
        raise PolysemeError(f"{file.name} has no answer in its column `annotation`.")
    table.attrs["notes"] = notes
    return table


def answers_in_sheet(model: Contents, word: str | None, sheet: pd.DataFrame, annotator: str) -> dict[str, list[Answer]]:
    """The sheet's answers for the word or, with none, for each word in the column `query`.

    A sheet may come back after the senses have changed places, so a number names no sense in it.
    """
    if word is None and "query" not in sheet:
        raise PolysemeError("The file has no column `query` that says which word it is about: give the word before it.")
    named = {checked_name(unguarded(name)).casefold() for name in sheet.get("annotator", ())} - {""}
    if annotator and named - {checked_name(annotator).casefold()}:
        raise PolysemeError(f"The file says whose answers these are, and not all are by {annotator}. Give no name.")
    if "sense" in sheet and "asked" not in sheet:
        # It showed each line's sense, so its answers are no second opinion.
        sheet = sheet.assign(asked="corrected")
    parts = {word: sheet} if word else {unguarded(str(name)): own for name, own in sheet.groupby("query", dropna=False)}
    if "" in parts:
        raise PolysemeError("Some answers have nothing in the column `query`. Fill it in, or give the word.")
    answers = {}
    for query, own in parts.items():
        labels = {heading.label.casefold() for heading in model.inventory(query).headings}
        if misplaced := named & labels:
            raise PolysemeError(f"“{min(misplaced)}” is a sense, but stands in the column `annotator`. Move it.")
        given = own[~own["annotation"].isin([blank for blank in _BLANKS if blank.casefold() not in labels])]
        answers[query] = read_answers(model, query, given, annotator, numbers=False)
        _check_still_offered(model, query, given, answers[query])
    return answers


def _check_still_offered(model: Contents, word: str, sheet: pd.DataFrame, answers: list[Answer]) -> None:
    """A check would give a wrong figure if its annotator might have chosen a sense that came later."""
    entry, checks = model.word(word).entry, {one.answer for one in answers if one.asked == "check"}
    for ids in set(sheet.get("ids", ())):
        offered = set(map(entry.heir, offered_senses(ids).values()))
        later = entry.senses.keys() - offered if offered & entry.senses.keys() else set()
        for step in entry.steps:
            if not (later & (step.shapes - step.needs)) or step.action == "start":
                continue
            losing = {NONE_OF_THESE} if step.action in ("add", "define") else {NONE_OF_THESE, *offered}
            if checks & ({NONE_OF_THESE, *map(entry.heir, step.needs)} if step.action == "split" else losing):
                raise PolysemeError(
                    f"“{word}” has a sense that this sheet did not offer ({step.effect['told']}). Undo that change, "
                    "import the sheet, and redo it. The checks that it touches are then asked again."
                )


def _grids(file: Path, options: ReadOptions) -> dict[str, Grid]:
    grids: dict[str, Grid] = {}

    def read(source: SourceFile, file_format: str) -> None:
        if file_format != "excel":
            is_text = source.suffix == ".txt" or file_format not in FORMATS
            table = FORMATS["csv" if is_text else file_format].open(source)
            rows = ([cells.get(name) for name in table.columns] for _, cells in table.rows)
            grids[source.title] = _within_limit(chain([table.columns], rows), file)
            return
        for name, (cells, layout) in sheets_of(source, every=True).items():
            grids[name] = grid = _within_limit(cells, file)
            for spanned, column in layout.merged:
                for above, row in pairwise(grid[spanned.start - 1 : spanned.stop - 1]):
                    row[column - 1 : column] = above[column - 1 : column]

    read_each(file, options, read)
    return grids


def _within_limit(rows: Iterable[list[Any]], file: Path) -> Grid:
    """Reads the cells as text, and stops as soon as one word has more answers than could be saved."""
    grid: Grid = []
    header, answers = list[str](), Counter[str]()
    for cells in rows:
        grid.append(row := list(map(cell_text, cells)))
        named = dict(zip(header, row, strict=False))
        if "annotation" not in header:
            header = [cell.strip().lower() for cell in row]
        elif named.get("annotation", "") not in ("", *_BLANKS):
            answers[query := named.get("query", "")] += 1
            if answers[query] > MOST_ANSWERS:
                raise PolysemeError(f"At most {MOST_ANSWERS:,} lines are annotated at once, and {file.name} has more.")
    return grid


def _table(grid: Grid, label: str) -> pd.DataFrame | None:
    """The rows below the header, which is the first row to name the column `annotation`. None if there is none."""
    names = [[REPEAT_MARK.sub("", cell).strip().lower() for cell in row] for row in grid]
    headers = [at for at, row in enumerate(names) if "annotation" in row]
    if not headers:
        return None
    top = max(headers, key=lambda at: len(set(_NEEDED) & set(names[at])))
    if missing := [name for name in _NEEDED if name not in names[top]]:
        raise PolysemeError(f"{label} needs the columns {', '.join(_NEEDED)}, and lacks {missing[0]!r}.")
    # A header may be sorted in among the rows, or come again where two sheets were pasted together.
    rows = [row for at, row in enumerate(grid) if names[at] != names[top] and (at > top or _has_place(row, names[top]))]
    table = pd.DataFrame(rows, columns=[name or str(at) for at, name in enumerate(names[top], 1)], dtype=object)
    table = table.map(str.strip)
    filled = Counter(name for name, column in table.items() if column.any())
    if twice := [name for name in (*_NEEDED, "annotator") if filled[name] > 1]:
        raise PolysemeError(
            f"{label} has two columns called `{twice[0]}`. Give each person's answers a tab of its own."
        )
    table = table.iloc[:, (~table.astype(bool).any().to_numpy()).argsort(kind="stable")]
    table = table.loc[:, ~table.columns.duplicated()]
    return table.replace(list(_BLANKS), "").assign(annotation=table["annotation"])


def _has_place(row: list[str], header: list[str]) -> bool:
    return row[header.index("start")].isdigit()


def _signed(table: pd.DataFrame, label: str) -> pd.DataFrame:
    """Fills in a name that was typed once for the whole tab. A row with a `time` is Polyseme's, and stays as it is."""
    if "annotator" not in table:
        return table
    names = {category_key(name): name for name in table["annotator"] if name}
    unsigned = (table["annotator"] == "") & ~table["annotation"].isin(["", *_BLANKS]) & (table.get("time", "") == "")
    if len(names) > 1 and unsigned.any():
        raise PolysemeError(
            f"{label} has answers by {listed(list(names.values()))}, and {unsigned.sum():,} with no name. Fill in the "
            "column `annotator`."
        )
    return table.assign(annotator=table["annotator"].mask(unsigned, next(iter(names.values()), "")))


def _unread(table: pd.DataFrame, label: str) -> list[str]:
    """Notes on what may be an answer, and is not saved."""
    notes = []
    if "status" in table and (count := table["status"].isin(UNUSABLE).sum()):
        notes.append(f"{label} has {count:,} answers that are not saved, being {' or '.join(UNUSABLE)}.")
    # A blind sheet has no metadata, so any further column was added by hand.
    if "asked" in table and "status" not in table:
        added = [name for name in table if name not in COLUMNS and not table[name].str.fullmatch(r"\d*").all()]
        notes += [f"{label} has a column {name!r}, which was not read." for name in added]
    return notes
