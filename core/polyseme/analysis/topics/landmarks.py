"""Where a word's senses, and the topics' names, go on the map."""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.senses.sense_map import SenseMap

_CROWD = 0.06
_POINTS_TRIED = 300


class Landmark(NamedTuple):
    """A sense on the map, by its place in `model.senses(word)`. It stands at `place`, or `beside` that neighbour."""

    sense: int
    place: np.ndarray
    beside: str | None


def topics_on_map(model: Contents) -> list[int]:
    return np.unique(model.sense_map.topics).tolist() if model.sense_map else []


def locate_senses(model: Contents, sense_map: SenseMap, word: str) -> list[Landmark]:
    """Finds a word's senses on the map. A point goes to the sense that now holds its member, even after a merge.

    A sense with no point of its own is put at its nearest neighbour in the full space that has just one.
    """
    vocabulary, found = model.vocabulary, []
    own = np.isin(sense_map.words, vocabulary.ids([model.tokeniser.fold(word)]))
    single = np.bincount(sense_map.words, minlength=len(vocabulary)) == 1
    single[sense_map.words[own]] = False
    inventory = model.inventory(word)
    for number, sense in enumerate(inventory.senses):
        if len(places := sense_map.places[own & np.isin(sense_map.members, sense.members)]):
            found.append(Landmark(number, places[0], None))
            continue
        for other in model.space.spaces.neighbours(inventory.vectors[[number]], 1, single)[0]:
            found.append(Landmark(number, sense_map.places[sense_map.words == other][0], vocabulary.words[other]))
    return found


def spread_labels(sense_map: SenseMap, places: list[np.ndarray], line: float) -> list[np.ndarray]:
    """A label's place above each of `places`, raised until no two are within `line`, a share of the map's height."""
    step, lowest, labels = line * np.ptp(sense_map.places[:, 1]), -np.inf, list(places)
    for number in np.argsort([place[1] for place in places]):
        lowest = max(places[number][1], lowest) + step
        labels[number] = np.array([places[number][0], lowest])
    return labels


def place_topic_names(sense_map: SenseMap, room: tuple[float, float], taken: list[np.ndarray]) -> dict[int, np.ndarray]:
    """Puts each topic's name where its points crowd most, unless that would cover a name or a `taken` place.

    `room` is the width and height that a name needs, as shares of the map's.
    """
    extent = np.maximum(np.ptp(sense_map.places, axis=0), 1e-6)
    occupied, placed = list(taken), {}
    for topic in np.unique(sense_map.topics).tolist():
        points = sense_map.places[sense_map.topics == topic]
        points = points[:: -(-len(points) // _POINTS_TRIED)]
        crowds = (np.linalg.norm((points[:, None] - points) / extent, axis=2) < _CROWD).sum(axis=1)
        gaps = np.abs(points[:, None] - np.reshape(occupied, (-1, 2))) / extent
        free = (gaps >= room).any(axis=2).all(axis=1) & (crowds >= crowds.max() / 2)
        if free.any():
            placed[topic] = points[np.argmax(crowds * free)]
            occupied.append(placed[topic])
    return placed
