"""What an entry needs in a model that keeps no text: its lines' readings, and what was counted of its senses."""

import io
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from polyseme.corpus.collocations import Phrase
from polyseme.senses.describing.profiles import Profile
from polyseme.storage.arrays import unzipped


class Counted(NamedTuple):
    """By sense id: its profile and, if its lines were read, their mean. A counted use stands for `scale` of them."""

    profiles: Mapping[str, Profile]
    means: Mapping[str, np.ndarray]
    scale: float


class Textless(NamedTuple):
    """`codes` are by the ids of lines' keys. `readings` has a row for each different code, rising."""

    codes: Mapping[str, int]
    readings: np.ndarray
    centre: np.ndarray
    counted: Counted

    def packed(self) -> bytes:
        profiles = {
            sense: [one.uses, one.support, one.capitalised, one.topics.tolist(), one.phrases]
            for sense, one in self.counted.profiles.items()
        }
        about = np.array(json.dumps({"codes": self.codes, "profiles": profiles, "scale": self.counted.scale}))
        means = np.array([self.counted.means.get(sense, self.centre) for sense in profiles])
        np.savez_compressed(sink := io.BytesIO(), vectors=self.readings, centre=self.centre, means=means, about=about)
        return sink.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Textless":
        arrays = unzipped(packed)
        about = json.loads(str(arrays["about"]))
        profiles = {
            sense: Profile(uses, support, capitalised, np.array(topics), list(map(_phrase, phrases)), [])
            for sense, (uses, support, capitalised, topics, phrases) in about["profiles"].items()
        }
        counted = Counted(profiles, dict(zip(profiles, arrays["means"], strict=True)), about["scale"])
        return cls(about["codes"], arrays["vectors"], arrays["centre"], counted)


def _phrase(saved: Sequence[Any]) -> Phrase:
    return Phrase(tuple(saved[0]), tuple(saved[1]), saved[2])
