"""Stage 2: each part is tokenised once, into ids of its own vocabulary."""

from collections import Counter, defaultdict
from itertools import count, pairwise
from pathlib import Path

import numpy as np

from polyseme.storage.encoding import pack_lines
from polyseme.text.tokeniser import Tokeniser
from polyseme.training.usage import CAPITALISED, INSIDE
from polyseme_pipelines.build.reading import read_column
from polyseme_pipelines.build.tasks import Output

# Text with no punctuation is cut here, far below the 10,000 words at which gensim drops the rest of a sentence.
MAX_SENTENCE_WORDS = 200


def tokenise_part(output: Output, part: Path, tokeniser: Tokeniser) -> None:
    sentences = [tokeniser.sentences(text) for text in read_column(part, "text")]
    # Spaces and punctuation get ids too: one dictionary look-up a segment, with no Python between, is what is fast.
    segment_ids: dict[str, int] = defaultdict(count(1).__next__, {"\n": 0})
    texts = ["".join(f"{sentence}\n" for sentence in document) for document in sentences]
    segments = np.concatenate(
        [np.fromiter(map(segment_ids.__getitem__, tokeniser.segments(text)), np.int32) for text in texts]
    )
    word_ids: dict[str, int] = defaultdict(count().__next__, {"": -1})
    words = np.array([word_ids[tokeniser.fold(segment)] for segment in segment_ids], np.int32)
    capitals = np.array([segment[0].isupper() for segment in segment_ids])
    lengths = np.array([len(segment.encode()) for segment in segment_ids], np.int64)

    places = np.flatnonzero(words[segments] >= 0)
    line_ends = np.flatnonzero(segments == 0)
    lines = np.searchsorted(line_ends, places)
    place_in_line = np.arange(len(places)) - np.searchsorted(lines, lines)
    starts = np.flatnonzero(place_in_line % MAX_SENTENCE_WORDS == 0)
    first_segments = np.where(place_in_line[starts] == 0, np.append(0, line_ends + 1)[lines[starts]], places[starts])
    end_segments = np.minimum(np.append(first_segments[1:], len(segments)), line_ends[lines[starts]])
    byte_offsets = np.append(0, np.cumsum(lengths[segments]))
    documents = np.searchsorted(np.cumsum([len(document) for document in sentences]), lines[starts], side="right")

    tokens = words[segments[places]]
    output.save(
        words=pack_lines(list(word_ids)[1:]),
        counts=np.bincount(tokens, minlength=len(word_ids) - 1),
        tokens=tokens,
        cases=np.where(place_in_line == 0, 0, np.where(capitals[segments[places]], CAPITALISED, INSIDE)).astype(
            np.int8
        ),
        offsets=np.append(starts, len(tokens)),
        documents=documents,
        text=np.frombuffer("".join(texts).encode(), np.uint8),
        spans=np.stack([byte_offsets[first_segments], byte_offsets[end_segments]], axis=1),
    )
    groups: Counter[str] = Counter()
    sizes = np.bincount(documents, np.diff(np.append(starts, len(tokens))), len(texts))
    for group, size in zip(read_column(part, "group"), sizes, strict=True):
        groups[group] += int(size)
    output.save_info(
        {
            "documents": len(texts),
            "wordless_documents": int((sizes == 0).sum()),
            "sentences": len(starts),
            "words": len(tokens),
            "groups": groups,
        }
    )


def first_numbers(sizes: list[int]) -> list[int]:
    """Where each part starts in the numbering of the whole corpus."""
    return [start for start, _ in pairwise([0, *np.cumsum(sizes, dtype=np.int64).tolist()])]
