"""What a model derives from its trained part: the alignment, the ranking by topics, and the map."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace, align
from polyseme.alignment.anchoring import Anchoring
from polyseme.contents import Contents
from polyseme.senses.by_topics import grouping
from polyseme.senses.by_topics.derived import Derived
from polyseme.senses.by_topics.ranking import rank_words
from polyseme.senses.sense_map import draw_map, words_to_map
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces
from polyseme.storage.folder import Part
from polyseme.storage.provenance import MadeFrom
from polyseme.text.wordnet import monosemous_words
from polyseme_pipelines.build.tasks import Output, PartFolder, Task, stage_folder
from polyseme_pipelines.build.workers import Runner
from polyseme_pipelines.running.libraries import require
from polyseme_pipelines.running.progress import progress, say

FINDING = "Finding senses by topics"


def derive(
    trained: Trained,
    anchoring: Anchoring,
    wordnet: Part | None,
    with_map: bool,
    threads: int,
    report: Callable[[float], None],
) -> Derived:
    space = align(open_spaces(trained, anchoring.centre), anchoring, wordnet.arrays["monosemous"] if wordnet else None)
    return Derived(space, *rank_words(space, report, threads), with_map)


def deriving(runner: Runner, trained: PartFolder, anchoring: Anchoring, wordnet: Part | None, with_map: bool) -> Task:
    """The task that derives. Little else runs beside it, so it has a thread for each worker."""
    inputs = trained.id, anchoring, wordnet and wordnet.checksum(), with_map, grouping.GROUPING_VERSION
    arguments = trained, anchoring, wordnet, with_map, runner.workers
    return Task(stage_folder(runner.work, "derived", *inputs), _derive, arguments)


def _derive(
    output: Output, trained: PartFolder, anchoring: Anchoring, wordnet: Part | None, with_map: bool, threads: int
) -> None:
    part = derive(Trained(trained.open()), anchoring, wordnet, with_map, threads, output.report).to_part()
    output.inside("part").save(**part.arrays)
    output.save_info(part.info)


def report_scarce_anchors(space: UnifiedSpace) -> None:
    trained, wanted = space.spaces.trained, space.anchoring.count
    if (fewest := np.bincount(trained.pair_topics[space.anchors])[trained.topics].min(initial=wanted)) < wanted:
        say(f"Some topics have fewer than {wanted:,} anchors to offer; the fewest is {fewest:,}.")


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
