"""`polyseme export`."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import changes, options
from polyseme_pipelines.cli.options import argument, open_model, option
from polyseme_pipelines.cli.output import FORMATS, check_destination, write_whole
from polyseme_pipelines.running.progress import say

if TYPE_CHECKING:
    from polyseme.contents import Contents

FileFormat = Literal["html", "csv", "latex", "svg", "pdf", "png", "word2vec", "word2vec-binary", "zip"]
TableName = Literal[
    "senses", "polysemous", "topics", "topic-pairs", "anchors", "quality", "comparison", "shares", "changes"
]
FigureName = Literal["senses", "topics", "projection", "densities", "cosines", "map", "quality", "shares", "changes"]

_SUFFIXES = {".html": "html", ".htm": "html", **FORMATS, ".vec": "word2vec", ".bin": "word2vec-binary", ".zip": "zip"}
_WHOLE = " is about the whole model, and takes no "
_COMPARING = ("shares", "changes")
_PICTURES = ("svg", "pdf", "png")


@changes.with_comparing_options
def export(
    words: Annotated[list[str] | None, argument("If left out: the most polysemous, or for vectors every word.")] = None,
    out: Annotated[
        Path | None, option(None, "The file: .html, .csv, .tex, .svg, .pdf, .png, .vec, .bin or .zip.")
    ] = None,
    model: options.ModelFolder = None,
    stated: Annotated[FileFormat | None, option(None, "The format, where --out does not tell it.", "--format")] = None,
    table: Annotated[TableName | None, option(None, "Which table; senses if left out.")] = None,
    figure: Annotated[FigureName | None, option(None, "Which figure; senses if left out.")] = None,
    word_list: Annotated[Path | None, option(None, "A text file of more words.")] = None,
    top: Annotated[
        int | None, option(None, "Take this many of the most polysemous words or, with --by, the most changed.", min=1)
    ] = None,
    force: options.Force = False,
    *,
    comparing: dict[str, Any],
    names: changes.Names = True,
    measure: Annotated[
        Literal["share", "rate"] | None, option("Comparing", "What a timeline draws; rate is per million words.")
    ] = None,
) -> None:
    """Writes a report as HTML, a table as CSV or LaTeX, a figure as SVG, PDF or PNG, or sense vectors for gensim."""
    from polyseme_pipelines.export import files

    file_format = _choose_format(stated, out, table, figure)
    loaded = open_model(model)
    named = [*(words or []), *options.listed_words(word_list, loaded.tokeniser, queries=True)]
    if figure == "quality" and (named or top):
        raise PolysemeError(Setting("figure", "quality"), _WHOLE, "words or ", Setting("top"), ".")
    if named and top:
        raise PolysemeError("Give words or ", Setting("top"), ", not both.")
    if named and figure == "changes":
        raise PolysemeError(Setting("figure", "changes"), _WHOLE, "words.")
    of_words = (None, "senses", "topic-pairs", "shares")
    if (named and table not in of_words) or (top and table not in (*of_words, "polysemous", "changes")):
        raise PolysemeError(Setting("table", str(table)), _WHOLE, "words" if named else Setting("top"), ".")
    compares = bool(comparing or measure or not names or {table, figure} & {*_COMPARING})
    if compares and (file_format.startswith("word2vec") or {table, figure} - {None, *_COMPARING}):
        raise PolysemeError(
            Setting("by"), " and its options go with a report, or a table or figure of shares or changes."
        )
    if file_format == "zip" and len(named) != 1:
        raise PolysemeError(f"An archive holds one word, not {len(named):,}.")
    if out:
        check_destination(out, word_list, force=force)
    chosen = list(dict.fromkeys(_spelt(loaded, word) for word in named))
    study = replace(changes.open_study(loaded, **comparing), names=names, measure=measure) if compares else None
    if file_format == "zip":
        from polyseme_pipelines.annotation.archive import word_archive

        pieces: Iterable[bytes] = [word_archive(loaded, chosen[0], study)]
    elif study:
        pieces = files.comparison_file(
            study, chosen, top, file_format, table or figure or ("shares" if chosen else "changes")
        )
    else:
        pieces = files.model_file(loaded, chosen, top, file_format, table or "senses", figure or "senses")
    if out:
        write_whole(out, pieces)
        say(f"Wrote {out}.")
    else:
        sys.stdout.buffer.writelines(pieces)


def _choose_format(stated: str | None, out: Path | None, table: TableName | None, figure: FigureName | None) -> str:
    chosen = stated or (_SUFFIXES.get(out.suffix.lower()) if out else "csv" if table else "svg" if figure else None)
    if chosen is None:
        ending = f" a file that ends in one of {', '.join(_SUFFIXES)}, or give "
        raise PolysemeError("Say what to write: give ", Setting("out"), ending, Setting("format"), ".")
    if table and chosen not in ("csv", "latex"):
        raise PolysemeError(f"A table is written as csv or latex, not as {chosen}.")
    if figure and chosen not in _PICTURES:
        raise PolysemeError(f"A figure is written as svg, pdf or png, not as {chosen}.")
    return chosen


def _spelt(model: "Contents", word: str) -> str:
    """The word as the model spells it. Only one outside the vocabulary, such as a phrase, needs its senses found."""
    return model.tokeniser.fold(word) if word in model.vocabulary else model.senses(word)[0].word
