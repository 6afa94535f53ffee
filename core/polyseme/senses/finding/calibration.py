"""Measures how a reader sees a corpus, with no labels: by reading pairs of words as if they were one."""

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.encoders.reader import Reader
from polyseme.maths.vectors import unit
from polyseme.senses.finding.clustering import Calibration
from polyseme.senses.finding.finder import MIN_USES, Finder
from polyseme.senses.finding.likeness import Target, summarise
from polyseme.senses.finding.sample import Sample, drawn_rows, evenly
from polyseme.spaces.trained import Trained
from polyseme.text.query import Query
from polyseme.text.vocabulary import Vocabulary

_WORDS = 240
_USES = 100
_CAPITALISING_NOUNS = ("de", "lb")
# With no language given: if more of the common words than this are nearly always capitalised, they are not all names.
_MOST_NAMES = 0.35
# With bags, a word is split only if its split is stronger than those of this share of the corpus's ordinary words.
_NULL_SHARE = 0.85
_FEWEST_IN_A_NULL, WORDS_IN_A_NULL = 20, 240


def ordinary_words(vocabulary: Vocabulary, count: int) -> list[Query]:
    """Some of the common words, after the commonest, which are mostly grammar."""
    first = vocabulary.commonest
    common = max(int((vocabulary.counts >= 4 * _USES).sum()), min(first + _WORDS, len(vocabulary)))
    return list(map(Query.of_word, vocabulary.spell(first + evenly(common - first, count))))


def calibrate(corpus: Corpus, vocabulary: Vocabulary, reader: Reader, language: str) -> Calibration:
    samples = [_sample(corpus, reader, query) for query in ordinary_words(vocabulary, _WORDS)]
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


def with_bar(
    calibration: Calibration, corpus: Corpus, trained: Trained, reader: Reader, lemmas: np.ndarray
) -> Calibration:
    """Bags see only subjects, and any word's uses differ by subject. So the corpus's own words are the null."""
    counts = trained.vocabulary.counts
    first, end = trained.vocabulary.commonest, int((counts >= MIN_USES).sum())
    if reader.guesses or end - first < _FEWEST_IN_A_NULL:
        return calibration
    queries = map(Query.of_word, trained.vocabulary.spell(first + evenly(end - first, WORDS_IN_A_NULL)))
    strengths = [Finder(corpus, trained, reader, calibration, lemmas, query).strength for query in queries]
    return calibration._replace(least_strength=round(float(np.quantile(strengths, _NULL_SHARE)), 4))


def _sample(corpus: Corpus, reader: Reader, query: Query) -> Sample:
    uses = corpus.find(query)
    return Sample.of(corpus, uses, drawn_rows(corpus, uses, _USES), reader, reader.own_words(query))


def _likeness(first: Sample, second: Sample, reader: Reader, usual: np.ndarray) -> float:
    both = first.joined(second)
    target = Target.of(reader, both.own, both.readings.mean(axis=0), usual)
    one, other = unit(summarise(both, np.repeat([0, 1], [len(first), len(second)]), reader, target, usual))
    return float(one @ other)
