"""Which of a dictionary's senses does the corpus attest, and which of the corpus's does the dictionary lack?"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from polyseme import progress
from polyseme.analysis.change.comparison import date_column
from polyseme.contents import Contents
from polyseme.corpus.columns import Column
from polyseme.corpus.stream import Uses
from polyseme.encoders.pretrained.checkpoint import ENGLISH
from polyseme.errors import PolysemeError, UnknownWordError, counted
from polyseme.maths.deferred import pd
from polyseme.maths.vectors import have_length
from polyseme.senses.dictionary.glossing import Glossary, forms_to_look_up
from polyseme.senses.dictionary.sources import NO_WORDNET, Dictionary, installed_wordnet, meanings_of
from polyseme.senses.sense import NOT_IN_DICTIONARY, Meaning, Sense
from polyseme.text.tokenised import SENTENCE

ATTESTED, NOT_ATTESTED, NOT_JUDGED = "attested", "not attested", "not judged"
MOST_HEADWORDS = 5000
COLUMNS = {"word": "str", "status": "str", "name": "str", "part_of_speech": "str", "definition": "str"}
COLUMNS |= {"label": "str", "kind": "str", "share": "float64", "uses": "Int64", "senses": "str", "fit": "float64"}
COLUMNS |= {"line": "str", "line_2": "str", "first": "str", "first_line": "str", "last": "str", "last_line": "str"}

ONLY_IN_ENGLISH = "Definitions can be read only in English, and this model is not known to be in English."
_NEEDS_THE_ENCODER = (
    "Definitions are read by the default English encoder, which this model does not use. "
    "`polyseme refresh DIR --encoder pretrained` changes that."
)
# A line leaves its sense's definition for one that it fits this well, and better by this much, if so many do.
_FITTING_A_LINE, _PLAINLY_BETTER, _FEWEST_LINES = 0.45, 0.06, 3
# A date rests on one line, so that line's tag must be this likely, or among the surer half.
_SURE_FOR_A_DATE = 0.9
_USES_AT_ONCE, _WORDS_A_SIDE = 10_000, 20


class _Fits(NamedTuple):
    """For each use: its sense or -1, how likely that is, and its cosines with its sense and with each definition."""

    senses: np.ndarray
    probabilities: np.ndarray
    typicality: np.ndarray
    cosines: np.ndarray


def dictionary_table(
    model: Contents, words: Sequence[str], dictionary: Dictionary, date: str | None = None
) -> "pd.DataFrame":
    """A row for each sense of each word that is in the dictionary, in the corpus, or in both."""
    if len(words) > MOST_HEADWORDS:
        raise PolysemeError(f"At most {MOST_HEADWORDS:,} headwords are taken at once, not {len(words):,}.")
    model = model.using("uses")
    if not model.senses_part.encoder().reads_definitions:
        raise PolysemeError(why_no_glosses(model))
    # A mistyped query is reported before anything is read.
    typed, dates, rows = {model.query(word): word for word in words}.values(), date_column(model, date), []
    with progress.display("Looking the words up", len(typed)) as update:
        for done, word in enumerate(typed, start=1):
            rows += [{"word": word} | row for row in _rows(model, word, dictionary, dates)]
            update(done)
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def summary_of(table: "pd.DataFrame") -> str:
    counts = table["status"][table["definition"].notna() | (table["status"] == NOT_IN_DICTIONARY)].value_counts()
    attested, lacking = counts.get(ATTESTED, 0), counts.get(NOT_IN_DICTIONARY, 0)
    return (
        f"The corpus attests {attested:,} of {attested + counts.get(NOT_ATTESTED, 0):,} definitions, and has "
        f"{counted(lacking, 'sense')} that the dictionary lacks."
    )


def why_no_glosses(model: Contents) -> str:
    """Why the model's senses by uses have no definitions, and what to do about it. Empty if they have them."""
    if model.language != "en":
        return ONLY_IN_ENGLISH
    if model.senses_part.encoder_id != ENGLISH.id:
        return _NEEDS_THE_ENCODER
    if not model.senses_part.encoder().is_at_hand:
        return "Definitions are read by the encoder, which is not on this machine. `polyseme download` fetches it."
    return "" if installed_wordnet() else NO_WORDNET


def _rows(model: Contents, word: str, dictionary: Dictionary, dates: Column | None) -> Iterator[dict[str, Any]]:
    listed = meanings_of(dictionary, forms_to_look_up(model.query(word)))
    try:
        senses, glossary = model.senses(word), model.glossary(word, dictionary)
    except UnknownWordError:
        # With no text, only the vocabulary's words are known to occur.
        absent = {"status": NOT_ATTESTED, "share": 0, "uses": 0} if model.has_text else {"status": NOT_JUDGED}
        yield from (_defined(meaning) | absent for meaning in listed) if listed else [absent]
        return
    if not glossary:
        yield from (_defined(meaning) | {"status": NOT_JUDGED} for meaning in listed) if listed else _unlisted(senses)
        return
    # Each of the corpus's senses that has no definition is a row of its own, after the dictionary's.
    count = len(glossary.meanings)
    of_senses = np.array([place if place >= 0 else count + number for number, place in enumerate(glossary.places)])
    uses = np.bincount(of_senses, [sense.count for sense in senses], count + len(senses))
    if model.has_text:
        lines = _read(model, word, glossary)
        of_lines = _rows_of_lines(model, word, lines, of_senses, glossary)
        uses = np.bincount(of_lines + 1, minlength=len(uses) + 1)[1:]
    for row in np.argsort(-uses, kind="stable").tolist():
        if uses[row] or row < len(listed):
            status = NOT_IN_DICTIONARY if row >= count else ATTESTED if uses[row] else NOT_ATTESTED
            cells = {"status": status, "share": uses[row] / max(uses.sum(), 1), "uses": int(uses[row])}
            cells |= _defined(glossary.meanings[row], glossary.text(row)) if row < count else {}
            if places := [place for place, own in enumerate(of_senses) if own == row and senses[place].count]:
                cells |= _found(senses, places) | {"fit": glossary.fit(places[0])}
            yield cells | (_cited(model, word, lines, of_lines == row, row, dates) if model.has_text else {})


