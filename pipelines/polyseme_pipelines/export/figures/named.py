"""The figures of `polyseme export --figure`: for each name, the question that it asks of `analysis`."""

from collections.abc import Callable, Sequence
from functools import partial

from polyseme.analysis.anchors.densities import similarity_densities
from polyseme.analysis.anchors.projection import project_words
from polyseme.analysis.overview import has_topic_spaces, topic_vector_count
from polyseme.analysis.topics.landmarks import locate_senses
from polyseme.analysis.topics.topic_views import view_by_topic, word_topics
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_pipelines.export.figures.anchors import draw_densities
from polyseme_pipelines.export.figures.canvas import Drawing
from polyseme_pipelines.export.figures.points import draw_map
from polyseme_pipelines.export.figures.projection import MAX_WORDS, draw_projection
from polyseme_pipelines.export.figures.word_topics import draw_cosines, draw_topic_shares, draw_topic_vectors
from polyseme_pipelines.export.title import Title, alignment_note, centring_note, senses_note

# Fewer points span no plane.
POINTS_FOR_A_PLANE = 3
MAX_PANELS = 60


def named_figure(model: Contents, name: str, words: Sequence[str]) -> Drawing:
    return _FIGURES[name][0](model, words)


def figure_title(model: Contents, name: str, words: Sequence[str]) -> Title:
    """A figure's title, which is the same on the command line and in the dashboard."""
    _, subject, notes = _FIGURES[name]
    return Title(f"{', '.join(words)}: {subject}", tuple(note(model) for note in notes))


def _senses(model: Contents, words: Sequence[str]) -> Drawing:
    _require(model, words, POINTS_FOR_A_PLANE)
    return partial(draw_topic_vectors, [word_topics(model, word) for word in words])


def _topics(model: Contents, words: Sequence[str]) -> Drawing:
    _require(model, words, 0)
    found = [word_topics(model, word) for word in words]
    _require(model, [word for word, topics in zip(words, found, strict=True) if not topics.mix.any()], 1)
    return partial(draw_topic_shares, found)


def _densities(model: Contents, words: Sequence[str]) -> Drawing:
    _require(model, words, 1)
    found = {word: similarity_densities(model.space.spaces, model.vocabulary.id(word)) for word in words}
    if not all(found.values()):
        raise PolysemeError("Too few words occur in every topic of this model for this figure.")
    return partial(draw_densities, {word: densities for word, densities in found.items() if densities})


def _projection(model: Contents, words: Sequence[str]) -> Drawing:
    if len(words) > MAX_WORDS:
        raise PolysemeError(f"The projection has colours for {MAX_WORDS} words, not {len(words):,}.")
    _require(model, words, 1)
    project = partial(project_words, model.space, [model.vocabulary.id(word) for word in words])
    panels = {"Before alignment": project(aligned=False), "After alignment": project()}
    return partial(draw_projection, panels, model.vocabulary.words)


def _cosines(model: Contents, words: Sequence[str]) -> Drawing:
    word = _only(words)
    _require(model, words, 2)
    return partial(draw_cosines, view_by_topic(model, word), model.topic_names, model.senses(word))


def _map(model: Contents, words: Sequence[str]) -> Drawing:
    if (sense_map := model.sense_map) is None:
        raise PolysemeError("This model has no map; `polyseme refresh MODEL --map` draws one.")
    word = _only(words)
    return partial(draw_map, sense_map, model.topic_names, model.senses(word), locate_senses(model, sense_map, word))


def _only(words: Sequence[str]) -> str:
    if len(words) > 1:
        raise PolysemeError(f"This figure shows one word, not {len(words):,}.")
    return words[0]


def _require(model: Contents, words: Sequence[str], topic_vectors: int) -> None:
    if len(words) > MAX_PANELS:
        raise PolysemeError(f"A figure has panels for {MAX_PANELS} words, not {len(words):,}.")
    if words and topic_vectors and not has_topic_spaces(model):
        raise PolysemeError("This figure needs topic spaces, and this model's corpus was too small for any.")
    if rare := [word for word in words if topic_vector_count(model, word) < topic_vectors]:
        raise PolysemeError(f"{rare[0]!r} has too few topic vectors for this figure.")


# For each: how it is made, what it shows, and what else decides it.
_FIGURES: dict[str, tuple[Callable[[Contents, Sequence[str]], Drawing], str, list[Callable[[Contents], str]]]] = {
    "senses": (_senses, "topic vectors", [senses_note, alignment_note]),
    "topics": (_topics, "use by topic", [senses_note]),
    "projection": (_projection, "before and after alignment", [alignment_note]),
    "densities": (_densities, "similarities in the global space and in the topics", [centring_note]),
    "cosines": (_cosines, "cosines between topic vectors", [senses_note, alignment_note]),
    "map": (_map, "on the map of senses", [senses_note]),
}
