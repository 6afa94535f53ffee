"""Ways to choose anchors. Each file is one strategy: its `STRATEGY`, named as the file is, with hyphens.

Only the files' names are read here, so that the command line can list them without importing NumPy.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from polyseme.errors import PolysemeError

if TYPE_CHECKING:
    from polyseme.alignment.anchoring import Strategy

NAMES = tuple(module.name.replace("_", "-") for module in iter_modules(__path__))


@cache
def strategy_named(name: str) -> "Strategy":
    if name not in NAMES:
        raise PolysemeError(f"{name!r} is no anchor strategy; choose from {', '.join(NAMES)}.")
    return import_module(f"{__name__}.{name.replace('-', '_')}").STRATEGY


def all_strategies() -> tuple["Strategy", ...]:
    return tuple(sorted(map(strategy_named, NAMES), key=lambda strategy: strategy.place))
