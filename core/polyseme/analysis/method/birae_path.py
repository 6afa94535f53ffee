"""A word's evolved vector followed through sentences, and placed among its senses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.analysis.topics.topic_views import NEIGHBOURS, spell_neighbours
from polyseme.contents import Contents
from polyseme.encoders.birae.encoder import BiRae
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import telling_plane, unit
from polyseme.senses.sense import Sense
from polyseme.text.context import Context

MAX_SENTENCES = 30


@dataclass(frozen=True, eq=False)
class PathStep:
    """One sentence, at the word's first occurrence. Angles are in degrees.

    `vector` is the unit code, and `turn` its angle to the one before. `influences` has, for each of the sentence's
    words that was read, its place and how far the code turns when it is left out.
    """

    vector: np.ndarray
    turn: float
    neighbours: list[str]
    influences: dict[int, float]


class Plane(NamedTuple):
    """Points in two dimensions. `path` starts with the resting vector."""

    senses: np.ndarray
    path: np.ndarray


class Reading(NamedTuple):
    """What one method makes of a sentence: the word's neighbours there, and a score for each sense."""

    neighbours: list[str]
    scores: np.ndarray


class TrainingRecord(NamedTuple):
    """How Bi-RAE was trained. `losses` are means over equal parts of the run, and our variant `guesses` words."""

    losses: list[float]
    words: int
    words_seen: int
    guesses: bool


def training(model: Contents) -> TrainingRecord:
    info = model.parts["birae"].info
    return TrainingRecord(info["curve"], info["words"], info["words"] * info["epochs"], model.birae.settings.predict)


def can_follow(model: Contents, word: str) -> bool:
    return word in model.vocabulary and bool(model.birae.knows(model.vocabulary.id(word)))


def read_by_topics(model: Contents, context: Context) -> Reading:
    """Reads a sentence by the first paper's vector: its neighbours, and its cosine with each sense."""
    vectors = model.vectors([context], "avgsimc")
    (neighbours,) = spell_neighbours(model, vectors, model.vocabulary.id(context.word))
    return Reading(neighbours, model.inventory(context.word).vectors @ unit(vectors[0]))


def read_by_birae(model: Contents, context: Context) -> Reading:
    """Reads a sentence by Bi-RAE's code: its neighbours, and its cosine with each sense."""
    encoder, senses = model.birae, model.inventory(context.word).senses
    (code,) = encoder.vectors([context])
    neighbours = encoder.neighbours(model.vocabulary.id(context.word), code, NEIGHBOURS)
    return Reading(neighbours, sense_cosines(encoder, senses, code)[0])


def obstacle(encoder: BiRae, context: Context) -> str | None:
    """Why the context cannot move its word, if it cannot."""
    if not context.words:
        return "It has no words."
    if not context.positions:
        return f"It does not contain “{context.word}”."
    if not len(encoder.windows(context)[0].ids):
        return f"It has no known word besides “{context.word}”."
    return None


def follow(encoder: BiRae, word: str, contexts: Sequence[Context]) -> list[PathStep]:
    """Follows a word through some sentences, each of which starts from the vector that the one before it left."""
    number = _known(encoder, word)
    if len(contexts) > MAX_SENTENCES:
        raise PolysemeError(f"A path can have {MAX_SENTENCES} sentences at most, not {len(contexts):,}.")
    steps, sense = [], encoder.resting(number)
    previous = sense
    for context in contexts:
        window = encoder.windows(context)[0]
        windows = [window, *map(window.without, range(len(window.ids)))]
        code, *others = encoder.codes(np.full(len(windows), number), np.tile(sense, (len(windows), 1)), windows)
        influences = {int(place): _angle(code, other) for place, other in zip(window.places, others, strict=True)}
        neighbours = encoder.neighbours(number, code, NEIGHBOURS)
        steps.append(PathStep(unit(code), _angle(code, previous), neighbours, influences))
        previous, sense = code, encoder.next_sense(number, code)
    return steps


def sense_vectors(encoder: BiRae, senses: Sequence[Sense]) -> np.ndarray:
    """The senses among the codes. Outside the global space, a sense is the mean of its neighbours."""
    if not encoder.settings.own_words:
        return np.array([sense.vector for sense in senses])
    neighbours = (encoder.trained.vocabulary.ids(sense.neighbours) for sense in senses)
    return unit(np.array([unit(encoder.resting(ids[encoder.knows(ids)])).sum(0) for ids in neighbours]))


def sense_cosines(encoder: BiRae, senses: Sequence[Sense], codes: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """The cosines (codes, senses) of some unit codes with the senses."""
    return np.reshape(codes, (-1, encoder.dim)) @ sense_vectors(encoder, senses).T


def project(encoder: BiRae, word: str, senses: Sequence[Sense], steps: Sequence[PathStep]) -> Plane:
    """Projects onto the plane in which the senses differ most. With fewer than three, the path adds the axes."""
    points = sense_vectors(encoder, senses)
    path = np.array([unit(encoder.resting(_known(encoder, word))), *(step.vector for step in steps)])
    axes = telling_plane(points, path)
    return Plane((points - path[0]) @ axes.T, (path - path[0]) @ axes.T)


def _known(encoder: BiRae, word: str) -> int:
    number = encoder.trained.vocabulary.id(word)
    if not encoder.knows(number):
        raise PolysemeError(f"{word!r} was not in the text that this model's Bi-RAE was trained on.")
    return number


def _angle(first: np.ndarray, second: np.ndarray) -> float:
    """The angle in degrees. It is taken from the chord, which stays exact for small angles as the cosine does not."""
    return float(np.degrees(2 * np.arcsin(min(1, float(np.linalg.norm(unit(first) - unit(second))) / 2))))
