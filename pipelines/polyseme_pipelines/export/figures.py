"""The figures of a report, and of `polyseme export --figure`. Each is None where the model has nothing to draw."""

from collections.abc import Sequence

import numpy as np

from polyseme.analysis.densities import similarity_densities
from polyseme.analysis.projection import project_words
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme_pipelines.export.svg import FONT_SIZE, GREY, PALETTE, Drawing, colour_of, fitted, stacked, text_width

MAX_PROJECTED_WORDS = len(PALETTE)

_WIDTH, _HEIGHT = 460, 300
_BARS, _BAR_PITCH, _BAR_START = 12, 25, 190
_LABEL_WIDTH = 180


def figure_svg(model: Model, words: Sequence[str], figure: str) -> str:
    """A file's content: one panel for each word, or for `projection` one figure of them all."""
    if figure == "projection":
        drawings = [draw_projection(model, words)]
    else:
        draw = {"senses": draw_senses, "topics": draw_topics, "densities": draw_densities}[figure]
        drawings = [draw(model, word) for word in words]
    if not all(drawings):
        raise PolysemeError(f"{words[drawings.index(None)]!r} has too few topic vectors for this figure.")
    return stacked([drawing for drawing in drawings if drawing]).to_svg() + "\n"


def draw_topics(model: Model, word: str) -> Drawing | None:
    """The topics that use the word most, as bars in the colours of its senses."""
    trained, senses = model.trained, model.senses(word)
    pairs = trained.pairs_of(trained.vocabulary.id(word))
    if not len(pairs):
        return None
    shares = _topic_shares(model, word)
    sense_of = {topic: number for number, sense in enumerate(senses) for topic in sense.topic_ids}
    leading = {sense.topic_ids[0] for sense in senses}
    shown = sorted(shares, key=lambda topic: (topic not in leading, -shares[topic]))[: max(_BARS, len(leading))]
    drawing = Drawing(f"{word}: use by topic", _WIDTH, len(shown) * _BAR_PITCH)
    for row, topic in enumerate(sorted(shown, key=lambda topic: (sense_of[topic], -shares[topic]))):
        y, name = (row + 0.5) * _BAR_PITCH, model.topic_names[topic]
        length = max((_WIDTH - _BAR_START - 46) * shares[topic] / max(shares.values()), 1)
        drawing.text(_BAR_START - 8, y, fitted(name, _BAR_START - 8), "end", tip=name)
        drawing.add("rect", x=_BAR_START, y=y - 8, width=length, height=16, rx=2, fill=colour_of(sense_of[topic]))
        drawing.text(_BAR_START + length + 6, y, percent(shares[topic]), fill_opacity=0.7)
    drawing.legend([(colour_of(number), sense.label) for number, sense in enumerate(senses)])
    return drawing


def draw_senses(model: Model, word: str) -> Drawing | None:
    """The word's topic vectors in their principal plane, coloured by sense and sized by use."""
    number, senses, shares = model.vocabulary.id(word), model.senses(word), _topic_shares(model, word)
    if len(shares) < 3:
        return None
    projection = project_words(model.space, [number])
    places = _into_box(projection.places, projection.places, np.array([_WIDTH, _HEIGHT]), 36)
    sense_of = {topic: number for number, sense in enumerate(senses) for topic in sense.topic_ids}
    drawing = Drawing(f"{word}: topic vectors", _WIDTH, _HEIGHT + 4)
    drawing.frame(0.5, 0.5, _WIDTH - 1, _HEIGHT - 1)
    points = sorted(zip(projection.topics.tolist(), places, strict=True), key=lambda point: -shares[point[0]])
    radii = {topic: 4 + 14 * share**0.5 for topic, share in shares.items()}
    taken: list[tuple[float, ...]] = [
        (x - radii[topic], y - radii[topic], x + radii[topic], y + radii[topic]) for topic, (x, y) in points
    ]
    for topic, (x, y) in points:
        name, colour = model.topic_names[topic], colour_of(sense_of[topic])
        tip = f"{name}: {percent(shares[topic])}"
        drawing.add("circle", tip=tip, cx=x, cy=y, r=radii[topic], fill=colour, fill_opacity=0.7, stroke=colour)
        _label(drawing, fitted(name, _LABEL_WIDTH), x, y, radii[topic] + 3, taken)
    drawing.legend([(colour_of(number), sense.label) for number, sense in enumerate(senses)])
    return drawing


