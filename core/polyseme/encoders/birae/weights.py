"""The network's weights: their names, shapes and starting values. Layers multiply from the right."""

import numpy as np

from polyseme.encoders.birae.settings import Settings

Weights = dict[str, np.ndarray]

SIDES = ("left", "right")
# Attention learns a bias for each offset up to this one.
NEAR = 6

# With --step-weights, the steps after these share the last matrix.
_STEPS = 32
_SALIENCE_UNITS = 32
_DECODERS = ("unfold_", "split")


def input_scale(dim: int) -> float:
    """Gives a unit vector's numbers a spread of 0.5, which tanh can reproduce."""
    return 0.5 * dim**0.5


def initial_weights(settings: Settings, global_vectors: np.ndarray) -> Weights:
    """For the words that have these unit vectors, of which a random start uses only the number."""
    rng = np.random.default_rng(settings.seed)
    dim = settings.dim if settings.start == "random" else global_vectors.shape[1]
    weights = {}

    def layer(name: str, *shape: int) -> None:
        limit = np.sqrt(6 / (shape[-2] + shape[-1]))
        weights[name] = rng.uniform(-limit, limit, shape)
        weights[f"{name}_bias"] = np.zeros((*shape[:-2], shape[-1]))

    for side in SIDES:
        layer(f"fold_{side}", _STEPS if settings.step_weights else 1, 2 * dim, dim)
        if settings.reconstructs:
            layer(f"unfold_{side}", dim, 2 * dim)
    if settings.reconstructs:
        layer("join", 3 * dim, dim)
        layer("split", dim, 3 * dim)
    if settings.predict:
        layer("hidden", (2 + settings.heads) * dim, 3 * dim)
        layer("guess", 3 * dim, dim)
        weights["guess"] *= 0.3
    if settings.predict and settings.heads:
        layer("salience_hidden", dim, _SALIENCE_UNITS)
        layer("salience", _SALIENCE_UNITS, settings.heads)
        weights["offset_bias"] = np.zeros((2 * NEAR + 1, settings.heads))
        # The heads start with reaches from the next word to the whole passage.
        weights["log_reach"] = np.log(np.geomspace(40, 1.5, settings.heads))
        weights["gates"] = np.full(settings.heads, 0.3)
    for table in ("words", "senses") if settings.evolve else ("words",):
        if settings.start == "random":
            weights[table] = rng.uniform(-0.05, 0.05, (len(global_vectors), dim))
        else:
            weights[table] = global_vectors * input_scale(dim)
    return {name: array.astype(np.float32) for name, array in weights.items()}


def needed_to_encode(weights: Weights, settings: Settings) -> Weights:
    """Without the decoders, and without what the model's global space already holds."""
    unused = (*_DECODERS, *(() if settings.own_words else ("words",)), *(("join",) if settings.predict else ()))
    return {name: array for name, array in weights.items() if not name.startswith(unused)}
