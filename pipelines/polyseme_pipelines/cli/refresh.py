"""`polyseme refresh`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polyseme.errors import PolysemeError
from polyseme_pipelines.cli import options

if TYPE_CHECKING:
    from polyseme.text.tokeniser import Tokeniser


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

    tokeniser = _tokeniser_of(model) if anchor_list else None
    changes = options.anchoring_given(anchors, anchor_count, anchor_list, centre, tokeniser) | options.given(seed=seed)
    refreshed = recompute(model, changes, wordnet, with_map, encoder)
    if stale := [name for name in refreshed.parts if name != "map" and refreshed.is_stale(name)]:
        say(f"Kept, but stale: {', '.join(stale)}.")
    if refreshed.damaged:
        raise PolysemeError(f"{model} was refreshed, but is not whole. {' '.join(refreshed.damaged.values())}")
    say(f"Refreshed {model}.")


def _tokeniser_of(folder: Path) -> "Tokeniser":
    """Only the trained part is opened, since a refresh also mends a damaged one of the others."""
    from polyseme.spaces.trained import Trained
    from polyseme.storage.folder import open_part, read_manifest, reporting_damage

    with reporting_damage(folder):
        return Trained(open_part(folder, read_manifest(folder), "trained")).vocabulary.tokeniser
