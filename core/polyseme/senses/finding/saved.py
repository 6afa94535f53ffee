"""The senses of a vocabulary's words as flat arrays, each cut into runs by an array of offsets."""

import io
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from polyseme.corpus.collocations import Phrase
from polyseme.maths.vectors import unit
from polyseme.senses.describing.found import Found, Profile, Settled
from polyseme.senses.describing.profiles import DOCUMENTS_OF_A_SENSE, KEYWORDS_OF_A_SENSE
from polyseme.senses.tagging.groups import Groups
from polyseme.settings import Precision
from polyseme.storage.encoding import compact, quantise, restore

Arrays = Mapping[str, np.ndarray]

# A model that is made as small as it can be keeps these arrays compressed, in one file.
ARCHIVE = "saved.npz"

# There these are rounded to such steps, so that they compress well. Topics run from 0 to 255, and the others to 1.
_STEPS = {"sense_topics": 15, "cluster_capitals": 1 / 64, "cluster_lengths": 1 / 256}

_NO_WORD = 0xFFFF
# In place of 0 or 1, for the clusters of a word whose every use gets a sense.
_NOT_WARY = 2

# A model with text saves no more than this of a word of one sense, and finds the rest when it is asked for.
LEFT_WHOLE = Found(None, [], 1.0)


def pack(found: Iterable[Found], dim: int, topics: int, precision: Precision) -> dict[str, np.ndarray]:
    """For the words with ids 0, 1, 2 and so on."""
    words = list(found)
    groups = [word.groups for word in words if word.groups]
    profiles = [profile for word in words for profile in word.profiles]
    phrases = [phrase for profile in profiles for phrase in profile.phrases]
    means = np.concatenate([np.zeros((0, dim), np.float32), *(own.means for own in groups)])
    documents = [[*profile.documents, *[-1] * DOCUMENTS_OF_A_SENSE][:DOCUMENTS_OF_A_SENSE] for profile in profiles]
    of_split_words = [profile for word in words if len(word.profiles) > 1 for profile in word.profiles]
    mixes = [profile.topics for profile in of_split_words]
    keywords = [
        [*profile.keywords, *[_NO_WORD] * KEYWORDS_OF_A_SENSE][:KEYWORDS_OF_A_SENSE] for profile in of_split_words
    ]
    strays = [np.full(len(own.sizes), _NOT_WARY) if own.strays is None else own.strays for own in groups]

    settled = [word.settled for word in words if word.settled]

    def of_lines(name: str, kind: type) -> np.ndarray:
        return np.concatenate([np.zeros(0), *(getattr(own, name) for own in settled)]).astype(kind)

    def of_clusters(name: str, kind: type) -> np.ndarray:
        return np.concatenate([np.zeros(0), *(getattr(own, name) for own in groups)]).astype(kind)

    return {
        "senses_of_words": np.array([len(word.profiles) for word in words], np.uint8),
        "clusters_of_words": np.array([len(word.groups.sizes) if word.groups else 0 for word in words], np.uint8),
        "scales": np.array([word.scale for word in words], np.float32),
        "sketches": np.array([word.sketch for word in words], bool),
        "cluster_means": quantise(unit(means), precision),
        "cluster_lengths": np.linalg.norm(means, axis=1).astype(np.float16),
        "cluster_sizes": of_clusters("sizes", np.uint16),
        "cluster_capitals": of_clusters("capitals", np.float16),
        "cluster_labels": of_clusters("labels", np.uint8),
        "cluster_strays": np.concatenate([np.zeros(0), *strays]).astype(np.uint8),
        "sense_keywords": np.array(keywords, np.uint16).reshape(-1, KEYWORDS_OF_A_SENSE),
        "lines_of_words": np.array([len(word.settled.places) if word.settled else 0 for word in words], np.uint16),
        "line_places": of_lines("places", np.int64),
        "line_senses": of_lines("senses", np.uint8),
        "line_chances": of_lines("chances", np.float32),
        "sense_uses": np.array([profile.uses for profile in profiles], np.uint16),
        "sense_supports": np.array([profile.support for profile in profiles], np.float16),
        "sense_capitalised": np.array([profile.capitalised for profile in profiles], np.float16),
        "sense_topics": np.round(255 * np.sqrt(np.reshape(mixes, (-1, topics)))).astype(np.uint8),
        "sense_documents": compact(np.array(documents, np.int64).reshape(-1, DOCUMENTS_OF_A_SENSE)),
        "phrases_of_senses": np.array([len(profile.phrases) for profile in profiles], np.uint8),
        "phrase_words": np.array([(*one.before, *one.after, 0)[:2] for one in phrases], np.uint16).reshape(-1, 2),
        "phrase_shapes": np.array([3 * len(one.before) + len(one.after) for one in phrases], np.uint8),
        "phrase_uses": np.array([one.uses for one in phrases], np.uint16),
    }


