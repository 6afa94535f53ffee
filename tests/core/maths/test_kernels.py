"""Each compiled kernel against its twin in NumPy, on seeded inputs of awkward sizes."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest

from polyseme.corpus.new_text import NewText
from polyseme.corpus.stream import REACH, Uses
from polyseme.encoders.birae.reader import BiRaeReader
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import initial_weights
from polyseme.maths import compiling
from polyseme.maths.compiling import compiled
from polyseme.maths.k_means import spherical_k_means
from polyseme.maths.nearest import Candidates, nearest
from polyseme.maths.separation import likeness_of_sets, separation
from polyseme.maths.sums import sums_by_group, sums_of_rows
from polyseme.maths.threads import in_threads
from polyseme.maths.vectors import aligned_zeros, rounded, unit
from polyseme.senses.finding import clustering
from polyseme.senses.finding.finder import Finder
from polyseme.senses.finding.likeness import summarise
from polyseme.text.query import Query
from polyseme.text.tokenised import DOCUMENT, PARAGRAPH, SENTENCE
from polyseme.text.tokeniser import Tokeniser

pytest.importorskip("numba")


def both(compute):
    with compiled():
        fast = compute()
    return fast, compute()


def random_vectors(seed, count, width):
    return unit(np.random.default_rng(seed).standard_normal((count, width), np.float32))


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 1, 1), (4, 2, 17), (7, 13, 65), (12, 128, 200)])
def test_the_matrix_product_is_numpys(rows, depth, columns):
    from polyseme.maths.products import multiply, panels_of, whole
    from polyseme.maths.tiles import COLUMNS, ROWS

    left, right = aligned_zeros(whole(rows, ROWS), depth), random_vectors(1, columns, depth)
    left[:rows] = random_vectors(2, rows, depth)
    product = aligned_zeros(len(left), whole(columns, COLUMNS))
    multiply(left, panels_of(right), product, rows, depth)
    np.testing.assert_allclose(product[:rows, :columns], left[:rows] @ right.T, atol=1e-6)


@pytest.mark.parametrize(("rows", "depth", "columns"), [(1, 1, 1), (7, 13, 65), (12, 768, 200)])
def test_the_rough_product_is_that_of_the_rounded_factors(rows, depth, columns):
    from polyseme.maths.products import RoundedVectors, multiply_roughly, room_to_round, whole
    from polyseme.maths.tiles import COLUMNS, ROWS

    left, right = random_vectors(2, rows, depth), random_vectors(1, columns, depth)
    left[1:2] = 0
    product = aligned_zeros(whole(rows, ROWS), whole(columns, COLUMNS))
    multiply_roughly(left, *RoundedVectors(right).factor(), *room_to_round(len(product), depth), product, rows, depth)
    expected = np.multiply(*rounded(left)) @ np.multiply(*rounded(right)).T
    np.testing.assert_allclose(product[:rows, :columns], expected, atol=1e-6)
    assert abs(expected - left @ right.T).max() < 0.01


def test_the_products_are_the_same_on_a_processor_with_no_special_instructions(tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", __file__, "-k", "product_is or full_sort", "-p", "no:cacheprovider"]
    subprocess.run(command, env=os.environ | plain, check=True, capture_output=True)


def test_the_nearest_among_some_rows_are_named_by_their_rows():
    asked, vectors, some = random_vectors(1, 9, 24), random_vectors(2, 900, 24), np.arange(5, 900, 7)
    for rows in both(lambda: nearest(asked, Candidates(vectors).among(some), 4)):
        np.testing.assert_array_equal(rows, some[np.argsort(-asked @ vectors[some].T)[:, :4]])


def test_the_nearest_vectors_are_found_where_rounding_cannot_tell_them_apart():
    vectors = unit(random_vectors(1, 2000, 64) / 300 + random_vectors(2, 1, 64))
    asked = np.vstack([random_vectors(3, 20, 64), np.zeros(64, np.float32)])
    products = asked @ vectors.T
    for rows in both(lambda: nearest(asked, Candidates(vectors), 10)):
        np.testing.assert_allclose(np.take_along_axis(products, rows, 1), -np.sort(-products)[:, :10], atol=1e-6)
        assert all(len(set(own)) == 10 for own in rows)


@pytest.mark.parametrize(("queries", "size", "count"), [(0, 9, 3), (5, 9, 0), (1, 1, 1), (7, 70, 70), (400, 3001, 41)])
def test_the_nearest_vectors_are_those_of_a_full_sort(queries, size, count):
    asked, vectors = random_vectors(1, queries, 24), random_vectors(2, size, 24)
    products = asked @ vectors.T
    for rows in both(lambda: nearest(asked, Candidates(vectors), count)):
        np.testing.assert_allclose(np.take_along_axis(products, rows, 1), -np.sort(-products)[:, :count], atol=1e-6)


@pytest.mark.parametrize(("size", "clusters"), [(2, 2), (25, 2), (100, 16), (700, 48)])
def test_k_means_finds_the_same_clusters(size, clusters):
    points = unit(random_vectors(1, size, 33) + random_vectors(2, 5, 33)[np.arange(size) % 5])
    np.testing.assert_array_equal(*both(lambda: spherical_k_means(points, clusters, seed=3)))


@pytest.mark.parametrize("seed", range(12))
def test_clusters_are_joined_in_the_same_order(seed):
    random = np.random.default_rng(seed)
    count = int(random.integers(2, 49))
    sizes = random.integers(1, 120, count).astype(np.float32)
    summaries = sizes[:, None] * (random_vectors(seed, count, 30) / 2 + random_vectors(99, 3, 30)[np.arange(count) % 3])
    capitals = sizes * (random.random(count) < 0.3) * random.random(count)
    fast, plain = both(lambda: clustering.join(summaries, sizes, capitals, 0.3, 0.6))
    assert fast == plain


@pytest.mark.parametrize(("size", "count"), [(2, 2), (50, 7), (300, 300)])
def test_sets_of_readings_are_as_alike(size, count):
    random = np.random.default_rng(0)
    vectors, weights = random_vectors(1, size, 20) + np.float32(0.1), random.random(count) + 1
    sizes = 1 + np.bincount(random.integers(count, size=size - count), minlength=count)
    np.testing.assert_allclose(*both(lambda: likeness_of_sets(vectors @ vectors.T, sizes, weights)), atol=1e-5)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize(("count", "groups"), [(4, 2), (17, 3), (130, 12)])
def test_groups_are_as_far_apart_in_every_deal(count, groups, ordered):
    random = np.random.default_rng(0)
    dealt, weights = np.arange(count) % groups, random.random(count) + 1
    vectors = random_vectors(1, count, 20) + random_vectors(2, groups, 20)[dealt] / 2
    likeness = likeness_of_sets(vectors @ vectors.T, np.ones(count, int), weights)
    deals, times = np.array([dealt, *(random.permutation(dealt) for _ in range(9))]), np.arange(groups) ** 2
    fast, plain = both(lambda: separation(likeness, weights, deals, times if ordered else None))
    np.testing.assert_allclose(fast, plain, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(("size", "width"), [(1, 1), (40, 5), (300, 128)])
def test_sums_of_rows_are_those_of_a_loop(size, width):
    random, vectors = np.random.default_rng(0), random_vectors(1, size, width)
    groups, rows = random.integers(7, size=size), random.integers(size, size=(6, 9))
    for sums in both(lambda: sums_by_group(vectors, groups)):
        np.testing.assert_allclose(sums, [vectors[groups == n].sum(axis=0) for n in range(groups.max() + 1)], atol=1e-5)
    for sums in both(lambda: sums_of_rows(vectors, rows)):
        np.testing.assert_allclose(sums, vectors[rows].sum(axis=1), atol=1e-5)


@pytest.mark.parametrize("within", [SENTENCE, PARAGRAPH, DOCUMENT])
@pytest.mark.parametrize("reach", [1, 2, REACH])
def test_windows_are_the_same_at_every_place(built_contents, reach, within):
    short = NewText(["One two. Three four five\n\nSix.", "", "Seven eight"], Tokeniser())
    for text in (short, built_contents.corpus):
        size = len(text.tokens)
        places = np.unique(np.r_[: min(size, 400), max(size - 400, 0) : size])
        uses = Uses(places, np.minimum(1 + places % 3, size - places))
        for fast, plain in zip(*both(lambda text=text, uses=uses: text.windows(uses, reach, within)[:4]), strict=True):
            np.testing.assert_array_equal(fast, plain)


def test_the_demos_reader_reads_the_same(demo_contents):
    reader, random = demo_contents.by_uses.part.encoder, np.random.default_rng(0)
    words = ["bank", "zzzzqq", "the", ".", "\n\n", *demo_contents.vocabulary.words[:2000:40]]
    text = NewText([" ".join(random.choice(words, length)) for length in (1, 2, 3, 40, 900)] + ["bank"], Tokeniser())
    uses = Uses(np.arange(len(text.tokens)), np.ones(len(text.tokens), int))
    np.testing.assert_array_equal(*both(lambda: reader.words_around(text.windows(uses))))
    fast, plain = both(lambda: reader.read(text, uses, Query.of_word("bank")))
    np.testing.assert_allclose(fast, plain, atol=1e-5)
    assert not fast[-1].any() and fast.any(axis=1).mean() > 0.9


def assert_rounded_alike(fast, plain):
    """A number that lies halfway between two steps may go either way, and the layers after it follow."""
    distances = np.linalg.norm(fast - plain, axis=1)
    assert distances.max() < 0.02 and (distances < 1e-4).mean() > 0.95


def test_a_rough_reader_reads_the_same_and_nearly_as_an_exact_one(demo_contents):
    exact, random = demo_contents.by_uses.part.encoder, np.random.default_rng(0)
    rough = BiRaeReader(exact.vocabulary, exact.stored, exact.weights, rough=True)
    around = random.zipf(1.2, (500, 2 * REACH)).clip(max=50_000).astype(np.int32)
    around[np.abs(np.arange(2 * REACH) - REACH + 0.5) > np.arange(500)[:, None]] = -1
    fast, plain = both(lambda: rough.read_around(around, [1]))
    assert_rounded_alike(fast, plain)
    cosines = (plain * exact.read_around(around, [1])).sum(axis=1)[plain.any(axis=1)]
    assert not fast[0].any() and cosines.min() > 0.999 and cosines.max() < 0.99999
    assert rough.id == exact.id


@pytest.mark.parametrize("rough", [False, True])
def test_a_reader_of_an_odd_width_reads_the_same(built_contents, rough):
    trained, random = built_contents.trained, np.random.default_rng(0)
    weights = initial_weights(Settings(dim=trained.settings.dim), built_contents.space.spaces.candidates)
    weights = {name: array + random.normal(0, 0.1, array.shape) for name, array in weights.items()}
    weights["centre"] = np.zeros(trained.settings.dim)
    reader, corpus = (
        BiRaeReader(trained.vocabulary, trained.stored_global_vectors, weights, rough),
        built_contents.corpus,
    )
    uses = corpus.find(query := Query.of_word(trained.vocabulary.words[5]))
    assert reader.width % 16
    fast, plain = both(lambda: reader.read(corpus, uses, query))
    assert_rounded_alike(fast, plain) if rough else np.testing.assert_allclose(fast, plain, atol=1e-5)


def test_a_words_clusters_and_their_summaries_are_the_same(built_contents):
    part, query = built_contents.by_uses.part, Query.of_word(built_contents.vocabulary.words[30])
    finder = Finder(part.corpus, part.trained, part.encoder, part.calibration, part.part.arrays["lemmas"], query)
    sample = finder.sample
    groups = np.arange(len(sample)) % 5
    np.testing.assert_allclose(*both(lambda: clustering._points(sample, sample.known_capitals)), atol=1e-5)
    summaries = both(lambda: summarise(sample, groups, part.encoder, finder.target, part.calibration.usual))
    np.testing.assert_allclose(*summaries, atol=1e-3)


def test_threads_keep_the_order_and_the_callers_choice_of_kernels():
    def work(number):
        return number, compiling._wanted.get()

    fast, plain = both(lambda: list(in_threads(work, range(50))))
    assert fast == [(number, True) for number in range(50)]
    assert plain == [(number, False) for number in range(50)]


def test_threads_drop_the_rest_when_the_caller_stops():
    done = []
    results = in_threads(lambda number: done.append(time.sleep(0.01 * bool(number))), range(1000))
    next(results)
    results.close()
    assert 0 < len(done) < 1000


def test_without_numba_a_long_job_runs_in_numpy():
    script = """
import sys
sys.modules["numba"] = None
import numpy as np
from polyseme.maths.compiling import compiled, load_kernels
from polyseme.maths.nearest import Candidates, nearest
load_kernels("polyseme.maths.nearest")
with compiled():
    assert nearest(np.eye(3)[::-1], Candidates(np.eye(3)), 1).ravel().tolist() == [2, 1, 0]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
