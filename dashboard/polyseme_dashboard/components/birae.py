"""Bi-RAE on its page and in the tour: a word's vector as it moves through sentences, and the words that moved it."""

import html
from functools import partial

import streamlit as st

from polyseme.analysis.method import birae_path
from polyseme.analysis.method.birae_path import PathStep
from polyseme.analysis.overview import overview
from polyseme.contents import Contents
from polyseme.text.context import Context
from polyseme_dashboard.components.display import dot, show_figure, show_html
from polyseme_dashboard.components.text import escape, html_words
from polyseme_dashboard.figures.birae import path_figure
from polyseme_dashboard.figures.style import translucent
from polyseme_pipelines.export.figures.birae import draw_path
from polyseme_pipelines.export.looks import colour_of
from polyseme_pipelines.export.title import Title, alignment_note, senses_note


def describe_birae(model: Contents) -> str:
    """Says which form of Bi-RAE this model has, since the two score far apart."""
    form = (
        "This model has the published auto-encoder, which scored like chance on word similarity in our runs."
        if overview(model).has_birae and not birae_path.training(model).guesses
        else "Ours is a variant with no decoder: the published auto-encoder scored like chance in our runs."
    )
    return f"**Bi-RAE** reads the words on each side of a word, and gives it a vector for that sentence. {form}"


def usable_lines(model: Contents, word: str, text: str) -> list[tuple[str, Context]]:
    """The lines that Bi-RAE can follow. The visitor is told which are left out, and why."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > birae_path.MAX_SENTENCES:
        st.warning(f"Only the first {birae_path.MAX_SENTENCES} of these {len(lines):,} sentences are followed.")
    usable, reasons = [], []
    for number, line in lines[: birae_path.MAX_SENTENCES]:
        context = model.context(word, line)
        if reason := birae_path.obstacle(model.birae, context):
            reasons.append(escape(f"Line {number} is left out. {reason}"))
        else:
            usable.append((line, context))
    if reasons:
        st.warning("  \n".join(reasons))
    return usable


def shaded(model: Contents, line: str, context: Context, step: PathStep, colour: str) -> str:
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


def show_steps(model: Contents, lines: list[tuple[str, Context]], steps: list[PathStep], nearest: list[int]) -> None:
    rows = (
        f"<tr><td style='white-space:nowrap'>{dot(colour_of(sense))}{number}</td>"
        f"<td dir='auto'>{shaded(model, line, context, step, colour_of(sense))}</td>"
        f"<td class='ps-number'>{step.turn:.0f}°</td><td>{html_words(step.neighbours)}</td></tr>"
        for number, ((line, context), step, sense) in enumerate(zip(lines, steps, nearest, strict=True), 1)
    )
    head = "<tr><th>Step</th><th>Sentence</th><th class='ps-number'>Turn</th><th>Neighbours after it</th></tr>"
    show_html(f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>", "ps-table")
    st.caption(
        "The stronger a word's shade, the further the vector turns when that word is left out; point at it for the "
        "angle. Struck words are unknown to the model."
    )


def show_path(
    model: Contents, word: str, lines: list[tuple[str, Context]], height: int = 400
) -> tuple[list[PathStep], list[int]]:
    """Draws the path of the word's vector. Returns its steps, and the sense that is nearest after each."""
    encoder, senses = model.birae, model.senses(word)
    steps = birae_path.follow(encoder, word, [context for _, context in lines])
    nearest = birae_path.sense_cosines(encoder, senses, [step.vector for step in steps]).argmax(1).tolist()
    plane = birae_path.project(encoder, word, senses, steps)
    show_figure(
        path_figure(plane, senses, steps, nearest, height),
        "Stars are the word's senses. Each number is the evolved vector after that sentence, in the colour of its "
        "nearest sense.",
        sentences_title(model, f"{word}: its evolved vector", [f"{n}. {line}" for n, (line, _) in enumerate(lines, 1)]),
        partial(draw_path, plane, senses, nearest),
    )
    return steps, nearest


def sentences_title(model: Contents, heading: str, sentences: list[str]) -> Title:
    """A title that names the sentences, and the alignment, by which the senses are placed."""
    return Title(heading, (*sentences, senses_note(model), alignment_note(model)))
