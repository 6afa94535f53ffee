"""The files of a corpus against a dictionary: the dictionary that a user names, and the sheet for an editor."""

import io
from os import PathLike
from pathlib import Path

import pandas as pd

from polyseme.errors import PolysemeError
from polyseme.senses.dictionary.sources import NO_WORDNET, Dictionary, OwnDictionary, installed_wordnet, wordnet_in
from polyseme_pipelines.export.tables import fill_sheet, table_bytes

_WIDTHS = {"word": 16, "status": 20, "name": 18, "definition": 50, "label": 22}
_WIDTH, _WIDTH_OF_A_LINE = 12, 70


def open_dictionary(source: str | PathLike[str] | pd.DataFrame | None, encoding: str = "") -> Dictionary:
    """Opens a table, a file that holds one, WordNet's folder or, by default, the WordNet that is installed."""
    if source is None:
        if not (wordnet := installed_wordnet()):
            raise PolysemeError(NO_WORDNET)
        return wordnet
    if isinstance(source, pd.DataFrame):
        return OwnDictionary(source)
    if (path := Path(source).expanduser().absolute()).is_dir():
        return wordnet_in(path)
    from polyseme_pipelines.build.frames import read

    table = read(path, text_column="definition", **({"encoding": encoding} if encoding else {}))
    return OwnDictionary(table.rename(columns={"text": "definition"}))


def editors_sheet(table: pd.DataFrame, suffix: str) -> bytes:
    """The table as "xlsx" or "csv", with empty columns for what the editor decides."""
    table = table.assign(decision="", note="")
    if suffix == "csv":
        return table_bytes(table, suffix)
    from openpyxl import Workbook

    widths = [_WIDTH_OF_A_LINE if "line" in column else _WIDTHS.get(column, _WIDTH) for column in table]
    sheet = (book := Workbook()).active
    fill_sheet(sheet, table, widths)
    sheet.title, sheet.auto_filter.ref = "Senses", sheet.dimensions
    for cell in next(sheet.iter_cols(place := list(table).index("share") + 1, place, 2), ()):
        cell.number_format = "0.0%"
    book.save(content := io.BytesIO())
    return content.getvalue()
