"""The model: one object that answers questions about words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace, align
from polyseme.alignment.anchoring import Anchoring
from polyseme.encoders.evidence import gather_evidence
from polyseme.encoders.topic_weighted import blended_vectors, topic_weighted_vectors
from polyseme.errors import PolysemeError
from polyseme.maths.mixture import Mixture, fit_mixture
from polyseme.maths.vectors import unit
from polyseme.senses.by_topics.disambiguation import sense_probabilities
from polyseme.senses.by_topics.grouping import Grouping, group_words
from polyseme.senses.by_topics.ranking import false_discovery_rates
from polyseme.senses.derived import Derived, provenance
from polyseme.senses.names import Names
from polyseme.senses.sense import Sense, describe_senses, merge_senses, vectors_of_senses
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import open_spaces
from polyseme.storage.folder import Part, open_part, publish_part, read_manifest, reporting_damage
from polyseme.text.context import Context

if TYPE_CHECKING:
    import pandas as pd

    from polyseme.encoders.birae.encoder import Encoder

Metric = Literal["default", "global", "avgsimc", "maxsimc", "birae"]

_WORDS_IN_A_TOPIC_NAME = 3


def demo_folder() -> Path:
    return Path(str(files("polyseme_demo"))) / "model"


def load(path: str | PathLike[str] | None = None) -> "Model":
    """Opens a model folder, or with no path the demo. Vectors stay on disk until they are needed."""
    folder = demo_folder() if path is None else Path(path).expanduser().absolute()
    with reporting_damage(folder):
        manifest = read_manifest(folder)
        parts = {name: open_part(folder, manifest, name) for name in manifest["parts"]}
        trained = Trained(parts.pop("trained"))
        derived = Derived.from_part(parts.pop("derived"), trained)
    added = {name.removeprefix("added-"): part for name, part in parts.items()}
    return Model(folder, trained, derived, derived.space, added, Names.read(folder, trained.id))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Made by `load`. Words and contexts are given as people type them; an unknown word raises `UnknownWordError`.

    `space` is the alignment in use, which after `realigned` is not the one that `derived` was saved under.
    """

    folder: Path
    trained: Trained
    derived: Derived
    space: UnifiedSpace
    added: dict[str, Part]
    names: Names

    def __repr__(self) -> str:
        settings = self.trained.settings
        return (
            f"<Model {self.folder}: {len(self.trained.vocabulary):,} words, {settings.topics} topics, {settings.dim}d>"
        )

    def __contains__(self, word: object) -> bool:
        return word in self.trained.vocabulary

    def senses(self, word: str) -> list[Sense]:
        """The word's senses, most used first."""
        number = self.trained.vocabulary.id(word)
        grouping = self.grouping(number)
        rates = self._false_discovery_rates(grouping.supports, provenance(self.space))
        known = rates.tolist() if rates is not None and len(rates) > 1 else [None] * len(grouping.supports)
        return describe_senses(self.space, number, grouping, self.topic_names, self.names, known)

    def disambiguate(self, word: str, sentence: str | None) -> np.ndarray:
        """A probability for each of `senses(word)`; with no usable context, their shares."""
        return self.disambiguate_many(word, [sentence or ""])[0]

    def disambiguate_many(self, word: str, sentences: Iterable[str]) -> np.ndarray:
        """A row of probabilities for each sentence."""
        if isinstance(sentences, str):
            raise TypeError("disambiguate_many takes a list of sentences; for one, use disambiguate.")
        return self.disambiguate_contexts(word, [self.context(word, sentence) for sentence in sentences])

    def vector(
        self, word: str, context: str | None = None, *, metric: Metric = "default", components: int = 0
    ) -> np.ndarray:
        """The word's global vector, or its vector in the context; `components` smooths the paper's two metrics."""
        self.trained.vocabulary.id(word)
        return self.vectors([self.context(word, context or "")], metric, components)[0]

    def similarity(
        self,
        word1: str,
        word2: str,
        context1: str | None = None,
        context2: str | None = None,
        *,
        metric: Metric = "default",
        components: int = 0,
    ) -> float:
        """From -1 to 1. Without contexts the default is the cosine of the global vectors."""
        first = self.vector(word1, context1, metric=metric, components=components)
        return float(np.clip(first @ self.vector(word2, context2, metric=metric, components=components), -1, 1))

    def mixture(self, word: str, components: int | None = None) -> Mixture:
        """The paper's Gaussian mixture over the word's topic vectors; by default with a component for each sense."""
        if components is not None and components < 1:
            raise PolysemeError(f"A mixture needs at least one component, not {components}.")
        number = self.trained.vocabulary.id(word)
        pairs = self.trained.pairs_of(number)
        points = self.space.vectors(pairs) if len(pairs) else self.space.spaces.global_vectors(number)[None]
        return fit_mixture(points, components or len(self.senses(word)))

    def polysemous(self, n: int = 100, *, names: bool = True) -> "pd.DataFrame":
        """The `n` most polysemous words. `names=False` leaves out splits that only part a name from a common word.

        The columns are `word`, `score`, `senses`, `count`, and with a control `false_discovery_rate`.
        """
        import pandas as pd

        if n < 0:
            raise PolysemeError(f"The number of words cannot be negative: {n}.")
        ranking, vocabulary = self.derived.ranking, self.trained.vocabulary
        scores = ranking.scores if names else ranking.scores_without_names
        words = np.argsort(-scores, kind="stable")[: min(n, np.count_nonzero(scores))]
        table = pd.DataFrame({"word": pd.array(vocabulary.spell(words), "str"), "score": scores[words].astype(float)})
        table["senses"], table["count"] = ranking.sense_counts[words].astype(int), vocabulary.counts[words].astype(int)
        if (rates := self._false_discovery_rates(scores[words], self.derived.made_from)) is not None:
            table["false_discovery_rate"] = rates
        return table

    # What follows serves the pipelines and the dashboard, and is no part of the public interface.

    @cached_property
    def topic_names(self) -> list[str]:
        automatic = self.trained.topic_model.groups or [
            ", ".join(self.trained.vocabulary.spell(words))
            for words in self.trained.topic_model.top_words(_WORDS_IN_A_TOPIC_NAME)
        ]
        return [self.names.topics.get(topic, name) for topic, name in enumerate(automatic)]

    @cached_property
    def birae(self) -> "Encoder":
        from polyseme.encoders.birae.encoder import PART, Encoder

        return Encoder.from_part(self.added.get(PART), self.trained)

    @property
    def is_demo(self) -> bool:
        return self.folder.resolve() == demo_folder().resolve()

    @property
    def monosemous(self) -> np.ndarray | None:
        """WordNet's flag for each word, if the model carries it."""
        return self.added["wordnet"].arrays["monosemous"] if "wordnet" in self.added else None

    def grouping(self, number: int) -> Grouping:
        """The senses of a word's pairs, with the user's merges."""
        (grouping,) = group_words(self.space, np.array([number]))
        pairs = self.trained.pairs_of(number)
        if len(pairs) and (merges := self.names.merges.get(self.trained.vocabulary.words[number])):
            grouping = merge_senses(grouping, self.trained.pair_topics[pairs], self.trained.pair_shares[pairs], merges)
        return grouping

    def sense_vectors(self, number: int) -> np.ndarray:
        return vectors_of_senses(self.space, number, self.grouping(number))

    def context(self, word: str, text: str) -> Context:
        return Context.find(word, text, self.trained.vocabulary.tokeniser)

    def disambiguate_contexts(self, word: str, contexts: Sequence[Context]) -> np.ndarray:
        return sense_probabilities(self.space.spaces, self.senses(word), contexts)

    def vectors(self, contexts: Sequence[Context], metric: Metric = "default", components: int = 0) -> np.ndarray:
        """(contexts, d), with zeros for an unknown word. Each metric is the dot product of two of these."""
        if metric not in get_args(Metric):
            raise PolysemeError(f"{metric!r} is no metric; choose from {', '.join(get_args(Metric))}.")
        if components < 0 or (components and metric not in ("avgsimc", "maxsimc")):
            raise PolysemeError("`components` is a positive number, and smooths only the metrics avgsimc and maxsimc.")
        if metric == "birae":
            return self.birae.vectors(contexts)
        if metric == "default":
            evidence = gather_evidence(self.space.spaces, contexts)
            blended = blended_vectors(self.space, evidence)
            # Only the variant that guesses words lies in the global space and was measured to help.
            if "birae" in self.added and self.birae.settings.predict and self.birae.settings.residual:
                return unit(blended + self.birae.vectors(contexts) * evidence.has_context[:, None])
            return blended
        vocabulary = self.trained.vocabulary
        words = vocabulary.ids(context.word for context in contexts)
        if metric == "global":
            return self.space.spaces.global_vectors(words) * (words >= 0)[:, None]
        posteriors = self.trained.topic_model.posteriors([vocabulary.ids(context.words) for context in contexts])
        return topic_weighted_vectors(self.space, words, posteriors, metric, components)

    def realigned(self, anchoring: Anchoring) -> "Model":
        """This model under another alignment. Senses follow it; the ranking and the map stay as saved."""
        saved = self.derived.space
        if anchoring == saved.anchoring:
            return replace(self, space=saved)
        same_centres = anchoring.centre == saved.anchoring.centre
        spaces = saved.spaces if same_centres else open_spaces(self.trained, anchoring.centre)
        return replace(self, space=align(spaces, anchoring, self.monosemous))

    def with_names(self, names: Names) -> "Model":
        return replace(self, names=names)

    def save_added(self, name: str, part: Part, *, follows_alignment: bool) -> None:
        """Adds an optional part to the folder, or replaces it. `load` then sees it."""
        made_from = provenance(self.space) if follows_alignment else {"trained": self.trained.id}
        publish_part(
            self.folder, f"added-{name}", replace(part, info=part.info | {"made_from": made_from}), self.trained.id
        )

    def is_stale(self, name: str) -> bool:
        """Whether an added part was made under another alignment or grouping than the one in use."""
        return not self.added[name].info["made_from"].items() <= provenance(self.space).items()

    def _false_discovery_rates(self, scores: np.ndarray, made_from: dict[str, object]) -> np.ndarray | None:
        control = self.added.get("control")
        if control is None or control.info["made_from"] != made_from:
            return None
        return false_discovery_rates(control.arrays["real"], control.arrays["control"], control.info["scale"], scores)
