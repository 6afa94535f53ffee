"""`polyseme example`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.app import app


def example(
    out: Annotated[Path | None, options.option(None, "Its folder; among the dashboard's models if left out.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    serve: Annotated[bool, typer.Option("--open/--no-open", help="Open the dashboard once it is built.")] = True,
    with_map: options.Map = True,
) -> None:
    """Builds a model of the US State of the Union addresses, unless it is there, and opens it."""
    from polyseme_pipelines.running.serving import limit_apples_blas, models_folder

    limit_apples_blas()
    from polyseme_pipelines.build.example import NAME, build_example, finish_meanwhile
    from polyseme_pipelines.build.resensing import finish_model
    from polyseme_pipelines.running.progress import say

    folder = (out or models_folder() / NAME).expanduser().absolute()
    build_example(folder, bool(with_map))
    say(f"The example is in {folder}.")
    if not serve:
        finish_model(folder)
        return
    with finish_meanwhile(folder) as finishing:
        try:
            app(folder, port, browser=browser)
        finally:
            finishing.terminate()
