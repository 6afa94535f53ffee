"""Reads a query in CQPweb's simple syntax. Whatever it cannot read is an error, and never another search."""

import re
import unicodedata
from collections.abc import Collection, Container
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Protocol

from polyseme.errors import PolysemeError
from polyseme.text.masking import encodable
from polyseme.text.query import ANYTHING, ONE_WORD, ONE_WORD_OR_NONE, Pattern, Query, QueryStep, Run, Term
from polyseme.text.spelling import MAX_WORD_LENGTH
from polyseme.text.tokeniser import Token, Tokeniser

MAX_PHRASE_WORDS = 5
MAX_GAPS = 10
MAX_ALTERNATIVES = 200
MAX_CHARACTERS = MAX_ALTERNATIVES * MAX_WORD_LENGTH
# Each pattern is a pass over the whole lexicon, and each of its stars multiplies the work on a long word.
MAX_PATTERNS = 20
MAX_STARS = 4

# Brackets multiply, and may give the same alternatives again and again.
_MOST_EXPANSIONS = 4 * MAX_ALTERNATIVES

# While a query is parsed, an escaped ASCII sign is held as a private-use character, which no rule takes for syntax.
_HELD = 0xF0000
_RELEASED = {_HELD + code: code for code in range(128)}
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# While a pattern is folded, its wildcards are held as caseless letters that no language uses.
_STAR, _QUESTION_MARK = "\u01bb", "\ua66e"
_WILDCARDS_AS_LETTERS = str.maketrans("*?", _STAR + _QUESTION_MARK)
_LETTERS_AS_WILDCARDS = str.maketrans(_STAR + _QUESTION_MARK, "*?")

_SYNTAX = re.compile(r"[\\*?+|{}\[\]()<>^=~]|(?<!\S)-(?=\S)|(?<!\S)_(?=[A-Z][^_a-z\s]*(?!\S))")
_PIECE = re.compile(r"(?:\{[^{}]*\}|\S)+")
_CHOICES = re.compile(r"\[(?P<letters>[^][\s|=]*,[^][\s|=]*)\]|(?<![^\s|])\((?P<words>[^()]*\|[^()]*)\)(?![^\s|_])")
_LEMMA = re.compile(r"\{([^{}]*)\}")
# ICU cannot part the words of a pattern: in Chinese, it would cut a wildcard from its word.
_BETWEEN_WORDS = re.compile(r"[-\u2010-\u2015/\"“”„«»!;]")
_ONLY_INSIDE_WORDS = "'‘’.,:"
_NAME_WITH_PLUSES = re.compile(r"(?<=[a-zA-Z])\+\+(?![\w+*?])")
_MODIFIER = re.compile(r":[cd]{1,2}$", re.IGNORECASE)
_ADVICE = {
    "+": "A + stands by itself, for one word; for one letter or more, write ?*.",
    "{}": "A lemma stands between braces, as in {leave} or {leave}_V*.",
    "[]": "Square brackets hold choices of letters, as in colo[u,]r.",
    "()": "Round brackets hold choices of words, as in (take|took) off.",
    "\\": "A backslash stands before a sign that is meant as it is.",
    "<>^=~|": "It is no part of the syntax.",
}
# By their names in Unicode. A phrase runs across such punctuation, and may stand in quotation marks.
_QUOTATION_MARK = re.compile("QUOTATION|APOSTROPHE|CORNER BRACKET")
_PUNCTUATION = re.compile("COMMA|FULL STOP|COLON|SOLIDUS|HYPHEN|DASH|MAQAF|MIDDLE DOT")
# A page cuts a long message short, and the cause comes last.
_MOST_QUOTED = 80


def fold_plain(typed: str, tokeniser: Tokeniser) -> str:
    """Folds a word, but gives "" where folding would drop some of a query's syntax, as from `secure *`."""
    folded = tokeniser.fold(typed)
    return folded if typed.isalnum() or len(_SYNTAX.findall(typed)) <= len(_SYNTAX.findall(folded)) else ""


def is_whole_word(typed: str, tokeniser: Tokeniser) -> bool:
    """Whether folding keeps all that was typed, as it does not of "nation's", "_very_" and "fire 🔥"."""
    for piece in filter(_visible, typed.split()):
        word, lead, tail = tokeniser.spelling(tokeniser.prepared(piece).strip())
        if not word or _visible(piece[:lead] + piece[len(piece) - tail :]):
            return False
    # The first version of the tokeniser does not say what it leaves out.
    return len(re.findall("['’]", typed)) <= tokeniser.fold(typed).count("'")


