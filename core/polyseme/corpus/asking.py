"""The one rule that turns typed text into a query."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.corpus.forms import Paradigms, dictionary
from polyseme.corpus.kept import Corpus
from polyseme.corpus.searching import candidates_of
from polyseme.errors import PolysemeError
from polyseme.storage.recent import Recent
from polyseme.text.query import Pattern, Query, QueryStep, Term, written
from polyseme.text.spelling import MAX_WORD_LENGTH
from polyseme.text.syntax import MAX_PHRASE_WORDS, Parser, fold_plain, is_whole_word
from polyseme.text.vocabulary import Vocabulary

# The most that the wildcards and bare tags of a query may match. In a phrase, only its narrowest word counts.
MAX_MATCHED_WORDS = 10_000
MAX_MATCHED_USES = 2_000_000
MAX_MATCHED_LEMMAS = 1000

_TAGS_LISTED = 20
_QUERIES_KEPT = 64

# A page asks for its query many times.
_bound: WeakKeyDictionary[Corpus | Vocabulary, Recent[Query]] = WeakKeyDictionary()
_MOST_CUTS, _USES_TRIED = 50, 500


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
    language, recent = language or tokeniser.language, _bound.setdefault(corpus or vocabulary, Recent(_QUERIES_KEPT))
    return recent.get((query, language), lambda: _bind(query, vocabulary, corpus, language))


def paradigms_of(vocabulary: Vocabulary, corpus: Corpus | None, language: str) -> Paradigms:
    """The corpus's own lemmas if it has any, and otherwise the language's dictionary."""
    return (corpus and corpus.paradigms) or dictionary(language, vocabulary.tokeniser)


def _bind(query: Query, vocabulary: Vocabulary, corpus: Corpus | None, language: str) -> Query:
    """Checks a query against the model, and gives it its lemmas' forms and the words that it matches."""

    def with_forms(step: QueryStep) -> QueryStep:
        if isinstance(step, str):
            return step
        if step.tag and corpus:
            _check_tag(step, step.tag, corpus)
        if not step.is_lemma:
            return step
        return replace(step, forms=_forms(step.pattern, paradigms_of(vocabulary, corpus, language)))

    sought = tuple(tuple(map(with_forms, run)) for run in query.alternatives)
    query = Query(sought, tuple(tuple(map(with_forms, run)) for run in query.excluded))
    for run in query.excluded:
        words = [step for step in run if isinstance(step, str)]
        if len(words) == len(run) and not query.could_match(words):
            raise PolysemeError(
                f"A minus leaves out one of the forms that a query finds, and “{written(run)}” is not one."
            )
    if corpus:
        return replace(query, matched=_single_words(query, corpus))
    terms = [run[0] for run in query.alternatives if len(run) == 1 and isinstance(run[0], Term)]
    return replace(query, matched=tuple(word for word in vocabulary.words if any(term.matches(word) for term in terms)))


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
        lemmas = list(filter(pattern.matches, paradigms.listed))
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
    matched, uses = sum(len(one.words) for one in open_ended), sum(one.uses for one in open_ended)
    if matched > MAX_MATCHED_WORDS or uses > MAX_MATCHED_USES:
        raise PolysemeError(
            f"{query.name} matches {matched:,} different words, which occur {uses:,} times. The limits are "
            f"{MAX_MATCHED_WORDS:,} words and {MAX_MATCHED_USES:,} uses: give more letters, or a word beside it."
        )
    words = np.unique(np.concatenate(singles))
    return tuple(corpus.lexicon.spell(words[np.argsort(-corpus.lexicon.counts[words].astype(np.int64), kind="stable")]))


@dataclass(frozen=True)
class CorpusTokens:
    """What the parser needs to know of a corpus whose tagged files say where its words end."""

    corpus: Corpus

    def has(self, pattern: Pattern, is_lemma: bool) -> bool:
        analyses = self.corpus.analyses
        return len((analyses.lemma_names if is_lemma and analyses else self.corpus.lexicon).matching(pattern)) > 0

    def cuts(self, word: str) -> list[tuple[str, ...]]:
        cuts = self._into_words(word, MAX_PHRASE_WORDS) if len(word) <= MAX_WORD_LENGTH else iter(())
        return [cut for cut in islice(cuts, _MOST_CUTS) if len(cut) > 1 and self._is_written_as_one(cut)]

    def _into_words(self, text: str, most: int) -> Iterator[tuple[str, ...]]:
        """Each way to cut the text into at most `most` of the corpus's words, longest words first."""
        if text in self.corpus.lexicon:
            yield (text,)
        for end in range(len(text) - 1, 0, -1) if most > 1 else ():
            if text[:end] in self.corpus.lexicon:
                yield from ((text[:end], *rest) for rest in self._into_words(text[end:], most - 1))

    def _is_written_as_one(self, words: tuple[str, ...]) -> bool:
        """Whether the words ever stand with no space between them, so that "therapist" does not find "the rapist"."""
        places = self.corpus.find(Query((words,))).places[:_USES_TRIED, None].astype(np.int64) + np.arange(len(words))
        starts, ends = (side.reshape(places.shape) for side in self.corpus.spans(places.ravel()))
        return bool((starts[:, 1:] == ends[:, :-1]).all(axis=1).any())
