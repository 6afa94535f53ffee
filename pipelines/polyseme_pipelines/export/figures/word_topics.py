"""A word's topics: how much each uses it, where its topic vectors lie, and the cosines between them."""

from collections.abc import Sequence

import numpy as np

from polyseme.analysis.topics.topic_views import TopicViews, WordTopics
from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import Pane, Picture, legend_below, new_figure, sense_keys
from polyseme_pipelines.export.looks import INK, colour_of, percent, shortened, wrapped

_BARS = 12

# In points. A panel is at least this large once the legend has its room, so labels that are apart here stay apart.
_BOX = np.array([300, 175])
_MARGIN, _LABEL_SIZE = 22, 7
_MOST_WITH_NUMBERS = 10


def draw_topic_shares(words: Sequence[WordTopics]) -> Picture:
    """Draws the topics that use each word most, as bars in the colours of its senses."""
    figure, panels = new_figure(4.4, 3.4, len(words))
    for panel, word in zip(panels, words, strict=True):
        rows = word.main_rows(_BARS)
        mix, ends = word.mix[rows], word.mix[rows].cumsum(axis=1)
        for bar, sense in zip(*mix.nonzero(), strict=True):
            panel.barh(bar, mix[bar, sense], 0.65, ends[bar, sense] - mix[bar, sense], color=colour_of(sense))
        for bar, share in enumerate(ends[:, -1]):
            panel.annotate(percent(share), (share, bar), (3, 0), textcoords="offset points", va="center")
        panel.set_yticks(range(len(rows)), [wrapped(word.names[row], 32) for row in rows])
        panel.set(xlim=(0, 1.2 * ends.max()), xticks=[], ylim=(max(len(rows), _BARS / 2) - 0.5, -0.5))
        panel.spines["bottom"].set_visible(False)
        _add_title_and_legend(panel, word, "s")
    return figure


def draw_topic_vectors(words: Sequence[WordTopics]) -> Picture:
    """Draws each word's topic vectors in their principal plane, coloured by sense and sized by use."""
    most_senses = max(len(word.senses) for word in words)
    figure, panels = new_figure(4.4, 2.9 + 0.18 * most_senses, len(words))
    for panel, word in zip(panels, words, strict=True):
        rows = np.flatnonzero(~np.isnan(word.places[:, 0]))
        places, radii = word.places[rows], 2.5 + 10 * np.sqrt(word.mix[rows].sum(axis=1))
        scale = ((_BOX - 2 * _MARGIN) / np.maximum(np.ptp(places, axis=0), 1e-6)).min()
        places = _BOX / 2 + scale * (places - (places.min(axis=0) + places.max(axis=0)) / 2)
        panel.scatter(*places.T, (2 * radii) ** 2, [colour_of(sense) for sense in word.main_senses[rows]], alpha=0.75)
        _label(panel, [shortened(word.names[row], 26) for row in rows], places, radii)
        panel.set(xlim=(0, _BOX[0]), ylim=(0, _BOX[1]), xticks=[], yticks=[], aspect="equal")
        panel.spines[:].set_visible(True)
        _add_title_and_legend(panel, word, "o")
    return figure


def _add_title_and_legend(panel: Pane, word: WordTopics, marker: str) -> None:
    panel.set_title(wrapped(word.senses[0].word))
    keys = sense_keys(word.senses, marker)
    panel.legend(handles=keys, loc="upper left", bbox_to_anchor=(0, 0), borderpad=0, handletextpad=0.2)


def _label(panel: Pane, names: list[str], places: np.ndarray, radii: np.ndarray) -> None:
    """Puts each name on the first side of its point where it covers nothing, or leaves it out."""
    centres, halves = list(places), [np.array([radius, radius]) for radius in radii]
    for name, place, radius in zip(names, places, radii, strict=True):
        text = panel.text(0, 0, name, size=_LABEL_SIZE, ha="center", va="center", in_layout=False)
        half = np.array(text.get_window_extent().size) * 72 / panel.figure.dpi / 2
        for centre in place + np.array([(1, 0), (-1, 0), (0, 1), (0, -1)]) * (half + radius + 2):
            inside = (np.abs(centre - _BOX / 2) + half < _BOX / 2).all()
            if inside and (np.abs(centre - centres) > half + halves).any(axis=1).all():
                text.set_position(centre)
                centres.append(centre)
                halves.append(half)
                break
        else:
            text.remove()


def draw_cosines(views: TopicViews, topic_names: Sequence[str], senses: Sequence[Sense]) -> Picture:
    """Draws the cosines as a heat map, with each sense's block outlined in its colour."""
    size = len(views.topics)
    side = max(2.6, 0.15 * size)
    figure, (panel,) = new_figure(side + 2.8, side + 0.8)
    # The diagonal says nothing, and would leave the rest pale.
    cosines, edges = np.where(np.eye(size), np.nan, views.cosines), np.arange(size + 1) - 0.5
    top = float(np.nanmax(cosines, initial=0.3))
    mesh = panel.pcolormesh(edges, edges, cosines, cmap="Purples", vmin=0, vmax=top)
    figure.colorbar(mesh, label="Cosine", shrink=0.6)
    for (row, column), cosine in np.ndenumerate(cosines):
        if size <= _MOST_WITH_NUMBERS and row != column:
            ink = "white" if cosine > 0.6 * top else INK
            panel.text(column, row, f"{cosine:z.2f}", ha="center", va="center", color=ink, size=6.5)
    for sense in np.unique(views.senses):
        rows = np.flatnonzero(views.senses == sense)
        low, high = rows[0] - 0.5, rows[-1] + 0.5
        panel.fill([low, high, high, low], [low, low, high, high], fill=False, ec=colour_of(sense), lw=2, clip_on=False)
    names = [f"{shortened(topic_names[topic])}  {number}" for number, topic in enumerate(views.topics, 1)]
    panel.set_yticks(range(size), names, size=7)
    panel.set_xticks(range(size), map(str, range(1, size + 1)), size=6)
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    panel.set(aspect="equal", xlim=edges[[0, -1]], ylim=edges[[-1, 0]])
    legend_below(figure, sense_keys(senses, "s"), 2)
    return figure
