"""A build leaves its readings in the cache. A ranking of change then reads less, and comes out the same."""

import pytest

import dated
import polyseme
from polyseme.analysis.change import changes
from polyseme.encoders.reader import Reader
from polyseme.encoders.shared_readings import SharedReadings
from polyseme.model import contents_of
from polyseme.storage.cache import CACHE_VARIABLE

SETTINGS = {"dim": 24, "epochs": 1, "map": False, "workers": 1}


@pytest.fixture
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def build(executor, cache, tmp_path):
    return lambda table, **options: polyseme.build(table, tmp_path / "model", **SETTINGS, **options)


@pytest.fixture
def uses_read(monkeypatch):
    sizes, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: sizes.append(given[2].size) or read(*given))
    return sizes


def test_a_ranking_reads_less_and_is_the_same_as_with_a_damaged_cache(build, cache, uses_read, monkeypatch):
    monkeypatch.setattr("polyseme_pipelines.build.sense_stages.MIN_USES", changes.MIN_USES)
    monkeypatch.setattr(changes, "USES_WORTH_COMPILING", 0)
    model, rankings, counts = build(dated.table()), [], []
    for _ in range(2):
        uses_read.clear()
        rankings.append(model.changes("year"))
        counts.append(sum(uses_read))
        for file in cache.rglob("*.npz"):
            file.write_bytes(file.read_bytes()[:100])
    assert counts[0] < counts[1] / 4
    assert rankings[0].equals(rankings[1]) and rankings[0]["score"].any()


def test_another_text_takes_none_of_them(build, uses_read):
    model = contents_of(build(dated.table()))
    corpus, counts = model.corpus, []
    queries = list(map(model.query, model.vocabulary.words[: len(model.by_uses.part.saved)]))
    for tokens in (corpus.tokens, corpus.tokens[::-1].copy()):
        corpus.tokens = tokens
        (shared := SharedReadings(corpus, model.by_uses.part.encoder)).fetch()
        uses_read.clear()
        for query in queries:
            shared.read(query, corpus.find(query))
        counts.append(sum(uses_read))
    assert counts[0] < counts[1] == sum(corpus.find(query).size for query in queries)


@pytest.mark.parametrize(("columns", "text"), [(["text", "year"], False), (["text", "title"], True)])
def test_a_model_that_cannot_rank_change_leaves_nothing(build, cache, columns, text):
    build(dated.table()[columns], text=text)
    assert not cache.exists()
