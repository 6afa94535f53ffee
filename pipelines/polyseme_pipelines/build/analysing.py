"""Carries the files' lemmas and tags through the stages: from spans of characters, to tokens, to the corpus part."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import numpy as np

from polyseme.corpus.analyses import MAX_ANALYSES_OF_A_WORD, NONE
from polyseme.corpus.lexicon import Lexicon
from polyseme.errors import PolysemeError, Setting
from polyseme.storage.arrays import ArrayFolder, compact, pack_lines, save_rows, unpack_lines
from polyseme.text.masking import encodable
from polyseme.text.tokenised import MARK_BITS, Tokenised
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.tasks import Output
from polyseme_pipelines.reading import Document

# Treebanks mark the parts of a lemma, as in Haus#tür.
_COMPOUND_MARK = re.compile(r"(?<=\w)[#+=](?=\w)")


def save_spans(output: Output, documents: Sequence[Document]) -> None:
    """Saves where each annotated word lies in the part's joined texts, and the number of its lemma and tag."""
    pairs: dict[tuple[str, str], int] = defaultdict(count().__next__)
    spans, first = [], 0
    for document in documents:
        if tokens := document.tokens:
            numbers = list(map(pairs.__getitem__, zip(tokens.lemmas, tokens.tags, strict=True)))
            spans.append(np.array([tokens.starts, tokens.ends, numbers], np.int64) + np.array([[first], [first], [0]]))
        first += len(document.text)
    if spans:
        lemmas, tags = ([" ".join(encodable(name).split()) for name in names] for names in zip(*pairs, strict=True))
        output.save(spans=compact(np.hstack(spans)), span_lemmas=pack_lines(lemmas), span_tags=pack_lines(tags))


def given_tokens(part: Path) -> np.ndarray | None:
    """The start and end of each span, if the part has any."""
    return arrays["spans"][:2].T.astype(np.int64) if "spans" in (arrays := ArrayFolder(part)) else None


def analyse_tokens(output: Output, part: Path, text: Tokenised, tokeniser: Tokeniser) -> None:
    """Gives each token the lemma and tag of the span in which it starts. `analyses` has their number."""
    if "spans" not in (arrays := ArrayFolder(part)):
        return
    starts, ends, pairs = arrays["spans"].astype(np.int64)
    spans = np.searchsorted(starts, text.starts, side="right") - 1
    covered = np.flatnonzero((spans >= 0) & (text.starts < ends[spans]))
    spans = spans[covered]
    places_in_span, sizes = np.arange(len(spans)) - np.searchsorted(spans, spans), np.bincount(spans)[spans]
    about = np.stack([pairs[spans], places_in_span, sizes])
    keys = np.ravel_multi_index(tuple(about), about.max(axis=1, initial=0) + 1)
    _, examples, kind_of_token = np.unique(keys, return_index=True, return_inverse=True)
    kinds = about[:, examples].T

    lemmas, tags = unpack_lines(arrays["span_lemmas"]), unpack_lines(arrays["span_tags"])
    lemma_words = {lemma: _words_of_lemma(lemma, tokeniser) for lemma in set(lemmas)}
    listed: dict[tuple[str, str], int] = defaultdict(count(1).__next__, {("", ""): 0})
    numbers = [
        listed[_lemma(lemma_words[lemmas[pair]], place, size), tags[pair]] for pair, place, size in kinds.tolist()
    ]
    analyses = np.zeros(len(text.tokens), np.int64)
    analyses[covered] = np.array(numbers, np.int64)[kind_of_token]
    own_lemmas, own_tags = zip(*listed, strict=True)
    output.save(analyses=compact(analyses), lemmas=pack_lines(own_lemmas), tags=pack_lines(own_tags))


def _words_of_lemma(lemma: str, tokeniser: Tokeniser) -> list[str]:
    if tokeniser.keeps_given_tokens:
        return tokeniser.fold(_COMPOUND_MARK.sub("", lemma)).split()
    return tokeniser.words(lemma)


def _lemma(words: list[str], place: int, size: int) -> str:
    """The lemma of the token at this place in a span of `size` tokens: New York gets new and york."""
    return words[place] if len(words) == size else "".join(words) if place == 0 else ""


def write_analyses(output: Output, tokenised: list[Path], indexed: list[Path], lexicon: Lexicon) -> None:
    """Saves the arrays of `Analyses`, if any part has lemmas or tags. It reads one part at a time, each twice."""
    analysed = [part for part in map(ArrayFolder, tokenised) if "analyses" in part]
    lemmas, tags = (
        sorted({name for part in analysed for name in unpack_lines(part[kind])} - {""}) for kind in ("lemmas", "tags")
    )
    if not (lemmas or tags):
        return
    lemma_ids, tag_ids = ({"": NONE} | {name: n for n, name in enumerate(names)} for names in (lemmas, tags))

    def of_part(part: Path, index: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The part's distinct rows of word, lemma and tag, the row of each token, and each row's count."""
        arrays, words = ArrayFolder(part), (ArrayFolder(index)["tokens"] >> MARK_BITS).astype(np.int64)
        own, pairs = np.zeros(len(words), np.int64), np.array([[NONE, NONE]])
        if "analyses" in arrays:
            named = zip(unpack_lines(arrays["lemmas"]), unpack_lines(arrays["tags"]), strict=True)
            own, pairs = arrays["analyses"], np.array([(lemma_ids[lemma], tag_ids[tag]) for lemma, tag in named])
        keys, of_tokens, counts = np.unique(words * len(pairs) + own, return_inverse=True, return_counts=True)
        return np.column_stack([keys // len(pairs), pairs[keys % len(pairs)]]), of_tokens, counts

    totals: Counter[tuple[int, ...]] = Counter()
    for rows, _, counts in map(of_part, tokenised, indexed):
        totals.update(dict(zip(map(tuple, rows.tolist()), counts.tolist(), strict=True)))
    numbers = {analysis: number for number, analysis in enumerate(sorted(totals))}
    words, own_lemmas, own_tags = np.array(list(numbers), np.int64).T
    counts = np.array([totals[analysis] for analysis in numbers], np.int64)
    firsts = np.searchsorted(words, np.arange(len(lexicon) + 1))
    if (most := int(np.diff(firsts).max())) > MAX_ANALYSES_OF_A_WORD:
        raise PolysemeError(
            f"“{lexicon[int(np.diff(firsts).argmax())]}” has {most:,} different lemmas and tags, and at most "
            f"{MAX_ANALYSES_OF_A_WORD:,} are kept. Is ",
            Setting("lemma_column"),
            " or ",
            Setting("tag_column"),
            " wrong?",
        )

    def choices(part: Path, index: Path) -> np.ndarray:
        rows, of_tokens, _ = of_part(part, index)
        own = np.array([numbers[tuple(row)] for row in rows.tolist()], np.int64) - firsts[rows[:, 0]]
        return own.astype(np.min_scalar_type(most - 1))[of_tokens]

    save_rows(output.folder / "analysis_choices.npy", int(counts.sum()), map(choices, tokenised, indexed))
    lemma_counts = np.bincount(own_lemmas[own_lemmas != NONE], counts[own_lemmas != NONE], len(lemmas))
    names = Lexicon.of(lemmas, lemma_counts.astype(np.int64))
    output.save(
        analysis_firsts=compact(firsts),
        analysis_lemmas=compact(own_lemmas),
        analysis_tags=compact(own_tags),
        analysis_counts=compact(counts),
        lemma_names=names.packed,
        lemma_offsets=names.offsets,
        lemma_counts=names.counts,
        tag_names=pack_lines(tags),
    )
