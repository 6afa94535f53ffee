"""`polyseme download`."""

from typing import Annotated

import typer

from polyseme_pipelines.cli.options import option


def download(
    encoder: Annotated[str, typer.Argument(help="`pretrained`, or a name on the Hugging Face hub.")] = "pretrained",
    language: Annotated[str, option(None, "The corpus's language, by which `pretrained` is chosen.")] = "en",
) -> None:
    """Downloads a pretrained encoder, so that later commands need neither ask nor be online."""
    from polyseme.encoders.choosing import open_encoder
    from polyseme.encoders.pretrained.hub import Download
    from polyseme_pipelines.build.lending import fetch_with_progress
    from polyseme_pipelines.running.progress import say

    def fetch(needed: Download) -> bool:
        say(str(needed))
        return fetch_with_progress(needed)

    say(f"{open_encoder(encoder, language, agree=fetch).id} is on this machine.")
