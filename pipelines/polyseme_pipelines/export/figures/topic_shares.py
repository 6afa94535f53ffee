"""The topics that use a word most, as bars in the colours of its senses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyseme.analysis.topics.word_topics import WordTopics
from polyseme_pipelines.export.figures.canvas import legend_under, new_grid, sense_keys
from polyseme_pipelines.export.looks import colour_of, percent, wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BARS = 12


def draw_topic_shares(words: Sequence[WordTopics]) -> "Figure":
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
        panel.set_title(wrapped(word.senses[0].word))
        panel.spines["bottom"].set_visible(False)
        legend_under(panel, sense_keys(word.senses, "s"))
    return figure
