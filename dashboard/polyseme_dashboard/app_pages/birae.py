"""How does a word's vector move from sentence to sentence?"""

import html
from itertools import chain, zip_longest

import streamlit as st

from polyseme.analysis.birae_path import MAX_SENTENCES, Step, follow, obstacle, project, sense_cosines
from polyseme.analysis.usage_examples import file_examples
from polyseme.encoders.birae.encoder import PART, BiRae
from polyseme.model import Model
from polyseme.senses.sense import Sense
from polyseme.text.context import Context
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import dot, show_figure, show_html
from polyseme_dashboard.components.search import show_unknown, word_search
from polyseme_dashboard.components.text import escape, html_words, word_links
from polyseme_dashboard.figures.birae import curve_figure, path_figure, sense_bars
from polyseme_dashboard.figures.style import sense_colour, shortened, translucent
from polyseme_dashboard.starters import DEMO_SENTENCES, starting_word

MAX_CHARACTERS = 100_000
EXAMPLES = 6
MORE_DEMO_SENTENCES = {
    "java": (
        "Dutch ships sailed from Java to the spice islands in the east.",
        "She wrote the server in Java and the scripts in Python.",
    )
}
EVOLVED = (
    "Bi-RAE reads the words to the left and to the right of a word, and gives the word a vector for that sentence. "
    "The next sentence starts from it, so the vector evolves."
)


