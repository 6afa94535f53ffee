"""Every method's similarities for pairs of uses, as SCWS and WiC have them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.contents import Contents
from polyseme.maths.vectors import unit
from polyseme.similarity.evidence import gather_evidence
from polyseme.similarity.topic_weighted import WordTable
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.published import BIRAE_NOTE, BIRAE_VARIANT
from polyseme_pipelines.evaluation.readers import RatedPair, WicPair
from polyseme_pipelines.evaluation.report import OURS
from polyseme_pipelines.evaluation.statistics import similarities

GAINS = {
    "global": ("Over the global space", "default", "own-global"),
    "rival": ("Over global + context words", "default", "rival"),
    "birae": ("Over Bi-RAE alone", "default", "birae"),
}

_METRICS = {"avgsimc": "AvgSimC", "maxsimc": "MaxSimC"}
_RIVAL = "Global + context words, no topics"
_SHARES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0)


class Scored(NamedTuple):
    """One method's row. `draws` holds a similarity for each pair, once or for each random draw."""

    key: str
    label: str
    group: str
    draws: list[np.ndarray]


class UsePairs:
    """`occurrences`, `contexts` and `words` have the first use of every pair, and then the second of every pair.

    The methods add to `notes` what a reader should know of their rows.
    """

    def __init__(self, model: Contents, pairs: Sequence[RatedPair | WicPair]) -> None:
        self.model = model
        self.notes: list[str] = []
        self.occurrences = [pair.first for pair in pairs] + [pair.second for pair in pairs]
        self.contexts = [occurrence.context(model.tokeniser) for occurrence in self.occurrences]
        self.words = model.vocabulary.ids(context.word for context in self.contexts)

    @cached_property
    def posteriors(self) -> np.ndarray:
        """The paper's posterior for each use: that of all the context's words, the target among them."""
        trained = self.model.trained
        return trained.topic_model.posteriors([trained.vocabulary.ids(context.words) for context in self.contexts])

    def by_default(self) -> Scored:
        return Scored("default", "Default", OURS, [similarities(self.model.vectors(self.contexts))])

    def by_global_space(self) -> Scored:
        return Scored("own-global", "Global space", OURS, [similarities(self.model.vectors(self.contexts, "global"))])

    def by_birae(self) -> Iterator[Scored]:
        """Scores Bi-RAE alone and the default without it, if the model has one."""
        model, contexts = self.model, self.contexts
        if "birae" in model.parts:
            label = BIRAE_VARIANT if model.birae.settings.predict else "Bi-RAE alone, with its decoder"
            self.notes += [BIRAE_NOTE] if label == BIRAE_VARIANT else []
            yield Scored("birae", label, OURS, [similarities(model.vectors(contexts, "birae"))])
            without = similarities(model.without("birae").vectors(contexts))
            yield Scored("default-no-birae", "Default, without Bi-RAE", OURS, [without])

    def by_rival(self, merit: Callable[[np.ndarray], float], tuned_on: str) -> Scored:
        """Scores the global vectors plus the context's words, at the share with most `merit`, and notes that share."""
        scores, share = tuned_rival(self.model, self.contexts, merit)
        self.notes.append(f"{_RIVAL}: the context words' share, tuned on the {tuned_on} pairs, is {share}.")
        return Scored("rival", _RIVAL, OURS, [scores])

    def by_topic_vectors(
        self,
        key: str,
        label: str,
        group: str,
        spaces: list[UnifiedSpace],
        components: int = 0,
        order: np.ndarray | slice = slice(None),
    ) -> Iterator[Scored]:
        """Scores AvgSimC and MaxSimC, with a draw for each space. The uses take their posteriors in this `order`."""
        draws: dict[str, list[np.ndarray]] = {metric: [] for metric in _METRICS}
        for space in spaces:
            table = WordTable(space, self.words, components)
            for metric, scores in draws.items():
                vectors = table.vectors(self.words, self.posteriors[order], likeliest=metric == "maxsimc")
                scores.append(similarities(vectors))
        for metric, name in _METRICS.items():
            yield Scored(f"{key}-{metric}", f"{label}, {name}" if label else name, group, draws[metric])


def tuned_rival(
    model: Contents, contexts: list[Context], merit: Callable[[np.ndarray], float]
) -> tuple[np.ndarray, float]:
    """The pairs' similarities at the context words' share that has the most `merit`, and that share."""
    evidence = gather_evidence(model.space.spaces, contexts)
    words, known = model.vectors(contexts, "global"), (evidence.words >= 0)[:, None]
    candidates = [similarities(unit(words + share * evidence.surroundings) * known) for share in _SHARES]
    best = np.nan_to_num([merit(scores) for scores in candidates], nan=-np.inf).argmax()
    return candidates[best], _SHARES[best]
