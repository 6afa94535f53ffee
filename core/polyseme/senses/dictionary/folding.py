"""Lays a word's senses out as a dictionary would: a few main meanings with their subsenses, and then the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme.senses.sense import Kind, Sense

_ORDER: tuple[Kind, ...] = ("meaning", "compound", "name")
# A name or phrase with this share of the word's use stands among its main meanings.
_PROMINENT = 0.3
_MOST_MAIN = 6


class Fold(NamedTuple):
    """The `senses` that have one definition, led by the one that stands for them, and their `places` in the word's."""

    senses: list[Sense]
    places: list[int]
    is_main: bool = True

    @property
    def share(self) -> float:
        return sum(sense.share for sense in self.senses)

    @property
    def kind(self) -> Kind:
        """A sense that has a phrase's definition is a compound, however few of its uses the phrase has."""
        lead = self.senses[0]
        is_phrase = lead.meaning and lead.gloss != lead.meaning.definition and not lead.definition
        return "compound" if is_phrase and lead.kind == "meaning" else lead.kind


def folded(senses: Sequence[Sense]) -> list[Fold]:
    """Main meanings first, most used first. A sense that a person has touched stands alone, and keeps the order."""
    groups: dict[object, list[int]] = {}
    for place, sense in enumerate(senses):
        stands_alone = sense.named or sense.definition or sense.annotated or not sense.gloss
        groups.setdefault(place if stands_alone else sense.gloss, []).append(place)
    led = (sorted(places, key=lambda place: senses[place].kind != "meaning") for places in groups.values())
    folds = [Fold([senses[place] for place in places], places) for places in led]
    by_use = not any(sense.annotated or sense.definition for sense in senses)
    folds.sort(key=lambda fold: -fold.share if by_use else 0)
    drafted = [fold.places for fold in folds if fold.kind == "meaning" or fold.share >= _PROMINENT][:_MOST_MAIN]
    folds = [fold._replace(is_main=fold.places in drafted or fold.senses[0].owned) for fold in folds]
    return sorted(folds, key=lambda fold: -1 if fold.is_main else _ORDER.index(fold.kind))
