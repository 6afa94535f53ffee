"""The derived part: the alignment and the ranking by topics, which need the trained part alone."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.alignment.anchoring import Anchoring
from polyseme.senses.by_topics import grouping
from polyseme.senses.ranking import Ranking
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import Spaces
from polyseme.storage.arrays import compact
from polyseme.storage.folder import Part
from polyseme.storage.provenance import MadeFrom


def provenance(space: UnifiedSpace) -> MadeFrom:
    """What senses by topics depend on, when they are found in this space."""
    anchoring = asdict(space.anchoring) | {"words": list(space.anchoring.words)}
    return MadeFrom(space.spaces.trained.id, anchoring, grouping.GROUPING_VERSION)


@dataclass(frozen=True, eq=False)
class Derived:
    """`labels` has each pair's sense. `with_map` says whether the model is meant to have a map."""

    space: UnifiedSpace
    ranking: Ranking
    labels: np.ndarray
    with_map: bool

    def to_part(self) -> Part:
        space = self.space
        arrays = {
            "centres": space.spaces.centres,
            "criterion": space.spaces.criterion,
            "anchors": np.packbits(np.bincount(space.anchors, minlength=len(self.labels)) > 0),
            "rotations": space.rotations,
            "fit": space.fit,
            "labels": self.labels,
            **self.ranking._asdict(),
        }
        return Part(provenance(space).as_info() | {"with_map": self.with_map}, arrays)

    @classmethod
    def from_part(cls, part: Part, trained: Trained) -> "Derived":
        arrays = part.arrays
        spaces = Spaces(trained, arrays["centres"])
        spaces.criterion = arrays["criterion"]
        anchors = compact(np.flatnonzero(np.unpackbits(arrays["anchors"])))
        space = UnifiedSpace(spaces, saved_anchoring(part.info), anchors, arrays["rotations"], arrays["fit"])
        return cls(space, Ranking(*(arrays[name] for name in Ranking._fields)), arrays["labels"], part.info["with_map"])


def saved_anchoring(info: dict[str, Any]) -> Anchoring:
    saved = info["made_from"]["anchoring"]
    return Anchoring(**saved | {"words": tuple(saved["words"])})
