"""Our mixture and our k-means beside scikit-learn's, on problems of the size that a build solves thousands of.

    python benchmarks/own_routines.py

It also gives the rate of Bi-RAE's arithmetic, beside that of one large matrix product in NumPy.
"""

import time
import timeit
from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from polyseme.contents import open_contents
from polyseme.corpus.stream import REACH
from polyseme.encoders.birae.reader import FOLDED_WORDS
from polyseme.maths.compiling import compiled
from polyseme.maths.k_means import spherical_k_means
from polyseme.maths.mixture import fit_mixture
from polyseme.maths.vectors import unit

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


def compare_reading(uses: int = 2400, side: int = 2000) -> None:
    reader, random = open_contents().by_uses.part.encoder, np.random.default_rng(0)
    around = random.zipf(1.3, (uses, 2 * REACH)).clip(max=20_000).astype(np.int32)
    weights, (left, right) = reader.weights, random.random((2, side, side), np.float32)
    products = weights["hidden"].size + weights["guess"].size + 2 * (FOLDED_WORDS - 1) * weights["fold_left"][0].size
    reading = min(timeit.repeat(lambda: reader.read_around(around, []), number=1, repeat=20))
    ours, numpy = 2e-9 * uses * products / reading, 2e-9 * side**3 / min(timeit.repeat(lambda: left @ right, number=1))
    print(f"Bi-RAE reads {uses / reading:,.0f} uses a second: {ours:.0f} GFLOPS, against {numpy:.0f} for NumPy")


if __name__ == "__main__":
    with threadpool_limits(1), compiled():
        compare_reading()
        gaussians = GaussianMixture(2, covariance_type="spherical", random_state=0)
        compare("Two Gaussians over 32 topic vectors", 32, lambda points: fit_mixture(points, 2), gaussians.fit)
        for uses, count in ((120, 10), (2400, 48)):
            means = KMeans(count, max_iter=8, random_state=0)
            compare(f"{count} clusters of {uses} uses", uses, lambda x, k=count: spherical_k_means(x, k, 0), means.fit)
