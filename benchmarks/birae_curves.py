"""Draws runs of `birae_paper.py` over their epochs, as SVG.

    python benchmarks/birae_curves.py RUN.jsonl... > curves.svg

Each file holds what one run printed, and its name is the run's name in the legend.
"""

import json
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from polyseme_pipelines.evaluation.published import BIRAE_SCWS
from polyseme_pipelines.export.svg import GREY, Drawing, colour_of

Run = list[dict[str, Any]]

SCORES = {"globalsim": "GlobalSim", "avgsim": "AvgSim", "occurrence": "Occurrence"}
EPOCH_TICKS, SCORE_TICKS = (1, 3, 10, 30, 100), (-20, 0, 20, 40, 60, 80)
PAPERS_BEST = max(BIRAE_SCWS.values())
WIDTH, HEIGHT, LEFT, TOP = 420, 250, 64, 36
RIGHT, BOTTOM = WIDTH - 20, HEIGHT - 44


def panel(
    title: str,
    curves: list[list[float]],
    ticks: tuple[float, ...],
    scale: Callable[[Any], Any],
    paper: float | None = None,
) -> Drawing:
    """`curves` have a value for each epoch. The epochs' axis is logarithmic, and `scale` makes the other's."""

    def x(epoch: int) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(epoch, EPOCH_TICKS[-1])

    def y(value: float) -> float:
        return float(np.interp(scale(value), scale([ticks[0], ticks[-1]]), [BOTTOM, TOP]))

    drawing = Drawing(title, WIDTH, HEIGHT)
    drawing.text(LEFT, TOP - 18, title, font_weight="bold")
    for tick in ticks:
        drawing.add("line", x1=LEFT, x2=RIGHT, y1=y(tick), y2=y(tick), stroke=GREY, stroke_opacity=0.3)
        drawing.text(LEFT - 6, y(tick), f"{tick:,g}".replace("-", "−"), "end")
    for epoch in EPOCH_TICKS:
        drawing.text(x(epoch), BOTTOM + 12, str(epoch), "middle")
    drawing.text((LEFT + RIGHT) / 2, BOTTOM + 28, "Epoch", "middle")
    if paper is not None:
        drawing.add("line", x1=LEFT, x2=RIGHT, y1=y(paper), y2=y(paper), stroke=GREY, stroke_dasharray="5")
        drawing.text(RIGHT, y(paper) - 9, f"The paper's best, {paper}", "end")
    for number, curve in enumerate(curves):
        points = " ".join(f"{x(epoch):.1f},{y(value):.1f}" for epoch, value in enumerate(curve, 1))
        drawing.add("polyline", points=points, fill="none", stroke=colour_of(number), stroke_width=1.6)
    return drawing


def draw(runs: dict[str, Run]) -> Drawing:
    losses = [[epoch["loss"] for epoch in run] for run in runs.values()]
    powers = np.log10(np.concatenate(losses))
    loss_ticks = tuple(10.0**power for power in range(math.floor(powers.min()), math.ceil(powers.max()) + 1))
    panels = [panel("Loss", losses, loss_ticks, np.log10)]
    for key, name in SCORES.items():
        curves = [[epoch[key][0] for epoch in run] for run in runs.values()]
        panels.append(panel(f"{name}, Spearman × 100 on all pairs", curves, SCORE_TICKS, np.asarray, PAPERS_BEST))
    whole = Drawing("The published Bi-RAE on SCWS, epoch by epoch", 2 * WIDTH, 2 * HEIGHT)
    # A picture cannot take the page's colours, so it brings its own background.
    whole.add("rect", width="100%", height="100%", fill="white")
    for number, part in enumerate(panels):
        whole.place(part, number % 2 * WIDTH, number // 2 * HEIGHT)
    legend = Drawing("Runs", whole.width - LEFT)
    legend.legend([(colour_of(number), name) for number, name in enumerate(runs)])
    whole.place(legend, LEFT, whole.height)
    whole.height += legend.height + 10
    return whole


if __name__ == "__main__":
    files = [Path(name) for name in sys.argv[1:]] or sys.exit(__doc__)
    print(draw({file.stem: [json.loads(line) for line in file.read_text().splitlines()] for file in files}).to_svg())
