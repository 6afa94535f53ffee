import time

from polyseme.maths.threads import in_threads


def test_threads_keep_the_order():
    assert list(in_threads(lambda number: time.sleep(0.01 * (number % 2)) or number, range(9))) == list(range(9))


def test_threads_drop_the_rest_when_the_caller_stops():
    begun = []
    results = in_threads(lambda number: begun.append(number) or time.sleep(0.01), range(1000))
    next(results)
    results.close()
    assert len(begun) < 500
