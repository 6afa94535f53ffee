"""Stage 2: each part is tokenised once, into ids of its own vocabulary."""

from collections import Counter
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path

import numpy as np

from polyseme.corpus.kept import pack_blocks
from polyseme.storage.arrays import ArrayFolder, pack_lines
from polyseme.text.tokenised import CAPITAL, DOCUMENT, GAP, SENTENCE, tokenise
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.analysing import analyse_tokens, given_tokens
from polyseme_pipelines.build.reading import read_column
from polyseme_pipelines.build.tasks import Output

# Text with no punctuation is cut here, far below the 10,000 words at which gensim drops the rest of a sentence.
MAX_SENTENCE_WORDS = 200


def tokenise_part(output: Output, part: Path, tokeniser: Tokeniser) -> None:
    """Saves a part's tokens and text. `offsets` has each sentence's first token, and `documents` its piece."""
    texts, gaps = read_column(part, "text"), ArrayFolder(part)["gaps"]
    words, tokens, marks, starts, ends = tokenised = tokenise(texts, tokeniser, given_tokens(part))
    analyse_tokens(output, part, tokenised, tokeniser)
    characters = np.array(list(map(len, texts)))
    firsts = np.searchsorted(starts, np.cumsum(characters) - characters)
    sizes = np.diff(firsts, append=len(tokens))

    opens = (marks & GAP) >= SENTENCE
    place_in_sentence = np.arange(len(tokens)) - np.flatnonzero(opens)[np.cumsum(opens) - 1]
    sentences = np.flatnonzero(place_in_sentence % MAX_SENTENCE_WORDS == 0)
    # A piece that continues a document opens nothing, unless the pieces before it held no word.
    continuing = (gaps < DOCUMENT) & (sizes > 0) & (np.append(1, sizes[:-1]) > 0)
    marks[firsts[continuing]] = marks[firsts[continuing]] & CAPITAL | gaps[continuing]

    text, blocks = pack_blocks("".join(texts), starts, ends)
    of_words = np.frombuffer(b"".join(blake2b(word.encode(), digest_size=8).digest() for word in words), np.uint64)
    output.save(
        words=pack_lines(words),
        counts=np.bincount(tokens, minlength=len(words)),
        tokens=tokens,
        marks=marks,
        offsets=np.append(sentences, len(tokens)),
        documents=np.searchsorted(firsts, sentences, side="right") - 1,
        sentence_hashes=_hashes(of_words[tokens], sentences),
        piece_hashes=_hashes(of_words[tokens], firsts),
        piece_sizes=np.stack([sizes, characters]),
        text=text,
        blocks=blocks,
    )
    groups: Counter[str] = Counter()
    for group, size in zip(read_column(part, "group"), sizes.tolist(), strict=True):
        groups[group] += size
    whole = gaps == DOCUMENT
    output.save_info(
        {
            "pieces": len(texts),
            "documents": int(whole.sum()),
            "wordless_documents": int((whole & (sizes == 0)).sum()),
            "sentences": len(sentences),
            "words": len(tokens),
            "groups": groups,
        }
    )


def _hashes(hashes: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """A hash of each run of words that starts at one of `firsts`. It depends on their order, and is 0 for none."""
    sizes = np.diff(firsts, append=len(hashes))
    places = (np.arange(len(hashes)) - np.repeat(firsts, sizes)).astype(np.uint64)
    mixed = (hashes + places) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
    sums = np.append(np.uint64(0), np.cumsum(mixed ^ mixed >> np.uint64(29)))
    return sums[firsts + sizes] - sums[firsts]


def first_numbers(sizes: list[int]) -> list[int]:
    """Where each part starts in the numbering of the whole corpus."""
    return [0, *accumulate(sizes)][:-1]
