import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from scipy.stats import spearmanr

import generated
from polyseme.maths.vectors import unit
from polyseme.spaces.topic_model import TopicModel
from polyseme.text.tokenised import CAPITALISED, INSIDE

pytest.importorskip("numba")

from polyseme.maths.simd import padded_zeros
from polyseme.training import lda, pruning, word2vec
from polyseme.training.usage import Usage
from polyseme.training.word2vec_kernel import train_sentences


@pytest.fixture(scope="module")
def corpus():
    """The words, and each document as a matrix of ids with a row for each sentence."""
    texts = [document["text"].lower().replace(".", "").split() for document in generated.documents(200)]
    words, ids = np.unique(texts, return_inverse=True)
    return words, ids.reshape(len(texts), -1, 12).astype(np.int32)


def bags_of(texts, size):
    return sparse.csr_array(np.array([np.bincount(text.ravel(), minlength=size) for text in texts], np.float32))


def naive_word2vec(sentence, inputs, outputs, negative, skipgram, rate):
    """A window of one, and every negative sample the same word."""
    for place, centre in enumerate(sentence):
        around = [sentence[other] for other in (place - 1, place + 1) if 0 <= other < len(sentence)]
        sources = inputs[around] if skipgram else inputs[around].mean(axis=0, keepdims=True)
        targets = [centre] + [negative] * 5 * (negative != centre)
        steps = rate * ((np.arange(len(targets)) == 0) - expit(sources @ outputs[targets].T))
        np.add.at(inputs, around, steps @ outputs[targets])
        np.add.at(outputs, targets, steps.T @ sources)


@pytest.mark.parametrize("skipgram", [True, False])
@given(sentence=st.lists(st.integers(0, 5), min_size=2, max_size=12), dim=st.sampled_from([3, 16, 50]))
def test_the_kernel_takes_the_steps_of_a_naive_word2vec(skipgram, sentence, dim):
    inputs, outputs = padded_zeros(6, dim), padded_zeros(6, dim)
    inputs[:, :dim], outputs[:, :dim] = np.random.default_rng(0).normal(0, 0.3, (2, 6, dim))
    expected = inputs.copy(), outputs.copy()
    naive_word2vec(sentence, *expected, 5, skipgram, 0.002)
    corpus = np.array(sentence, np.int32), np.array([0]), np.array([len(sentence)])
    sampling = np.arange(6, dtype=np.int32), np.full(6, 2**32), np.full(100, 5, np.int32)
    train_sentences(corpus, sampling, inputs, outputs, 1, skipgram, (0.002, 0.002), np.uint64(1))
    # The kernel's sigmoid is a fraction, and a word that a window has twice sees its own update. A step is about 0.001.
    np.testing.assert_allclose([inputs, outputs], expected, atol=0.0002)


def test_each_word_of_the_pool_is_a_negative_five_times_in_a_round():
    size, rounds = 300, 20
    inputs, outputs, tokens = padded_zeros(size, 1), padded_zeros(size, 1), np.zeros(size * rounds, np.int32)
    inputs[0, 0], starts = 1, np.arange(0, len(tokens), 2)
    sampling = np.arange(size, dtype=np.int32), np.full(size, 2**32), np.arange(size, dtype=np.int32)
    train_sentences((tokens, starts, starts + 2), sampling, inputs, outputs, 1, True, (1e-6, 1e-6), np.uint64(1))
    # A draw moves a negative by half the rate. The ends of the pool are drawn less, and a real pool is far longer.
    draws = outputs[60:-60, 0] / -0.5e-6
    assert np.ptp(draws) < 5.1 and draws.mean() == pytest.approx(5 * len(tokens) / (size - 55), rel=0.02)


