"""Every kind of query finds in the corpus part what a naive scan of the files' tokens finds."""

import random
from collections import Counter
from copy import copy
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keeping import TOKENISER, kept
from polyseme.corpus import asking
from polyseme.corpus.asking import query_of
from polyseme.corpus.facets import facet_of
from polyseme.corpus.new_text import NewText
from polyseme.errors import PolysemeError
from polyseme.text.tokenised import tokenise
from polyseme.text.tokeniser import Tokeniser
from polyseme.text.vocabulary import Vocabulary
from polyseme_pipelines.build import frames
from polyseme_pipelines.build.reading import Files
from polyseme_pipelines.reading import ReadOptions

AWKWARD = Path(__file__).parents[1] / "reading" / "awkward"
# Form, lemma and tag. One has no lemma, and one no tag.
WORDS = [
    *[("left", "leave", "VERB"), ("left", "left", "ADJ"), ("left", "_", "X"), ("leaves", "leave", "VERB")],
    *[("leaves", "leaf", "NOUN"), ("leaf", "leaf", "_"), ("off", "off", "ADP"), ("été", "être", "VERB")],
    *[("été", "été", "NOUN"), ("𐐷𐐷", "𐐷", "NUM"), ("c++", "c++", "NOUN"), ("a_b", "a_b", "X")],
]
VOCABULARY = Vocabulary(["left"], np.ones(1), TOKENISER)


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    start: int
    end: int


def conll_u(sentences):
    """Of sentences, each a list of words."""
    rows = ([[str(place), *word, *"______"] for place, word in enumerate(words, 1)] for words in sentences)
    return "".join("".join("\t".join(row) + "\n" for row in sentence) + "\n" for sentence in rows)


