"""`polyseme download`."""

from typing import Annotated

import typer

from polyseme_pipelines.cli.options import option


def download(
    encoder: Annotated[
        str, typer.Argument(help="`pretrained`, a name on the Hugging Face hub, or a folder.")
    ] = "pretrained",
    language: Annotated[str, option(None, "The corpus's language, by which `pretrained` is chosen.")] = "en",
) -> None:
    """Downloads a pretrained encoder, so that later commands need neither ask nor be online."""
    from polyseme.encoders.pretrained.encoder import open_pretrained
    from polyseme.encoders.pretrained.hub import Download
    from polyseme_pipelines.running.progress import progress, say

    def agree(needed: Download) -> bool:
        say(str(needed))
        return True

    say(f"{open_pretrained(encoder, language, agree, progress).id} is on this machine.")
