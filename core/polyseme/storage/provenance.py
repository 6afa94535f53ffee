"""What identifies a part, what it was made from, and whether it is stale; also for a manifest of format 1."""

import json
import zlib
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


def checksum(content: Any) -> int:
    """A checksum of JSON's content alone, so that other line ends or indentation do no harm."""
    return zlib.crc32(json.dumps(json.loads(json.dumps(content)), sort_keys=True).encode())


def fingerprint(entry: dict[str, Any] | None) -> str:
    """Identifies a part by its files, as another part's `MadeFrom` records it."""
    return f"{checksum(entry['files']):08x}" if entry else ""


def from_format_1(parts: dict[str, Any]) -> dict[str, Any]:
    """Adds what format 1 did not record: its tokeniser, whether a map was wanted, and what scored a benchmark."""
    parts["trained"]["info"]["tokeniser_version"] = 1
    derived = parts["derived"]
    derived["info"]["with_map"] = "map_words.npy" in derived["files"]
    for name in parts.keys() & {"added-scws", "added-wic"}:
        parts[name]["info"]["made_from"]["birae"] = fingerprint(parts.get("added-birae"))
    if "added-coarsewsd" in parts:
        parts["added-coarsewsd"]["info"]["made_from"]["senses"] = ""
    return parts
