"""`polyseme dictionary`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options

_SOURCE = "Your own table, with the columns word, name and definition; or WordNet's folder."


def dictionary(
    words: Annotated[
        list[str] | None, typer.Argument(help='Headwords, or queries such as "{hack}".', show_default=False)
    ] = None,
    *,
    word_list: Annotated[Path | None, options.option(None, "A text file of more headwords.")] = None,
    model: options.ModelFolder = None,
    source: Annotated[Path | None, options.option(None, _SOURCE, "--source", "--wordnet")] = None,
    encoding: Annotated[str, options.option(None, "Your table's encoding, if not UTF-8.")] = "",
    date: Annotated[str | None, options.option(None, "The column that dates the lines.", metavar="COLUMN")] = None,
    out: Annotated[Path | None, options.option(None, "An .xlsx or .csv file to write, in place of printing.")] = None,
    force: Annotated[bool, options.option(None, "Replace that file if it exists.", "--force")] = False,
) -> None:
    """Lists a dictionary's senses that the corpus attests, those that it does not, and the corpus's that it lacks."""
    from polyseme.analysis.dictionary.attesting import dictionary_table, summary_of
    from polyseme.analysis.dictionary.headwords import headwords_given
    from polyseme.contents import open_contents
    from polyseme_pipelines.dictionary import editors_sheet, open_dictionary
    from polyseme_pipelines.export.destination import check_destination, write_whole
    from polyseme_pipelines.export.printing import print_csv
    from polyseme_pipelines.running.progress import say

    if out and (suffix := out.suffix.lower().lstrip(".")) not in ("xlsx", "csv"):
        raise PolysemeError(Setting("out"), " takes a file that ends in .xlsx or .csv.")
    if out:
        check_destination(out, list(filter(None, (word_list, source))), force=force)
    loaded, opened = open_contents(model), open_dictionary(source, encoding)
    listed = options.words_in(word_list, loaded.tokeniser, queries=True) if word_list else ()
    if word_list and not listed:
        raise PolysemeError(f"{word_list} lists no word.")
    table = dictionary_table(loaded, headwords_given([*(words or []), *listed] or None, opened), opened, date)
    if out:
        write_whole(out, [editors_sheet(table, suffix)])
    else:
        print_csv(table)
    say(summary_of(table))