def _unlisted(senses: Sequence[Sense]) -> list[dict[str, Any]]:
    return [
        {"status": NOT_IN_DICTIONARY, "share": sense.share, "uses": sense.count} | _found(senses, [place])
        for place, sense in enumerate(senses)
    ]


def _defined(meaning: Meaning, text: str = "") -> dict[str, Any]:
    return {"name": meaning.name, "part_of_speech": meaning.part_of_speech, "definition": text or meaning.definition}


def _found(senses: Sequence[Sense], places: list[int]) -> dict[str, Any]:
    numbers, lead = ", ".join(str(place + 1) for place in places), senses[places[0]]
    return {"label": lead.label, "kind": lead.kind, "senses": numbers}


def _read(model: Contents, word: str, glossary: Glossary) -> _Fits:
    lines, inventory, batches = model.word(word).lines, model.inventory(word), []
    directions = np.array([sense.direction for sense in glossary.senses])
    for uses in lines.uses.batches(_USES_AT_ONCE):
        tags, readings = inventory.tag(model.corpus, uses), lines.read(uses.codes)
        sure = tags.probabilities.max(axis=1) * have_length(readings)
        typicality = np.vecdot(readings, directions[tags.senses])
        batches.append((tags.senses, sure, typicality, readings @ glossary.readings.T))
    return _Fits(*map(np.concatenate, zip(*batches, strict=True)))


def _rows_of_lines(model: Contents, word: str, lines: _Fits, of_senses: np.ndarray, glossary: Glossary) -> np.ndarray:
    """Gives each line its sense's row, unless it is one of a few that plainly fit another definition of the word.

    So a meaning is attested even if it is too rare to be a sense. What people have decided stands.
    """
    rows, own = np.append(of_senses, -1)[lines.senses], ~glossary.are_phrases
    if not own.any():
        return rows
    opened, every = model.word(word), np.arange(len(rows))
    best = (lines.cosines + glossary.priors)[:, own].argmax(axis=1)
    present = np.where(rows < len(own), lines.cosines[every, rows.clip(0, len(own) - 1)], 0)
    leaving = lines.cosines[every, best] >= np.maximum(present + _PLAINLY_BETTER, _FITTING_A_LINE)
    picked = [place for place, sense in enumerate(glossary.senses) if sense.chosen is not None]
    leaving &= (rows >= 0) & ~np.isin(lines.senses, picked) & ~np.isin(opened.lines.codes, [*opened.located.verdicts])
    leaving &= (np.bincount(best, leaving)[best] >= _FEWEST_LINES) | np.isin(best, of_senses)
    return np.where(leaving, best, rows)


def _cited(
    model: Contents, word: str, lines: _Fits, members: np.ndarray, row: int, dates: Column | None
) -> dict[str, Any]:
    """The clearest lines, and the first and last. A sense that is not attested gets the line that comes nearest."""
    uses, is_defined = model.word(word).lines.uses, row < lines.cosines.shape[1]
    clarity = lines.cosines[:, row] if is_defined else lines.typicality
    if not members.any():
        return {"line": _quoted(model, uses, int((clarity - lines.cosines.mean(axis=1) / 2).argmax()))}
    clearest = np.flatnonzero(members)[np.argsort(-clarity[members], kind="stable")[:10]].tolist()
    quoted = dict.fromkeys(_quoted(model, uses, line) for line in clearest)
    cells: dict[str, Any] = dict(zip(("line", "line_2"), quoted, strict=False))
    if dates:
        documents = model.corpus.documents_of(uses.places)
        least = min(_SURE_FOR_A_DATE, float(np.median(lines.probabilities[members])))
        sure = members & (lines.probabilities >= least) & ~np.isnan(dates.values[documents])
        dated = np.flatnonzero(sure)[np.argsort(dates.values[documents[sure]], kind="stable")].tolist()
        for end, line in zip(("first", "last"), dated[:1] + dated[-1:], strict=False):
            written = str(model.corpus.metadata[dates.name].iloc[documents[line]]).removesuffix(" 00:00:00")
            cells |= {end: written, f"{end}_line": _quoted(model, uses, line)}
    return cells


def _quoted(model: Contents, uses: Uses, row: int) -> str:
    (line,) = model.corpus.lines(uses.take(np.array([row])), _WORDS_A_SIDE, SENTENCE)
    return " ".join(f"{line.before}[{line.word}]{line.after}".split())
