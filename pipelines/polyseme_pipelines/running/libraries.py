"""The libraries that some systems cannot install, and what to say when one is needed."""

from importlib.util import find_spec

from polyseme.errors import Message, PolysemeError, Setting
from polyseme.maths.numba_cache import provide_cache

_ON_AN_INTEL_MAC = "On an Intel Mac it needs Python 3.11 to 3.13."
_NEEDS: dict[str, Message] = {
    "gensim": ("The paper's trainers need gensim, which is not installed. It needs Python 3.11 to 3.13.",),
    "jax": (f"Training Bi-RAE needs JAX, which is not installed. {_ON_AN_INTEL_MAC}",),
    "numba": (f"Building a model needs Numba, which is not installed. {_ON_AN_INTEL_MAC}",),
    "umap": (f"The map needs UMAP, which is not installed. {_ON_AN_INTEL_MAC} ", Setting("no_map"), " leaves it out."),
    "sotu": ("The example needs its text: install Polyseme with its `example` extra.",),
}


def require(*libraries: str) -> None:
    """Call it before importing them."""
    for name in libraries:
        if find_spec(name) is None:
            raise PolysemeError(*_NEEDS[name])
    if "numba" in libraries or "umap" in libraries:
        provide_cache()
