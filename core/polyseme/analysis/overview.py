"""What is this model made of, what is each of its topics about, and which anchors hold their spaces together?"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import anchor_words, anchors_by_topic
from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.quality import HeldOutTest
from polyseme.contents import Contents
from polyseme.maths.deferred import pd


class Overview(NamedTuple):
    """A model's main facts. `spaces` are the topics that have one, and `grouped` topics are the user's own groups."""

    words: int
    sentences: int
    documents: int
    topics: int
    spaces: list[int]
    topic_vectors: int
    dim: int
    grouped: bool
    topic_threshold: float
    has_birae: bool
    wants_map: bool
    anchoring: Anchoring
    realigned: bool


def overview(model: Contents) -> Overview:
    trained = model.trained
    return Overview(
        words=trained.corpus["words"],
        sentences=trained.corpus["sentences"],
        documents=trained.corpus["documents"],
        topics=len(trained.topic_model),
        spaces=trained.topics.tolist(),
        topic_vectors=len(trained.pair_topics),
        dim=trained.settings.dim,
        grouped=bool(trained.topic_model.groups),
        topic_threshold=trained.settings.threshold,
        has_birae="birae" in model.parts,
        wants_map=model.derived.with_map,
        anchoring=model.space.anchoring,
        realigned=model.space is not model.derived.space,
    )


def identity(model: Contents) -> Hashable:
    """A key that is equal for models that give the same answers, people's entries apart."""
    parts = tuple((name, part.id) for name, part in model.parts.items() if name != "map")
    return str(model.folder), model.trained.id, parts, repr(model.space.anchoring), model.by


def topic_vector_count(model: Contents, word: str) -> int:
    """How many topic vectors a word has. A phrase has none, nor has a word that is too rare in every topic."""
    return len(model.trained.pairs_of(model.vocabulary.id(word))) if word in model.vocabulary else 0


def topics_table(model: Contents, top_words: int = 10) -> "pd.DataFrame":
    """A row for each topic, by number: `topic` (its name), `share` of the text, `topic_vectors` and `words`."""
    trained = model.trained
    return pd.DataFrame(
        {
            "topic": model.topic_names,
            "share": trained.topic_use / trained.topic_use.sum(),
            "topic_vectors": np.bincount(trained.pair_topics, minlength=len(model.topic_names)),
            "words": [model.vocabulary.spell(words) for words in trained.topic_model.top_words(top_words)],
        }
    )


def topic_accuracies(model: Contents) -> np.ndarray:
    """Each topic's held-out accuracy. NaN for one with no space, or in a model with no held-out words."""
    trained = model.trained
    accuracies = np.full(len(trained.topic_model), np.nan)
    if len(trained.held_out) and len(trained.topics):
        accuracies[trained.topics] = HeldOutTest(model.space.spaces).score(model.space.rotations).topic_accuracies
    return accuracies


def has_topic_spaces(model: Contents) -> bool:
    return len(model.trained.topics) > 0


def describe_count(fewest: int, most: int) -> str:
    return f"{most:,} anchors" if fewest == most else f"{fewest:,} to {most:,} anchors"


def describe_centring(centre: bool) -> str:
    return "centred" if centre else "not centred"


def describe_alignment(model: Contents) -> str:
    """Describes the anchors really used, as in "Paper, 2,700 anchors for each topic, centred"."""
    if not has_topic_spaces(model):
        return "None, since there are no topic spaces"
    anchoring, used = model.space.anchoring, anchors_by_topic(model.space).tolist()
    count = describe_count(min(used), max(used))
    return f"{anchoring.chooser.label}, {count} for each topic, {describe_centring(anchoring.centre)}"


def alignment_has_dependants(model: Contents) -> bool:
    """Whether saving another alignment would leave parts stale that a refresh does not make again."""
    kept = [part for name, part in model.parts.items() if name not in ("derived", "map")]
    return any("anchoring" in part.info["made_from"] for part in kept)


def anchors_table(model: Contents) -> "pd.DataFrame":
    """Each anchor `word`, the number of `topics` that it anchors, and its `count`."""
    words, topics = anchor_words(model.space)
    vocabulary = model.vocabulary
    return pd.DataFrame({"word": vocabulary.spell(words), "topics": topics, "count": vocabulary.counts[words]})