def starting_text(model: Model, word: str) -> str:
    """The model's examples, a sense at a time; or where it keeps none, the sentences written for the demo."""
    by_sense = [usage.examples for usage in file_examples(model, word)]
    examples = [example.sentence for own in by_sense for example in own[: max(1, EXAMPLES // len(by_sense))]]
    written = zip_longest(DEMO_SENTENCES.get(word, ()), MORE_DEMO_SENTENCES.get(word, ()))
    return "\n".join(examples or filter(None, chain(*written)))


def usable_lines(model: Model, encoder: BiRae, word: str, text: str) -> list[tuple[str, Context]]:
    """Says which lines are left out, and why."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > MAX_SENTENCES:
        st.warning(f"Only the first {MAX_SENTENCES} of these {len(lines):,} sentences are followed.")
    usable, reasons = [], []
    for number, line in lines[:MAX_SENTENCES]:
        context = model.context(word, line)
        if reason := obstacle(encoder, context):
            reasons.append(escape(f"Line {number} is left out. {reason}"))
        else:
            usable.append((line, context))
    if reasons:
        st.warning("  \n".join(reasons))
    return usable


def shaded(model: Model, line: str, context: Context, step: Step, colour: str) -> str:
    """The part of the line that was read, each word as dark as its influence."""
    tokens, target = model.tokeniser.tokens(line), context.positions[0]
    first, last = min(target, *step.influences), max(target, *step.influences)
    strongest = max(step.influences.values()) or 1
    parts, end = ["… " if first else ""], tokens[first].start if first else 0
    for place in range(first, last + 1):
        token = tokens[place]
        gap, text, end = line[end : token.start], html.escape(line[token.start : token.end]), token.end
        if place == target:
            text = f"<b>{text}</b>"
        elif place in step.influences:
            angle = step.influences[place]
            shade = translucent(colour, round(0.6 * angle / strongest, 2))
            text = f'<mark style="background:{shade}" title="{angle:.1f}°">{text}</mark>'
        else:
            text = f'<s title="Unknown to the model">{text}</s>'
        parts += [html.escape(gap), text]
    return "".join(parts) + (" …" if last + 1 < len(tokens) else html.escape(line[end:]))


def show_steps(model: Model, lines: list[tuple[str, Context]], steps: list[Step], nearest: list[int]) -> None:
    st.subheader("What moved it", anchor=False)
    rows = (
        f"<tr><td style='white-space:nowrap'>{dot(sense_colour(sense))}{number}</td>"
        f"<td dir='auto'>{shaded(model, line, context, step, sense_colour(sense))}</td>"
        f"<td class='ps-number'>{step.turn:.0f}°</td><td>{html_words(step.neighbours)}</td></tr>"
        for number, ((line, context), step, sense) in enumerate(zip(lines, steps, nearest, strict=True), 1)
    )
    head = "<tr><th>Step</th><th>Sentence</th><th class='ps-number'>Turn</th><th>Neighbours after it</th></tr>"
    show_html(f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>", "ps-table")
    st.caption(
        "The stronger a word's shade, the further the vector turns when that word is left out; point at it for the "
        "angle. Struck words are unknown to the model."
    )


def show_both_methods(model: Model, encoder: BiRae, senses: list[Sense], lines: list[tuple[str, Context]]) -> None:
    st.subheader("Both methods on one sentence", anchor=False)
    labels = [f"{number}. {shortened(line, 110)}" for number, (line, _) in enumerate(lines, 1)]
    context = lines[labels.index(st.selectbox("Sentence", labels, label_visibility="collapsed"))][1]
    word = model.vocabulary.id(context.word)
    topics, recursive = st.columns(2, border=True)
    with topics:
        st.markdown("**Topic spaces**", help="The first method: a vector for each topic, weighted by the sentence's.")
        (nearest,) = model.space.spaces.neighbours(model.vectors([context], "avgsimc"), 7)
        st.markdown(word_links(model.vocabulary.spell(nearest[nearest != word][:6])))
        (probabilities,) = model.inventory(context.word).assign([context])
        show_figure(sense_bars(senses, probabilities, ".0%"), "Each sense's probability.", "senses-by-topic")
    with recursive:
        st.markdown("**Bi-RAE**", help="This sentence alone, with nothing carried over from the others.")
        (code,) = encoder.vectors([context])
        st.markdown(word_links(encoder.neighbours(word, code, 6)))
        (cosines,) = sense_cosines(encoder, senses, code)
        show_figure(sense_bars(senses, cosines, ".2f"), "The vector's cosine with each sense.", "senses-by-birae")


def show_word(model: Model, encoder: BiRae, word: str) -> None:
    senses = model.senses(word)
    picture, inputs = st.columns([3, 2])
    with inputs:
        word_search("birae", "Follow another word")
        text = st.text_area(
            f"Sentences with “{escape(word)}”, one a line",
            starting_text(model, word),
            height=280,
            key=f"birae-{model.trained.id}-{word}",
        )
        if len(text) > MAX_CHARACTERS:
            st.warning(f"The text has {len(text):,} characters, and this page takes {MAX_CHARACTERS:,}.")
            return
        lines = usable_lines(model, encoder, word, text)
    if not lines:
        picture.info(f"Type a sentence with “{escape(word)}” in it to see its vector move.")
        return
    steps = follow(encoder, word, [context for _, context in lines])
    nearest = sense_cosines(encoder, senses, [step.vector for step in steps]).argmax(1).tolist()
    with picture:
        show_figure(
            path_figure(project(encoder, word, senses, steps), senses, steps, nearest),
            "Stars are the senses found from topics. Each number is the evolved vector after that sentence, in the "
            "colour of its nearest sense.",
            "evolved-vector",
            help=EVOLVED,
        )
    show_steps(model, lines, steps, nearest)
    show_both_methods(model, encoder, senses, lines)


def show_training(model: Model, encoder: BiRae) -> None:
    info = model.parts[PART].info
    st.subheader("Training", anchor=False)
    task = (
        "guesses a hidden word from its contexts" if encoder.settings.predict else "rebuilds a sentence from its code"
    )
    caption = f"The lower the loss, the better the network {task}. Its text had {info['words']:,} words."
    show_figure(curve_figure(info["curve"], info["words"] * info["epochs"]), caption, "training-curve")


model = visitor.model()
st.title("How does a word move from sentence to sentence?", anchor=False)
if PART not in model.parts:
    st.info("This model has no Bi-RAE weights. Train them on its text, then reload this page:")
    st.code("polyseme birae INPUT... --model DIR", language="bash")
    st.stop()
encoder, vocabulary = model.birae, model.vocabulary
word = st.query_params.get("word") or starting_word(model)
if word not in model:
    word_search("birae", "Follow another word")
    show_unknown(word, "birae")
elif not encoder.knows(vocabulary.id(word)):
    word_search("birae", "Follow another word")
    st.info(f"“{escape(word)}” was not in the text that this model's Bi-RAE was trained on.")
else:
    show_word(model, encoder, vocabulary.tokeniser.fold(word))
show_training(model, encoder)
