"""Which sense does this sentence show?"""

from functools import partial

import pandas as pd
import streamlit as st

from polyseme.analysis.explanation import explain
from polyseme.analysis.polysemous import most_polysemous
from polyseme.model import Metric, Model
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import show_table, side_by_side
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.sentences import show_probabilities, show_sentence
from polyseme_dashboard.components.text import escape, page_url, word_link
from polyseme_dashboard.components.url import word_from_url
from polyseme_dashboard.starters import starting_sentences, starting_word

MAX_CHARACTERS = 1000
METRICS: list[tuple[str, Metric, int, str]] = [
    ("Polyseme's default", "default", 0, "The words' vectors, moved by each sentence's topics and words"),
    ("AvgSimC", "avgsimc", 0, "All their topic vectors, weighted by each sentence's topics"),
    ("MaxSimC", "maxsimc", 0, "Their vectors in each sentence's likeliest topic"),
    ("AvgSimC, smoothed", "avgsimc", 2, "As AvgSimC, over a mixture of two components"),
    ("MaxSimC, smoothed", "maxsimc", 2, "As MaxSimC, over a mixture of two components"),
    ("Bi-RAE", "birae", 0, "The auto-encoder's codes for the two occurrences"),
    ("Global space", "global", 0, "One vector a word, whatever the sentence"),
]


def pick_word(model: Model, wanted: str, sentence: str) -> str:
    """A sentence that lacks the wanted word is taken to be about its own most polysemous one."""
    words = model.tokeniser.words(sentence)
    return wanted if wanted in words else most_polysemous(model, words) or wanted


def show_reading(model: Model, word: str, sentence: str, key: str, view: dict[str, str]) -> None:
    """`view` is all that the URL holds, of which a click on a word changes `key`."""
    senses, explanation = model.senses(word), explain(model, word, sentence)
    if sentence:
        show_sentence(model, sentence, word, explanation, lambda other: page_url("context", **view | {key: other}))
    if not sentence:
        st.markdown(f"With no sentence, the senses of {word_link(word)} have their usual shares.")
    elif not model.context(word, sentence).positions:
        st.markdown(f"The sentence lacks {word_link(word)}, so all of it is taken as that word's context.")
    elif len(senses) == 1:
        st.markdown(f"This model knows one sense of {word_link(word)}.")
    else:
        st.markdown(f"Senses of {word_link(word)}:")
    show_probabilities(senses, explanation)


def show_similarities(model: Model, words: list[str], sentences: list[str]) -> None:
    st.header("How alike are the two uses?", anchor=False)
    similarity = partial(model.similarity, words[0], words[1], sentences[0], sentences[1])
    rows = [
        (name, compares, similarity(metric=metric, components=components))
        for name, metric, components, compares in METRICS
        if metric != "birae" or "birae" in model.parts
    ]
    caption = f"From −1 to 1, for “{escape(words[0])}” in the first sentence and “{escape(words[1])}” in the second."
    show_table(pd.DataFrame(rows, columns=["Metric", "What it compares", "Similarity"]), "similarity", caption=caption)


model = visitor.model()
st.title("Which sense is meant?", anchor=False)
st.markdown("Type a sentence, then click any of its words to ask about that one.")
wanted = word_from_url(starting_word(model), "context") or starting_word(model)
columns, sentences = side_by_side("sentences"), []
for column, label, key, example in zip(
    columns,
    ("A sentence", "Another, to compare"),
    ("sentence", "sentence2"),
    starting_sentences(model, wanted),
    strict=True,
):
    typed = column.text_input(
        label,
        example[:MAX_CHARACTERS],
        max_chars=MAX_CHARACTERS,
        key=key,
        bind="query-params",
        placeholder=f"Write one with “{escape(wanted)}” in it, and press Enter",
    )
    sentences.append(typed.strip())

words = [pick_word(model, wanted, sentences[0])]
words.append(pick_word(model, word_from_url(words[0], "context", "word2") or words[0], sentences[1]))
view = {"word": words[0], "word2": words[1], "sentence": sentences[0], "sentence2": sentences[1]}
with columns[0]:
    show_reading(model, words[0], sentences[0], "word", view)
if sentences[1]:
    with columns[1]:
        show_reading(model, words[1], sentences[1], "word2", view)
st.caption(
    "A word is shaded in the colour of the sense that it points to. Dotted words have clear senses of their own.",
    help="Each word is left out in turn. The more a sense's odds fall without it, the deeper its shade.",
)
note_saved_alignment("Which words are dotted")
if all(sentences):
    show_similarities(model, words, sentences)
