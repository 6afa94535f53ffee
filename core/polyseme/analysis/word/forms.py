"""Which forms does a word have, which did a query find, and which belong to each sense?"""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.asking import paradigms_of
from polyseme.corpus.facets import FacetName, facet_names, facet_of
from polyseme.corpus.forms import Paradigms
from polyseme.corpus.stream import sampled_rows
from polyseme.errors import PolysemeError
from polyseme.text.query import Pattern, Query, Run, Term

# A sense's forms and tags are counted in this many of the query's uses, spread over the corpus.
USES_PROFILED = 1000


class Form(NamedTuple):
    """A form that a query found. It may `also` be these other words. `without` is the query that drops it."""

    text: str
    uses: int
    also: list[str]
    without: str

    @property
    def remark(self) -> str:
        others = ["a word of its own" if other == self.text else other for other in self.also]
        return f"also {' or '.join(others)}" if others else ""


def forms_of(model: Contents, typed: str) -> list[str]:
    """The word's forms that occur in the corpus or, with no text, in the vocabulary: itself, then the commonest."""
    if not (query := model.query(typed)).is_word:
        raise PolysemeError(f"Forms are found for one word at a time, and {typed!r} is not one.")
    counts = {form: count for form in _paradigms(model).inflections(query.name) if (count := model.count(form))}
    return sorted(counts, key=lambda form: (form != query.name, -counts[form], form))


def with_all_forms(model: Contents, typed: str) -> str:
    """The query with lemmas in place of its plain words: {leaf}|{leave} for *leaves*, {take} off for *took off*.

    Of a phrase's words, only the first that has other forms is changed.
    """
    query, paradigms = model.query(typed), _paradigms(model)

    def widened(run: Run) -> list[Run]:
        for place, step in enumerate(run):
            if isinstance(step, Term) and (step.is_lemma or step.pattern.literal is None):
                continue
            word, tag = (step, None) if isinstance(step, str) else (step.pattern.literal or "", step.tag)
            if any(form != word and model.count(form) for form in paradigms.inflections(word)):
                lemmas = [Term(Pattern.exactly(lemma), True, tag) for lemma in paradigms.headwords(word)]
                return [(*run[:place], lemma, *run[place + 1 :]) for lemma in lemmas]
        return [run]

    return Query.of([wider for run in query.alternatives for wider in widened(run)], query.excluded).name


def can_add_forms(model: Contents, typed: str) -> bool:
    query = model.query(typed)
    words = [step if isinstance(step, str) else step.pattern.literal for run in query.alternatives for step in run]
    return any(words) and not any(term.is_lemma for term in query.terms)


def found_forms(model: Contents, typed: str, most: int) -> tuple[list[Form], int]:
    """The commonest forms that a query finds, and how many there are. A plain alternative is listed even if absent."""
    query, corpus = model.query(typed), model.corpus
    counts = facet_of(corpus, corpus.find(query), "form").counts()
    plain = (" ".join(map(str, run)) for run in query.alternatives if all(isinstance(step, str) for step in run))
    counts |= {form: 0 for form in plain if form not in counts}
    forms = [
        Form(form, uses, _other_words(model, query, form.split()), _without(query, tuple(form.split())).name)
        for form, uses in list(counts.items())[:most]
    ]
    return forms, len(counts)


def facet_counts(model: Contents, typed: str) -> dict[FacetName, dict[str, int]]:
    """The forms and tags by which a query's lines can be narrowed, commonest first."""
    uses = model.corpus.find(model.query(typed))
    return {name: facet_of(model.corpus, uses, name).counts() for name in _telling_facets(model, typed)}


def sense_profiles(model: Contents, typed: str) -> list[dict[FacetName, dict[str, float]]]:
    """For each sense, the share of its uses that has each form and each tag. Empty where there is nothing to tell."""
    if not (model.has_text and (names := _telling_facets(model, typed))):
        return []
    corpus, inventory = model.corpus, model.inventory(typed)
    uses = corpus.find(model.query(typed))
    uses = uses.take(sampled_rows(corpus, uses, USES_PROFILED))
    senses, facets = inventory.tag(corpus, uses).senses, {name: facet_of(corpus, uses, name) for name in names}
    members = [np.flatnonzero(senses == sense) for sense in range(len(inventory.senses))]
    return [{name: facet.shares(rows) for name, facet in facets.items()} for rows in members]


def _telling_facets(model: Contents, typed: str) -> list[FacetName]:
    dull = ("lemma", "form") if model.query(typed).is_one_form else ("lemma",)
    return [name for name in facet_names(model.corpus) if name not in dull]


def _paradigms(model: Contents) -> Paradigms:
    return paradigms_of(model.vocabulary, model.corpus if model.has_text else None, model.language)


def _without(query: Query, form: Run) -> Query:
    rest = Query.of([run for run in query.alternatives if run != form], query.excluded)
    if rest.alternatives == query.alternatives or rest.could_match(list(map(str, form))):
        return Query.of(rest.alternatives, [*rest.excluded, form])
    return rest


def _other_words(model: Contents, query: Query, words: list[str]) -> list[str]:
    """The other lemmas of a form that stands for a lemma. Where each token has its own lemma, none is mixed in."""
    lemmas, analyses = [term for term in query.terms if term.is_lemma], model.corpus.analyses
    if not lemmas or (analyses and len(analyses.lemma_names)):
        return []
    forms = [word for word in words if any(term.matches(word) for term in lemmas)]
    others = {other for form in forms for other in _paradigms(model).words_spelt(form)}
    return sorted(other for other in others if not any(term.pattern.matches(other) for term in lemmas))
