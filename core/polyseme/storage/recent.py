"""A cache of the last few things made. Unlike a cached method, it does not keep its owner's files mapped."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._kept: dict[Hashable, T] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """Two threads may both make a thing, so that neither waits for something else that the other is making."""
        if (thing := self._kept.get(key)) is None:
            thing = make()
        with self._lock:
            self._kept[key] = thing = self._kept.pop(key, thing)
            for old in list(self._kept)[: -self._size]:
                del self._kept[old]
        return thing
