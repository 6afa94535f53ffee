"""Which sense does this sentence show?"""

import html
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from polyseme.analysis.context.explanation import Explanation, Influence, Suggestion, explain, suggestion_for
from polyseme.analysis.context.sentence_pair import clearly_ambiguous, form_in, unknown_shared_words, words_to_ask_about
from polyseme.analysis.overview import overview
from polyseme.analysis.starters import starting_sentences, starting_word
from polyseme.analysis.word.queries import known_form
from polyseme.contents import Contents
from polyseme.model import Model
from polyseme.senses.dictionary.folding import folded
from polyseme.senses.inventory import SURE
from polyseme.senses.sense import Sense
from polyseme.similarity.metrics import Metric
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.choosing import show_unknown, word_from_url
from polyseme_dashboard.components.display import dot, length_bar, show_html, show_table, side_by_side
from polyseme_dashboard.components.encoder import able_to_tag
from polyseme_dashboard.components.masthead import has_spaces, note_saved_alignment
from polyseme_dashboard.components.text import escape, html_words, page_url, word_link
from polyseme_dashboard.components.word.cards import definition_html
from polyseme_pipelines.export.looks import colour_of, percent
from polyseme_pipelines.export.title import Title, alignment_note

MAX_CHARACTERS = 1000
# The parameters of the URL.
WORDS, SENTENCES = ("word", "word2"), {"sentence": "A sentence", "sentence2": "Another, to compare"}
METRICS: list[tuple[str, Metric, int, str]] = [
    ("Polyseme's default", "default", 0, "The words' vectors, moved by each sentence's topics and words"),
    ("AvgSimC", "avgsimc", 0, "All their topic vectors, weighted by each sentence's topics"),
    ("MaxSimC", "maxsimc", 0, "Their vectors in each sentence's likeliest topic"),
    ("AvgSimC, smoothed", "avgsimc", 2, "As AvgSimC, over a mixture of two components"),
    ("MaxSimC, smoothed", "maxsimc", 2, "As MaxSimC, over a mixture of two components"),
    ("Bi-RAE", "birae", 0, "The network's vectors for the two occurrences: see How it works"),
    ("Global space", "global", 0, "One vector a word, whatever the sentence"),
]
_DECIDING_WORDS, _WORTH_DEFINING = 4, 0.05
# A word is marked when it has this much of the strongest one's influence, and moves the log-odds by this much.
_NOTABLE_SHARE = 0.25
_NOTABLE_STRENGTH = 0.3


def show_reading(model: Contents, word: str, sentence: str, link: Callable[[str], str]) -> None:
    """Shows which sense the word has in the sentence. `link` gives the address that asks about another word."""
    senses, explanation = model.senses(word), explain(model, word, sentence)
    suggestion = suggestion_for(model, word, sentence) if sentence else None
    if sentence:
        show_sentence(model, sentence, explanation, link)
    too_few_uses = False
    if not sentence:
        st.markdown(f"With no sentence, the senses of {word_link(word)} have their usual shares.")
    elif explanation.fits_no_sense:
        st.markdown(_no_sense(word, senses, suggestion))
    elif too_few_uses := senses[0].too_few_uses:
        st.markdown(f"This model has too few uses of {word_link(word)} to tell its senses apart.")
    elif len(senses) == 1:
        st.markdown(f"This model knows one sense of {word_link(word)}.")
    elif max(explanation.probabilities[fold.places].sum() for fold in folded(senses)) < SURE:
        st.markdown(f"**Unsure:** no sense of {word_link(word)} reaches {SURE:.0%} here.")
    else:
        st.markdown(f"Senses of {word_link(word)}:")
    if not too_few_uses:
        show_probabilities(senses, explanation)
    if suggestion and suggestion.sense is None and not explanation.fits_no_sense:
        st.caption(f"For this sentence alone, the dictionary's nearest definition is *{escape(suggestion.gloss)}*.")


def _no_sense(word: str, senses: list[Sense], suggestion: Suggestion | None) -> str:
    said = f"**No sense:** this use is unlike the lines of {word_link(word)} that the model knows."
    if not suggestion:
        return said
    said += f" The dictionary's nearest definition is *{escape(suggestion.gloss)}*"
    if suggestion.sense is None:
        return f"{said}. The corpus has no such lines, or too few to make a sense."
    return f"{said}, which is that of **{escape(senses[suggestion.sense].label)}**."


def show_sentence(model: Contents, sentence: str, explanation: Explanation, link: Callable[[str], str]) -> None:
    """Shows the sentence shaded by influence, with each known word as a link to `link(word)`."""
    notable = _notable(explanation)
    pieces, done = [], 0
    ambiguous = clearly_ambiguous(model, [influence.token.word for influence in explanation.influences])
    for place, influence in enumerate(explanation.influences):
        token = influence.token
        piece = html.escape(sentence[token.start : token.end])
        if place in explanation.positions:
            piece = f'<span class="ps-chosen">{piece}</span>'
        elif known_form(model, token.word):
            kind = "ps-ambiguous" if token.word in ambiguous else ""
            piece = f'<a class="{kind}" href="{html.escape(link(token.word))}">{piece}</a>'
        if influence in notable:
            depth = 15 + 40 * influence.strength / notable[0].strength
            piece = f'<mark style="--colour:{colour_of(influence.sense)};--depth:{depth:.0f}%">{piece}</mark>'
        pieces += [html.escape(sentence[done : token.start]), piece]
        done = token.end
    show_html(f'<div dir="auto">{"".join(pieces)}{html.escape(sentence[done:])}</div>', "ps-sentence")