class GivenTokens(Protocol):
    """The tokens of tagged files, which need not be the tokeniser's words."""

    def has(self, pattern: Pattern, is_lemma: bool) -> bool:
        """Whether a token, or its lemma, matches."""

    def cuts(self, word: str) -> list[tuple[str, ...]]:
        """Each way in which the files cut the word into several tokens, as "don't" into do and n't."""


@dataclass(frozen=True)
class Parser:
    """Reads queries. A `known` word is taken as it is, whatever signs it has, and `tags` are the corpus's."""

    tokeniser: Tokeniser
    known: Container[str] = ()
    tags: Collection[str] = ()
    given: GivenTokens | None = None

    def query(self, typed: str) -> Query:
        if len(typed) > MAX_CHARACTERS:
            raise PolysemeError(f"A query has at most {MAX_CHARACTERS:,} characters.")
        if word := self._known_word(typed):
            return Query.of_word(word)
        sought, *excluded = self._clauses(_ESCAPE.sub(lambda sign: chr(_HELD + ord(sign[1])), typed))
        # Tokens such as bank|NOUN keep their bar, where other bars stand apart.
        bar = " | " if self.tokeniser.name == "whitespace" and " | " in typed else "|"
        query = Query.of(self._runs([sought], bar), self._runs(excluded, bar))
        if excluded and not query.alternatives:
            raise PolysemeError("A minus leaves a form out of what stands before it, as in secur* -securities.")
        if len({term.pattern for term in query.terms if term.pattern.literal is None} - {ANYTHING}) > MAX_PATTERNS:
            raise PolysemeError(f"A query has at most {MAX_PATTERNS} words with wildcards.")
        return query

    def _known_word(self, text: str) -> str:
        word = fold_plain(text, self.tokeniser)
        if not word or word not in self.known or not is_whole_word(text, self.tokeniser):
            return ""
        _, underscore, tag = text.strip().rpartition("_")
        return "" if underscore and tag.isupper() and tag in map(str.upper, self.tags) else word

    def _clauses(self, text: str) -> list[str]:
        """What is sought, and then each form that a minus leaves out."""
        clauses: list[list[str]] = [[]]
        for piece in text.split():
            if piece[0] == "-" and piece.strip("-") and not self._known_word(piece):
                clauses.append([piece[1:]])
            else:
                clauses[-1].append(piece)
        return list(map(" ".join, clauses))

    def _runs(self, clauses: list[str], bar: str) -> list[Run]:
        runs: set[Run] = set()
        waiting, tried = list(clauses), 0
        while waiting:
            text = waiting.pop()
            if word := self._known_word(text):
                runs.add((word,))
            elif (choices := _CHOICES.search(text)) and not self._known_word(_piece_around(text, choices.start())):
                options = choices["letters"].split(",") if choices["letters"] else choices["words"].split("|")
                # Only the alternative that holds the brackets is repeated.
                *earlier, before = text[: choices.start()].split(bar)
                after, *later = re.split(rf"{re.escape(bar)}(?![^(]*\))", text[choices.end() :], maxsplit=1)
                waiting += [*earlier, *later, *(before + option.strip() + after for option in options)]
            elif bar in text and not all(self._known_word(piece) for piece in text.split() if "|" in piece):
                waiting += text.split(bar)
            elif phrases := self._as_the_files_cut(text):
                waiting += phrases
            elif run := self._run(text):
                runs.add(run)
            if len(runs) > MAX_ALTERNATIVES or (tried := tried + 1) > _MOST_EXPANSIONS:
                raise PolysemeError(f"A query has at most {MAX_ALTERNATIVES} alternatives.")
        return list(runs)

    def _as_the_files_cut(self, text: str) -> list[str]:
        """The text with its first word that is several tokens taken apart, in each way that the files have."""
        for piece in _PIECE.finditer(text) if self.given else ():
            word = "" if self._known_word(piece[0]) else fold_plain(piece[0], self.tokeniser)
            typed = word if is_whole_word(piece[0], self.tokeniser) else piece[0].lower().replace("’", "'")
            if word and self.given and (cuts := self.given.cuts(typed)):
                return [text[: piece.start()] + " ".join(cut) + text[piece.end() :] for cut in cuts]
        return []

    def _run(self, text: str) -> Run:
        pieces = _PIECE.findall(text)
        steps = [step for at, one in enumerate(pieces, 1) for step in self._steps(one, at == 1, at == len(pieces))]
        gaps = sum(step in (ONE_WORD, ONE_WORD_OR_NONE) for step in steps)
        if steps and gaps == len(steps):
            raise PolysemeError("That would find every word. Give some letters too, as in secur*.")
        if (words := len(steps) - gaps) > MAX_PHRASE_WORDS:
            raise PolysemeError(f"A phrase has at most {MAX_PHRASE_WORDS} words, and this one has {words}.")
        if gaps > MAX_GAPS:
            raise PolysemeError(f"A phrase has at most {MAX_GAPS} gaps, and this one has {gaps}.")
        # "+ *" and "* +" are the same gap.
        stretches = groupby(steps, key=lambda step: step in (ONE_WORD, ONE_WORD_OR_NONE))
        steps = [step for _, stretch in stretches for step in sorted(stretch, key=_is_optional)]
        if any(map(_is_optional, steps[:1] + steps[-1:])):
            raise PolysemeError(
                "A * by itself is a gap between two words, as in take * off. For any ending, write it with no space."
            )
        return tuple(steps)

    def _steps(self, piece: str, opens: bool, closes: bool) -> list[QueryStep]:
        """The steps for the text between two spaces, which may be the piece that `opens` or `closes` its phrase."""
        if not piece.strip("*+"):
            return [ONE_WORD if sign == "+" else ONE_WORD_OR_NONE for sign in piece]
        if word := self._known_word(piece):
            return [word]
        word, tag = self._without_tag(piece)
        if _MODIFIER.search(word):
            raise PolysemeError("There is no :d or :C. Case is always ignored, and accents never: write fianc[e,é]e.")
        if lemma := _LEMMA.fullmatch(word):
            patterns = self._patterns(lemma[1], piece, True, True, is_lemma=True)
            if "/" in lemma[1] and len(patterns) > 1:
                raise PolysemeError("A tag follows its lemma after an underscore, as in {leave}_V*.")
            if not patterns or ANYTHING in patterns:
                raise PolysemeError(f"{_released(piece)} names no lemma. {_ADVICE['{}']}")
            return [Term(pattern, True, tag) for pattern in patterns]
        patterns = [ANYTHING] if tag and word in ("", "+", "*") else self._patterns(word, piece, opens, closes)
        if tag and not patterns:
            raise PolysemeError(f"In {_released(piece)}, {_released(word)} is no word. Punctuation is not searched.")
        return [self._step(pattern, tag) for pattern in patterns]

    def _step(self, pattern: Pattern, tag: Pattern | None) -> QueryStep:
        """A plain word wherever the word, written as it is, would be read as itself again."""
        word = pattern.literal
        if word is None or tag:
            return Term(pattern, tag=tag)
        has_syntax = _SYNTAX.search(_NAME_WITH_PLUSES.sub("", word)) or self._without_tag(word)[1]
        return Term(pattern) if has_syntax and word not in self.known else word

    def _without_tag(self, piece: str) -> tuple[str, Pattern | None]:
        """Parts a word from its tag. With no tags in the corpus, only capitals or wildcards mark one in snake_case."""
        word, underscore, tag = piece.rpartition("_")
        if not (underscore and tag) or "}" in tag:
            return piece, None
        if not (self.tags or tag.isupper() or _SYNTAX.search(word) or {"*", "?"} & set(tag)):
            return piece, None
        # Tags have signs of their own, such as the $( of STTS and the NN+BEZ of Brown.
        return word, _pattern(_released(tag.translate(_WILDCARDS_AS_LETTERS)).upper())

    def _patterns(self, text: str, piece: str, opens: bool, closes: bool, is_lemma: bool = False) -> list[Pattern]:
        """A pattern for each word of the text: e-mail has two."""
        if word := self._known_word(text):
            return [Pattern.exactly(word)]
        held = _released(text.translate(_WILDCARDS_AS_LETTERS))
        if self.given and (whole := self._given_pattern(self.given, held, is_lemma)):
            return [whole]
        plain = _NAME_WITH_PLUSES.sub("", text)
        for signs, advice in _ADVICE.items():
            if sign := next((sign for sign in signs if sign in plain), None):
                raise PolysemeError(f"The {sign} in {_released(piece)} cannot be understood. {advice}")
        for part in (text := held).split():
            _check_signs(part, self.tokeniser, opens=opens, closes=closes, shown=_released(piece))
        if not _has_wildcards(text):
            return list(map(Pattern.exactly, self.tokeniser.words(text)))
        patterns: list[Pattern] = []
        for part in (_BETWEEN_WORDS.sub(" ", text) if self.tokeniser.name == "icu" else text).split():
            if not _has_wildcards(part):
                patterns += map(Pattern.exactly, self.tokeniser.words(part))
                continue
            if self.tokeniser.name == "icu":
                part = self.tokeniser.fold(part).strip(_ONLY_INSIDE_WORDS)
            if not (word := self.tokeniser.fold(part)):
                raise PolysemeError(f"{_released(piece)} can match no word.")
            patterns.append(_pattern(word))
        if ANYTHING in patterns:
            raise PolysemeError(f"In {_released(piece)}, a sign parts the * off. For any word, write + alone.")
        return patterns

    def _given_pattern(self, given: GivenTokens, text: str, is_lemma: bool) -> Pattern | None:
        """The text as one token or lemma of a tagged file, if it is one. Those may have signs, as "e-mail" has."""
        word = self.tokeniser.fold(text)
        if word and " " not in word and is_whole_word(text, self.tokeniser) and given.has(_pattern(word), is_lemma):
            return _pattern(word)
        return None


