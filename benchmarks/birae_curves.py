"""Draws runs of `birae_paper.py` over their epochs, as SVG.

    python benchmarks/birae_curves.py RUN.jsonl... > curves.svg

Each file holds what one run printed, and its name is the run's name in the legend.
"""

import json
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from polyseme_pipelines.evaluation.published import BIRAE_SCWS
from polyseme_pipelines.export.figures.canvas import COLUMN, count_ticks, legend_below, new_figure, to_bytes
from polyseme_pipelines.export.looks import GREY, colour_of

SCORES = {"globalsim": "GlobalSim", "avgsim": "AvgSim", "occurrence": "Occurrence"}
EPOCH_TICKS = (1, 3, 10, 30, 100)
PAPERS_BEST = max(BIRAE_SCWS.values())


def draw(runs: dict[str, list[dict[str, Any]]]) -> Figure:
    figure, (losses, *scores) = new_figure(COLUMN, 2.4, 1 + len(SCORES))
    for number, (name, run) in enumerate(runs.items()):
        epochs = range(1, len(run) + 1)
        losses.plot(epochs, [epoch["loss"] for epoch in run], color=colour_of(number), label=name)
        for panel, key in zip(scores, SCORES, strict=True):
            panel.plot(epochs, [epoch[key][0] for epoch in run], color=colour_of(number))
    losses.set(title="Loss", yscale="log")
    count_ticks(losses.yaxis)
    for panel, name in zip(scores, SCORES.values(), strict=True):
        panel.set(title=f"{name}, Spearman × 100 on all pairs", ylim=(-20, 80))
        panel.axhline(PAPERS_BEST, color=GREY, linestyle="--")
        panel.text(EPOCH_TICKS[-1], PAPERS_BEST + 3, f"The paper's best, {PAPERS_BEST}", ha="right")
    for panel in (losses, *scores):
        panel.set(xlabel="Epoch", xscale="log")
        panel.grid(axis="y")
        count_ticks(panel.xaxis, EPOCH_TICKS)
    legend_below(figure, losses.lines)
    return figure


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:]] or sys.exit(__doc__)
    runs = {file.stem: [json.loads(line) for line in file.read_text().splitlines()] for file in files}
    sys.stdout.buffer.write(to_bytes(lambda: draw(runs), "svg"))
