"""The paper's Figure 3: some words' topic vectors in the plane of their first two principal components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.contents import Contents
from polyseme.maths.mixture import fit_mixture
from polyseme.maths.vectors import principal_axes

# An ellipse is drawn this many standard deviations from its centre.
_DEVIATIONS = 2
# A name's width and height, as shares of the first axis's reach.
_ROOM_FOR_A_NAME = np.array([0.3, 0.11])


class Ellipse(NamedTuple):
    """A Gaussian in the plane: `centre` (2) and `covariance` (2, 2)."""

    centre: np.ndarray
    covariance: np.ndarray

    @property
    def area(self) -> float:
        return float(np.pi * _DEVIATIONS**2 * np.sqrt(max(np.linalg.det(self.covariance), 0)))

    def outline(self, corners: int = 48) -> np.ndarray:
        """A closed line (corners + 1, 2)."""
        variances, axes = np.linalg.eigh(self.covariance)
        root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
        angles = np.linspace(0, 2 * np.pi, corners + 1)
        return self.centre + _DEVIATIONS * np.column_stack([np.cos(angles), np.sin(angles)]) @ root


class Projection(NamedTuple):
    """For each point: its word's id, its topic, its vector (points, d) and its place (points, 2).

    `explained` (2) is the share of the variance that each axis shows.
    """

    words: np.ndarray
    topics: np.ndarray
    vectors: np.ndarray
    places: np.ndarray
    explained: np.ndarray

    def ellipse(self, word: int) -> Ellipse:
        """One Gaussian over all the word's points. With fewer than three it has no area."""
        return fit_ellipse(self.places[self.words == word])

    def mixture_ellipses(self, word: int, components: int) -> list[Ellipse]:
        """An ellipse over each component's points, for a mixture that is fitted in the full space."""
        own = self.words == word
        mixture = fit_mixture(self.vectors[own], components)
        return [fit_ellipse(self.places[own], weights + 1e-12) for weights in mixture.responsibilities.T]


class Panel(NamedTuple):
    """One picture of Figure 3: a projection, and each word's ellipses by its id."""

    projection: Projection
    ellipses: dict[int, list[Ellipse]]

    @classmethod
    def of(cls, projection: Projection) -> "Panel":
        """Makes a panel with one ellipse for each word."""
        return cls(projection, {word: [projection.ellipse(word)] for word in dict.fromkeys(projection.words.tolist())})


def compare_alignment(
    model: Contents, words: Sequence[int], *, mixed: bool = False, components: int | None = None
) -> list[Panel]:
    """The panels before and after alignment. If `mixed`, a word has an ellipse for each of `components` or senses."""
    projections = [project_words(model.space, words, aligned=aligned) for aligned in (False, True)]
    if not mixed:
        return list(map(Panel.of, projections))
    counts = {word: components or len(model.senses(model.vocabulary.words[word])) for word in words}
    return [Panel(one, {word: one.mixture_ellipses(word, counts[word]) for word in words}) for one in projections]


def plane_reach(panels: Sequence[Panel]) -> np.ndarray:
    """How far from the origin each of the two axes must go for the panels to have one scale, with room for names."""
    outlines = [ellipse.outline() for _, ellipses in panels for own in ellipses.values() for ellipse in own]
    reach = np.abs(np.vstack([*outlines, *(panel.places for panel, _ in panels)])).max(axis=0)
    return 1.12 * np.maximum(reach, max(0.1, 0.6 * reach.max()))


def name_places(panel: Panel, reach: np.ndarray) -> dict[int, np.ndarray]:
    """For each word, a place just outside its ellipse that is clear of the other names, points and ellipses."""
    places: dict[int, np.ndarray] = {}
    room = reach[0] * _ROOM_FOR_A_NAME
    outlines = {word: own[0].outline() for word, own in panel.ellipses.items()}
    for word in sorted(outlines, key=lambda word: panel.ellipses[word][0].area):
        angles = np.linspace(0, 2 * np.pi, len(outlines[word]))
        spots = outlines[word] + 0.6 * room * np.column_stack([np.cos(angles), np.sin(angles)])
        spots = spots.clip(room / 2 - reach, reach - room / 2)
        edges = [edge for other, edge in outlines.items() if other != word]
        clear_of_names = _clearance(spots / room, np.reshape(list(places.values()), (-1, 2)) / room)
        clear_of_drawing = _clearance(spots / room, np.vstack([panel.projection.places, *edges]) / room)
        places[word] = spots[(3 * clear_of_names + clear_of_drawing).argmax()]
    return places


def _clearance(spots: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How far each spot is from the nearest of the others, across or up, in sizes of a name. 1.2 is far enough."""
    across, up = (np.abs(spots[:, axis, None] - others[:, axis]) for axis in (0, 1))
    return np.maximum(across, up).min(axis=1, initial=1.2)


def project_words(space: UnifiedSpace, words: Sequence[int], *, aligned: bool = True) -> Projection:
    """Projects the topic vectors of the words with these ids, at least one of which must have any."""
    trained = space.spaces.trained
    pairs = np.concatenate([trained.pairs_of(word) for word in words])
    vectors = space.vectors(pairs) if aligned else space.spaces.topic_vectors(pairs)
    return Projection(trained.pair_words[pairs], trained.pair_topics[pairs], vectors, *principal_plane(vectors))


def principal_plane(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The vectors' places (n, 2) on their first two principal axes, and each axis's share of the variance."""
    axes, explained = principal_axes(vectors)
    return (vectors.astype(np.float64) - vectors.mean(axis=0)) @ axes.T, explained


def fit_ellipse(places: np.ndarray, weights: np.ndarray | None = None) -> Ellipse:
    return Ellipse(np.average(places, axis=0, weights=weights), np.cov(places.T, aweights=weights, bias=True))
