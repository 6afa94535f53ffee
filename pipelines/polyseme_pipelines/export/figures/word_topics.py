"""A word's topics: how much each uses it, and where its topic vectors lie."""

from collections.abc import Sequence

import numpy as np

from polyseme.analysis.topics.topic_views import WordTopics
from polyseme_pipelines.export.figures.canvas import Pane, Picture, new_grid, sense_keys
from polyseme_pipelines.export.looks import colour_of, percent, shortened, wrapped

_BARS = 12

# In points. A panel is at least this large once the legend has its room, so labels that are apart here stay apart.
_BOX = np.array([300, 175])
_MARGIN, _LABEL_SIZE = 22, 7


def draw_topic_shares(words: Sequence[WordTopics]) -> Picture:
    """Draws the topics that use each word most, as bars in the colours of its senses."""
    figure, panels = new_grid(len(words), 4.4, 3.4)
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
    figure, panels = new_grid(len(words), 4.4, 2.9 + 0.18 * most_senses)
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
