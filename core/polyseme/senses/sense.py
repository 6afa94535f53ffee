"""A word's senses as a reader wants them: a label, a share, topics and neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

import numpy as np

from polyseme.maths.deferred import pd

By = Literal["uses", "topics"]
Kind = Literal["meaning", "name", "compound"]

NEIGHBOURS = 10
# It stands in place of the share of a word that could not be judged.
TOO_FEW_USES = "too few uses"
NOT_IN_DICTIONARY = "not in the dictionary"
# Below this support, readers are warned that a sense may be a shade of another, or noise.
WEAK_SUPPORT = 0.25


class Collocation(NamedTuple):
    """`uses` of the sense stand in the phrase, which has these words `before` and `after` the sense's own."""

    phrase: str
    uses: int
    log_dice: float
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


class Meaning(NamedTuple):
    """A sense in a dictionary. `wording` is what the encoder reads for it: some words, and their definition."""

    headword: str
    name: str
    definition: str
    wording: tuple[str, str]
    part_of_speech: str = ""
    tagged_uses: int = 0


class Gloss(NamedTuple):
    """What a dictionary says of a sense: nothing, if no meaning fits. `offered` has all, by text and nearest first."""

    text: str | None
    meaning: Meaning | None
    offered: dict[str, Meaning]


@dataclass(frozen=True, eq=False)
class Sense:
    """A group of a word's uses or, by topics, of its topic vectors.

    `share` is its part of the word's use, and `count` that many occurrences. `topics` names those in which it mostly
    lives; `topic_ids` has all of them, most used first. `support`, from 0 to 1, says how far the split can be trusted.
    `false_discovery_rate` is None unless a control was calibrated on this split. `kind` says whether it is mostly a
    name, a fixed compound, or neither.

    `id` stays the same through every change to the word's entry. `members` are the fine clusters or topics that it was
    drafted from, most used first. `named` says whether the label is a person's, and `owned` whether a person has
    touched it. People have `annotated` so many lines with it. An `estimated` count comes from a sample. A word
    with `too_few_uses` has one sense only because it could not be judged.

    `definition` is a person's, and `gloss` the dictionary's. That takes a moment to `look_up`, the first time.
    """

    word: str
    label: str
    share: float
    count: int
    support: float
    false_discovery_rate: float | None
    capitalised: float
    topics: list[str]
    neighbours: list[str]
    topic_ids: list[int] = field(repr=False)
    vector: np.ndarray = field(repr=False)
    kind: Kind = "meaning"
    id: str = ""
    definition: str = ""
    members: list[int] = field(default_factory=list, repr=False)
    named: bool = field(default=False, repr=False)
    owned: bool = field(default=False, repr=False)
    annotated: int = field(default=0, repr=False)
    estimated: bool = field(default=False, repr=False)
    phrases: list[Collocation] = field(default_factory=list, repr=False)
    too_few_uses: bool = field(default=False, repr=False)
    look_up: Callable[[], Gloss | None] | None = field(default=None, repr=False)

    @property
    def looked_up(self) -> Gloss | None:
        """None if there is no dictionary, no encoder that reads one, or no reading of the sense."""
        return self.look_up() if self.look_up else None

    @property
    def gloss(self) -> str | None:
        """The dictionary's nearest definition, or the one that a person has picked."""
        return self.looked_up.text if self.looked_up else None

    @property
    def meaning(self) -> Meaning | None:
        return self.looked_up.meaning if self.looked_up else None

    @property
    def in_dictionary(self) -> bool | None:
        """None if it could not be looked up."""
        return bool(self.gloss) if self.looked_up else None

    @property
    def explanation(self) -> str:
        """What every page, report and command says that it means."""
        return self.definition or self.gloss or ("" if self.in_dictionary is None else NOT_IN_DICTIONARY)

    @property
    def collocations(self) -> "pd.DataFrame":
        """The phrases that it is typically used in: `phrase`, `count` and `log_dice`."""
        table = pd.DataFrame([phrase[:3] for phrase in self.phrases], columns=["phrase", "count", "log_dice"])
        return table.astype({"phrase": "str", "count": int, "log_dice": float})

    @property
    def weak(self) -> bool:
        """A word's only sense is never weak, since there is no split to doubt. Nor is one that a person owns."""
        return not self.owned and self.share < 1 and self.support < WEAK_SUPPORT

    def _repr_html_(self) -> str:
        return Senses([self])._repr_html_()


class Senses(list[Sense]):
    """A list that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        rows = [
            {
                "label": sense.label,
                **({"definition": sense.definition} if any(one.definition for one in self) else {}),
                **({"gloss": sense.gloss or NOT_IN_DICTIONARY} if sense.looked_up else {}),
                "kind": sense.kind,
                "share": TOO_FEW_USES if sense.too_few_uses else f"{sense.share:.0%}",
                "count": f"{sense.count:,}",
                "support": f"{sense.support:.2f}{' (weak)' * sense.weak}",
                "collocations": " · ".join(collocation.phrase for collocation in sense.phrases[:5]),
                "neighbours": ", ".join(sense.neighbours[:6]),
            }
            for sense in self
        ]
        table = pd.DataFrame(rows, range(1, len(rows) + 1))
        heading = f"<b>{escape(self[0].word)}</b>" if self else ""
        return heading + table.to_html(classes="tex2jax_ignore mathjax_ignore", na_rep="")
