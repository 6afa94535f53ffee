"""The drafts of a vocabulary's words as flat arrays, each cut into runs by an array of counts."""

import io
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from polyseme.corpus.collocations import Phrase
from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.senses.describing.profiles import DOCUMENTS_OF_A_SENSE, Profile
from polyseme.senses.drafts.draft import Draft
from polyseme.senses.ranking import Ranking
from polyseme.senses.tagging.centroids import Centroids
from polyseme.storage.arrays import compact, quantise, restore, unzipped
from polyseme.storage.folder import Part

Arrays = Mapping[str, np.ndarray]

# A model that is made as small as it can be keeps these arrays compressed, in one file.
ARCHIVE = "saved.npz"

# There a centroid's numbers take only these of the sixteen levels of four bits, and compress to little over two bits.
_COARSE_LEVELS = np.array([0, 0, 3, 3, 3, 6, 6, 6, 9, 9, 9, 12, 12, 12, 15, 15], np.uint8)
_TOPIC_STEP = 15


def pack(drafts: Sequence[Draft | None], width: int, topics: int, *, small: bool) -> dict[str, np.ndarray]:
    """For the words with ids 0, 1, 2 and so on. Topics are saved only for split words."""
    saved = [draft or Draft(None, [], 1.0, []) for draft in drafts]
    centroids = [draft.centroids for draft in saved if draft.centroids]
    profiles = [profile for draft in saved for profile in draft.profiles]
    phrases = [phrase for profile in profiles for phrase in profile.phrases]
    documents = [[*profile.documents, *[-1] * DOCUMENTS_OF_A_SENSE][:DOCUMENTS_OF_A_SENSE] for profile in profiles]
    mixes = [profile.topics for draft in saved if len(draft.profiles) > 1 for profile in draft.profiles]
    directions = np.concatenate([np.zeros((0, width), np.float32), *(own.directions for own in centroids)])
    stored, step = quantise(directions, "int4" if small else "int8"), _TOPIC_STEP if small else 1
    if small:
        stored = _COARSE_LEVELS[stored & 15] | _COARSE_LEVELS[stored >> 4] << 4
    return {
        "senses_of_words": np.array([len(draft.profiles) for draft in saved], np.uint8),
        "clusters_of_words": np.array([len(draft.profiles) if draft.centroids else 0 for draft in saved], np.uint8),
        "scales": np.array([draft.scale for draft in saved], np.float32),
        "cluster_means": stored,
        # Rounding turns a direction a little, which lowers all its cosines by this factor.
        "cluster_fidelities": np.vecdot(restore(stored, width), directions).astype(np.float16),
        "cluster_lengths": np.array([length for own in centroids for length in own.lengths], np.float16),
        "cluster_sizes": np.array([size for own in centroids for size in own.sizes], np.uint16),
        "cluster_labels": np.array([sense for own in centroids for sense in range(len(own.sizes))], np.uint8),
        "sense_uses": np.array([profile.uses for profile in profiles], np.uint16),
        "sense_supports": np.array([profile.support for profile in profiles], np.float16),
        "sense_capitalised": np.array([profile.capitalised for profile in profiles], np.float16),
        "sense_topics": (np.round(255 * np.sqrt(np.reshape(mixes, (-1, topics))) / step) * step).astype(np.uint8),
        "sense_documents": compact(np.array(documents, np.int64).reshape(-1, DOCUMENTS_OF_A_SENSE)),
        "phrases_of_senses": np.array([len(profile.phrases) for profile in profiles], np.uint8),
        "phrase_words": np.array([(*one.before, *one.after, 0)[:2] for one in phrases], np.uint16).reshape(-1, 2),
        "phrase_shapes": np.array([3 * len(one.before) + len(one.after) for one in phrases], np.uint8),
        "phrase_uses": np.array([one.uses for one in phrases], np.uint16),
    }


def archived(arrays: Arrays) -> bytes:
    np.savez_compressed(sink := io.BytesIO(), allow_pickle=False, **arrays)
    return sink.getvalue()


