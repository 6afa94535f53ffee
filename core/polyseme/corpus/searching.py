"""Finds a query's matches through the index. Each run is looked for around the places of its rarest word."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.corpus.analyses import NONE
from polyseme.errors import PolysemeError
from polyseme.text.query import ANYTHING, ONE_WORD_OR_NONE, Query, QueryStep, Run, Term
from polyseme.text.tokenised import GAP, SENTENCE

if TYPE_CHECKING:
    from polyseme.corpus.stream import Stream

# A match is one number, which sorts by its first token and then by its length.
_LENGTH_BITS = 5
_LENGTH = (1 << _LENGTH_BITS) - 1


class StepWords(NamedTuple):
    """What a step can match: the lexicon's `words`, and of their analyses only the `allowed`, if that is given.

    The words occur `uses` times in all.
    """

    words: np.ndarray
    uses: int
    allowed: np.ndarray | None = None


def search(text: "Stream", query: Query) -> tuple[np.ndarray, np.ndarray]:
    """Each use's first token and its length."""
    if query.is_word:
        number = text.lexicon.id(query.name)
        places = text.places_of(number) if number >= 0 else np.zeros(0, np.int64)
        return places, np.broadcast_to(np.int64(1), places.shape)
    found = [_one_for_each_start(_matches(text, run), longest=False) for run in query.alternatives]
    if len(found) != 1:
        found = [_one_for_each_start(np.sort(np.concatenate([np.zeros(0, np.int64), *found])), longest=True)]
    (matches,) = found
    for run in query.excluded:
        matches = matches[~_are_matches(text, run, matches)]
    return matches >> _LENGTH_BITS, matches & _LENGTH


def candidates_of(text: "Stream", step: QueryStep) -> StepWords | None:
    """The words that a step of a query can match, or None for a gap."""
    if isinstance(step, str):
        words, allowed = text.lexicon.ids([step]), None
    elif step.is_gap:
        return None
    else:
        words, allowed = _words_and_analyses(text, step)
    return StepWords(words, int(text.lexicon.counts[words].sum(dtype=np.int64)), allowed)


def _words_and_analyses(text: "Stream", term: Term) -> tuple[np.ndarray, np.ndarray | None]:
    analyses = text.analyses
    if term.tag and not (analyses and analyses.tag_names):
        raise PolysemeError(f"{term} asks for a part-of-speech tag, and this text has none.")
    words = text.lexicon.ids(term.forms) if term.is_lemma else text.lexicon.matching(term.pattern)
    if not analyses or not (term.tag or term.is_lemma):
        return words, None
    allowed = np.isin(analyses.words, words) if term.is_lemma or term.pattern != ANYTHING else analyses.words >= 0
    if term.is_lemma:
        # A token that has no lemma is judged by its form.
        allowed &= analyses.lemmas == NONE
        allowed |= np.isin(analyses.lemmas, analyses.lemma_names.matching(term.pattern))
    if term.tag:
        allowed &= np.isin(analyses.tags, analyses.tags_matching(term.tag))
    return np.unique(analyses.words[allowed]), allowed


def _matches(text: "Stream", run: Run) -> np.ndarray:
    """Every match of the run, in rising order."""
    steps = [candidates_of(text, step) for step in run]
    _, rarest, anchor = min((one.uses, place, one) for place, one in enumerate(steps) if one)
    places = text.places_of_any(anchor.words).astype(np.int64)
    if anchor.allowed is not None:
        places = places[_fit(text, anchor, places)]
    matches = places << _LENGTH_BITS | 1
    for place in [*range(rarest + 1, len(run)), *range(rarest - 1, -1, -1)]:
        matches = _extended(text, matches, run[place], steps[place], forwards=place > rarest)
    return matches[_within_sentences(text, matches)]


def _are_matches(text: "Stream", run: Run, matches: np.ndarray) -> np.ndarray:
    own = matches & ~_LENGTH
    for step in run:
        own = _extended(text, own, step, candidates_of(text, step), forwards=True)
    return np.isin(matches, own)


def _extended(
    text: "Stream", matches: np.ndarray, step: QueryStep, candidates: StepWords | None, *, forwards: bool
) -> np.ndarray:
    """The matches that can be lengthened at one end by a token that fits the step, so lengthened."""
    places = (matches >> _LENGTH_BITS) + (matches & _LENGTH if forwards else -1)
    fitting = np.flatnonzero((places >= 0) & (places < len(text.tokens)))
    if candidates:
        fitting = fitting[_fit(text, candidates, places[fitting])]
    longer = matches[fitting] + (1 if forwards else 1 - (1 << _LENGTH_BITS))
    if step != ONE_WORD_OR_NONE:
        return longer
    # Both are sorted already, which a stable sort makes use of.
    both = np.sort(np.append(matches, longer), kind="stable")
    return both[np.diff(both, prepend=-1) > 0]


def _fit(text: "Stream", candidates: StepWords, places: np.ndarray) -> np.ndarray:
    if len(candidates.words) == 1 and candidates.allowed is None:
        # A word's places lie together on disk, while the tokens to look at are scattered over the whole corpus.
        own = text.places_of(int(candidates.words[0]))
        return own.take(own.searchsorted(places.astype(own.dtype)), mode="clip") == places
    words = text.words_at(places)
    if text.analyses and candidates.allowed is not None:
        return candidates.allowed[text.analyses.at(places, words)]
    return np.isin(words, candidates.words)


def _within_sentences(text: "Stream", matches: np.ndarray) -> np.ndarray:
    places, lengths = matches >> _LENGTH_BITS, matches & _LENGTH
    within = np.ones(len(matches), bool)
    for step in range(1, int(lengths.max(initial=0))):
        rows = np.flatnonzero(lengths > step)
        within[rows] &= text.marks(places[rows] + step) & GAP < SENTENCE
    return within


def _one_for_each_start(matches: np.ndarray, *, longest: bool) -> np.ndarray:
    places = matches >> _LENGTH_BITS
    return matches[(np.diff(places, append=-1) if longest else np.diff(places, prepend=-1)) != 0]
