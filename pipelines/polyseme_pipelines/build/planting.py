"""`--plant`: two words are trained as one, so that the right senses are known in any language."""

from pathlib import Path

import numpy as np
from scipy import sparse

from polyseme.contents import Contents
from polyseme.maths.vectors import evenly
from polyseme.storage.arrays import ArrayFolder, unpack_lines
from polyseme.storage.folder import Part
from polyseme.text.query import Query
from polyseme.training.planting import MIXTURES, PlantedPair, choose_pairs, is_split_again, summarise
from polyseme_pipelines.build.tasks import Output
from polyseme_pipelines.running.progress import tracked

_WORDS_IN_A_STRETCH = 1000
_USES_TRIED = 150


def plant(output: Output, tokenised: list[Path], vocabulary: Path, seed: int) -> None:
    """Chooses the pairs, from which words share a stretch of text."""
    counted = ArrayFolder(vocabulary)
    words = unpack_lines(counted["words"])
    ids = {word: number for number, word in enumerate(words)}
    stretches = []
    for part in map(ArrayFolder, tokenised):
        tokens = np.array([ids.get(word, -1) for word in unpack_lines(part["words"])], np.int32)[part["tokens"]]
        places = np.flatnonzero(tokens >= 0).astype(np.int32)
        shape = (len(tokens) // _WORDS_IN_A_STRETCH + 1, len(ids))
        cells = places // _WORDS_IN_A_STRETCH, tokens[places]
        stretches.append(sparse.csr_array((np.ones(len(places), bool), cells), shape))
    output.save_info(choose_pairs(words, counted["counts"], sparse.vstack(stretches, format="csc"), seed))


def score_planted(model: Contents, pairs: list[PlantedPair]) -> Part:
    """How many pairs of each kind the model splits again. The text still says which word each use was."""
    corpus, split = model.corpus, []
    for pair in tracked("Testing the planted pairs", pairs):
        uses = corpus.find(Query.of_word(pair.name))
        uses = uses.take(evenly(uses.size, _USES_TRIED * (1 + MIXTURES[pair.mixture])))
        first = np.array([model.tokeniser.fold(line.word) == pair.first for line in corpus.lines(uses, 1)])
        senses = model.inventory(pair.name).tag(corpus, uses).probabilities.argmax(axis=1)
        split.append(first.any() and not first.all() and is_split_again(pair, senses[first], senses[~first]))
    return Part({"rows": summarise(pairs, list(map(bool, split))), "words": [pair.name for pair in pairs]})
