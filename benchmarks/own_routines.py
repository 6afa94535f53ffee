"""Our mixture and our k-means beside scikit-learn's, on problems of the size that a build solves thousands of.

python benchmarks/own_routines.py
"""

import time
from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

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


if __name__ == "__main__":
    with threadpool_limits(1):
        gaussians = GaussianMixture(2, covariance_type="spherical", random_state=0)
        compare("Two Gaussians over 32 topic vectors", 32, lambda points: fit_mixture(points, 2), gaussians.fit)
        for uses, count in ((120, 10), (2400, 48)):
            means = KMeans(count, max_iter=8, random_state=0)
            compare(f"{count} clusters of {uses} uses", uses, lambda x, k=count: spherical_k_means(x, k, 0), means.fit)
