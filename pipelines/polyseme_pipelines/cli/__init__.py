"""The `polyseme` command. Each module holds the command of its name, and imports what is heavy only when it runs."""

import io
import sys
import warnings
from importlib import import_module
from pkgutil import iter_modules

import typer

from polyseme.errors import ModelWarning, PolysemeError

commands = typer.Typer(
    help="Finds each word's senses in plain text. With no command, opens the demo in a browser.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in iter_modules(__path__):
    if module.name not in ("__main__", "options", "reading_options"):
        commands.command()(getattr(import_module(f"{__name__}.{module.name}"), module.name))


def main(arguments: list[str] | None = None) -> int:
    """A user's mistake is one line on standard error, and a status that is not 0."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["app", *arguments]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console or a pipe on Windows may lack a word's letters.
            stream.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", ModelWarning)
            warnings.showwarning = lambda message, *_, **__: print("Warning:", message, file=sys.stderr)
            return commands(arguments, prog_name="polyseme", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _fail(error.format_message(), error.exit_code)
    except PolysemeError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    except MemoryError:
        return _fail("There is not enough memory.")


def _fail(message: str, status: int = 1) -> int:
    print("Error:", " ".join(message.split()), file=sys.stderr)
    return status
