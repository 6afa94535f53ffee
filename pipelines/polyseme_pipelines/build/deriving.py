"""What a model derives from its trained part: the alignment, the ranking by topics, and the map."""

from pathlib import Path

import numpy as np

from polyseme.alignment.aligning import align
from polyseme.alignment.anchoring import Anchoring
from polyseme.contents import Contents
from polyseme.senses.by_topics.derived import Derived
from polyseme.senses.by_topics.ranking import rank_words
from polyseme.senses.sense_map import draw_map, words_to_map
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces
from polyseme.storage.folder import Part
from polyseme.storage.provenance import MadeFrom
from polyseme.text.wordnet import monosemous_words
from polyseme_pipelines.running.libraries import require
from polyseme_pipelines.running.progress import progress, say


def derive(trained: Trained, anchoring: Anchoring, monosemous: np.ndarray | None, with_map: bool) -> Derived:
    with progress("Aligning the spaces"):
        space = align(open_spaces(trained, anchoring.centre), anchoring, monosemous)
    fewest = np.bincount(trained.pair_topics[space.anchors])[trained.topics].min(initial=anchoring.count)
    if fewest < anchoring.count:
        say(f"Some topics have fewer than {anchoring.count:,} anchors to offer; the fewest is {fewest:,}.")
    with progress("Finding senses by topics") as update:
        return Derived(space, *rank_words(space, update), with_map)


def wordnet_part(trained: Trained, wordnet: Path) -> Part:
    flags = monosemous_words(wordnet, trained.vocabulary.words)
    return Part({}, {"monosemous": flags}).made_from(MadeFrom(trained.id))


def add_map(folder: Path) -> None:
    """Draws the map, if the model wants one and has none that is current. The model can be used meanwhile."""
    model = Contents.open(folder).as_drafted()
    if model.derived.with_map and (model.sense_map is None or model.sense_map.by != model.by):
        require("umap")
        with progress("Drawing the map"):
            points = model.method.points(words_to_map(model.trained, model.ranking))
            sense_map = draw_map(points, model.by, model.trained.settings.seed)
        inputs = ("senses",) if model.by == "uses" else ("senses", "anchoring", "grouping")
        model.save_part("map", sense_map.to_part(), *inputs)
