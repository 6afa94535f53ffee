"""Chooses each sense's definition: the one whose reading lies nearest to its centroid, if any lies near."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.encoders.base import Encoder
from polyseme.encoders.store import definition_readings
from polyseme.senses.dictionary.sources import Dictionary, meanings_of
from polyseme.senses.sense import Collocation, Gloss, Meaning
from polyseme.senses.tagging.tagger import DEFINITION_SHARPNESS
from polyseme.storage.recent import lazy
from polyseme.text.query import Query

# A definition with a lower cosine does not fit. Names and phrases lie near wrong ones too, and need more.
FITTING, _FITTING_A_NAME_OR_PHRASE = 0.39, 0.48
# A definition's odds rise with its count in SemCor, to this power.
_FOR_BEING_COMMON = 0.3
# A definition of a name loses this much with a sense that seldom has a capital.
_NAME_WITHOUT_CAPITAL, _SELDOM = 0.08, 0.3
# A phrase that the dictionary lists is offered if it has this share of a sense's uses, and gains by its share.
_LEAST_IN_A_PHRASE, _FOR_A_PHRASE = 0.2, 0.15
_FORMS_OF_A_PATTERN = 8


def forms_to_look_up(query: Query) -> list[str]:
    """Its phrases, and its lemmas or else its commonest words. A lemma's forms may be other words too, as *left* is."""
    runs = [[step if isinstance(step, str) else step.pattern.literal for step in run] for run in query.alternatives]
    named = [" ".join(filter(None, run)) for run in runs if any(run)]
    is_spelt_out = all(len(run) > 1 or run[0] for run in runs)
    return named if is_spelt_out else list(dict.fromkeys([*named, *query.single_words[:_FORMS_OF_A_PATTERN]]))


class Described(NamedTuple):
    """What is known of a sense that helps to look it up. `chosen` is the gloss that a person has picked."""

    direction: np.ndarray
    uses: int
    capitalised: float
    is_name: bool
    phrases: Sequence[Collocation]
    chosen: str | None


@dataclass(frozen=True, eq=False)
class Glossary:
    """A word's `senses` beside the meanings of its `forms`. Nothing is read until it is asked for."""

    dictionary: Dictionary
    encoder: Encoder
    forms: Sequence[str]
    senses: Sequence[Described]

    @lazy
    def meanings(self) -> list[Meaning]:
        """The word's own, and then those of its senses' phrases."""
        return meanings_of(self.dictionary, [*self.forms, *(phrase for own in self._phrases for phrase in own)])

    @lazy
    def are_phrases(self) -> np.ndarray:
        return np.arange(len(self.meanings)) >= len(meanings_of(self.dictionary, self.forms))

    @lazy
    def readings(self) -> np.ndarray:
        return definition_readings(self.encoder, [meaning.wording for meaning in self.meanings])

    @lazy
    def priors(self) -> np.ndarray:
        """In the units of a cosine."""
        return _FOR_BEING_COMMON * np.log1p([meaning.tagged_uses for meaning in self.meanings]) / DEFINITION_SHARPNESS

    @lazy
    def places(self) -> list[int]:
        """Each sense's among the `meanings`, or -1 if none fits."""
        places, texts = [], list(map(self.text, range(len(self.meanings))))
        for sense, fits in zip(self.senses, self._fits, strict=True):
            needed = np.where(sense.is_name | self.are_phrases, _FITTING_A_NAME_OR_PHRASE, FITTING)
            merits = np.where(fits >= needed, fits + self.priors, 0)
            if sense.chosen == "" or sense.chosen in texts:
                places.append(texts.index(sense.chosen) if sense.chosen else -1)
            else:
                places.append(int(merits.argmax()) if merits.any() else -1)
        return places

    def gloss(self, number: int) -> Gloss:
        """Of the sense at this place."""
        order = np.argsort(-self._fits[number] - self.priors, kind="stable").tolist()
        offered = {self.text(place): self.meanings[place] for place in order if np.isfinite(self._fits[number, place])}
        if (place := self.places[number]) >= 0:
            return Gloss(self.text(place), self.meanings[place], offered)
        return Gloss(None, None, offered)

    def fit(self, number: int) -> float:
        """Of the sense at this place with its definition or, if it has none, with the nearest."""
        fits, place = self._fits[number], self.places[number]
        return round(float(fits[place] if place >= 0 else fits.max(initial=0)), 2)

    def gloss_of_use(self, reading: np.ndarray) -> str | None:
        """The word's definition that fits a single use best, if any fits."""
        fits = self.readings @ reading
        merits = np.where((fits >= FITTING) & ~self.are_phrases, fits + self.priors, 0)
        return self.text(int(merits.argmax())) if merits.any() else None

    def text(self, place: int) -> str:
        """The definition at this place, after its phrase if it has one."""
        meaning = self.meanings[place]
        return f"{meaning.headword}: {meaning.definition}" if self.are_phrases[place] else meaning.definition

    @lazy
    def _fits(self) -> np.ndarray:
        """(senses, meanings): their cosines, moved by capitals and phrases. Another sense's phrase never fits."""
        fits = np.array([sense.direction for sense in self.senses]) @ self.readings.T
        for row, sense, phrases in zip(fits, self.senses, self._phrases, strict=True):
            shares = {one[:3]: share for phrase, share in phrases.items() for one in self.dictionary.meanings(phrase)}
            for place, meaning in enumerate(self.meanings):
                if self.are_phrases[place]:
                    row[place] += _FOR_A_PHRASE * shares.get(meaning[:3], -np.inf)
                if sense.capitalised < _SELDOM and not meaning.headword.islower():
                    row[place] -= _NAME_WITHOUT_CAPITAL
        return fits

    @lazy
    def _phrases(self) -> list[dict[str, float]]:
        """For each sense, its phrases and their shorter parts, with the share of its uses that each has at least."""
        found: list[dict[str, float]] = [{} for _ in self.senses]
        for own, sense in zip(found, self.senses, strict=True):
            for _, uses, _, before, after in sorted(sense.phrases, key=lambda phrase: phrase.uses):
                if uses >= _LEAST_IN_A_PHRASE * sense.uses:
                    parts = (before, after), (before[-1:], ()), ((), after[:1])
                    spelt = (" ".join([*a, form, *b]) for a, b in parts if a or b for form in self.forms)
                    own |= dict.fromkeys(spelt, min(uses / sense.uses, 1))
        return found
