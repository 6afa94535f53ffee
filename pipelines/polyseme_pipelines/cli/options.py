"""Options that several commands share, and the files that they name."""

import inspect
import os
from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from polyseme.alignment.strategies import NAMES, all_strategies
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.running.progress import say

if TYPE_CHECKING:
    from polyseme.contents import Contents
    from polyseme.text.tokeniser import Tokeniser


def option(panel: str | None, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


def argument(text: str, **more: Any) -> Any:
    return typer.Argument(help=text, show_default=False, **more)


def panel(heading: str | None) -> Callable[..., Any]:
    """A function that declares an option under this heading of the help, from its type, its text and its flags."""
    return lambda kind, text, *names, **more: Annotated[kind | None, option(heading, text, *names, **more)]


def with_options(name: str, table: dict[str, Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Puts a table of options in the place of the command's parameter `name`, which gets those that were set."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [inspect.Parameter(key, keyword, default=None, annotation=kind) for key, kind in table.items()]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def gathering(**arguments: Any) -> None:
            chosen = given(**{key: arguments.pop(key, None) for key in table})
            command(**arguments, **{name: chosen})

        parameters = []
        for own in inspect.signature(command).parameters.values():
            parameters += added if own.name == name else [own.replace(kind=keyword)]
        gathering.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return gathering

    return decorate


def given(**values: Any) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in values.items() if value is not None}


ModelFolder = Annotated[Path | None, option(None, "A model folder; the demo if left out.", "--model")]
OwnModel = Annotated[Path, option(None, "The model folder.", "--model")]
Force = Annotated[bool, option(None, "Replace the file if it exists.", "--force")]
SensesBy = Annotated[
    Literal["uses", "topics"] | None, option(None, "The kind of sense; by uses if the model has them.", "--by")
]
Json = Annotated[bool, option(None, "Print JSON.", "--json")]

Inputs = Annotated[list[Path], argument("Files, folders or archives of text.")]

StrategyName: Any = Literal[NAMES]
AnchorStrategy = Annotated[
    StrategyName | None,
    option("Alignment", f"How anchors are chosen: {', '.join(NAMES)}.", "--anchors", metavar="STRATEGY"),
]
AnchorCount = Annotated[int | None, option("Alignment", "Anchors for each topic.")]
AnchorList = Annotated[Path | None, option("Alignment", "A text file of words to use as anchors.")]
AnchorSeed = Annotated[int | None, option("Alignment", "The seed of random anchors.")]
Centre = Annotated[bool | None, option("Alignment", "Subtract each space's mean first.", "--centre/--no-centre")]
WordNetFolder = Annotated[
    Path | None, option("Alignment", "WordNet's database folder, for monosemous anchors.", "--wordnet")
]
Definitions = Annotated[Path | None, option(None, "WordNet's database folder, if it is not installed.", "--wordnet")]
Text = Annotated[bool, option("Size", "Keep the corpus's text in the model, for its lines.", "--text/--no-text")]
EncoderName = Annotated[
    str | None,
    option(
        "Senses",
        "What reads the uses: `pretrained` (the default in English), `own`, `demo`, a model's folder, or a Hugging "
        "Face model's name or folder.",
        "--encoder",
    ),
]
Work = Annotated[Path | None, option("Running", "Keep the stages' files here, for later builds to reuse.")]
Map = Annotated[
    bool | None, option(None, "Draw the map of senses. The first map takes UMAP a minute or two.", "--map/--no-map")
]

_reading = panel("Reading")
# By the fields of ReadOptions. The build declares --group-by itself, among the options for topics.
READING_OPTIONS = {
    "encoding": _reading(str, "The files' encoding, if not UTF-8."),
    "format": _reading(str, "The files' format, where their names do not tell it.", "--format"),
    "text_column": _reading(str, "The column or field that holds the text."),
    "title_column": _reading(str, "The column that holds each document's title."),
    "url_column": _reading(str, "The column that holds each document's link."),
    "header_row": _reading(int, "The row of a table's header; 0 if it has none."),
    "sheet": _reading(str, "The sheet of a workbook, or the list in a JSON object."),
    "documents": _reading(Literal["auto", "line", "file"], "Whether a text file is one document or one a line."),
    "delimiter": _reading(str, "What parts a table's cells: a character, `tab` or `none`."),
    "quote": _reading(str, "A table's quotation mark: a character, `single`, `double`, `loose` or `none`."),
    "element": _reading(str, "The element of an XML or vertical file that is one document."),
    "lemma_column": _reading(int, "The column of a vertical file that holds the lemmas; 0 for none."),
    "tag_column": _reading(int, "The column of a vertical or CoNLL-U file that holds the tags; 0 for none."),
    "tags": _reading(Literal["apart", "keep"], "Whether `bank_NN` is a word with a tag, or is kept as one word."),
    "metadata": _reading(str, "A table with a row for each file or document.", "--metadata"),
    "join_column": _reading(str, "The column that joins that table to the documents: `id`, or `speaker_id=id`."),
    "allow_non_prose": _reading(bool, "Reads files that are mostly numbers, code or markup.", "--allow-non-prose"),
}
with_reading_options = with_options("reading", READING_OPTIONS)


def open_model(folder: Path | None) -> "Contents":
    from polyseme.contents import open_contents

    return open_contents(folder)


def use_wordnet(folder: Path | None) -> None:
    """Makes this process, and those that it starts, take definitions from this folder."""
    if folder:
        from polyseme.senses.dictionary.sources import WORDNET_VARIABLE, wordnet_in

        wordnet_in(folder := folder.expanduser().absolute())
        os.environ[WORDNET_VARIABLE] = str(folder)


def anchoring_given(
    strategy: str | None, count: int | None, listed: Path | None, centre: bool | None, tokeniser: "Tokeniser | None"
) -> dict[str, Any]:
    """The fields of an `Anchoring` that the alignment's options set."""
    changes = given(strategy=strategy, count=count, centre=centre)
    if listed is None:
        return changes
    takers = [one.name for one in all_strategies() if one.takes_words]
    if strategy not in (None, *takers):
        raise PolysemeError(Setting("anchor_list"), " cannot go with ", Setting("anchors", str(strategy)), ".")
    words = listed_words(listed, tokeniser)
    return {"count": len(words), "strategy": takers[0]} | changes | {"words": words}


def listed_words(file: Path | None, tokeniser: "Tokeniser | None", *, queries: bool = False) -> tuple[str, ...]:
    """Reads the words that a file lists, and says what it leaves out. With `queries`, phrases too stay as typed."""
    if file is None:
        return ()
    from polyseme.alignment.word_lists import read_word_list
    from polyseme.analysis.dictionary.headwords import read_headwords
    from polyseme.text.tokeniser import Tokeniser

    read = read_headwords if queries else read_word_list
    try:
        words, dropped, *_ = read(file.read_text(encoding="utf-8-sig"), tokeniser or Tokeniser())
    except UnicodeDecodeError as error:
        raise PolysemeError(f"{file} is not UTF-8 text.") from error
    if reasons := Counter(reason for _, reason in dropped):
        counted = "; ".join(f"{reason}, {count:,}" for reason, count in reasons.items())
        say(f"{file} lists {len(words):,} words. Entries left out: {counted}.")
    if not words:
        raise PolysemeError(f"{file} lists no word.")
    return words
