"""Computes a model's derived part from its trained part: at the end of a build, and for `polyseme refresh`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.alignment.aligning import align
from polyseme.alignment.anchoring import Anchoring
from polyseme.senses.by_topics.ranking import rank_words
from polyseme.senses.derived import Derived, provenance, saved_anchoring
from polyseme.senses.sense_map import draw_map
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces
from polyseme.storage.folder import Part, open_part, publish_part, read_manifest, reporting_damage
from polyseme.text.wordnet import monosemous_words
from polyseme_pipelines.progress import progress, say


def derive(trained: Trained, anchoring: Anchoring, monosemous: np.ndarray | None, with_map: bool) -> Derived:
    with progress("Aligning the spaces"):
        space = align(open_spaces(trained, anchoring.centre), anchoring, monosemous)
    if (fewest := np.bincount(trained.pair_topics[space.anchors])[trained.topics].min()) < anchoring.count:
        say(f"Some topics have fewer than {anchoring.count:,} anchors to offer; the fewest is {fewest:,}.")
    with progress("Finding senses") as update:
        ranking = rank_words(space, update)
    sense_map = None
    if with_map:
        with progress("Drawing the map"):
            sense_map = draw_map(space, ranking, trained.settings.seed)
    return Derived(space, ranking, sense_map, provenance(space))


def wordnet_part(trained: Trained, wordnet: Path) -> Part:
    flags = monosemous_words(wordnet, trained.vocabulary.words)
    return Part({"made_from": {"trained": trained.id}}, {"monosemous": flags})


def refresh(folder: Path, changes: dict[str, Any], wordnet: Path | None = None, with_map: bool = True) -> list[str]:
    """Keeps the saved anchoring but for `changes`, and returns the added parts that no longer apply.

    The old derived part is not opened, so this also mends a damaged one.
    """
    with reporting_damage(folder):
        manifest = read_manifest(folder)
        trained = Trained(open_part(folder, manifest, "trained"))
        saved = saved_anchoring(manifest["parts"]["derived"]["info"])
    anchoring = replace(saved, **changes)
    if anchoring.strategy != "list":
        anchoring = replace(anchoring, words=())
    flags = wordnet_part(trained, wordnet) if wordnet else None
    if flags is None and "added-wordnet" in manifest["parts"]:
        flags = open_part(folder, manifest, "added-wordnet")
    derived = derive(trained, anchoring, flags.arrays["monosemous"] if flags else None, with_map)
    if flags and wordnet:
        publish_part(folder, "added-wordnet", flags, trained.id)
    publish_part(folder, "derived", derived.to_part(), trained.id)
    return [
        name.removeprefix("added-")
        for name, entry in manifest["parts"].items()
        if name.startswith("added-") and not entry["info"]["made_from"].items() <= derived.made_from.items()
    ]
