"""What can be looked up in this model, and how is it written?"""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import Contents
from polyseme.corpus.facets import capitalised_share, capitals_of_tokens
from polyseme.encoders.store import takes_a_while
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import evenly
from polyseme.text.syntax import fold_plain

_NEARLY_ALWAYS = 0.9
_USES_LOOKED_AT = 200
_USES_SPELT = 25
_COMPLETIONS_LOOKED_AT = 50_000


class Lead(NamedTuple):
    """A word whose `sense`, from 0, has a phrase as a collocation."""

    word: str
    sense: int
    uses: int


def known_form(model: Contents, typed: str) -> str | None:
    """A query as the model spells it; None if it cannot be understood, or has no senses."""
    if not model.has_lines:
        return model.vocabulary.fold(typed) if typed in model.vocabulary else None
    with suppress(PolysemeError):
        if typed in model.vocabulary or find_uses(model, typed).size:
            return model.query(typed).name
    return None


def completions(model: Contents, prefix: str, count: int) -> list[str]:
    """The commonest words that start with the prefix."""
    words = model.vocabulary.starting_with(prefix, count)
    if len(words) < count and model.has_lines and (folded := fold_plain(prefix, model.tokeniser)):
        lexicon = model.corpus.lexicon
        ids = np.array(lexicon.starting_with(folded)[:_COMPLETIONS_LOOKED_AT], np.int64)
        words += lexicon.spell(ids[np.argsort(-lexicon.counts[ids].astype(np.int64), kind="stable")[:count]])
    return list(dict.fromkeys(words))[:count]


def commonest_tags(model: Contents, most: int) -> list[str]:
    """The corpus's commonest parts of speech, if it has any."""
    return model.corpus.analyses.commonest_tags(most) if model.has_text and model.corpus.analyses else []


def leads_of(model: Contents, typed: str) -> list[Lead]:
    """The senses that have a phrase as a collocation, for a model with no text. The most typical comes first.

    *interest rate* is much of one sense of *interest*, and little of any sense of *rate*. Words of one sense come last.
    """
    try:
        query, leads = model.query(typed), []
    except PolysemeError:
        return []
    if not query.is_one_form or query.is_word:
        return []
    for word in [word for word in query.words if word in model.vocabulary]:
        senses = model.inventory(word).senses
        uses = [sum(one.uses for one in sense.phrases if one.phrase == query.name) for sense in senses]
        for number in np.flatnonzero(uses).tolist():
            leads.append(((len(senses) == 1, -uses[number] / senses[number].count), Lead(word, number, uses[number])))
    return [lead for _, lead in sorted(leads)]


def written_form(model: Contents, word: str) -> str:
    """The word as the corpus writes it, if that is nearly always with a capital: Straße, NATO, New York."""
    if not model.has_text or not model.query(word).is_one_form:
        return word
    uses = find_uses(model, word)
    uses = uses.take(evenly(uses.size, _USES_LOOKED_AT))
    capitals = capitals_of_tokens(model.corpus.marks(uses.places))
    if capitalised_share(capitals) < _NEARLY_ALWAYS:
        return word
    inside = np.flatnonzero(~np.isnan(capitals))
    lines = model.corpus.lines(uses.take(inside[evenly(len(inside), _USES_SPELT)]), 1)
    return Counter(" ".join(line.word.split()) for line in lines).most_common(1)[0][0]


def has_draft_to_show(model: Contents, word: str) -> bool:
    """Whether the build saved the word's senses, while counting them in its lines will take a while."""
    if not (model.has_lines and (query := model.query(word)).is_word):
        return False
    draft = model.senses_part.draft(query, read=False)
    if not draft or len(draft.profiles) < 2 or (opened := model.word(word)).edited:
        return False
    return takes_a_while(opened.encoder, model.corpus, opened.lines.uses.take(opened.lines.counted))
