"""Senses from close readings, with an encoder whose readings are planted."""

import numpy as np
import pytest

from polyseme.contents import open_contents
from polyseme.encoders.kept_readings import kept_readings
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import unit
from polyseme.senses.finding.drafting import draft_senses


class Planted:
    """A use's meaning is its place modulo `meanings`, which no fast encoder could see."""

    width = 32

    def __init__(self, meanings, name):
        self.meanings, self.id, self.uses_read = meanings, f"planted/{name}@1:1", 0

    def read(self, text, uses, query):
        self.uses_read += uses.size
        noise = np.array([np.random.default_rng(place).normal(size=self.width) for place in uses.places.tolist()])
        meanings = uses.places % self.meanings if query.name == "liberal" else np.zeros(uses.size, int)
        return unit(np.eye(self.width)[meanings] + noise / 10).astype(np.float32)


@pytest.fixture(scope="module")
def finder(example_folder):
    contents = open_contents(example_folder)
    return contents.by_uses.part.finder(contents.query("liberal"))


@pytest.mark.parametrize("meanings", [1, 2, 3])
def test_it_finds_as_many_senses_as_there_are(finder, meanings):
    draft = draft_senses(finder, Planted(meanings, f"of-{meanings}"))
    assert len(draft.supports) == len(set(zip(draft.senses, finder.uses.places[draft.rows] % meanings, strict=True)))
    assert len(draft.supports) == meanings
    assert draft.supports.min() > 0.8
    assert (np.diff(np.bincount(draft.senses)) <= 0).all()


def test_the_number_can_be_fixed_and_an_impossible_one_is_refused_before_reading(finder):
    encoder = Planted(3, "counted")
    with pytest.raises(PolysemeError, match="allow 1 to 9 senses, not 11"):
        draft_senses(finder, encoder, 11)
    assert not encoder.uses_read
    assert [len(set(draft_senses(finder, encoder, count).senses)) for count in (1, 2, 5)] == [1, 2, 5]


def test_a_cancelled_reading_is_kept_and_nothing_is_read_twice(finder):
    encoder, told = Planted(2, "cancelled"), []

    def cancel(done, total):
        if done >= 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        draft_senses(finder, encoder, progress=cancel)
    assert len(kept_readings(finder.corpus, encoder.id, finder.query).rows) == encoder.uses_read == 128
    draft = draft_senses(finder, encoder, progress=lambda *counts: told.append(counts))
    assert (told[0], told[-1]) == ((128, len(draft.rows)), (len(draft.rows), len(draft.rows)))
    encoder.uses_read = 0
    assert draft_senses(finder, encoder).senses.tolist() == draft.senses.tolist()
    assert not encoder.uses_read
