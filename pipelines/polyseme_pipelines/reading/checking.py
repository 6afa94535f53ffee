"""Refuses options that no file could be read with."""

import io

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.formats import FORMAT_NAMES
from polyseme_pipelines.reading.formats.dialects import NAMED_DELIMITERS, NAMED_QUOTES
from polyseme_pipelines.reading.records import ReadOptions

NUMBERED = {"header_row": ("row", "header"), "lemma_column": ("column", "lemmas"), "tag_column": ("column", "tags")}


def check_options(options: ReadOptions) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding)
    except LookupError as error:
        cause = f" {options.encoding!r} is not a text encoding. Examples: utf-8, cp1252, utf-16, gb18030."
        raise PolysemeError(Setting("encoding"), cause) from error
    if options.documents not in ("auto", "line", "file"):
        raise PolysemeError(Setting("documents"), f" is auto, line or file, not {options.documents!r}.")
    if options.format and options.format not in FORMAT_NAMES:
        raise PolysemeError(Setting("format"), f" is one of {', '.join(FORMAT_NAMES)}, not {options.format!r}.")
    for setting, (place, thing) in NUMBERED.items():
        if (getattr(options, setting) or 0) < 0:
            raise PolysemeError(Setting(setting), f" is a {place}'s number, counted from 1, or 0 for no {thing}.")
    if options.join_column and not options.metadata:
        raise PolysemeError(Setting("join_column"), " needs a table to join: name it with ", Setting("metadata"), ".")
    if options.tags not in (None, "apart", "keep"):
        raise PolysemeError(Setting("tags"), f" is apart or keep, not {options.tags!r}.")
    for setting, names in (("delimiter", NAMED_DELIMITERS), ("quote", NAMED_QUOTES)):
        value = getattr(options, setting)
        if value and value not in names and (len(value) > 1 or value in "\r\n\0"):
            raise PolysemeError(Setting(setting), f" is one character or one of {', '.join(names)}, not {value!r}.")
    delimiter = NAMED_DELIMITERS.get(options.delimiter or "", options.delimiter)
    if delimiter == NAMED_QUOTES.get(options.quote or "double", options.quote) is not None or options.quote == " ":
        raise PolysemeError(Setting("quote"), " must differ from ", Setting("delimiter"), " and from a space.")
