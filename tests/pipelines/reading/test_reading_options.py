from dataclasses import fields
from typing import Annotated, Any

import typer

from polyseme_pipelines.cli.options import READING_OPTIONS, with_reading_options
from polyseme_pipelines.reading import ReadOptions


def test_every_way_to_read_has_a_flag():
    assert {*READING_OPTIONS, "group_by"} == {field.name for field in fields(ReadOptions)}


def test_a_command_gets_the_options_that_were_set():
    calls = []

    @with_reading_options
    def command(word: Annotated[str, typer.Argument()], reading: dict[str, Any], seed: int = 1):
        calls.append((word, reading, seed))

    app = typer.Typer()
    app.command()(command)
    app(["bank", "--format", "csv", "--header-row", "0", "--documents", "line"], standalone_mode=False)
    assert calls == [("bank", {"format": "csv", "header_row": 0, "documents": "line"}, 1)]
