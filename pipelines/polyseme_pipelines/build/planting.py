"""`--plant`: two words are trained as one, so that the right senses are known in any language."""

from pathlib import Path

import numpy as np
from scipy import sparse

from polyseme.contents import Contents
from polyseme.maths.vectors import evenly
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.encoding import unpack_lines
from polyseme.storage.folder import Part
from polyseme.text.query import Query
from polyseme.training.planting import MIXTURES, PlantedPair, choose_pairs, is_split_again, summarise
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.running.progress import progress

_WORDS_IN_A_STRETCH = 1000
_USES_TRIED = 150


def plant(output: Output, tokenised: list[Path], vocabulary: Path, seed: int) -> None:
    """Chooses the pairs, from which words share a stretch of text."""
    counted = ArrayFolder(vocabulary)
    ids = {word: number for number, word in enumerate(unpack_lines(counted["words"]))}
    stretches = []
    for part in map(ArrayFolder, tokenised):
        tokens = np.array([ids.get(word, -1) for word in unpack_lines(part["words"])], np.int32)[part["tokens"]]
        places = np.flatnonzero(tokens >= 0).astype(np.int32)
        shape = (len(tokens) // _WORDS_IN_A_STRETCH + 1, len(ids))
        stretches.append(
            sparse.csr_array((np.ones(len(places), bool), (places // _WORDS_IN_A_STRETCH, tokens[places])), shape)
        )
    pairs = choose_pairs(
        unpack_lines(counted["words"]), counted["counts"], sparse.vstack(stretches, format="csc"), seed
    )
    output.save_info(pairs)


def read_pairs(folder: Path) -> list[PlantedPair]:
    return [PlantedPair(*fields) for fields in read_info(folder)]


def merged_names(pairs: list[PlantedPair]) -> dict[str, str]:
    return {word: pair.name for pair in pairs for word in (pair.first, pair.second)}


def score_planted(model: Contents, pairs: list[PlantedPair]) -> Part:
    """How many pairs of each kind the model splits again. The text still says which word each use was."""
    corpus, split = model.corpus, []
    with progress("Testing the planted pairs", len(pairs)) as update:
        for pair in pairs:
            uses = corpus.find(Query.of_word(pair.name))
            uses = uses.take(evenly(uses.size, _USES_TRIED * (1 + MIXTURES[pair.mixture])))
            first = np.array([model.tokeniser.fold(line.word) == pair.first for line in corpus.lines(uses, 1)])
            senses = model.inventory(pair.name).tag(corpus, uses).probabilities.argmax(axis=1)
            split.append(first.any() and not first.all() and is_split_again(pair, senses[first], senses[~first]))
            update(len(split))
    return Part({"rows": summarise(pairs, list(map(bool, split))), "words": [pair.name for pair in pairs]})
