"""The derived part: what `polyseme refresh` recomputes from the trained part alone."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.alignment.anchoring import Anchoring
from polyseme.senses.by_topics.grouping import GROUPING_VERSION
from polyseme.senses.by_topics.ranking import Ranking
from polyseme.senses.sense_map import SenseMap
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import Spaces
from polyseme.storage.encoding import compact
from polyseme.storage.folder import Part


def provenance(space: UnifiedSpace) -> dict[str, Any]:
    """What senses found in this space depend on, as the manifest records it."""
    anchoring = asdict(space.anchoring) | {"words": list(space.anchoring.words)}
    return {"trained": space.spaces.trained.id, "anchoring": anchoring, "grouping": GROUPING_VERSION}


@dataclass(frozen=True, eq=False)
class Derived:
    """`sense_map` is None in a model built with `--no-map`."""

    space: UnifiedSpace
    ranking: Ranking
    sense_map: SenseMap | None
    made_from: dict[str, Any]

    def to_part(self) -> Part:
        space = self.space
        arrays = {
            "centres": space.spaces.centres,
            "criterion": space.spaces.criterion,
            "anchors": np.packbits(np.bincount(space.anchors, minlength=len(self.ranking.labels)) > 0),
            "rotations": space.rotations,
            "fit": space.fit,
            **self.ranking._asdict(),
        }
        if self.sense_map:
            arrays |= {f"map_{name}": array for name, array in self.sense_map._asdict().items()}
        return Part({"made_from": self.made_from}, arrays)

    @classmethod
    def from_part(cls, part: Part, trained: Trained) -> "Derived":
        arrays, made_from = part.arrays, part.info["made_from"]
        spaces = Spaces(trained, arrays["centres"])
        spaces.criterion = arrays["criterion"]
        anchors = compact(np.flatnonzero(np.unpackbits(arrays["anchors"])))
        space = UnifiedSpace(spaces, saved_anchoring(part.info), anchors, arrays["rotations"], arrays["fit"])
        sense_map = SenseMap(*(arrays[f"map_{name}"] for name in SenseMap._fields)) if "map_words" in arrays else None
        return cls(space, Ranking(*(arrays[name] for name in Ranking._fields)), sense_map, made_from)


def saved_anchoring(info: dict[str, Any]) -> Anchoring:
    saved = info["made_from"]["anchoring"]
    return Anchoring(**saved | {"words": tuple(saved["words"])})
