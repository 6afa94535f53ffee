"""The `polyseme` command. Each command imports what is heavy only when it runs, so that `--help` is quick."""

import io
import sys
import warnings

import typer

from polyseme.errors import ModelWarning, worded
from polyseme_pipelines.cli import annotating, building, changes, export, scoring, serving, words
from polyseme_pipelines.running.progress import FORESEEN, explained

_HELP = "Finds each word's senses in plain text. With no command, opens the demo in a browser."
_COMMANDS = (
    *(serving.app, serving.example),
    *(building.build, building.refresh, building.reread, building.birae, building.download),
    *(words.senses, words.polysemous, words.uses, words.tag, words.dictionary, changes.changes, export.export),
    *(annotating.annotations, annotating.annotate, annotating.accuracy, annotating.repeat),
    *(scoring.evaluate, scoring.anchors),
)


def main(arguments: list[str] | None = None) -> int:
    """A user's mistake is one line on standard error, and a status that is not 0."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console or a pipe on Windows may lack a word's letters.
            stream.reconfigure(errors="backslashreplace")
    commands = typer.Typer(help=_HELP, add_completion=False)
    for command in _COMMANDS:
        commands.command()(command)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", ModelWarning)
            warnings.showwarning = lambda message, *_, **__: print("Warning:", message, file=sys.stderr)
            return typer.main.get_command(commands)(arguments, prog_name="polyseme", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except FORESEEN as error:
        return _fail(worded(explained(error)))


def _fail(message: str, status: int = 1) -> int:
    print("Error:", " ".join(message.split()), file=sys.stderr)
    return status
