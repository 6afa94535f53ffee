"""Trains one space on sentences of token ids, with our kernel or with gensim."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from polyseme.maths.simd import padded_zeros
from polyseme.training.word2vec_kernel import train_sentences

_LAST_RATE = 1e-4
_NEGATIVES_PER_WORD = 64


class SentenceSpans(NamedTuple):
    """Sentence i is `tokens[starts[i]:ends[i]]`."""

    tokens: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


@dataclass(frozen=True)
class Word2Vec:
    """The settings of one space."""

    dim: int
    epochs: int
    skipgram: bool
    window: int
    learning_rate: float
    sample: float
    seed: int


Parts = Sequence[Callable[[], SentenceSpans]]


def keep_probabilities(counts: np.ndarray, sample: float) -> np.ndarray:
    """word2vec's subsampling of common words, as gensim computes it; a word with no count is never kept."""
    if not sample:
        return (counts > 0).astype(float)
    ratio = sample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(np.sqrt(ratio) + ratio, 1) * (counts > 0)


def train(
    parts: Parts, counts: np.ndarray, settings: Word2Vec, report: Callable[[float], None], threads: int = 1
) -> np.ndarray:
    """A vector for each word whose count is not zero, in order. With one thread the seed fixes the result."""
    random = np.random.default_rng(settings.seed)
    words = np.flatnonzero(counts)
    rows_of_words = np.zeros(len(counts), np.int32)
    rows_of_words[words] = np.arange(len(words))
    keep_below = (keep_probabilities(counts, settings.sample) * 2**32).astype(np.int64)
    weights = counts[words] ** 0.75
    copies = np.ceil(weights / weights.mean() * _NEGATIVES_PER_WORD).astype(np.int64)
    negatives = np.repeat(np.arange(len(words), dtype=np.int32), copies)
    random.shuffle(negatives)
    inputs, outputs = padded_zeros(len(words), settings.dim), padded_zeros(len(words), settings.dim)
    inputs[:, : settings.dim] = (random.random((len(words), settings.dim), np.float32) * 2 - 1) / settings.dim

    sizes = [len(part().starts) for part in parts]
    visits = [part for _ in range(settings.epochs) for part in random.permutation(len(parts)) if sizes[part]]
    done = np.array([0, *accumulate(sizes[part] for part in visits)]) / (settings.epochs * sum(sizes))
    rates = settings.learning_rate + (_LAST_RATE - settings.learning_rate) * done

    def visit(step: int, random: np.random.Generator) -> None:
        tokens, starts, ends = parts[visits[step]]()
        order = random.permutation(len(starts))
        text, sampling = (tokens, starts[order], ends[order]), (rows_of_words, keep_below, negatives)
        falling, seed = (rates[step], rates[step + 1]), np.uint64(random.integers(2**63))
        train_sentences(text, sampling, inputs, outputs, settings.window, settings.skipgram, falling, seed)

    with ThreadPoolExecutor(threads) as pool:
        for step, _ in enumerate(pool.map(visit, range(len(visits)), random.spawn(len(visits)))):
            report(done[step + 1])
    return inputs[:, : settings.dim]


def train_with_gensim(
    parts: Parts, counts: np.ndarray, settings: Word2Vec, report: Callable[[float], None], threads: int = 1
) -> np.ndarray:
    """As `train`. The sentences come in the corpus's order, as gensim's users give them."""
    import gensim

    words = np.flatnonzero(counts)
    names = np.arange(len(counts)).astype(str).astype(object)
    sentence_count = sum(len(part().starts) for part in parts)

    class Corpus:
        visits = 0

        def __iter__(self) -> Iterator[list[str]]:
            for part in parts:
                tokens, starts, ends = part()
                for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                    yield names[tokens[start:end]].tolist()
                self.visits += 1
                report(self.visits / (len(parts) * settings.epochs))

    model = gensim.models.Word2Vec(
        vector_size=settings.dim,
        sg=int(settings.skipgram),
        window=settings.window,
        alpha=settings.learning_rate,
        sample=settings.sample,
        min_count=1,
        seed=settings.seed,
        workers=threads,
    )
    model.build_vocab_from_freq(dict(zip(names[words], counts[words].tolist(), strict=True)))
    model.train(Corpus(), total_examples=sentence_count, epochs=settings.epochs)
    return model.wv[list(names[words])]
