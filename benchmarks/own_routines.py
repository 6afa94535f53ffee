"""Our mixture and our k-means beside scikit-learn's, on problems of the size that a build solves thousands of.

    python benchmarks/own_routines.py

It also gives the rate of Bi-RAE's arithmetic, beside the core's peak.
"""

import time
import timeit
from collections.abc import Callable
from functools import partial

import numba
import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from polyseme.contents import open_contents
from polyseme.corpus.stream import REACH
from polyseme.encoders.birae.reader import FOLDED_WORDS, BiRaeReader
from polyseme.encoders.birae.reader_kernel import Layer
from polyseme.maths.compiling import compiled
from polyseme.maths.k_means import spherical_k_means
from polyseme.maths.mixture import fit_mixture
from polyseme.maths.products import room_to_round
from polyseme.maths.simd import LANES, add, multiply_add, splat, total
from polyseme.maths.tiles import MULTIPLIES_BYTES
from polyseme.maths.vectors import aligned_zeros, unit

Routine = Callable[[np.ndarray], object]


def compare(name: str, points: int, ours: Routine, theirs: Routine) -> None:
    random = np.random.default_rng(0)
    centres = random.normal(size=(6, 128))
    problems = [unit(random.choice(centres, points) + 2 * random.normal(size=(points, 128))) for _ in range(40)]
    times = []
    for routine in (ours, theirs):
        routine(problems[0])
        started = time.perf_counter()
        for problem in problems:
            routine(problem.astype(np.float32))
        times.append(1000 * (time.perf_counter() - started) / len(problems))
    print(f"{name}: {times[0]:.2f} ms against {times[1]:.2f} ms, {times[1] / times[0]:.1f} times as fast")


@numba.njit
def multiply_in_registers(rounds: int, factor: float) -> float:
    """Nothing but multiplications, in eight chains that do not wait for each other."""
    a, b, c, d, e, f, g, h = splat(1), splat(2), splat(3), splat(4), splat(5), splat(6), splat(7), splat(8)
    x = splat(factor)
    for _ in range(rounds):
        a, b, c, d = multiply_add(a, x, x), multiply_add(b, x, x), multiply_add(c, x, x), multiply_add(d, x, x)
        e, f, g, h = multiply_add(e, x, x), multiply_add(f, x, x), multiply_add(g, x, x), multiply_add(h, x, x)
    return total(add(add(add(a, b), add(c, d)), add(add(e, f), add(g, h))))


def seconds_of(routine: Callable[[], object]) -> float:
    return min(timeit.repeat(routine, number=1, repeat=20))


def compare_reading(uses: int = 2400, rounds: int = 10**6) -> None:
    """Rates are in billions of multiplications and additions a second."""
    exact, random = open_contents().by_uses.part.encoder, np.random.default_rng(0)
    around = random.zipf(1.3, (uses, 2 * REACH)).clip(max=20_000).astype(np.int32)
    peak, weights = 2e-9 * rounds * 8 * LANES / seconds_of(lambda: multiply_in_registers(rounds, 0.5)), exact.weights
    products = weights["hidden"].size + weights["guess"].size + 2 * (FOLDED_WORDS - 1) * weights["fold_left"][0].size
    for name, rough in {"Exact": False, "In eight bits": True}.items():
        reader = BiRaeReader(exact.vocabulary, exact.stored, weights, rough)
        layer, most = Layer.of(*reader.layer("hidden"), rough), peak * (4 if rough and MULTIPLIES_BYTES else 1)
        inputs = random.random((96, layer.inputs), np.float32)
        about = inputs, room_to_round(*inputs.shape), aligned_zeros(len(inputs), len(layer.bias)), len(inputs)
        alone = 2e-9 * len(inputs) * weights["hidden"].size / seconds_of(partial(layer.multiply, *about))
        rate = uses / seconds_of(partial(reader.read_around, around, []))
        print(f"{name}: {rate:,.0f} uses a second, a rate of {2e-9 * rate * products:.0f}")
        print(f"  The largest layer alone: {alone:.0f}, which is {alone / most:.0%} of the peak, {most:.0f}")


if __name__ == "__main__":
    with threadpool_limits(1), compiled():
        compare_reading()
        gaussians = GaussianMixture(2, covariance_type="spherical", random_state=0)
        compare("Two Gaussians over 32 topic vectors", 32, lambda points: fit_mixture(points, 2), gaussians.fit)
        for uses, count in ((120, 10), (2400, 48)):
            means = KMeans(count, max_iter=8, random_state=0)
            compare(f"{count} clusters of {uses} uses", uses, lambda x, k=count: spherical_k_means(x, k, 0), means.fit)
