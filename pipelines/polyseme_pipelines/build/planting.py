"""`--plant`: two words are trained as one, so that the right senses are known in any language."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from polyseme.model import Model
from polyseme.storage.arrays import ArrayFolder
from polyseme.storage.encoding import unpack_lines
from polyseme.text.context import Context
from polyseme.text.tokeniser import Token
from polyseme.training.planting import PlantedPair, choose_pairs, is_split_again, summarise
from polyseme_pipelines.build.indexing import word_ids
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.progress import progress

_WORDS_IN_A_STRETCH = 1000
_SENTENCES_TRIED = 150


def plant(output: Output, tokenised: list[Path], vocabulary: Path, seed: int) -> None:
    """Chooses the pairs, from which words share a stretch of text."""
    ids, counted = word_ids(vocabulary), ArrayFolder(vocabulary)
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


def sample_contexts(tokenised: list[Path], pairs: list[PlantedPair], seed: int) -> dict[str, list[Context]]:
    """Some occurrences of each planted word, as the model saw them."""
    names, random = merged_names(pairs), np.random.default_rng(seed)
    counts = {pair.first: pair.first_count for pair in pairs} | {pair.second: pair.second_count for pair in pairs}
    contexts: dict[str, list[Context]] = defaultdict(list)
    for part in map(ArrayFolder, tokenised):
        words, tokens, offsets = unpack_lines(part["words"]), part["tokens"], part["offsets"]
        chances = np.array([_SENTENCES_TRIED / counts[word] if word in counts else 0 for word in words])
        seen_as = np.array([names.get(word, word) for word in words], object)
        for place in np.flatnonzero(random.random(len(tokens)) < chances[tokens]):
            start, end = offsets[np.searchsorted(offsets, place, side="right") + np.array([-1, 0])]
            word = words[tokens[place]]
            contexts[word].append(
                Context(
                    names[word], "", [Token(one, 0, 0) for one in seen_as[tokens[start:end]]], (int(place - start),)
                )
            )
    return contexts


def score_planted(model: Model, pairs: list[PlantedPair], contexts: dict[str, list[Context]]) -> list[dict[str, Any]]:
    """How many pairs of each kind the model splits again."""
    split = []
    with progress("Testing the planted pairs", len(pairs)) as update:
        for pair in pairs:
            first, second = (model.inventory(pair.name).assign(contexts[word]) for word in (pair.first, pair.second))
            split.append(is_split_again(pair, first.argmax(axis=1), second.argmax(axis=1)))
            update(len(split))
    return summarise(pairs, split)