def _has_wildcards(text: str) -> bool:
    return _STAR in text or _QUESTION_MARK in text


def _pattern(text: str) -> Pattern:
    """The pattern for a text whose wildcards are held as letters."""
    pattern = re.sub(f"{_STAR}+", _STAR, Pattern.exactly(text).text)
    if pattern.count(_STAR) > MAX_STARS:
        raise PolysemeError(f"A word has at most {MAX_STARS} stars.")
    return Pattern(pattern.translate(_LETTERS_AS_WILDCARDS))


def _is_optional(step: QueryStep) -> bool:
    return step == ONE_WORD_OR_NONE


def _piece_around(text: str, place: int) -> str:
    return text[:place].rpartition(" ")[2] + text[place:].partition(" ")[0]


def _released(text: str) -> str:
    return text.translate(_RELEASED)


def _check_signs(piece: str, tokeniser: Tokeniser, *, opens: bool, closes: bool, shown: str) -> None:
    """Refuses signs that no word keeps in a `piece` with no space, which may open or close its phrase."""
    tokens = tokeniser.tokens(piece)
    edges = [0, *(edge for token in tokens for edge in token[1:]), len(piece)]
    gaps = [_visible(piece[start:end]) for start, end in list(pairwise(edges))[::2]]
    signs = ["".join(sign for sign in gap if not _is(_QUOTATION_MARK, sign)) for gap in gaps]
    if tokens and signs[-1] == ".":
        signs[-1] = ""  # It ends an abbreviation.
    for place, (gap, own) in enumerate(zip(gaps, signs, strict=True)):
        is_outer = (place == 0 and (opens or tokens)) or (place == len(tokens) and closes)
        if (own and is_outer) or not all(_is(_PUNCTUATION, sign) for sign in own):
            raise _not_searched(gap, shown, tokens)
    if not all(is_whole_word(piece[start:end], tokeniser) for _, start, end in tokens):
        raise _not_searched("'", shown, tokens)


def _not_searched(signs: str, shown: str, tokens: list[Token]) -> PolysemeError:
    place = "" if signs == shown else f" in “{shown:.{_MOST_QUOTED}}”"
    cause = f"“{signs:.{_MOST_QUOTED}}”{place} is no part of a word, and only words are searched."
    words = " ".join(token.word for token in tokens)
    has_wildcards = "*" in shown or "?" in shown
    return PolysemeError(encodable(f"{cause} Search for {words}." if words and not has_wildcards else cause))


def _visible(text: str) -> str:
    return "".join(sign for sign in text if unicodedata.category(sign) != "Cf")


def _is(kind: re.Pattern[str], sign: str) -> bool:
    return unicodedata.category(sign)[0] == "P" and bool(kind.search(unicodedata.name(sign)))
