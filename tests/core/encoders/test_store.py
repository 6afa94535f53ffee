"""The cache of a slow encoder's readings."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest

import altered
from polyseme import progress
from polyseme.encoders import store
from polyseme.model import Model
from polyseme.storage.cache import CACHE_VARIABLE


@pytest.fixture
def slow(built_contents, monkeypatch, tmp_path):
    """The model's bags, as if they were slow. `counted` has the size of each batch that they read."""
    encoder, counted = built_contents.senses_part.fast, []
    read = encoder.read
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(encoder, "slow", True)
    monkeypatch.setattr(encoder, "counted", counted, raising=False)
    monkeypatch.setattr(encoder, "read", lambda text, uses: counted.append(uses.size) or read(text, uses))
    return encoder


def readings(encoder, contents, word="bass"):
    return store.readings_of(encoder, contents.corpus, contents.corpus.find(contents.query(word)))


def test_no_use_is_read_twice_whichever_query_finds_it(slow, built_contents):
    first = readings(slow, built_contents)
    wider = readings(slow, built_contents, "bass|fishab")
    assert sum(slow.counted) == len(wider) > len(first)
    assert np.array_equal(readings(slow, built_contents), first) and sum(slow.counted) == len(wider)


@pytest.mark.parametrize("fault", ["damaged", "unwritable"])
def test_a_cache_that_cannot_be_used_changes_no_reading(slow, built_contents, tmp_path, monkeypatch, fault):
    first = readings(slow, built_contents)
    (file,) = (tmp_path / "cache").rglob("*.sqlite")
    file.write_bytes(b"no database" * 1000)
    if fault == "unwritable":
        monkeypatch.setenv(CACHE_VARIABLE, str(file))
    assert np.array_equal(readings(slow, built_contents), first)


def test_a_reading_that_is_stopped_goes_on_from_there(slow, built_contents, monkeypatch):
    totals = []

    @contextmanager
    def display(label, total):
        def update(done):
            if len(totals) == 1 and done > 200:
                raise KeyboardInterrupt

        totals.append(total)
        yield update

    monkeypatch.setattr(progress, "display", display)
    with pytest.raises(KeyboardInterrupt):
        readings(slow, built_contents)
    assert totals[:1] == [len(readings(slow, built_contents))] and totals[1] == totals[0] - 256


def test_the_files_used_longest_ago_make_way(slow, built_contents, tmp_path, monkeypatch):
    readings(slow, built_contents)
    (old,) = (tmp_path / "cache").rglob("*.sqlite")
    monkeypatch.setattr(store, "MOST_BYTES", 1)
    monkeypatch.setattr(slow, "id", "another")
    readings(slow, built_contents)
    assert not old.exists() and len(list((tmp_path / "cache").rglob("*.sqlite"))) == 1


def test_one_visitors_reading_holds_up_no_other(built_contents, monkeypatch):
    model, encoder = Model(altered.in_memory(built_contents)), built_contents.senses_part.fast
    begun, released, read, waited = threading.Event(), threading.Event(), encoder.read, []

    def read_slowly(text, uses):
        if threading.current_thread() is first and not begun.is_set():
            begun.set()
            waited.append(released.wait(30))
        return read(text, uses)

    monkeypatch.setattr(encoder, "read", read_slowly)
    (first := threading.Thread(target=model.rename, args=("lawac|starac", 1, "first"))).start()
    assert begun.wait(30)
    model.rename("lawad|starad", 1, "second")
    released.set()
    first.join()
    assert waited == [True] and len(model.entries()) == 2
