"""Switches a long job from NumPy to compiled kernels, which give the same results but for rounding.

Importing Numba takes longer than answering about one word, and some systems lack it. So each kernel has a twin in
NumPy, which is what runs unless a job asks for the kernels.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from importlib import import_module
from importlib.util import find_spec
from typing import ParamSpec, TypeVar

from polyseme.maths.numba_cache import provide_cache

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_wanted = ContextVar("compiled", default=False)


@contextmanager
def compiled(worthwhile: bool = True) -> Iterator[None]:
    """Meanwhile this thread uses the kernels, if Numba is installed."""
    before = _wanted.set(_wanted.get() or (worthwhile and _can_compile()))
    try:
        yield
    finally:
        _wanted.reset(before)


def has_kernel(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Its twin has the same name, in the module beside its own whose name ends in `_kernel`."""

    @cache
    def twin() -> Callable[Arguments, Result]:
        return getattr(import_module(f"{function.__module__}_kernel"), function.__name__)

    @wraps(function)
    def either(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        return (twin() if _wanted.get() else function)(*arguments, **named)

    return either


def load_kernels(*modules: str) -> None:
    """Those of these modules, now and not at their first use."""
    for module in modules if _can_compile() else ():
        import_module(f"{module}_kernel")


@cache
def _can_compile() -> bool:
    if installed := find_spec("numba") is not None:
        provide_cache()
    return installed