def keep(file, text):
    file.write_text(text, encoding="utf-8")
    return kept(Files([file], ReadOptions()))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The corpus part, each document's text, and each sentence as its document's number and its tokens."""
    draw = random.Random(0)
    documents = [[draw.choices(WORDS, k=draw.randint(1, 9)) for _ in range(6)] for _ in range(8)]
    text = "".join(
        f"# newdoc id = {number}\n" + conll_u([[*words, ("!", "!", "PUNCT")] for words in sentences])
        for number, sentences in enumerate(documents)
    )
    corpus = keep(tmp_path_factory.mktemp("tagged") / "a.conllu", text)
    texts = [corpus.characters(*corpus.document_starts[number : number + 2]) for number in range(len(documents))]
    found = []
    for number, sentences in enumerate(documents):
        end = 0
        for words in sentences:
            found.append((number, tokens := []))
            for form, lemma, tag in words:
                start = texts[number].index(form, end)
                tokens.append(Token(form, lemma, tag, start, end := start + len(form)))
    return corpus, texts, found


def fits(step, token, annotated):
    """A step is a gap, or has a word's pattern, whether that is for the lemma, and a tag's pattern."""
    if step == "+":
        return True
    pattern, is_lemma, tag = step
    if tag and (token.tag == "_" or not fnmatchcase(token.tag, tag)):
        return False
    if not is_lemma:
        return fnmatchcase(token.form, pattern or "*")
    lemmas = {lemma for form, lemma, _ in WORDS if form == token.form} - {"_"}
    return any(fnmatchcase(one, pattern) for one in ({token.lemma} if annotated and token.lemma != "_" else lemmas))


def lengths(run, tokens, annotated):
    """Tries the run with and without each gap that may be empty."""
    ways = (sum(way, ()) for way in product(*([(), ("+",)] if step == "*" else [(step,)] for step in run)))
    return {
        len(way)
        for way in ways
        if len(way) <= len(tokens) and all(fits(*pair, annotated) for pair in zip(way, tokens, strict=False))
    }


def naive(sentences, runs, excluded, annotated=True):
    for document, tokens in sentences:
        for rest in (tokens[place:] for place in range(len(tokens))):
            length = max(min(lengths(run, rest, annotated), default=0) for run in runs)
            if length and not any(length in lengths(run, rest, annotated) for run in excluded):
                yield document, rest[:length]


def typed(runs, excluded):
    def of_step(step):
        if step in ("+", "*"):
            return step
        pattern, is_lemma, tag = step
        return (f"{{{pattern}}}" if is_lemma else pattern) + f"_{tag}" * bool(tag)

    return " -".join(
        ["|".join(" ".join(map(of_step, run)) for run in runs), *(" ".join(map(of_step, one)) for one in excluded)]
    )


def queries(tags):
    forms = st.sampled_from([*sorted({form for form, _, _ in WORDS}), "absent", "lea*", "*f", "?t?", "*e*f*", "??"])
    lemmas = st.sampled_from(["leave", "leaf", "left", "être", "c++", "absent", "lea*"])
    word = st.tuples(forms, st.just(False), tags) | st.tuples(lemmas, st.just(True), tags)
    word |= st.tuples(st.just(""), st.just(False), tags).filter(lambda step: step[2])
    later = st.tuples(st.lists(st.sampled_from("+*"), max_size=2), word).map(lambda pair: [*pair[0], pair[1]])
    edge = st.sampled_from([[], [], [], ["+"]])
    run = st.tuples(edge, word, st.lists(later, max_size=2), edge).map(
        lambda parts: [*parts[0], parts[1], *(step for steps in parts[2] for step in steps), *parts[3]]
    )
    # A plain form that the query could not find is refused as a mistake.
    wild = run.filter(lambda steps: any(step in ("+", "*") or step[1] or step[2] or "*" in step[0] for step in steps))
    return st.tuples(st.lists(run, min_size=1, max_size=3), st.lists(wild, max_size=1))


@settings(max_examples=250)
@given(queries(st.sampled_from(["", "", "VERB", "N*", "?", "AD?"])))
def test_in_a_tagged_corpus(written, query):
    corpus, _, sentences = written
    parsed = query_of(typed(*query), VOCABULARY, corpus)
    uses, expected = corpus.find(parsed), list(naive(sentences, *query))
    assert query_of(parsed.name, VOCABULARY, corpus) == parsed
    assert [line[:3] for line in corpus.lines(uses)] == [(n, own[0].start, own[-1].end) for n, own in expected]
    for name in ("form", "lemma", "tag"):
        values = [" ".join(getattr(token, name) for token in own) for _, own in expected]
        assert facet_of(corpus, uses, name).of_each_use().tolist() == values
        assert facet_of(corpus, uses, name).counts() == Counter(values)
    assert {own[0].form for _, own in expected if len(own) == 1} <= set(parsed.single_words)


@settings(max_examples=60)
@given(queries(st.just("")))
def test_in_new_text_a_lemma_is_any_of_its_forms(written, query):
    corpus, texts, sentences = written
    text = NewText(texts, TOKENISER)
    lines = text.lines(text.find(query_of(typed(*query), VOCABULARY, corpus)))
    expected = naive(sentences, *query, annotated=False)
    assert [line[:3] for line in lines] == [(n, own[0].start, own[-1].end) for n, own in expected]


def test_a_token_takes_one_byte_for_its_lemma_and_tag(written):
    corpus, *_ = written
    assert corpus.analyses.choices.nbytes == len(corpus.tokens)


def test_a_word_with_hundreds_of_tags_takes_two(tmp_path):
    corpus = keep(tmp_path / "a.conllu", conll_u([[("und", "und", f"T{number}") for number in range(300)]]))
    assert corpus.analyses.choices.nbytes == 2 * 300
    assert corpus.find(query_of("und_T299", VOCABULARY, corpus)).places.tolist() == [299]


def test_tokens_with_signs_and_files_with_no_tags(tmp_path):
    words = [("E-mails", "e-mail", "NOUN"), ("Schloß", "Schloß", "NOUN"), ("schloß", "schließen", "VERB")]
    (tmp_path / "a.conllu").write_text(conll_u([[*words, ("Haustür", "Haus#tür", "NOUN")]]), encoding="utf-8")
    (tmp_path / "b.txt").write_text("Ein Satz ohne Tags. " * 10 + "Er schloß.", encoding="utf-8")
    (tmp_path / "c.txt").write_text("Noch ein Satz. " * 20, encoding="utf-8")
    corpus = kept(Files(sorted(tmp_path.iterdir()), ReadOptions()))
    for query, found in {
        "{e-mail}_N*": ["E-mails"],
        "*-mails": ["E-mails"],
        "mails": [],
        "{schloß}_NOUN": ["Schloß"],
        "schloß_V*": ["schloß"],
        "{schließen}": ["schloß", "schloß"],
        "{haustür}": ["Haustür"],
    }.items():
        assert [line.word for line in corpus.lines(corpus.find(query_of(query, VOCABULARY, corpus)))] == found


def found_by(query, corpus):
    return [line.word for line in corpus.lines(corpus.find(query_of(query, VOCABULARY, corpus)))]


def test_a_chinese_treebank_has_its_own_tokens():
    corpus = kept(Files([AWKWARD / "tags-chinese.conllu"], ReadOptions()))
    counts = {
        query: len(found_by(query, corpus)) for query in ("{個}", "個_NOUN", "{是}", "_NUM 個", "一個", "一個老師")
    }
    assert counts == {"{個}": 3, "個_NOUN": 3, "{是}": 1, "_NUM 個": 2, "一個": 1, "一個老師": 1}


def test_the_words_of_a_contraction_are_tokens_and_the_whole_is_still_found(tmp_path):
    contractions = {
        "Don't": [("Do", "do"), ("n't", "not")],
        "nation's": [("nation", "nation"), ("'s", "'s")],
        "وللكتاب": [("و", "وَ"), ("ل", "لِ"), ("الكتاب", "كِتَاب")],
        "güzeldi": [("güzel", "güzel"), ("di", "i")],
        "du": [("de", "de"), ("le", "le")],
    }
    text = conll_u([[(word, word, "X") for word in ("the", "rapist", "New York", "#bank")]])
    for written, words in contractions.items():
        text += "\t".join([f"1-{len(words)}", written, *"________"]) + "\n" + conll_u([[(*one, "X") for one in words]])
    corpus = keep(tmp_path / "a.conllu", text)
    expected = {written: [written] for written in contractions}
    expected |= {"{not}": ["n't"], "{'s}": ["'s"], "{كتاب}": ["لكتاب"], "{i}": ["di"], "{de}": ["du"], "therapist": []}
    expected |= {"{new york}": ["New York"], "#bank": ["#bank"], "bank": []}
    assert {query: found_by(query, corpus) for query in expected} == expected


def test_an_old_model_cuts_a_tagged_file_as_it_did():
    assert tokenise(["E-mails"], Tokeniser(version=3), np.array([[0, 7]])).words == ["e", "mails"]


SIGNED = [
    "bank",
    "#bank",
    "@bank",
    "$5",
    "5",
    "5%",
    "fire",
    "🔥",
    "nation",
    "nation's",
    "l'eau",
    "eau",
    "_very_",
    "very",
]
SIGNED += ["c++", "c", "&", "at&t", ".net", "net", "bank:d", "d", "don't", "www.bank.org", "§", "bank!", "-5"]


def test_a_query_finds_what_was_typed_or_is_refused():
    draw = random.Random(0)
    texts = [" ".join(draw.choices(SIGNED, k=12)) for _ in range(60)]
    corpus, answered = kept(frames.FrameSource.of(texts, ReadOptions())), set()
    vocabulary = Vocabulary(["bank", "fire", "nation", "eau", "very"], np.ones(5), TOKENISER)
    for _ in range(600):
        typed = " ".join(words := draw.choices(SIGNED, k=draw.randint(1, 3)))
        try:
            lines = list(corpus.lines(corpus.find(query_of(typed, vocabulary, corpus))))
        except PolysemeError:
            continue
        answered.update(words)
        # A minus leaves out a form.
        if " -" not in typed:
            assert all(word in line.word for line in lines for word in words), typed
            assert {line.document for line in lines} >= {
                n for n, one in enumerate(texts) if f" {typed} " in f" {one} "
            }, typed
    assert answered - {"-5"} == {
        "bank",
        "5",
        "fire",
        "nation",
        "eau",
        "very",
        "c++",
        "c",
        "at&t",
        "net",
        "bank:d",
        "d",
        "don't",
    }


@pytest.mark.parametrize("query", ["#bank", r"\#bank", "@bank", "fire 🔥"])
def test_a_sign_that_is_not_searched_is_named(query):
    with pytest.raises(PolysemeError, match=r"“[#@🔥]”.* is no part of a word"):
        found_by(query, kept(Files([AWKWARD / "query-hashtags.txt"], ReadOptions())))


def test_with_tags_and_no_lemmas_the_dictionary_gives_the_forms(tmp_path):
    text = "The/at banks/nns stood/vbd on/in the/at river/nn bank/nn ./.\nThey/ppss bank/vb its/pp$ rate/nn ./.\n"
    corpus = keep(tmp_path / "a.txt", text)
    for query, found in {"{bank}_N*": ["banks", "bank"], "{stand}": ["stood"], "_pp$ rate": ["its rate"]}.items():
        assert [line.word for line in corpus.lines(corpus.find(query_of(query, VOCABULARY, corpus, "en")))] == found


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("left_Q*", "No word of this corpus has the tag Q.*commonest tags are .*VERB"),
        ("{leaves}", r"Write \{leaf\} or \{leave\}"),
        ("lea* -off", "“off” is not one"),
        ("*e*", "matches 3 different words.*limits are 2 words"),
        ("_VERB", "limits are 2 words"),
    ],
)
def test_a_query_that_cannot_be_meant_gets_a_message(written, monkeypatch, query, message):
    monkeypatch.setattr(asking, "MAX_MATCHED_WORDS", 2)
    with pytest.raises(PolysemeError, match=message):
        query_of(query, VOCABULARY, copy(written[0]))


def test_a_wide_pattern_is_allowed_beside_a_narrow_word(written, monkeypatch):
    monkeypatch.setattr(asking, "MAX_MATCHED_USES", 5)
    with pytest.raises(PolysemeError, match="5 uses"):
        query_of("*e*", VOCABULARY, copy(written[0]))
    assert written[0].find(query_of("*e* off", VOCABULARY, written[0])).size


def test_a_tag_needs_text_that_has_tags(written):
    with pytest.raises(PolysemeError, match="has none"):
        query_of("left_V*", VOCABULARY, kept(frames.FrameSource.of(["We left."], ReadOptions())))
    with pytest.raises(PolysemeError, match="has none"):
        NewText(["We left."], TOKENISER).find(query_of("left_V*", VOCABULARY, written[0]))
