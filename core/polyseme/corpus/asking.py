"""The one rule that turns typed text into a query."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.corpus.forms import Paradigms, dictionary
from polyseme.corpus.given_tokens import CorpusTokens
from polyseme.corpus.kept import Corpus
from polyseme.corpus.searching import StepWords, candidates_of
from polyseme.errors import PolysemeError
from polyseme.text.query import Pattern, Query, QueryStep, Run, Term, written
from polyseme.text.signs import is_whole_word
from polyseme.text.syntax import Parser, fold_plain
from polyseme.text.vocabulary import Vocabulary

# The most that the wildcards and bare tags of a query may match. In a phrase, only its narrowest word counts.
MAX_MATCHED_WORDS = 10_000
MAX_MATCHED_USES = 2_000_000
MAX_MATCHED_LEMMAS = 1000

_TAGS_LISTED = 20
_QUERIES_KEPT = 64

# A page asks for its query many times.
_bound: WeakKeyDictionary[Corpus | Vocabulary, dict[tuple[Query, str], Query]] = WeakKeyDictionary()


def query_of(typed: str, vocabulary: Vocabulary, corpus: Corpus | None, language: str = "") -> Query:
    """Parses the text, and looks up its lemmas' forms and the words that its patterns match in this model."""
    tokeniser = vocabulary.tokeniser
    tags = corpus.analyses.tag_names if corpus and corpus.analyses else []
    # The text is asked before the vocabulary, which would take a rare Masse for Maße.
    in_the_text = corpus and fold_plain(typed, tokeniser) in corpus.lexicon
    if not in_the_text and typed in vocabulary and is_whole_word(typed, tokeniser):
        return Query.of_word(vocabulary.fold(typed))
    given = CorpusTokens(corpus) if corpus and corpus.analyses and tokeniser.keeps_given_tokens else None
    query = Parser(tokeniser, corpus.lexicon if corpus else vocabulary, tags, given).query(typed)
    if not (query.terms or query.excluded):
        return query
    kept, key = _bound.setdefault(corpus or vocabulary, {}), (query, language or tokeniser.language)
    if (bound := kept.get(key)) is None:
        if len(kept) >= _QUERIES_KEPT:
            kept.clear()
        bound = kept[key] = _Binder(vocabulary, corpus, key[1]).bound(query)
    return bound


def paradigms_of(vocabulary: Vocabulary, corpus: Corpus | None, language: str) -> Paradigms:
    """The corpus's own lemmas if it has any, and otherwise the language's dictionary."""
    return (corpus and corpus.paradigms) or dictionary(language, vocabulary.tokeniser)


@dataclass(frozen=True)
class _Binder:
    vocabulary: Vocabulary
    corpus: Corpus | None
    language: str

    def bound(self, query: Query) -> Query:
        query = Query(self._runs(query.alternatives), self._runs(query.excluded))
        for run in query.excluded:
            words = [step for step in run if isinstance(step, str)]
            if len(words) == len(run) and not query.could_match(words):
                raise PolysemeError(
                    f"A minus leaves out one of the forms that a query finds, and “{written(run)}” is not one."
                )
        if self.corpus:
            return replace(query, matched=_single_words(query, self.corpus))
        terms = [run[0] for run in query.alternatives if len(run) == 1 and isinstance(run[0], Term)]
        return replace(query, matched=tuple(w for w in self.vocabulary.words if any(t.matches(w) for t in terms)))

    def _runs(self, runs: tuple[Run, ...]) -> tuple[Run, ...]:
        return tuple(tuple(map(self._step, run)) for run in runs)

    def _step(self, step: QueryStep) -> QueryStep:
        if isinstance(step, str):
            return step
        if step.tag and self.corpus:
            _check_tag(step, step.tag, self.corpus)
        if not step.is_lemma:
            return step
        return replace(step, forms=_forms(step.pattern, paradigms_of(self.vocabulary, self.corpus, self.language)))


def _check_tag(term: Term, tag: Pattern, corpus: Corpus) -> None:
    if not (corpus.analyses and corpus.analyses.tag_names):
        raise PolysemeError(
            f"{term} asks for a part-of-speech tag, and this model's text has none. Tags come from files such as "
            "CoNLL-U, when a model is built or reread. For an underscore inside a word, write \\_."
        )
    if not corpus.analyses.tags_matching(tag):
        tags = ", ".join(corpus.analyses.commonest_tags(_TAGS_LISTED))
        raise PolysemeError(f"No word of this corpus has the tag {tag.text}. Its commonest tags are {tags}.")


def _forms(pattern: Pattern, paradigms: Paradigms) -> frozenset[str]:
    if (word := pattern.literal) is None:
        lemmas = list(filter(pattern.matches, paradigms.lemmas))
        if len(lemmas) > MAX_MATCHED_LEMMAS:
            raise PolysemeError(f"{{{pattern.text}}} matches over {MAX_MATCHED_LEMMAS:,} lemmas; give more letters.")
        return frozenset(form for lemma in lemmas for form in paradigms.forms_of(lemma))
    if (lemmas := sorted(paradigms.headwords(word))) != [word]:
        offered = " or ".join(f"{{{lemma}}}" for lemma in lemmas)
        raise PolysemeError(f"Braces hold a lemma, and “{word}” is an inflected form. Write {offered}.")
    return frozenset(paradigms.forms_of(word) or [word])


def _single_words(query: Query, corpus: Corpus) -> tuple[str, ...]:
    """The single words that the query's terms match, commonest first. A query that matches too much is refused."""
    singles, open_ended = [np.zeros(0, np.int64)], []
    for run in query.alternatives:
        steps = [(step, found) for step in run if (found := candidates_of(corpus, step))]
        if len(run) == 1 and isinstance(run[0], Term):
            singles.append(steps[0][1].words)
        if all(isinstance(step, Term) and step.pattern.literal is None for step, _ in steps):
            open_ended.append(min((found for _, found in steps), key=lambda found: found.uses))
    _check_size(query, open_ended)
    words = np.unique(np.concatenate(singles))
    return tuple(corpus.lexicon.spell(words[np.argsort(-corpus.lexicon.counts[words].astype(np.int64), kind="stable")]))


def _check_size(query: Query, open_ended: list[StepWords]) -> None:
    words, uses = sum(len(one.words) for one in open_ended), sum(one.uses for one in open_ended)
    if words > MAX_MATCHED_WORDS or uses > MAX_MATCHED_USES:
        raise PolysemeError(
            f"{query.name} matches {words:,} different words, which occur {uses:,} times. The limits are "
            f"{MAX_MATCHED_WORDS:,} words and {MAX_MATCHED_USES:,} uses: give more letters, or a word beside it."
        )
