"""What is this model made of, and what can be asked of it?"""

from collections.abc import Hashable
from typing import NamedTuple

from polyseme.alignment.anchoring import Anchoring
from polyseme.contents import Contents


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
