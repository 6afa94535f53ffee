"""Brings an older format's manifest up to date, in memory. The folder changes only when something is saved into it."""

import json
import zlib
from typing import Any

Entries = dict[str, Any]


def checksum(content: Any) -> int:
    """A checksum of JSON's content alone, so that other line ends or indentation do no harm."""
    return zlib.crc32(json.dumps(json.loads(json.dumps(content)), sort_keys=True).encode())


def fingerprint(entry: dict[str, Any] | None) -> str:
    """Identifies a part by its files, as another part's `MadeFrom` records it."""
    return f"{checksum(entry['files']):08x}" if entry else ""


def from_format_1(parts: Entries) -> Entries:
    """Adds what format 1 did not record: its tokeniser, whether a map was wanted, and what scored a benchmark."""
    parts["trained"]["info"]["tokeniser_version"] = 1
    derived = parts["derived"]
    derived["info"]["with_map"] = "map_words.npy" in derived["files"]
    for name in parts.keys() & {"added-scws", "added-wic"}:
        parts[name]["info"]["made_from"]["birae"] = fingerprint(parts.get("added-birae"))
    if "added-coarsewsd" in parts:
        parts["added-coarsewsd"]["info"]["made_from"]["senses"] = ""
    return parts
