"""Measures how a reader sees a corpus, with no labels: by reading pairs of words as if they were one."""

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.encoders.reader import Reader
from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.senses.finding.clustering import Calibration
from polyseme.senses.finding.likeness import Target, summarise
from polyseme.senses.finding.sample import Sample, evenly
from polyseme.text.query import Query
from polyseme.text.vocabulary import Vocabulary, commonest_words

_WORDS = 240
_USES = 100
_CAPITALISING_NOUNS = ("de", "lb")
# With no language given: if more of the common words than this are nearly always capitalised, they are not all names.
_MOST_NAMES = 0.35


def calibrate(corpus: Corpus, vocabulary: Vocabulary, reader: Reader, language: str) -> Calibration:
    """On the vocabulary's common words, after the commonest, which are mostly grammar."""
    first = commonest_words(vocabulary.counts)
    common = max(int((vocabulary.counts >= 4 * _USES).sum()), min(first + _WORDS, len(vocabulary)))
    queries = map(Query.of_word, vocabulary.spell(first + evenly(common - first, _WORDS)))
    samples = [Sample.draw(corpus, corpus.find(query), reader, reader.own_words(query), _USES) for query in queries]
    if len(samples := [sample for sample in samples if len(sample)]) < 2:
        return Calibration(np.zeros(reader.width, np.float32), 0.0, 1.0, True)
    means = np.array([sample.readings.mean(axis=0) for sample in samples])
    usual = means.mean(axis=0)
    coherences = [
        Target.of(reader, sample.own, mean, usual).coherence for sample, mean in zip(samples, means, strict=True)
    ]
    likenesses = [_likeness(*pair, reader, usual) for pair in zip(samples, samples[len(samples) // 2 :], strict=False)]
    known = [coherence for coherence in coherences if coherence is not None] or [1.0]
    capitalised = np.mean([(sample.capitals == 1).sum() > 9 * (sample.capitals == 0).sum() for sample in samples])
    names = language not in _CAPITALISING_NOUNS if language else bool(capitalised < _MOST_NAMES)
    return Calibration(usual, round(float(np.median(likenesses)), 4), round(float(np.median(known)), 4), names)


def _likeness(first: Sample, second: Sample, reader: Reader, usual: np.ndarray) -> float:
    names = ("rows", "documents", "around", "readings", "capitals")
    arrays = {name: np.concatenate([getattr(first, name), getattr(second, name)]) for name in names}
    both = Sample(**arrays, own=first.own + second.own)
    target = Target.of(reader, both.own, both.readings.mean(axis=0), usual)
    one, other = unit(summarise(both, members_of(np.repeat([0, 1], [len(first), len(second)])), reader, target, usual))
    return float(one @ other)
