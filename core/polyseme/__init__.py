"""Word senses from plain text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polyseme.errors import PolysemeError, UnknownWordError

if TYPE_CHECKING:
    from polyseme.document_features import DocumentFeatures
    from polyseme.model import Model, load
    from polyseme.senses.sense import Sense
    from polyseme_pipelines.build.frames import build, read

__all__ = ["DocumentFeatures", "Model", "PolysemeError", "Sense", "UnknownWordError", "build", "load", "read"]

# Imported on first use, so that `polyseme --help` needs no NumPy and `load` no scikit-learn.
# The last two lie in the pipelines, and are the one exception to the direction of imports.
_MODULES = {
    "DocumentFeatures": "polyseme.document_features",
    "Model": "polyseme.model",
    "Sense": "polyseme.senses.sense",
    "load": "polyseme.model",
    "build": "polyseme_pipelines.build.frames",
    "read": "polyseme_pipelines.build.frames",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
