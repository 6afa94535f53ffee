"""How does a word's vector move from sentence to sentence?"""

from functools import partial
from typing import Any

import streamlit as st

from polyseme.analysis.method import birae_path
from polyseme.analysis.overview import overview
from polyseme.analysis.starters import phrases_as_path, starting_path, starting_word
from polyseme.contents import Contents
from polyseme.model import Model
from polyseme.senses.inventory import SURE
from polyseme.senses.sense import Sense
from polyseme.text.context import Context
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.birae import describe_birae, sentences_title, show_path, show_steps, usable_lines
from polyseme_dashboard.components.choosing import word_from_url, word_search
from polyseme_dashboard.components.display import show_figure, side_by_side
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import escape, word_links
from polyseme_dashboard.figures.birae import curve_figure, sense_bars
from polyseme_pipelines.export.figures.birae import draw_curve, draw_sense_bars
from polyseme_pipelines.export.looks import percent, shortened

# The text stands in the URL, and servers refuse a long one.
MAX_CHARACTERS = 6000


def show_reading(model: Contents, reading: birae_path.Reading, context: Context, method: str) -> None:
    st.markdown(word_links(reading.neighbours))
    senses = model.senses(context.word)
    draw = partial(draw_sense_bars, senses, reading.scores)
    title = sentences_title(model, f"{context.word}, read by {method}", [f"“{context.text}”"])
    show_figure(sense_bars(senses, reading.scores), "Cosine with each sense.", title, draw)


def show_both_methods(model: Contents, senses: list[Sense], lines: list[tuple[str, Context]]) -> None:
    st.subheader("Both methods on one sentence", anchor=False)
    labels = {number: f"{number}. {shortened(line, 110)}" for number, (line, _) in enumerate(lines, 1)}
    step = url.choice("Sentence", "step", labels, 1, label_visibility="collapsed")
    context = lines[step - 1][1]
    topics, recursive = st.columns(2, border=True)
    with topics:
        st.markdown("**Topic spaces**", help="The first method: a vector for each topic, weighted by the sentence's.")
        if has_spaces("This method"):
            show_reading(model, birae_path.read_by_topics(model, context), context, "topic spaces")
    with recursive:
        st.markdown("**Bi-RAE**", help="This sentence alone, with nothing carried over from the others.")
        show_reading(model, birae_path.read_by_birae(model, context), context, "Bi-RAE")
    if len(senses) > 1 and (model.by == "topics" or model.senses_part.encoder().is_at_hand):
        probabilities = Model(model).disambiguate(context.word, context.text)
        best = f"**{escape(senses[probabilities.argmax()].label)}**, at {percent(probabilities.max())}"
        verdict = f"is {best}" if probabilities.max() >= SURE else f"is unsure; the likeliest is {best}"
        st.markdown(f"This use's sense {verdict}.")


def show_word(model: Contents, word: str, picture: Any, inputs: Any) -> None:
    senses = model.senses(word)
    with inputs:
        label, sentences = f"Sentences with “{escape(word)}”, one a line", starting_path(model, word)
        usual = "\n".join(sentences or phrases_as_path(model, word))
        text = url.text(label, "sentences", usual, area=True, max_chars=MAX_CHARACTERS, height=280, resets=["step"])
        if text == usual and not sentences:
            st.caption("This model keeps no sentence with the word, so each line is made from one of its senses.")
        lines = usable_lines(model, word, text)
    if not lines:
        picture.info(f"Type a sentence with “{escape(word)}” in it to see its vector move.")
        return
    with picture:
        steps, nearest = show_path(model, word, lines)
    st.subheader("What moved it", anchor=False)
    show_steps(model, lines, steps, nearest)
    show_both_methods(model, senses, lines)


def show_training(model: Contents) -> None:
    losses, words, words_seen, guesses = birae_path.training(model)
    st.subheader("Training", anchor=False)
    task = "guesses a hidden word from its contexts" if guesses else "rebuilds a sentence from its code"
    caption = f"The lower the loss, the better the network {task}. Its text had {words:,} words."
    draw = partial(draw_curve, losses, words_seen)
    show_figure(curve_figure(losses, words_seen), caption, "Bi-RAE's loss in training", draw)


model = visitor.model()
st.title("How does a word move from sentence to sentence?", anchor=False)
st.markdown(describe_birae(model))
if not overview(model).has_birae:
    st.info("This model has no Bi-RAE weights. Train them on its text, then reload this page:")
    st.code("polyseme birae INPUT... --model DIR", language="bash")
    st.stop()
picture, inputs = side_by_side("path", (3, 2))
with inputs:
    word_search("birae", "Follow another word")
with picture:
    word = word_from_url(starting_word(model), "birae")
if word and birae_path.can_follow(model, word):
    show_word(model, word, picture, inputs)
elif word:
    picture.info(f"“{escape(word)}” is not a word of the text that this model's Bi-RAE was trained on.")
show_training(model)
