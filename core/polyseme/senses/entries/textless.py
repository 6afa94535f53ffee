"""What an entry needs in a model that keeps no text: its lines' readings, and what was counted of its senses."""

import io
import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from polyseme.corpus.collocations import Phrase
from polyseme.senses.describing.found import Profile
from polyseme.senses.entries.fitting import Lines
from polyseme.senses.tagging.tagger import Read


class Textless(NamedTuple):
    """`codes` are by the ids of lines' keys. `profiles` and `means` are by sense; a counted use stands for `scale`."""

    codes: Mapping[str, int]
    lines: Lines
    profiles: Mapping[str, Profile]
    means: Mapping[str, np.ndarray]
    scale: float

    def packed(self) -> bytes:
        profiles = {
            sense: [one.uses, one.support, one.capitalised, one.topics.tolist(), one.phrases]
            for sense, one in self.profiles.items()
        }
        about = json.dumps({"codes": self.codes, "profiles": profiles, "scale": self.scale})
        arrays = self.lines.read._asdict() | {"codes": self.lines.codes, "centre": self.lines.centre}
        arrays |= {"means": np.array([self.means[sense] for sense in profiles]), "about": np.array(about)}
        np.savez_compressed(sink := io.BytesIO(), allow_pickle=False, **arrays)
        return sink.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Textless":
        arrays = dict(np.load(io.BytesIO(packed), allow_pickle=False))
        about = json.loads(str(arrays["about"]))
        profiles = {
            sense: Profile(uses, support, capitalised, np.array(topics), list(map(_phrase, phrases)), [])
            for sense, (uses, support, capitalised, topics, phrases) in about["profiles"].items()
        }
        lines = Lines(arrays["codes"], Read(arrays["vectors"], arrays["capitals"]), arrays["centre"])
        return cls(about["codes"], lines, profiles, dict(zip(profiles, arrays["means"], strict=True)), about["scale"])


def _phrase(saved: Sequence[Any]) -> Phrase:
    return Phrase(tuple(saved[0]), tuple(saved[1]), saved[2])


def added_up(profiles: Sequence[Profile], topics: int, most_phrases: int) -> Profile:
    """Of senses that were merged after they were counted."""
    if len(profiles) < 2:
        return profiles[0] if profiles else Profile(0, 1.0, 0.0, np.zeros(topics), [], [])
    weights = [profile.uses + 0.5 for profile in profiles]
    uses: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {}
    for before, after, count in (phrase for profile in profiles for phrase in profile.phrases):
        uses[before, after] = uses.get((before, after), 0) + count
    return profiles[0]._replace(
        uses=sum(profile.uses for profile in profiles),
        capitalised=float(np.average([profile.capitalised for profile in profiles], weights=weights)),
        topics=np.average([profile.topics for profile in profiles], axis=0, weights=weights),
        phrases=[Phrase(*words, uses[words]) for words in sorted(uses, key=uses.__getitem__)[::-1][:most_phrases]],
    )
