"""The options that say how to read the user's files, for every command that reads any."""

from typing import Literal

from polyseme_pipelines.cli.options import panel, with_options

_option = panel("Reading")

# By the fields of ReadOptions. The build declares --group-by itself, among the options for topics.
READING_OPTIONS = {
    "encoding": _option(str, "The files' encoding, if not UTF-8."),
    "format": _option(str, "The files' format, where their names do not tell it.", "--format"),
    "text_column": _option(str, "The column or field that holds the text."),
    "title_column": _option(str, "The column that holds each document's title."),
    "url_column": _option(str, "The column that holds each document's link."),
    "header_row": _option(int, "The row of a table's header; 0 if it has none."),
    "sheet": _option(str, "The sheet of a workbook, or the list in a JSON object."),
    "documents": _option(Literal["auto", "line", "file"], "Whether a text file is one document or one a line."),
    "delimiter": _option(str, "What parts a table's cells: a character, `tab` or `none`."),
    "quote": _option(str, "A table's quotation mark: a character, `single`, `double`, `loose` or `none`."),
    "element": _option(str, "The element of an XML or vertical file that is one document."),
    "lemma_column": _option(int, "The column of a vertical file that holds the lemmas; 0 for none."),
    "tag_column": _option(int, "The column of a vertical or CoNLL-U file that holds the tags; 0 for none."),
    "tags": _option(Literal["apart", "keep"], "Whether `bank_NN` is a word with a tag, or is kept as one word."),
    "metadata": _option(str, "A table with a row for each file or document.", "--metadata"),
    "join_column": _option(str, "The column that joins that table to the documents: `id`, or `speaker_id=id`."),
    "allow_non_prose": _option(bool, "Reads files that are mostly numbers, code or markup.", "--allow-non-prose"),
}

with_reading_options = with_options("reading", READING_OPTIONS)
