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
    from polyseme_pipelines.running.progress import progress, say

    def fetch(needed: Download) -> bool:
        say(str(needed))
        with progress("Downloading", needed.size) as update:
            needed.fetch(lambda done, _: update(done))
        return True

    say(f"{open_encoder(encoder, language, agree=fetch).id} is on this machine.")
