"""Lays a word's senses out as a dictionary would: main meanings with their subsenses, and then phrases and names."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme.senses.sense import Kind, Sense

_ORDER: tuple[Kind, ...] = ("meaning", "compound", "name")
# A name or phrase with this share of the word's use stands among its main meanings.
_PROMINENT = 0.3


class Fold(NamedTuple):
    """The `senses` that have one definition, led by the one that stands for them, and their `places` in the word's."""

    senses: list[Sense]
    places: list[int]

    @property
    def share(self) -> float:
        return sum(sense.share for sense in self.senses)

    @property
    def kind(self) -> Kind:
        """A sense that has a phrase's definition is a compound, however few of its uses the phrase has."""
        lead = self.senses[0]
        is_phrase = lead.meaning and lead.gloss != lead.meaning.definition and not lead.definition
        return "compound" if is_phrase and lead.kind == "meaning" else lead.kind

    @property
    def is_main(self) -> bool:
        return self.kind == "meaning" or self.share >= _PROMINENT or self.senses[0].owned


def folded(senses: Sequence[Sense]) -> list[Fold]:
    """Main meanings first, most used first. A sense that a person has touched stands alone, and keeps the order."""
    groups: dict[object, list[int]] = {}
    for place, sense in enumerate(senses):
        stands_alone = sense.named or sense.definition or sense.annotated or not sense.gloss
        groups.setdefault(place if stands_alone else sense.gloss, []).append(place)
    led = (sorted(places, key=lambda place: senses[place].kind != "meaning") for places in groups.values())
    folds = [Fold([senses[place] for place in places], places) for places in led]
    by_use = not any(sense.annotated or sense.definition for sense in senses)
    return sorted(folds, key=lambda fold: (0 if fold.is_main else _ORDER.index(fold.kind), -fold.share * by_use))