class SavedDrafts:
    """A sense is one cluster, but in formats 2 and 3 it was several."""

    def __init__(self, arrays: Arrays, width: int) -> None:
        self._arrays, self._width, counts = arrays, width, arrays["senses_of_words"]
        self._senses, self._mixes = _offsets(counts), _offsets(counts * (counts > 1))
        self._clusters, self._phrases = _offsets(arrays["clusters_of_words"]), _offsets(arrays["phrases_of_senses"])

    @classmethod
    def of(cls, part: Part) -> "SavedDrafts":
        packed = unzipped(part.files[ARCHIVE]) if ARCHIVE in part.files else {}
        return cls(part.arrays | packed, part.info.get("width") or len(part.arrays["usual"]))

    def __len__(self) -> int:
        return len(self._senses) - 1

    def get(self, word: int) -> Draft | None:
        arrays = self._arrays
        if not (0 <= word < len(self) and arrays["senses_of_words"][word]):
            return None
        mixes = np.square(arrays["sense_topics"][slice(*self._mixes[word : word + 2])] / 255)
        profiles = [
            Profile(
                int(arrays["sense_uses"][sense]),
                round(float(arrays["sense_supports"][sense]), 3),
                float(arrays["sense_capitalised"][sense]),
                mixes[number] / (mixes[number].sum() or 1) if len(mixes) else np.zeros(mixes.shape[1]),
                list(map(self._phrase, range(*self._phrases[sense : sense + 2]))),
                [document for document in arrays["sense_documents"][sense].tolist() if document >= 0],
            )
            for number, sense in enumerate(range(*self._senses[word : word + 2]))
        ]
        centroids, members = self._centroids(slice(*self._clusters[word : word + 2]))
        return Draft(centroids, profiles, float(arrays["scales"][word]), members)

    def ranking(self, size: int) -> Ranking:
        """Of a vocabulary of this size."""
        ranking = Ranking.of_whole_words(size)
        for own, name in zip(ranking, ("scores", "scores_without_names", "senses_of_words"), strict=True):
            own[: len(self)] = self._arrays[name]
        return ranking._replace(sense_counts=ranking.sense_counts.clip(1))

    def led_by(self, topic: int) -> np.ndarray:
        """The split words with a sense that is used in this topic more than in any other."""
        words = np.repeat(np.arange(len(self)), np.diff(self._mixes))
        return np.unique(words[self._arrays["sense_topics"].argmax(axis=1) == topic])

    @cached_property
    def centroid_words(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), np.diff(self._clusters))

    def directions(self, clusters: np.ndarray | slice) -> np.ndarray:
        directions = restore(self._arrays["cluster_means"][clusters], self._width)
        if "cluster_fidelities" in self._arrays:
            directions /= self._arrays["cluster_fidelities"][clusters, None]
        return directions

    def _centroids(self, clusters: slice) -> tuple[Centroids | None, list[list[int]]]:
        """With each sense's clusters, largest first."""
        lengths, sizes, labels = (self._arrays[f"cluster_{name}"][clusters] for name in ("lengths", "sizes", "labels"))
        if not len(sizes):
            return None, [[0]]
        directions, lengths, sizes = self.directions(clusters), lengths.astype(np.float32), sizes.astype(np.float32)
        order, members = np.argsort(-sizes, kind="stable"), members_of(labels.astype(int))
        listed = [order[own[order] > 0].tolist() for own in members]
        if np.array_equal(labels, np.arange(len(labels))):
            return Centroids(directions, lengths, sizes), listed
        return Centroids.of_clusters(unit(directions) * lengths[:, None], sizes, members), listed

    def _phrase(self, number: int) -> Phrase:
        before, after = divmod(int(self._arrays["phrase_shapes"][number]), 3)
        words = tuple(self._arrays["phrase_words"][number].tolist())
        return Phrase(words[:before], words[before : before + after], int(self._arrays["phrase_uses"][number]))


def _offsets(counts: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(counts, dtype=np.int64))
