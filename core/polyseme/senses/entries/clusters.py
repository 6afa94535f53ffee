"""A draft's fine clusters, as its step stores them. With the same encoder, they tag exactly as it did."""

import base64
from typing import Any

import numpy as np

from polyseme.senses.tagging.groups import Groups

_FIELDS = ("means", "sizes", "capitals", "usual", "strays")


def saved_clusters(groups: Groups) -> dict[str, str]:
    arrays = {name: array for name in _FIELDS if (array := getattr(groups, name)) is not None}
    return {name: base64.b64encode(array.astype("<f4").tobytes()).decode() for name, array in arrays.items()}


def restored_clusters(saved: dict[str, Any]) -> Groups:
    """Each as a sense of its own."""
    arrays = {name: np.frombuffer(base64.b64decode(packed), "<f4") for name, packed in saved.items()}
    sizes, strays = arrays["sizes"], arrays["strays"] > 0 if "strays" in arrays else None
    means, labels = arrays["means"].reshape(len(sizes), -1), np.arange(len(sizes))
    return Groups(means, sizes, arrays["capitals"], labels, usual=arrays.get("usual"), strays=strays)
