"""Which lines should a person be asked next: to teach the tagger, to check it, or to find a rare sense?"""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress

import numpy as np

from polyseme.analysis.annotation.checked import Checks
from polyseme.analysis.annotation.drawing import draw_checks, record
from polyseme.analysis.lines.concordance import PARAGRAPH_REACH
from polyseme.analysis.lines.uses import uses_table
from polyseme.contents import Contents
from polyseme.corpus.dates import Dates
from polyseme.corpus.grouping import documents_where
from polyseme.corpus.stream import Line, Uses
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.deferred import pd
from polyseme.maths.vectors import evenly, have_length, rows_among, unit
from polyseme.senses.by_uses.word import Word
from polyseme.senses.entries.draws import lines_sent_to_teach, taking
from polyseme.senses.entries.entry import Asked
from polyseme.senses.inventory import SenseGiven, sense_place
from polyseme.senses.tagging.choosing import most_teaching
from polyseme.senses.tagging.tagger import centred
from polyseme.text.tokenised import REPEAT, SENTENCE

MOST_ASKED = 5000
# The columns of `uses` that would give away the model's tag.
TAG_COLUMNS = ["sense", "probability", "label"]
# Of more lines than this, an even sample is searched.
MOST_SEARCHED = 10_000

_WORDS_A_SIDE = 40
# A line loses by this share of its likeness to the nearest that was answered with another sense.
_LIKE_ANOTHER = 0.5


def codes_to_teach(model: Contents, word: str, count: int, skipped: Collection[int] = ()) -> np.ndarray:
    """Chooses the lines that would teach most, best first. It skips checks, and puts lines out on a sheet last."""
    opened = word_to_ask(model, word, count)
    lines, verdicts = opened.lines, opened.located.verdicts
    pool, points = lines.counted, centred(lines.counted_readings, lines.centre())
    chances = opened.counted_probabilities
    checks = Checks(model.current(), word)
    free = ~np.isin(lines.codes, [*verdicts, *skipped, *opened.to_check_again]) & ~checks.handed_out
    sent = free & checks.mask_of(lines_sent_to_teach(checks.steps))
    free &= ~sent
    known = np.isin(lines.codes[pool], [code for code, one in verdicts.items() if not one.check])
    usable = free[pool] & points.any(axis=1) & (model.corpus.marks(lines.uses.places[pool]) & REPEAT == 0)
    asked = sum(one.standing.asked == "teach" for one in verdicts.values())
    chosen = pool[most_teaching(points, chances, known, usable, count, asked, model.trained.settings.seed)]
    # Copies, lines with no context and those beyond the pool teach little, and come last.
    free[chosen] = False
    chosen = np.append(chosen, (rest := np.flatnonzero(free))[evenly(len(rest), count - len(chosen))])
    # A sheet may never come back.
    return lines.codes[np.append(chosen, np.flatnonzero(sent))[:count]]


def codes_for_a_second_opinion(
    model: Contents, word: str, count: int, annotator: str, skipped: Collection[int] = ()
) -> np.ndarray:
    """Lines that others have answered and this annotator has not, at random, with the checked ones first."""
    opened = word_to_ask(model, word, count)
    lines, verdicts = opened.lines, opened.located.verdicts
    annotator = opened.entry.annotator(annotator)
    shuffled = np.random.default_rng(model.trained.settings.seed).permutation(list(verdicts)).tolist()
    answered = {code for code, one in verdicts.items() if annotator in (*one.blind, one.standing.annotator)}
    codes = sorted((code for code in shuffled if code not in answered), key=lambda code: not verdicts[code].check)
    return np.array(codes, np.int64)[np.isin(codes, lines.codes) & ~np.isin(codes, list(skipped))][:count]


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


def lines_to_annotate(
    model: Contents,
    word: str,
    count: int,
    *,
    check: bool = False,
    within: str = "",
    again_for: str | None = None,
    sheet: bool = False,
) -> "pd.DataFrame":
    """Rows of `uses`, with why each is `asked`. Only lines for teaching show the model's tag.

    New lines for a `sheet` are set aside, so that the next sheet has others.
    """
    word_to_ask(model, word, count)
    if within and not check:
        raise PolysemeError("Only a check is drawn within groups: add check=True.")
    if again_for is not None:
        if not again_for.strip():
            raise PolysemeError("A second opinion needs its annotator's name.")
        codes, asked = codes_for_a_second_opinion(model, word, count, again_for), "chosen"
    elif check:
        codes, asked = draw_checks(model, word, count, within, sheet=sheet), "check"
    else:
        codes, asked = codes_to_teach(model, word, count), "teach"
    if asked == "teach" and sheet:
        checks = Checks(model, word)
        record(model, [taking(checks.word.entry.word, checks.prints[rows_among(codes, checks.codes)].tolist())])
    table = uses_table(model, word, Uses.of_codes(codes), {"asked": asked, "within": within})
    return table if asked == "teach" else table.drop(columns=TAG_COLUMNS).assign(annotation=table["annotation"][:0])


def answered_by(model: Contents, word: str, annotator: str, asked: Asked) -> dict[int, str]:
    """This person's answers to the lines that they were asked for this reason, by code, the first asked first."""
    if not model.has_text:
        return {}
    opened = model.word(word)
    codes, verdicts, annotator = opened.located.codes, opened.located.verdicts, opened.entry.annotator(annotator)
    own = [
        codes.get(one.line.id) for one in opened.entry.annotations if (one.annotator, one.asked) == (annotator, asked)
    ]
    standing = {
        code: verdicts[code].blind[annotator].answer
        for code in own
        if code in verdicts and annotator in verdicts[code].blind and code not in opened.located.to_check_again
    }
    found = rows_among(np.fromiter(standing, np.int64), opened.lines.codes) >= 0
    return dict(compress(standing.items(), found))


def line_to_show(model: Contents, code: int, *, whole_paragraph: bool = False) -> tuple[Line, Line]:
    """A use with the text around it, and with only as much of that as is its own sentence."""
    uses, reach = Uses.of_codes(np.array([code])), PARAGRAPH_REACH if whole_paragraph else _WORDS_A_SIDE
    (around,), (sentence,) = model.corpus.lines(uses, reach), model.corpus.lines(uses, reach, SENTENCE)
    return around, sentence


def word_to_ask(model: Contents, word: str, count: int) -> Word:
    """Opens the word. It is an error if the model has no text, or if `count` is no possible number of lines."""
    if not (isinstance(count, int | np.integer) and 0 <= count <= MOST_ASKED):
        raise PolysemeError(f"Ask for a whole number of lines from 0 to {MOST_ASKED:,}, not {count!r}.")
    model.line_editor()
    return model.word(word)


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