@pytest.mark.parametrize("skipgram", [True, False])
def test_our_space_has_the_similarities_of_gensims(corpus, skipgram):
    pytest.importorskip("gensim")
    tokens = corpus[1].ravel()
    starts = np.arange(0, len(tokens), 12)
    parts = [lambda: word2vec.SentenceSpans(tokens, starts, starts + 12)]
    settings = word2vec.Word2Vec(24, 5, skipgram, 5, 0.025, 1e-3, 0)
    similarities = []
    for train in (word2vec.train, word2vec.train_with_gensim):
        vectors = train(parts, np.bincount(tokens), settings, lambda fraction: None)
        vectors = unit(vectors - vectors.mean(axis=0))
        similarities.append((vectors @ vectors.T).ravel())
    assert spearmanr(*similarities)[0] > 0.9


def test_lda_finds_the_subjects(corpus):
    words, documents = corpus
    bags = bags_of(documents, len(words))
    found = lda.infer(bags, lda.fit(bags, 4, 0, lambda fraction: None), np.full(4, 0.25)).argmax(axis=1)
    assert sorted(found[:4]) == [0, 1, 2, 3]
    assert (found.reshape(-1, 4) == found[:4]).all()


def test_batched_inference_agrees_with_gensims(corpus):
    words, documents = corpus

    def as_gensim(texts):
        return [list(zip(*np.unique(text, return_counts=True), strict=True)) for text in texts]

    reference = pytest.importorskip("gensim.models").LdaModel(
        as_gensim(documents), 4, dict(enumerate(words)), passes=4, random_state=0
    )
    sentences = documents[:40].reshape(-1, 12)[::5]
    gammas, _ = reference.inference(as_gensim(sentences))
    log_weights = reference.state.get_Elogbeta().T
    for_building = lda.infer(bags_of(sentences, len(words)), log_weights, reference.alpha)
    for_queries = TopicModel(np.arange(len(words)), log_weights).posteriors(list(sentences))
    np.testing.assert_allclose(for_building, for_queries, atol=0.005)
    # gensim starts each text at random, so the odd ambiguous one ends elsewhere.
    assert (np.abs(for_building - gammas / gammas.sum(axis=1, keepdims=True)).max(axis=1) < 0.02).mean() > 0.9


@pytest.mark.parametrize("groups", [(), ("a", "b", "c")])
@given(texts=st.lists(st.lists(st.integers(-1, 12), max_size=8), max_size=6))
def test_a_text_has_the_same_posterior_alone_and_in_a_batch(groups, texts):
    model = TopicModel(np.arange(0, 10, 2), np.log(np.random.default_rng(0).dirichlet(np.ones(5), 3).T), groups)
    texts = [np.array(text, int) for text in texts]
    for text, posterior in zip(texts, model.posteriors(texts), strict=True):
        np.testing.assert_allclose(posterior, model.posteriors([text])[0], atol=1e-5)
        assert posterior.sum() == pytest.approx(1)


def test_usage_equals_a_naive_tally(corpus):
    words, documents = corpus
    sentences, random = documents[:8].reshape(-1, 12), np.random.default_rng(0)
    cases, shares = random.integers(3, size=sentences.shape).astype(np.int8), random.uniform(0.1, 1, len(sentences))
    numbers, usage = np.arange(len(sentences)), Usage(len(words))
    usage.add(
        sentences.ravel(),
        cases.ravel(),
        numbers * 12,
        numbers * 12 + 12,
        shares.astype(np.float32),
        numbers // 50,
    )
    for word in np.unique(sentences)[::7]:
        here = sentences == word
        by_document = np.bincount(numbers // 50, here.sum(axis=1) * shares)
        assert usage.counts[word] == here.sum()
        assert usage.use[word] == pytest.approx(by_document.sum())
        assert usage.capitalised[word] == (cases[here] == CAPITALISED).sum() / max((cases[here] >= INSIDE).sum(), 1)
        assert usage.documents[word, 0] == by_document.argmax()


def test_pruning_keeps_every_vector_of_the_best_shared_words():
    words = np.concatenate([np.repeat(np.arange(4000), 4), np.arange(4000, 30_000)])
    counts = np.where(words < 4000, 4005 - words, 10**6)
    kept = pruning.choose_vectors(words, counts, counts, np.bincount(words, counts), 25_000)
    assert kept.sum() == 25_000
    assert kept[words < 3000].all() and not kept[(words >= 3000) & (words < 4000)].any()
