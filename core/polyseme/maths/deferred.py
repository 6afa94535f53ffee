"""Libraries that take longer to import than a model takes to open. Each is imported when it is first used.

An annotation that names one of them needs quotation marks, or it would count as a use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["pa", "pc", "pd", "pq", "sparse", "special", "stats"]


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self._module), name)


if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq
    from scipy import sparse, special, stats
else:
    pd = _Deferred("pandas")
    pa, pc, pq = map(_Deferred, ("pyarrow", "pyarrow.compute", "pyarrow.parquet"))
    sparse, special, stats = map(_Deferred, ("scipy.sparse", "scipy.special", "scipy.stats"))
