"""Word senses from plain text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polyseme.errors import PolysemeError, UnknownWordError

if TYPE_CHECKING:
    from polyseme.document_features import DocumentFeatures
    from polyseme.model import Model, load
    from polyseme.senses.sense import Sense

__all__ = ["DocumentFeatures", "Model", "PolysemeError", "Sense", "UnknownWordError", "load"]

# Imported on first use, so that `polyseme --help` needs no NumPy and `load` no scikit-learn.
_MODULES = {"DocumentFeatures": "document_features", "Model": "model", "Sense": "senses.sense", "load": "model"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
    return getattr(import_module(f"polyseme.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
