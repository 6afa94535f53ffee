"""The record of which lines were handed out, and for a check, with what chances.

It lies among the store's steps but belongs to no entry, so nothing undoes it. A line is named by its print, which
follows it through a rebuild, and a group by a number. So the record holds no text and no metadata.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from polyseme.senses.entries.steps import Step

# A row for each line that a draw covers. `size` is its chance, beside the others of its `part`, and 0 if it had been
# answered. `tag` is the place of the tagger's sense among the draw's, and `level` says how much that was in doubt.
FRAME = np.dtype([("line", "<u8"), ("part", "<u4"), ("size", "<f4"), ("tag", "u1"), ("level", "u1")])


@dataclass(frozen=True, eq=False)
class Draw:
    """`frame` has the lines that it could take, in their random order, and `taken` those that it has handed out.

    `basis` is a digest of all that the frame was made from. A draw for a `sheet` takes its lines once, and any other
    goes on for as long as its basis stays.
    """

    id: str
    basis: str
    sheet: bool
    senses: Sequence[str]
    frame: np.ndarray
    taken: list[int] = field(default_factory=list)

    def step(self, word: str) -> Step:
        frame = base64.b64encode(zlib.compress(self.frame.tobytes())).decode()
        body = {"basis": self.basis, "sheet": self.sheet, "senses": self.senses, "frame": frame}
        return Step("", "uses", "draw", json.dumps(body), effect={"word": word}, id=self.id)


def taking(word: str, lines: Sequence[int], draw: str = "") -> Step:
    """The step by which a draw takes more lines. With no draw, they went out on a sheet to teach."""
    return Step("", "uses", "take", json.dumps({"draw": draw, "lines": lines}), effect={"word": word})


def draws_of(steps: Sequence[Step]) -> list[Draw]:
    """The oldest first."""
    taken: dict[str, dict[int, None]] = {step.id: {} for step in steps if step.action == "draw"}
    for step in steps:
        if step.action == "take" and step.data["draw"] in taken:
            # Two tabs may have taken the same line at once.
            taken[step.data["draw"]].update(dict.fromkeys(step.data["lines"]))
    return [
        Draw(one.id, one.data["basis"], one.data["sheet"], one.data["senses"], _frame(one), list(taken[one.id]))
        for one in steps
        if one.action == "draw"
    ]


def lines_sent_to_teach(steps: Sequence[Step]) -> list[int]:
    return [line for step in steps if step.action == "take" and not step.data["draw"] for line in step.data["lines"]]


@lru_cache(maxsize=64)
def _frame(step: Step) -> np.ndarray:
    return np.frombuffer(zlib.decompress(base64.b64decode(step.data["frame"])), FRAME)
