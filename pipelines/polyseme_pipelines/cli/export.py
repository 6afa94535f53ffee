"""`polyseme export`."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import polyseme
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import changes, options

if TYPE_CHECKING:
    from polyseme.contents import Contents
    from polyseme_pipelines.export.study import Study

Format = Literal["html", "csv", "latex", "svg", "pdf", "png", "word2vec", "word2vec-binary", "zip"]
Table = Literal[
    "senses", "polysemous", "topics", "topic-pairs", "anchors", "quality", "comparison", "shares", "changes"
]
Figure = Literal["senses", "topics", "projection", "densities", "cosines", "map", "quality", "shares", "changes"]

_SUFFIXES: dict[str, Format] = {
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".tex": "latex",
    ".svg": "svg",
    ".pdf": "pdf",
    ".png": "png",
    ".vec": "word2vec",
    ".bin": "word2vec-binary",
    ".zip": "zip",
}
_WHOLE = " is about the whole model, and takes no "
_COMPARING = ("shares", "changes")
_PICTURES = ("svg", "pdf", "png")
_TOP_FOR_FIGURES, _TOP_FOR_REPORTS, _TOP_FOR_TABLES = 6, 20, 100


def export(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="If left out: the most polysemous, or for vectors every word.", show_default=False),
    ] = None,
    out: Annotated[
        Path | None, options.option(None, "The file: .html, .csv, .tex, .svg, .pdf, .png, .vec, .bin or .zip.")
    ] = None,
    model: options.ModelFolder = None,
    file_format: Annotated[
        Format | None, options.option(None, "The format, where --out does not tell it.", "--format")
    ] = None,
    table: Annotated[Table | None, options.option(None, "Which table; senses if left out.")] = None,
    figure: Annotated[Figure | None, options.option(None, "Which figure; senses if left out.")] = None,
    word_list: Annotated[Path | None, options.option(None, "A text file of more words.")] = None,
    top: Annotated[
        int | None,
        options.option(None, "Take this many of the most polysemous words or, with --by, the most changed.", min=1),
    ] = None,
    force: Annotated[bool, options.option(None, "Replace the file if it exists.", "--force")] = False,
    by: changes.By = None,
    bins: changes.Bins = None,
    groups: changes.Groups = None,
    where: changes.Where = None,
    dates: changes.Dates = None,
    independent: changes.Independent = None,
    names: changes.Names = True,
    measure: Annotated[
        Literal["share", "rate"] | None,
        options.option("Comparing", "What a timeline draws; rate is per million words."),
    ] = None,
) -> None:
    """Writes a report as HTML, a table as CSV or LaTeX, a figure as SVG, PDF or PNG, or sense vectors for gensim."""
    from polyseme.contents import open_contents
    from polyseme_pipelines.export.destination import check_destination, write_whole
    from polyseme_pipelines.running.progress import say

    file_format = _choose_format(file_format, out, table, figure)
    loaded = open_contents(model)
    given = [*(words or []), *(_read_words(word_list, loaded) if word_list else [])]
    if figure == "quality" and (given or top):
        raise PolysemeError(Setting("figure", "quality"), _WHOLE, "words or ", Setting("top"), ".")
    if given and top:
        raise PolysemeError("Give words or ", Setting("top"), ", not both.")
    if given and figure == "changes":
        raise PolysemeError(Setting("figure", "changes"), _WHOLE, "words.")
    of_words = (None, "senses", "topic-pairs", "shares")
    if (given and table not in of_words) or (top and table not in (*of_words, "polysemous", "changes")):
        raise PolysemeError(Setting("table", str(table)), _WHOLE, "words" if given else Setting("top"), ".")
    comparing = (by, bins, groups, where, dates, independent)
    compares = bool(any(comparing) or measure or not names or {table, figure} & {*_COMPARING})
    if compares and not (
        file_format in ("html", "zip", "csv", "latex", *_PICTURES) and {table, figure} <= {None, *_COMPARING}
    ):
        raise PolysemeError(
            Setting("by"), " and its options go with a report, or a table or figure of shares or changes."
        )
    if file_format == "zip" and len(given) != 1:
        raise PolysemeError(f"An archive holds one word, not {len(given):,}.")
    if out:
        check_destination(out, [word_list] if word_list else [], force=force)
    chosen = list(dict.fromkeys(_spelt(loaded, word) for word in given))
    study = None
    if compares:
        study = replace(changes.open_study(loaded, *comparing, names=names), measure=measure)
    if file_format == "zip":
        from polyseme_pipelines.annotation.archive import word_archive

        pieces: Iterable[bytes] = [word_archive(loaded, chosen[0], study)]
    elif study:
        pieces = _compared(study, chosen, top, file_format, table or figure or ("shares" if chosen else "changes"))
    else:
        pieces = _content(loaded, chosen, top, file_format, table or "senses", figure or "senses")
    if out:
        write_whole(out, pieces)
        say(f"Wrote {out}.")
    else:
        sys.stdout.buffer.writelines(pieces)


def _choose_format(stated: Format | None, out: Path | None, table: Table | None, figure: Figure | None) -> Format:
    chosen = stated or (_SUFFIXES.get(out.suffix.lower()) if out else "csv" if table else "svg" if figure else None)
    if chosen is None:
        ending = f" a file that ends in one of {', '.join(_SUFFIXES)}, or give "
        raise PolysemeError("Say what to write: give ", Setting("out"), ending, Setting("format"), ".")
    if table and chosen not in ("csv", "latex"):
        raise PolysemeError(f"A table is written as csv or latex, not as {chosen}.")
    if figure and chosen not in _PICTURES:
        raise PolysemeError(f"A figure is written as svg, pdf or png, not as {chosen}.")
    return chosen


def _read_words(file: Path, model: "Contents") -> tuple[str, ...]:
    if not (words := options.words_in(file, model.tokeniser, queries=True)):
        raise PolysemeError(f"{file} lists no word.")
    return words


def _spelt(model: "Contents", word: str) -> str:
    """Only what is not in the vocabulary, such as a phrase, needs its senses found to be spelt."""
    return model.tokeniser.fold(word) if word in model.vocabulary else model.senses(word)[0].word


def _compared(study: "Study", words: list[str], top: int | None, file_format: Format, name: str) -> Iterable[bytes]:
    from polyseme_pipelines.export import report, tables
    from polyseme_pipelines.export.figures.canvas import to_bytes
    from polyseme_pipelines.export.figures.changes import MAX_BARS
    from polyseme_pipelines.export.figures.named import MAX_PANELS
    from polyseme_pipelines.export.timelines import Timelines

    if file_format == "html":
        changed = None if words else study.changed(top or _TOP_FOR_REPORTS)
        return [report.report_html(study.model, changed.words if changed else words, study, changed).encode()]
    most, usual = (MAX_PANELS, _TOP_FOR_FIGURES) if name == "shares" else (MAX_BARS, _TOP_FOR_REPORTS)
    count = top or len(words) or (usual if file_format in _PICTURES else _TOP_FOR_TABLES)
    if file_format in _PICTURES and count > most:
        raise PolysemeError(f"This figure has room for {most} words, not {count:,}.")
    view = Timelines.of(study, words or study.changed(count).words) if name == "shares" else study.changed(count)
    if file_format in _PICTURES:
        return [to_bytes(view.draw, file_format, view.title)]
    return [tables.table_bytes(view.table, file_format, view.title)]


def _content(
    model: "Contents", words: list[str], top: int | None, file_format: Format, table: Table, figure: Figure
) -> Iterable[bytes]:
    from polyseme.alignment.quality import NO_SPACES
    from polyseme.analysis.anchors.choices import anchors_table, has_topic_spaces
    from polyseme.analysis.anchors.strategy_comparison import quality_table
    from polyseme.analysis.topics.summaries import topics_table
    from polyseme.analysis.word.sense_table import senses_table
    from polyseme_pipelines.anchors.comparing import compare_strategies
    from polyseme_pipelines.export import report, tables, vectors
    from polyseme_pipelines.export.figures.anchors_quality import QUALITY
    from polyseme_pipelines.export.figures.canvas import to_bytes
    from polyseme_pipelines.export.figures.named import figure_title, named_figure

    def chosen(count: int) -> list[str]:
        if found := words or polyseme.Model(model).polysemous(top or count)["word"].tolist():
            return found
        raise PolysemeError("This model splits no word into senses, so name the words that you want.")

    if file_format == "html":
        return [report.report_html(model, chosen(_TOP_FOR_REPORTS)).encode()]
    if figure == "quality":
        return [to_bytes(compare_strategies(model).figure(), file_format, QUALITY)]
    if file_format in _PICTURES:
        words = chosen(1 if figure in ("cosines", "map") else _TOP_FOR_FIGURES)
        return [to_bytes(named_figure(model, figure, words), file_format, figure_title(model, figure, words))]
    if file_format in ("word2vec", "word2vec-binary"):
        return vectors.word2vec_file(model, chosen(0) if words or top else None, binary=file_format != "word2vec")
    if table in ("anchors", "topic-pairs") and not has_topic_spaces(model):
        raise PolysemeError(NO_SPACES)
    if table == "topic-pairs":
        return [_topic_pairs(model, words, top, file_format)]
    frame = {
        "senses": lambda: senses_table(model, chosen(_TOP_FOR_TABLES)),
        "polysemous": lambda: polyseme.Model(model).polysemous(top or _TOP_FOR_TABLES),
        "topics": lambda: topics_table(model),
        "anchors": lambda: anchors_table(model),
        "quality": lambda: quality_table(compare_strategies(model).curves),
        "comparison": lambda: compare_strategies(model).table(),
    }[table]()
    return [tables.table_bytes(frame, file_format)]


def _topic_pairs(model: "Contents", words: list[str], top: int | None, file_format: Format) -> bytes:
    from polyseme.analysis.starters import table_words
    from polyseme.analysis.topics.topic_pairs import as_printed, pairs_table, topic_pair
    from polyseme_pipelines.export.tables import table_bytes
    from polyseme_pipelines.export.title import pairs_title

    if top:
        words = polyseme.Model(model.using("topics")).polysemous(top)["word"].tolist()
    words = words or table_words(model)
    table = pairs_table(model, [topic_pair(model, word) for word in words])
    return table_bytes(as_printed(table) if file_format == "latex" else table, file_format, pairs_title(model, words))
