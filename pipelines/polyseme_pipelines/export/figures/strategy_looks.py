"""An anchor strategy's look in Matplotlib's terms."""

from typing import Any

from polyseme.alignment.strategies import strategy_named

_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v"}
_MARKERS |= {"hexagon": "h", "cross": "P", "x": "X", "star": "*"}


def look_of(name: str) -> dict[str, Any]:
    """Keywords for `plot`."""
    strategy = strategy_named(name)
    line = {"linestyle": ":" if strategy.dotted else "-", "marker": _MARKERS[strategy.marker], "markersize": 4.5}
    return {"label": strategy.label, "color": strategy.colour} | line
