"""Which lines most likely have a rare sense, or are most like some lines that a person has found?"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from polyseme.analysis.annotation.asking import word_to_ask
from polyseme.analysis.annotation.checked import Checks
from polyseme.contents import Contents
from polyseme.corpus.dates import Dates
from polyseme.corpus.grouping import documents_where
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.vectors import evenly, have_length, unit
from polyseme.senses.by_uses.word import Word
from polyseme.senses.inventory import SenseGiven, sense_place
from polyseme.senses.tagging.tagger import centred
from polyseme.text.tokenised import REPEAT

# Of more lines than this, an even sample is searched.
MOST_SEARCHED = 10_000
# A line loses by this share of its likeness to the nearest that was answered with another sense.
_LIKE_ANOTHER = 0.5


def codes_to_hunt(
    model: Contents,
    word: str,
    count: int,
    skipped: Collection[int] = (),
    *,
    sense: SenseGiven | None = None,
    like: Sequence[int] = (),
    where: Mapping[str, object] | None = None,
    dates: Dates | None = None,
) -> np.ndarray:
    """The codes of the unanswered lines that are likeliest to have the `sense`, or most `like` these codes' lines."""
    if (sense is None) == (not len(like)):
        raise PolysemeError("Give either ", Setting("sense"), " or some lines in ", Setting("like"), ".")
    opened = word_to_ask(model, word, count)
    lines, taught = opened.lines, opened.located.taught
    free = ~np.isin(lines.codes, [*opened.located.verdicts, *skipped, *like, *opened.to_check_again])
    free &= ~Checks(model.current(), word).handed_out
    free &= model.corpus.marks(lines.uses.places) & REPEAT == 0
    if where:
        free &= documents_where(model.corpus.metadata, where, dates)[model.corpus.documents_of(lines.uses.places)]
    codes = lines.codes[free][evenly(int(free.sum()), MOST_SEARCHED)]
    readings, answers = lines.read(codes), np.array([one.answer for one in taught.values()], str)
    answered = lines.read(np.fromiter(taught, np.int64))
    if sense is None:
        wanted, centre = lines.read(np.array(like, np.int64)), lines.centre()
        readings, answered, wanted = (centred(own, centre) for own in (readings, answered, wanted))
        scores = readings @ unit(wanted.sum(axis=0))
        # Only answers that differ from those of the given lines speak against a line.
        own_answers = [taught[code].answer for code in like if code in taught]
        others = ~np.isin(answers, own_answers or answers)
    else:
        heading = opened.headings[sense_place(opened.headings, sense, word)]
        profiles = _profiles(opened, answered, answers)
        if heading.id not in profiles:
            raise PolysemeError(f"Nothing stands for “{heading.label}” yet. Answer one of its lines, or define it.")
        scores = readings @ profiles.pop(heading.id) - _nearest(readings, np.array(list(profiles.values())))
        others = answers != heading.id
    scores -= _LIKE_ANOTHER * _nearest(readings, answered[others])
    return codes[np.argsort(np.where(have_length(readings), -scores, np.inf), kind="stable")[:count]]


def _profiles(opened: Word, answered: np.ndarray, answers: np.ndarray) -> dict[str, np.ndarray]:
    """For each sense, the direction of its definition and its answered lines or, with neither, of its tagged lines."""
    profiles: dict[str, np.ndarray] = {}
    for heading in opened.headings:
        signs = [unit(answered[own].sum(axis=0))] if (own := answers == heading.id).any() else []
        if heading.definition and opened.encoder.reads_definitions:
            signs.append(opened.fitting.read_definitions([heading.definition])[0])
        if not signs and (tagged := opened.counted_ids == heading.id).any():
            signs.append(opened.lines.counted_readings[tagged].sum(axis=0))
        profiles |= {heading.id: unit(np.sum(signs, axis=0))} if signs else {}
    return profiles


def _nearest(readings: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (readings @ others.T).max(axis=1) if len(others) else np.zeros(len(readings))
