"""The stages in which a pretrained encoder reads passages of the corpus, for the senses of its common words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.encoders.choosing import loaded_encoder
from polyseme.encoders.pretrained.checkpoint import Checkpoint
from polyseme.encoders.pretrained.hub import on_this_machine
from polyseme.senses.finding.close import spread_of
from polyseme.senses.finding.finder import MIN_USES
from polyseme.senses.finding.sample import evenly
from polyseme.spaces.grammar import are_grammar
from polyseme.spaces.trained import Trained
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.encoding import quantise, restore
from polyseme.storage.folder import Part
from polyseme_pipelines.build.passages import Selection, select_uses, texts_of
from polyseme_pipelines.build.runner import Runner
from polyseme_pipelines.build.tasks import Output, PartFolder, Task, stage_folder


class Budget(NamedTuple):
    """So many of the commonest `words` are read closely, each in so many `uses`, or up to `most` at no cost."""

    words: int
    uses: int
    most: int


# The two cost about the same. Beside Bi-RAE, close readings need only say where its groups part.
BESIDE_BAGS, BESIDE_BIRAE = Budget(4000, 300, 300), Budget(10_000, 100, 400)

_WORDS_IN_A_TASK = 12_000
_PASSAGES_IN_A_STEP = 256
_WORDS_FOR_A_SPREAD = 40
# Words of text for each use that is wanted, and words a second on one core through one layer of a base-sized model.
_WORDS_FOR_A_USE = 4.5
_RATE = 4000
_USUAL_LAYER = 9


@dataclass(frozen=True)
class CloseReadings:
    """The chosen uses, and the folders that hold their readings, in turn. `id` is the encoder's."""

    id: str
    selection: Path
    folders: list[Path]

    def of_words(self, words: Sequence[int]) -> dict[int, tuple[np.ndarray, np.ndarray]]:
        """For each of these words that was read: the places of its uses, rising, and their readings."""
        selection = ArrayFolder(self.selection)
        if not len(rows := np.flatnonzero(np.isin(selection["words"], words))):
            return {}
        edges, pieces = selection["edges"], []
        for folder, first, own in zip(
            self.folders, edges, np.split(rows, rows.searchsorted(edges[1:-1])), strict=False
        ):
            pieces.append(ArrayFolder(folder)["readings"][own - first])
        stored, owners, places = np.concatenate(pieces), selection["words"][rows], selection["places"][rows]
        masks = {word: (owners == word) & stored.any(axis=1) for word in np.unique(owners).tolist()}
        return {word: (places[own], restore(stored[own], stored.shape[1])) for word, own in masks.items() if own.any()}

    def typical_spread(self) -> float:
        words = np.unique(ArrayFolder(self.selection)["words"])
        some = self.of_words(words[evenly(len(words), _WORDS_FOR_A_SPREAD)].tolist())
        return float(np.median([spread_of(readings) for _, readings in some.values()] or [1]))


def budget_beside(reader: Part) -> Budget:
    return BESIDE_BIRAE if reader.info["reader"]["kind"] == "Bi-RAE" else BESIDE_BAGS


def read_closely(
    corpus: PartFolder, trained: PartFolder, checkpoint: Checkpoint, budget: Budget, runner: Runner
) -> CloseReadings:
    """`checkpoint` has its revision and layer settled."""
    stage = stage_folder(runner.work, "passages", corpus.id, trained.id, budget, _WORDS_IN_A_TASK)
    (selection,) = runner.run("Choosing passages", [Task(stage, _select, (corpus, trained, budget))])
    stage = stage_folder(runner.work, "close", selection, checkpoint.id)
    # A worker on another machine has a cache of its own.
    portable = replace(checkpoint, folder=None) if checkpoint.is_on_the_hub else checkpoint
    tasks = [
        Task(stage / f"{number:06}", _read, (corpus, selection, slice(first, end), portable))
        for number, (first, end) in enumerate(pairwise(ArrayFolder(selection)["edges"].tolist()))
    ]
    return CloseReadings(checkpoint.id, selection, runner.run("Reading closely", tasks))


def seconds_to_read(counts: np.ndarray, checkpoint: Checkpoint) -> float:
    """On one core, roughly. `counts` are the vocabulary's."""
    wanted = np.minimum(counts[counts >= MIN_USES][: BESIDE_BAGS.words], BESIDE_BAGS.uses).sum()
    return float(min(counts.sum(), _WORDS_FOR_A_USE * wanted) * (checkpoint.layer or _USUAL_LAYER) / _RATE)


def _select(output: Output, corpus: PartFolder, trained: PartFolder, budget: Budget) -> None:
    model = Trained(trained.open())
    words = np.flatnonzero(model.vocabulary.counts[: budget.words] >= MIN_USES)
    numbers = np.array([not any(map(str.isalpha, word)) for word in model.vocabulary.spell(words)], bool)
    words = words[~numbers & ~are_grammar(model, words)]
    selection = select_uses(Corpus(corpus.open()), model.vocabulary.spell(words), budget.uses, budget.most)
    tasks = np.cumsum(selection.passage_lengths) // _WORDS_IN_A_TASK
    edges = np.append(selection.passage_rows[np.diff(tasks, prepend=-1) > 0], len(selection.places))
    output.save(**selection._replace(words=words[selection.words])._asdict(), edges=edges)


def _read(output: Output, corpus: PartFolder, selection: Path, rows: slice, checkpoint: Checkpoint) -> None:
    # The user agreed to the download before the build began.
    encoder, chosen = loaded_encoder(on_this_machine(checkpoint, lambda _: True)), ArrayFolder(selection)
    own = Selection(*(np.array(chosen[name][rows]) for name in Selection._fields))
    passages, readings = list(texts_of(Corpus(corpus.open()), own)), []
    for first in range(0, len(passages), _PASSAGES_IN_A_STEP):
        with encoder.network.roughly():
            readings.append(quantise(encoder.read_passages(passages[first : first + _PASSAGES_IN_A_STEP]), "int8"))
        output.report(first / len(passages))
    output.save(readings=np.concatenate(readings))
