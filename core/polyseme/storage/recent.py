"""Caches on which no thread waits for another, and which keep no owner's files mapped."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """A `cached_property` with no lock. Before Python 3.12, that holds one lock for all instances as it computes."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make

    def __get__(self, owner: object, kind: type | None = None) -> T:
        if owner is None:
            return self  # type: ignore[return-value]
        return vars(owner).setdefault(self._make.__name__, self._make(owner))


class Recent(Generic[T]):
    """A cache of the `size` most recently used values, which threads can share."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._kept: dict[Hashable, T] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Gives the cached value, or makes it. Two threads may both make it, so that neither waits for the other."""
        if (thing := self._kept.get(key)) is None:
            thing = make()
        with self._lock:
            self._kept[key] = thing = self._kept.pop(key, thing)
            for old in list(self._kept)[: -self._size]:
                del self._kept[old]
        return thing
