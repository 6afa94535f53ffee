"""Stage 4: the topic model, and the topics that each sentence joins."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from polyseme.settings import Training
from polyseme.storage.arrays import ArrayFolder
from polyseme.training import lda
from polyseme_pipelines.build.reading import read_column
from polyseme_pipelines.build.tasks import Output

# LDA is fitted on a sample of at most this many words; more gave no better topics.
SAMPLE_WORDS = 20_000_000


def fit_lda(output: Output, parts: list[Path], vocabulary: Path, settings: Training) -> None:
    """Fits LDA. If the text is too short for so many topics, it saves identical ones, with the reason as its info."""
    counts = ArrayFolder(vocabulary)["counts"]
    random = np.random.default_rng(settings.seed)

    def passage_bags(part: ArrayFolder) -> sparse.csr_array:
        return _bags(part, _passages(part, settings.passage_words), len(counts))

    def sample(bags: sparse.csr_array) -> sparse.csr_array:
        return bags[(random.random(bags.shape[0]) < SAMPLE_WORDS / counts.sum()) & (np.diff(bags.indptr) > 0)]

    bags = sparse.vstack([sample(passage_bags(ArrayFolder(part))) for part in parts], format="csr")
    passage_counts = np.bincount(bags.indices, minlength=len(counts))
    dictionary = lda.choose_dictionary(counts, passage_counts, bags.shape[0], settings.topics)
    if min(bags.shape[0], len(dictionary)) < settings.topics:
        output.save(dictionary=np.arange(2), log_weights=np.zeros((2, settings.topics), np.float16))
        output.save_info(
            f"{settings.topics} topics cannot be found in {bags.shape[0]:,} passages with {len(dictionary):,} words "
            "that tell them apart"
        )
        return

    class EveryPassage:
        def __len__(self) -> int:
            return sum(int(_passages(ArrayFolder(part), settings.passage_words).max(initial=-1)) + 1 for part in parts)

        def __iter__(self) -> Iterator[list[tuple[int, float]]]:
            from gensim.matutils import Sparse2Corpus

            for number, part in enumerate(map(ArrayFolder, parts)):
                yield from Sparse2Corpus(passage_bags(part)[:, dictionary].T)
                output.report(number / len(parts))

    if settings.lda == "gensim":
        log_weights = lda.fit_with_gensim(EveryPassage(), len(dictionary), settings.topics, settings.seed)
    else:
        log_weights = lda.fit(bags[:, dictionary], settings.topics, settings.seed, output.report)
    output.save(dictionary=dictionary, log_weights=log_weights.astype(np.float16))
    output.save_info(None)


def fit_groups(output: Output, parts: list[Path], texts: list[Path], vocabulary: Path, groups: list[str]) -> None:
    counts = ArrayFolder(vocabulary)["counts"]
    by_group = np.zeros((len(counts), len(groups)))
    for part, text in zip(map(ArrayFolder, parts), texts, strict=True):
        bags = _bags(part, np.arange(len(part["documents"])), len(counts))
        by_group += (bags.T @ _in_groups(part, text, groups)).toarray()
    dictionary = lda.choose_dictionary(counts, np.full(len(counts), 3), int(counts.sum()), len(groups))
    output.save(dictionary=dictionary, log_weights=lda.fit_naive_bayes(by_group[dictionary]).astype(np.float16))


def deal_by_topic(output: Output, indexed: Path, vocabulary: Path, topic_model: Path, settings: Training) -> None:
    """A sentence joins every topic whose posterior exceeds the threshold."""
    part, model = ArrayFolder(indexed), ArrayFolder(topic_model)
    size, flat = len(ArrayFolder(vocabulary)["counts"]), np.full(settings.topics, 1 / settings.topics)
    passages = _passages(part, settings.passage_words)
    around = lda.infer(_bags(part, passages, size)[:, model["dictionary"]], model["log_weights"], flat)[passages]
    bags = _bags(part, np.arange(len(passages)), size)[:, model["dictionary"]]
    posteriors = lda.infer(bags, model["log_weights"], flat + settings.document_weight * around)
    # A flat posterior is no evidence, though with few topics it exceeds the threshold.
    has_evidence = (np.diff(bags.indptr) > 0)[:, None] | (settings.document_weight > 0)
    _save_members(output, part, sparse.csc_array(posteriors * ((posteriors > settings.threshold) & has_evidence)))


def deal_by_group(output: Output, indexed: Path, text: Path, groups: list[str]) -> None:
    part = ArrayFolder(indexed)
    _save_members(output, part, _in_groups(part, text, groups))


def deal_at_random(output: Output, indexed: Path, shares: list[float], seed: list[int]) -> None:
    """The control: each topic gets its usual share of the text, but any sentences."""
    part = ArrayFolder(indexed)
    joins = np.random.default_rng(seed).random((len(part["documents"]), len(shares))) < shares
    _save_members(output, part, sparse.csc_array(joins.astype(np.float32)))


def _save_members(output: Output, part: ArrayFolder, members: sparse.csc_array) -> None:
    """Saves each topic's sentences, and its share of each."""
    shares = members.data / members.sum(axis=1)[members.indices]
    output.save(offsets=members.indptr, sentences=members.indices, shares=shares.astype(np.float32))
    output.save_info(((members > 0).T @ np.diff(part["offsets"])).tolist())


def _in_groups(part: ArrayFolder, text: Path, groups: list[str]) -> sparse.csc_array:
    numbers = {group: number for number, group in enumerate(groups)}
    chosen = np.array([numbers.get(group, -1) for group in read_column(text, "group")])[part["documents"]]
    sentences = np.flatnonzero(chosen >= 0)
    return sparse.csc_array((np.ones(len(sentences)), (sentences, chosen[sentences])), (len(chosen), len(groups)))


def _passages(part: ArrayFolder, passage_words: int) -> np.ndarray:
    """Each sentence's passage: its document, cut into even pieces of about this many words unless that is 0."""
    documents, offsets = part["documents"], part["offsets"]
    first = offsets[np.searchsorted(documents, documents)]
    length = np.maximum(offsets[np.searchsorted(documents, documents, side="right")] - first, 1)
    pieces = np.maximum(np.round(length / passage_words), 1) if passage_words else 1
    piece = (offsets[:-1] - first) * pieces // length
    return np.cumsum((np.diff(documents, prepend=-1) != 0) | (np.diff(piece, prepend=-1) != 0)) - 1


def _bags(part: ArrayFolder, passages: np.ndarray, size: int) -> sparse.csr_array:
    """Word counts (passages, vocabulary), given each sentence's passage."""
    count = int(passages.max(initial=-1)) + 1
    offsets = part["offsets"][np.searchsorted(passages, np.arange(count + 1))].astype(np.int32)
    bags = sparse.csr_array((np.ones(len(part["tokens"]), np.float32), part["tokens"].copy(), offsets), (count, size))
    bags.sum_duplicates()
    return bags
