"""What a part was made from, and the one rule that says whether it is stale."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class MadeFrom:
    """Each field identifies one input, and is None if the part does not depend on it. "" means that there was none.

    `trained`, `birae` and `senses` stand for those parts, and `grouping` and `clustering` for the versions of the
    methods that find senses by topics and by uses.
    """

    trained: str
    anchoring: dict[str, Any] | None = None
    grouping: int | None = None
    birae: str | None = None
    clustering: int | None = None
    senses: str | None = None

    @classmethod
    def of(cls, info: dict[str, Any]) -> "MadeFrom":
        return cls(**info["made_from"])

    def only(self, *inputs: str) -> "MadeFrom":
        """The record of a part that depends on these inputs, and on the trained part."""
        return MadeFrom(self.trained, **{name: getattr(self, name) for name in inputs})

    def as_info(self) -> dict[str, Any]:
        return {"made_from": {name: value for name, value in asdict(self).items() if value is not None}}

    def is_outdated_by(self, now: "MadeFrom") -> bool:
        """Whether any of the part's inputs is no longer what it was, which makes the part stale."""
        return any(value is not None and value != getattr(now, name) for name, value in vars(self).items())
