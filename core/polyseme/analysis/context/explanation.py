"""Which words of a sentence decided a sense, and what does the dictionary make of the use?"""

from functools import reduce
from itertools import compress
from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.new_text import uses_in
from polyseme.encoders.store import readings_of
from polyseme.senses.dictionary.glossing import Glossary, forms_to_look_up
from polyseme.senses.dictionary.sources import installed_wordnet
from polyseme.spaces.trained import are_grammar
from polyseme.text.context import Context
from polyseme.text.tokeniser import Token

# No word is said to point to a sense that is less likely than this.
_IN_THE_RUNNING = 0.15
_MOST_WORDS, _TRIALS_OF_A_WORD = 20, 3


class Influence(NamedTuple):
    """The token speaks for `sense`, whose log-odds it raises by `strength`."""

    token: Token
    sense: int
    strength: float


class Explanation(NamedTuple):
    """`probabilities` are those of `model.disambiguate`; `influences` has every token, in order.

    `positions` are those of the word itself.
    """

    probabilities: np.ndarray
    influences: list[Influence]
    positions: tuple[int, ...] = ()

    @property
    def fits_no_sense(self) -> bool:
        """Whether the use is unlike all the word's lines, so that its probabilities add up to less than a half."""
        return bool(self.probabilities.sum() < 0.5)


class Suggestion(NamedTuple):
    """The dictionary's definition of a use, and the place of the corpus's sense that has it too, if any has."""

    gloss: str
    sense: int | None


def explain(model: Contents, word: str, sentence: str) -> Explanation:
    """Finds what each token adds to a sense's log-odds, on average over sentences with some words left out.

    To leave out only one word at a time would miss evidence that another word repeats, and find some in noise.
    """
    context, inventory = model.context(word, sentence), model.inventory(word)
    (probabilities,), places = inventory.assign([context]), _places_of_evidence(model, context)
    strengths = np.zeros((len(context.tokens), len(probabilities)))
    if places and len(probabilities) > 1 and probabilities.sum() >= 0.5:
        shown = np.random.default_rng(0).random((_TRIALS_OF_A_WORD * len(places), len(places))) < 0.5
        # Each trial has its opposite, so that every word is shown half of the time.
        shown = np.unique(np.vstack([shown, ~shown, np.ones((1, len(places)), bool)]), axis=0)
        trials = [reduce(Context.without, compress(places, ~row), context) for row in shown]
        effects = np.linalg.lstsq(np.column_stack([shown, np.ones(len(shown))]), _log_odds(inventory.assign(trials)))[0]
        strengths[places] = effects[:-1].clip(0) * (probabilities >= _IN_THE_RUNNING)
    influences = map(Influence, context.tokens, strengths.argmax(axis=1).tolist(), strengths.max(axis=1).tolist())
    return Explanation(probabilities, list(influences), context.positions)


def suggestion_for(model: Contents, word: str, sentence: str) -> Suggestion | None:
    """The definition of the word's first use in the sentence. None with no dictionary, or if no definition fits."""
    if model.by != "uses" or not (dictionary := installed_wordnet()):
        return None
    text, uses, _ = uses_in([model.context(word, sentence)], model.tokeniser, 1)
    if not (uses.size and (encoder := model.word(word).encoder).reads_definitions):
        return None
    glossary = Glossary(dictionary, encoder, forms_to_look_up(model.query(word)), [])
    if not (gloss := glossary.gloss_of_use(readings_of(encoder, text, uses)[0])):
        return None
    return Suggestion(gloss, next((n for n, sense in enumerate(model.senses(word)) if sense.gloss == gloss), None))


def _places_of_evidence(model: Contents, context: Context) -> list[int]:
    """The known words nearest to the word. Grammar counts only beside it, as in *in charge*."""
    if not context.positions:
        return []
    ids = model.vocabulary.ids(context.words)
    distances = np.abs(np.arange(len(ids))[:, None] - context.positions).min(axis=1)
    places = np.flatnonzero((ids >= 0) & (distances > 0))
    places = places[(distances[places] == 1) | ~are_grammar(model.trained, ids[places])]
    return places[np.argsort(distances[places], kind="stable")[:_MOST_WORDS]].tolist()


def _log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Each sense's log-odds. The others are summed, because `1 - p` is zero when a sense is all but certain."""
    others = probabilities @ (1 - np.eye(probabilities.shape[1]))
    return np.log(np.maximum(probabilities, 1e-300)) - np.log(np.maximum(others, 1e-300))
