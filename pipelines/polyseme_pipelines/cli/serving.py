"""The commands that open the dashboard."""

import os
from pathlib import Path
from typing import Annotated

import typer

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import argument, open_model, option
from polyseme_pipelines.running.progress import say

Port = Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")]
Browser = Annotated[bool, typer.Option(help="Open a browser.")]


def app(
    model: Annotated[
        Path | None, argument("A model's folder, or its name in the dashboard; the demo if left out.")
    ] = None,
    port: Port = 8501,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Beyond loopback, visitors can write nothing.")
    ] = "127.0.0.1",
    read_only: Annotated[bool, typer.Option("--read-only", help="Let visitors write nothing.")] = False,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also answer to this host name, such as a proxy's. Implies --read-only."),
    ] = None,
    wordnet: options.Definitions = None,
    browser: Browser = True,
) -> None:
    """Opens the dashboard."""
    import webbrowser

    from polyseme_pipelines.running.serving import serve

    def announce(address: str) -> None:
        if has_text:
            advice = f"Build with {Setting('no_text')} to leave it out."
            print(f"Visitors can read the corpus's whole text, which this model holds. {advice}")
        print(f"Polyseme is at {address} (Ctrl+C stops it)", flush=True)
        if browser:
            webbrowser.open(address)

    if not host.strip():
        raise PolysemeError(Setting("host"), " is empty; 0.0.0.0 listens on every interface.")
    options.use_wordnet(wordnet)
    _limit_apples_blas()
    folder, has_text = _checked(model)
    serve(folder, host, port, read_only, allow_host or [], announce)


def _checked(folder: Path | None) -> tuple[Path | None, bool]:
    """The model's full path, and whether it has its text. It is closed again, so that its files can be replaced."""
    from polyseme_pipelines.jobs.models import last_saved
    from polyseme_pipelines.running.serving import models_folder

    if folder and not last_saved(folder.expanduser()):
        # The folder of texts that a model was built from often has its name.
        named = models_folder() / folder
        folder = named if last_saved(named) else None if str(folder) == "demo" else folder
    model = open_model(folder)
    return model.folder if folder else None, model.has_text


def example(
    out: Annotated[Path | None, option(None, "Its folder; among the dashboard's models if left out.")] = None,
    port: Port = 8501,
    browser: Browser = True,
    serve: Annotated[bool, typer.Option("--open/--no-open", help="Open the dashboard once it is built.")] = True,
    with_map: options.Map = True,
) -> None:
    """Builds a model of the US State of the Union addresses, unless it is there, and opens it."""
    _limit_apples_blas()
    from polyseme_pipelines.build.example import NAME, build_example, finish_meanwhile
    from polyseme_pipelines.build.resensing import finish_model
    from polyseme_pipelines.running.serving import models_folder

    folder = (out or models_folder() / NAME).expanduser().absolute()
    build_example(folder, bool(with_map))
    if not serve:
        say(f"The example is in {folder}.")
        finish_model(folder)
        return
    with finish_meanwhile(folder) as finishing:
        try:
            app(folder, port, browser=browser)
        finally:
            finishing.terminate()


def _limit_apples_blas() -> None:
    """Apple's BLAS can be limited to one thread only before NumPy is loaded."""
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