def draw_densities(model: Model, word: str) -> Drawing | None:
    """The paper's Figure 2."""
    densities = similarity_densities(model.space.spaces, model.vocabulary.id(word))
    if densities is None:
        return None
    base, (low, high) = 170, densities.cosines[[0, -1]]
    drawing = Drawing(f"{word}: similarity distributions", _WIDTH, base + 46)
    xs = np.interp(densities.cosines, [low, high], [1, _WIDTH - 1])
    scale = (base - 6) / max(densities.in_global.max(), densities.in_topics.max())
    for density, colour, dashes in ((densities.in_global, GREY, "5 3"), (densities.in_topics, PALETTE[-1], "none")):
        corners = np.vstack([[xs[0], base], np.column_stack([xs, base - scale * density]), [xs[-1], base]])
        drawing.shape(corners, colour, stroke_dasharray=dashes, stroke_width=1.5)
    for tick in np.arange(-5, 6) / 5:
        if 16 < (x := np.interp(tick, [low, high], [1, _WIDTH - 1])) < _WIDTH - 16:
            drawing.add("line", x1=x, x2=x, y1=base, y2=base + 4, stroke=GREY)
            drawing.text(x, base + 14, f"{tick:g}".replace("-", "−"), "middle", fill_opacity=0.7)
    drawing.text(_WIDTH / 2, base + 33, "Cosine with the words that all spaces share", "middle", fill_opacity=0.7)
    spaces = "Its one topic space" if densities.topics == 1 else f"Mean of its {densities.topics} topic spaces"
    drawing.legend([(GREY, "Global space"), (PALETTE[-1], spaces)])
    return drawing


def draw_projection(model: Model, words: Sequence[str]) -> Drawing | None:
    """The paper's Figure 3, with both panels on one scale."""
    if len(words) > MAX_PROJECTED_WORDS:
        raise PolysemeError(f"The projection has colours for {MAX_PROJECTED_WORDS} words, not {len(words):,}.")
    numbers = [model.vocabulary.id(word) for word in words]
    if rare := [word for word, number in zip(words, numbers, strict=True) if not len(model.trained.pairs_of(number))]:
        raise PolysemeError(f"{rare[0]!r} has too few topic vectors for this figure.")
    projections = [project_words(model.space, numbers, aligned=aligned) for aligned in (False, True)]
    outlines = [[projection.ellipse(number).outline() for number in numbers] for projection in projections]
    extent = np.vstack([*outlines[0], *outlines[1], *(projection.places for projection in projections)])
    size, gap = np.array([_WIDTH, 380]), 24
    drawing = Drawing("Topic vectors before and after alignment", 2 * _WIDTH + gap, size[1] + 6)
    for side, (projection, title) in enumerate(zip(projections, ("Before alignment", "After alignment"), strict=True)):
        panel, places = Drawing(title, *size), _into_box(projection.places, extent, size, 20)
        panel.frame(0.5, 0.5, *size - 1)
        panel.text(10, 16, title, fill_opacity=0.7)
        for place, (word, number) in enumerate(zip(words, numbers, strict=True)):
            panel.shape(_into_box(outlines[side][place], extent, size, 20), colour_of(place))
            own = projection.words == number
            for (x, y), topic in zip(places[own], projection.topics[own], strict=True):
                tip = f"{word} in {model.topic_names[topic]}"
                panel.add("circle", tip=tip, cx=x, cy=y, r=3.5, fill=colour_of(place))
        drawing.place(panel, side * (_WIDTH + gap), 0)
    drawing.legend([(colour_of(place), word) for place, word in enumerate(words)])
    return drawing


def percent(share: float) -> str:
    """Never rounded to nothing or to everything."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _topic_shares(model: Model, word: str) -> dict[int, float]:
    """They add up as the senses' shares do."""
    trained = model.trained
    pairs = trained.pairs_of(trained.vocabulary.id(word))
    shares = trained.pair_shares[pairs].astype(float) + 1e-9
    return dict(zip(trained.pair_topics[pairs].tolist(), (shares / shares.sum()).tolist(), strict=True))


def _into_box(places: np.ndarray, extent: np.ndarray, size: np.ndarray, margin: float) -> np.ndarray:
    """In pixels, with one scale for both axes, such that the points of `extent` fill the box."""
    low, high = extent.min(axis=0), extent.max(axis=0)
    scale = ((size - 2 * margin) / np.maximum(high - low, 1e-6)).min()
    return size / 2 + (places - (low + high) / 2) * scale * [1, -1]


def _label(drawing: Drawing, text: str, x: float, y: float, gap: float, taken: list[tuple[float, ...]]) -> None:
    """On the first side of the point where it covers none of the boxes `taken`, or not at all."""
    half, line = text_width(text) / 2, FONT_SIZE / 2 + 1
    sides = (("start", gap + half, 0.0), ("end", -gap - half, 0), ("middle", 0, -gap - line), ("middle", 0, gap + line))
    for anchor, across, down in sides:
        left, top, right, bottom = box = (x + across - half, y + down - line, x + across + half, y + down + line)
        inside = left > 2 and top > 2 and right < _WIDTH - 2 and bottom < _HEIGHT - 2
        if inside and not any(left < o[2] and o[0] < right and top < o[3] and o[1] < bottom for o in taken):
            drawing.text({"start": left, "end": right, "middle": x}[anchor], y + down, text, anchor, font_size=12)
            taken.append(box)
            return
