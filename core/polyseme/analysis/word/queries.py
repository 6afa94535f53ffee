"""What can be looked up in this model, and how is it written?"""

from collections import Counter
from typing import NamedTuple

import numpy as np

from polyseme.analysis.lines.uses import find_uses, forms_of
from polyseme.contents import Contents
from polyseme.senses.finding.sample import evenly
from polyseme.text.query import Query
from polyseme.text.tokenised import CAPITAL, GAP, SENTENCE

_NEARLY_ALWAYS = 0.9
_USES_LOOKED_AT = 200
_USES_SPELT = 25
_COMPLETIONS_LOOKED_AT = 50_000


class Lead(NamedTuple):
    """A word whose `sense`, from 0, has a phrase as a collocation."""

    word: str
    sense: int
    uses: int


def finds_any_query(model: Contents) -> bool:
    """Whether phrases, alternatives and rare words have senses, beside the words of the vocabulary."""
    return model.by == "uses" and model.has_text


def known_form(model: Contents, typed: str) -> str | None:
    """A word or phrase as the model spells it; None if the model has no senses for it."""
    if typed in model.vocabulary:
        return model.vocabulary.fold(typed)
    if finds_any_query(model) and find_uses(model, typed).size:
        return model.query(typed).name
    return None


def completions(model: Contents, prefix: str, count: int) -> list[str]:
    """The commonest words that start so."""
    words = model.vocabulary.starting_with(prefix, count)
    if len(words) < count and finds_any_query(model) and (folded := model.tokeniser.fold(prefix)):
        lexicon = model.corpus.lexicon
        ids = np.array(lexicon.starting_with(folded)[:_COMPLETIONS_LOOKED_AT], np.int64)
        words += lexicon.spell(ids[np.argsort(-lexicon.counts[ids].astype(np.int64), kind="stable")[:count]])
    return list(dict.fromkeys(words))[:count]


def alternatives_of(model: Contents, word: str) -> dict[str, str]:
    """Each of a query's alternatives, with the query that is left without it."""
    runs = model.query(word).alternatives
    return {" ".join(run): Query(tuple(other for other in runs if other != run)).name for run in runs}


def with_all_forms(model: Contents, word: str) -> str:
    """The query that also finds the inflections of its single words."""
    query = model.query(word)
    forms = {(form,) for single in query.single_words for form in forms_of(model, single)}
    return Query(tuple(sorted({*query.alternatives, *forms}))).name


def leads_of(model: Contents, typed: str) -> list[Lead]:
    """For a phrase in a model with no text. The sense with most uses of it comes first."""
    runs, leads = model.query(typed).alternatives, []
    for run in runs if len(runs) == 1 and typed not in model.vocabulary else ():
        for word in [word for word in dict.fromkeys(run) if word in model.vocabulary]:
            for number, sense in enumerate(model.inventory(word).senses):
                leads += [Lead(word, number, one.uses) for one in sense.phrases if one.phrase == " ".join(run)]
    return sorted(leads, key=lambda lead: -lead.uses)


def written_form(model: Contents, word: str) -> str:
    """As the corpus usually writes it, if that is nearly always with a capital: Straße, NATO, New York."""
    if not model.has_text or len(model.query(word).alternatives) != 1:
        return word
    uses = find_uses(model, word)
    uses = uses.take(evenly(uses.size, _USES_LOOKED_AT))
    marks = model.corpus.marks(uses.places)
    inside = np.flatnonzero(marks & GAP < SENTENCE)
    if not len(inside) or np.mean(marks[inside] & CAPITAL > 0) < _NEARLY_ALWAYS:
        return word
    lines = model.corpus.lines(uses.take(inside[evenly(len(inside), _USES_SPELT)]), 1)
    return Counter(" ".join(line.word.split()) for line in lines).most_common(1)[0][0]
