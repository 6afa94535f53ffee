"""Every method's similarities for SCWS's pairs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace, align, no_rotations
from polyseme.contents import Contents
from polyseme.similarity.topic_weighted import WordTable
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.readers import Occurrence
from polyseme_pipelines.evaluation.recipe import CONTROLS, METRICS, OURS, PAPER, PaperRecipe
from polyseme_pipelines.evaluation.rival import birae_label
from polyseme_pipelines.evaluation.statistics import similarities

DRAWS = 10
COMPONENTS = (1, 2, 3, 8, 10)


class Scored(NamedTuple):
    """`draws` holds a similarity for each pair, once or for each random draw."""

    key: str
    label: str
    group: str
    draws: list[np.ndarray]


def default_methods(model: Contents, occurrences: list[Occurrence], contexts: list[Context]) -> Iterator[Scored]:
    tokeniser = model.tokeniser
    bare = [model.context(occurrence.word, "") for occurrence in occurrences]
    shuffled = [
        occurrences[other]._replace(word=occurrence.word).context(tokeniser)
        for occurrence, other in zip(occurrences, _shuffle(len(occurrences)), strict=True)
    ]
    yield Scored("default", "Default", OURS, [similarities(model.vectors(contexts))])
    yield Scored("default-no-contexts", "Default, no contexts", CONTROLS, [similarities(model.vectors(bare))])
    yield Scored("default-shuffled", "Default, contexts shuffled", CONTROLS, [similarities(model.vectors(shuffled))])


def own_methods(
    model: Contents, contexts: list[Context], words: np.ndarray, posteriors: np.ndarray
) -> Iterator[Scored]:
    yield Scored("own-global", "Global space", OURS, [similarities(model.vectors(contexts, "global"))])
    yield from _both_metrics("own", "Topic vectors", OURS, [model.space], words, posteriors)
    if "birae" in model.parts:
        yield Scored("birae", birae_label(model), OURS, [similarities(model.vectors(contexts, "birae"))])
        without = similarities(model.without("birae").vectors(contexts))
        yield Scored("default-no-birae", "Default, without Bi-RAE", OURS, [without])


def paper_methods(recipe: PaperRecipe, words: np.ndarray, posteriors: np.ndarray) -> Iterator[Scored]:
    """Table 1, and its two controls."""
    if (space := recipe.space) is None:
        return
    spaces = space.spaces
    yield Scored("global", "Global space", PAPER, [similarities(spaces.global_vectors(words) * (words >= 0)[:, None])])
    drawn = replace(space.anchoring, strategy="random", count=recipe.anchors)
    random = [align(spaces, replace(drawn, seed=seed)) for seed in range(DRAWS)]
    yield from _both_metrics("random", "Random anchors", PAPER, random, words, posteriors)
    yield from _both_metrics("paper", "Chosen anchors", PAPER, [space], words, posteriors)
    for count in COMPONENTS:
        yield from _both_metrics(f"mixture{count}", f"Mixture of {count}", PAPER, [space], words, posteriors, count)
    unaligned = replace(space, rotations=no_rotations(spaces))
    yield from _both_metrics("unaligned", "No alignment", CONTROLS, [unaligned], words, posteriors)
    yield from _both_metrics(
        "shuffled", "Contexts shuffled", CONTROLS, [space], words, posteriors[_shuffle(len(words))]
    )


def _both_metrics(
    key: str,
    label: str,
    group: str,
    spaces: list[UnifiedSpace],
    words: np.ndarray,
    posteriors: np.ndarray,
    components: int = 0,
) -> Iterator[Scored]:
    draws: dict[str, list[np.ndarray]] = {metric: [] for metric in METRICS}
    for space in spaces:
        table = WordTable(space, words, components)
        for metric, scores in draws.items():
            scores.append(similarities(table.vectors(words, posteriors, likeliest=metric == "maxsimc")))
    for metric, name in METRICS.items():
        yield Scored(f"{key}-{metric}", f"{label}, {name}", group, draws[metric])


def _shuffle(occurrences: int) -> np.ndarray:
    """Gives each pair both contexts of another."""
    order = np.random.default_rng(0).permutation(occurrences // 2)
    donors = np.empty_like(order)
    donors[order] = np.roll(order, 1)
    return np.concatenate([donors, donors + len(donors)])
