"""How a kernel is declared."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import numba
import numpy as np
from numba import types

USUALLY = "usually"


def array_of(kind: Any, dimensions: int, readonly: bool = False) -> Any:
    return types.Array(kind, dimensions, "C", readonly)


Floats = Annotated[np.ndarray, array_of(types.float32, 1)]
Matrix = Annotated[np.ndarray, array_of(types.float32, 2)]
Panels = Annotated[np.ndarray, array_of(types.float32, 3)]
Doubles = Annotated[np.ndarray, array_of(types.float64, 1)]
DoubleMatrix = Annotated[np.ndarray, array_of(types.float64, 2)]
Integers = Annotated[np.ndarray, array_of(types.int64, 1)]
IntegerMatrix = Annotated[np.ndarray, array_of(types.int64, 2)]
IdList = Annotated[np.ndarray, array_of(types.int32, 1)]
Ids = Annotated[np.ndarray, array_of(types.int32, 2)]
Marks = Annotated[np.ndarray, array_of(types.uint8, 2)]

# Its own annotations lack the options that are used here.
njit: Any = numba.njit

_SCALARS = {int: types.int64, float: types.float64}
# With no memory to manage, Numba compiles several times as fast.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles it once, for the types in its annotations. It checks no bounds, and cannot make arrays.

    With a plain `np.ndarray` among them, it is compiled when it is called, for each kind of array that it is given.
    With a type that is marked `USUALLY`, it is compiled for that at once, and for others when it is called.
    Numba's cache sees changes only in the kernel's own file, so give it other files' settings as arguments.
    """
    kinds = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    compiled = njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    if np.ndarray not in kinds:
        compiled.compile(tuple(_SCALARS.get(kind) or get_args(kind)[1] for kind in kinds))
        compiled.disable_compile(not any(get_args(kind)[2:] == (USUALLY,) for kind in kinds))
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A part of a kernel, in the same file."""
    return njit(forceinline=True, **_OPTIONS)(function)
