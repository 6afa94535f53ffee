"""`polyseme refresh`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme.errors import PolysemeError
from polyseme_pipelines.cli import options


def refresh(
    model: Annotated[Path, typer.Argument(help="The model folder.", show_default=False)],
    anchors: options.Anchors = None,
    anchor_count: options.AnchorCount = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    wordnet: options.WordNet = None,
    seed: Annotated[int | None, options.option("Alignment", "The seed of random anchors.")] = None,
    encoder: options.Encoder = None,
    with_map: options.Map = None,
) -> None:
    """Recomputes the alignment, senses, ranking and map, without the corpus. Options left out stay as saved."""
    from polyseme_pipelines.build.refresh import refresh as recompute
    from polyseme_pipelines.running.progress import say

    changes = options.anchoring_given(anchors, anchor_count, anchor_list, centre) | options.given(seed=seed)
    refreshed = recompute(model, changes, wordnet, with_map, encoder)
    if stale := [name for name in refreshed.parts if name != "map" and refreshed.is_stale(name)]:
        say(f"Kept, but stale: {', '.join(stale)}.")
    if refreshed.damaged:
        raise PolysemeError(f"{model} was refreshed, but is not whole. {' '.join(refreshed.damaged.values())}")
    say(f"Refreshed {model}.")