def show_probabilities(senses: Sequence[Sense], explanation: Explanation) -> None:
    """A row for each meaning, with its subsenses' probabilities added up."""
    rows, notable = [], _notable(explanation)
    for fold in folded(senses):
        lead, colour = fold.senses[0], colour_of(fold.places[0])
        probability = explanation.probabilities[fold.places].sum()
        words = list(dict.fromkeys(influence.token.word for influence in notable if influence.sense in fold.places))
        reasons = f"<small>Words that point to it: {html_words(words[:_DECIDING_WORDS])}</small>" if words else ""
        weight = "b" if probability >= SURE else "span"
        bar = length_bar(*((colour_of(place), explanation.probabilities[place]) for place in fold.places))
        rows.append(
            f"<li><header><{weight}>{dot(colour)}{html.escape(lead.label)}</{weight}>"
            f"<span>{html.escape(percent(probability))}</span></header>"
            f"{definition_html(lead) if probability >= _WORTH_DEFINING else ''}{bar}{reasons}</li>"
        )
    show_html(f"<ul>{''.join(rows)}</ul>", "ps-odds")


def _notable(explanation: Explanation) -> list[Influence]:
    """The influences that are worth marking, the strongest first."""
    ranked = sorted(explanation.influences, key=lambda influence: -influence.strength)
    return [one for one in ranked if one.strength >= max(_NOTABLE_SHARE * ranked[0].strength, _NOTABLE_STRENGTH)]


def show_similarities(model: Contents, words: list[str], sentences: list[str]) -> None:
    st.header("How alike are the two uses?", anchor=False)
    if not all(word in model.vocabulary for word in words):
        st.info("Similarity needs single words of the vocabulary.")
        return
    facts = overview(model)
    available = {"birae": facts.has_birae, "avgsimc": bool(facts.spaces), "maxsimc": bool(facts.spaces)}
    similarity = partial(Model(model).similarity, words[0], words[1], sentences[0], sentences[1])
    rows = [
        (name, compares, similarity(metric=metric, components=components))
        for name, metric, components, compares in METRICS
        if available.get(metric, True)
    ]
    caption = f"From −1 to 1, for “{escape(words[0])}” in the first sentence and “{escape(words[1])}” in the second."
    title = Title(
        f"Similarity of {words[0]} and {words[1]}", (*(f"“{text}”" for text in sentences), alignment_note(model))
    )
    show_table(pd.DataFrame(rows, columns=["Metric", "What it compares", "Similarity"]), title, caption=caption)
    has_spaces("AvgSimC, like MaxSimC,")


def asking_about(sentences: list[str], words: list[str | None], word: str) -> str:
    """A link that asks about the word in each sentence that has it. Another sentence keeps its present word."""
    asked = [form_in(model, word, text) or own for text, own in zip(sentences, words, strict=True)]
    return page_url(
        "context", **dict(zip((*WORDS, *SENTENCES), (*(one or "" for one in asked), *sentences), strict=True))
    )


def respelt(sentences: list[str], wrong: str, right: str) -> str:
    """A link to the same sentences with one word put right."""
    changes = {}
    for key, text in zip(SENTENCES, sentences, strict=True):
        for token in reversed(model.tokeniser.tokens(text)):
            text = text[: token.start] + right + text[token.end :] if token.word == wrong else text
        changes[key] = text
    return url.with_changes(changes | dict.fromkeys(WORDS))


heading, naming = st.columns((3, 2), vertical_alignment="center")
heading.title("Which sense is meant?", anchor=False)
heading.markdown("Type a sentence, then click any of its words to ask about that one.")
model = able_to_tag(visitor.model())
with naming:
    url.text("Word to ask about", "word", placeholder="The one that both sentences share", resets=["word2"])
    named = [word_from_url("", "context", key) if url.get(key) else None for key in WORDS]
usual = named[0] or starting_word(model)
unknown_place = st.container()
columns, sentences = side_by_side("sentences"), []
for column, (key, label), example in zip(columns, SENTENCES.items(), starting_sentences(model, usual), strict=True):
    with column:
        hint = f"Write one with “{usual}” in it, and press Enter"
        sentences.append(url.text(label, key, example, max_chars=MAX_CHARACTERS, placeholder=hint).strip())

with unknown_place:
    for unknown in unknown_shared_words(model, sentences)[:3]:
        show_unknown(unknown, partial(respelt, sentences, unknown))

# The examples were chosen for their word, whatever else they share.
wanted = [named[0] or (None if any(map(url.get, SENTENCES)) else usual), named[1]]
words = words_to_ask_about(model, sentences, wanted)
if not sentences[0]:
    words[0] = named[0] or (None if sentences[1] else usual)
elif named[0] and not form_in(model, named[0], sentences[0]):
    columns[0].caption(f"This sentence lacks “{escape(named[0])}”.")
for column, word, sentence in zip(columns, words, sentences, strict=True):
    with column:
        if word:
            show_reading(model, word, sentence, partial(asking_about, sentences, words))
        elif sentence:
            st.info("None of this sentence's words is in this model.")
st.caption(
    "A word is shaded in the colour of the sense that it points to. Dotted words have clear senses of their own.",
    help="The sentence is read many times, with words left out at random. The more a word adds to a sense's odds, "
    "the deeper its shade.",
)
if model.method.follows_alignment:
    note_saved_alignment("Which words are dotted")
if all(sentences) and words[0] and words[1]:
    show_similarities(model, [words[0], words[1]], sentences)