def archived(arrays: Arrays) -> bytes:
    rounded = {name: (np.round(arrays[name] / step) * step).astype(arrays[name].dtype) for name, step in _STEPS.items()}
    np.savez_compressed(sink := io.BytesIO(), allow_pickle=False, **{**arrays, **rounded})
    return sink.getvalue()


def unarchived(files: Mapping[str, bytes]) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(files[ARCHIVE]), allow_pickle=False)) if ARCHIVE in files else {}


class SavedSenses:
    """Topics and keywords are saved only for split words. Earlier versions saved neither keywords nor strays."""

    def __init__(self, arrays: Arrays, usual: np.ndarray) -> None:
        self._arrays, self._usual = arrays, usual
        counts, self.has_keywords = arrays["senses_of_words"], "sense_keywords" in arrays
        self._senses, self._mixes = _offsets(counts), _offsets(counts * (counts > 1))
        self._clusters, self._phrases = _offsets(arrays["clusters_of_words"]), _offsets(arrays["phrases_of_senses"])
        self._lines = _offsets(arrays.get("lines_of_words", np.zeros_like(counts)))

    def __len__(self) -> int:
        return len(self._senses) - 1

    def __getitem__(self, word: int) -> Found:
        arrays, senses = self._arrays, range(*self._senses[word : word + 2])
        if_split = slice(*self._mixes[word : word + 2])
        mixes = np.square(arrays["sense_topics"][if_split] / 255)
        keywords = arrays.get("sense_keywords", np.zeros(0))[if_split].tolist()
        profiles = [
            Profile(
                int(arrays["sense_uses"][sense]),
                round(float(arrays["sense_supports"][sense]), 3),
                float(arrays["sense_capitalised"][sense]),
                mixes[number] / (mixes[number].sum() or 1) if len(mixes) else np.zeros(mixes.shape[1]),
                list(map(self._phrase, range(*self._phrases[sense : sense + 2]))),
                [document for document in arrays["sense_documents"][sense].tolist() if document >= 0],
                tuple(keyword for keyword in keywords[number] if keyword != _NO_WORD) if keywords else (),
            )
            for number, sense in enumerate(senses)
        ]
        sketch = "sketches" in arrays and bool(arrays["sketches"][word])
        return Found(self._groups(word), profiles, float(arrays["scales"][word]), self._settled(word), sketch)

    def left_whole(self, word: int) -> bool:
        return 0 <= word < len(self) and not self._arrays["senses_of_words"][word]

    def led_by(self, topic: int) -> np.ndarray:
        """The split words with a sense that is used in this topic more than in any other."""
        words = np.repeat(np.arange(len(self)), np.diff(self._mixes))
        return np.unique(words[self._arrays["sense_topics"].argmax(axis=1) == topic])

    def _groups(self, word: int) -> Groups | None:
        names = ("means", "lengths", "sizes", "capitals", "labels")
        own = slice(*self._clusters[word : word + 2])
        means, lengths, sizes, capitals, labels = (self._arrays[f"cluster_{name}"][own] for name in names)
        if not len(sizes):
            return None
        means = restore(means, len(self._usual)) * lengths[:, None]
        groups = Groups(means, sizes.astype(np.float32), capitals.astype(np.float32), labels.astype(int))
        strays = self._arrays.get("cluster_strays", np.zeros(0))[own]
        wary = len(strays) and strays[0] != _NOT_WARY
        return replace(groups, usual=self._usual, strays=strays > 0) if wary else groups

    def _settled(self, word: int) -> Settled | None:
        first, end = self._lines[word : word + 2]
        return Settled(*(self._arrays[f"line_{name}"][first:end] for name in Settled._fields)) if end > first else None

    def _phrase(self, number: int) -> Phrase:
        before, after = divmod(int(self._arrays["phrase_shapes"][number]), 3)
        words = tuple(self._arrays["phrase_words"][number].tolist())
        return Phrase(words[:before], words[before : before + after], int(self._arrays["phrase_uses"][number]))


def _offsets(counts: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(counts, dtype=np.int64))
