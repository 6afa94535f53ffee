"""`polyseme refresh`."""

from pathlib import Path
from typing import Annotated

import typer

from polyseme_pipelines.cli import options


def refresh(
    model: Annotated[Path, typer.Argument(help="The model folder.", show_default=False)],
    anchors: options.Anchors = None,
    anchor_count: options.AnchorCount = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    wordnet: options.WordNet = None,
    seed: Annotated[int | None, options.option("Alignment", "The seed of random anchors.")] = None,
    with_map: options.Map = True,
) -> None:
    """Recomputes the alignment, senses, ranking and map, without the corpus. Options left out stay as saved."""
    from polyseme_pipelines.progress import say
    from polyseme_pipelines.refresh import refresh as recompute

    changes = options.anchoring_given(anchors, anchor_count, anchor_list, centre) | options.given(seed=seed)
    if stale := recompute(model, changes, wordnet, with_map):
        say(f"Kept, but stale under this alignment: {', '.join(stale)}.")
    say(f"Refreshed {model}.")
