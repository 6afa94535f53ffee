"""The paper's Figure 2: a word's similarities to other words, in the global space and in the topics."""

from collections.abc import Mapping

from polyseme.analysis.anchors.densities import Densities
from polyseme_pipelines.export.figures.canvas import COLUMN, Picture, new_grid
from polyseme_pipelines.export.looks import GREY, PALETTE, wrapped


def draw_densities(words: Mapping[str, Densities]) -> Picture:
    figure, panels = new_grid(len(words), COLUMN, 2.5)
    for panel, (word, densities) in zip(panels, words.items(), strict=True):
        spaces = "Its one topic space" if densities.topics == 1 else f"Mean of {densities.topics} topic spaces"
        curves = (("Global space", densities.in_global, GREY, "--"), (spaces, densities.in_topics, PALETTE[-1], "-"))
        for label, density, colour, line in curves:
            panel.plot(densities.cosines, density, line, color=colour, label=label)
            panel.fill_between(densities.cosines, density, color=colour, alpha=0.15, lw=0)
        panel.set_title(wrapped(word) if len(words) > 1 else "")
        panel.set(xlabel="Cosine with the words that all spaces share", ylabel="Density")
        panel.set_ylim(0, 1.3 * max(densities.in_global.max(), densities.in_topics.max()))
        panel.legend(loc="upper right", borderpad=0)
    return figure
