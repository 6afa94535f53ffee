"""A sentence with the words that decided a sense marked, and each sense's probability."""

from collections.abc import Callable, Sequence
from html import escape

from polyseme.analysis.context.explanation import Explanation, Influence
from polyseme.analysis.context.sentence_pair import clearly_ambiguous
from polyseme.analysis.word.queries import known_form
from polyseme.contents import Contents
from polyseme.senses.inventory import SURE
from polyseme.senses.sense import Sense
from polyseme_dashboard.components.display import dot, show_html
from polyseme_dashboard.components.text import html_words
from polyseme_pipelines.export.looks import percent, sense_colour

_DECIDING_WORDS = 4
# A word is marked when it has this much of the strongest one's influence, and moves the log-odds at all.
_NOTABLE_SHARE = 0.15
_NOTABLE_STRENGTH = 0.05


def show_sentence(model: Contents, sentence: str, explanation: Explanation, url: Callable[[str], str]) -> None:
    """Each known word is a link to `url(that word)`."""
    notable = _notable(explanation)
    pieces, done = [], 0
    ambiguous = clearly_ambiguous(model, [influence.token.word for influence in explanation.influences])
    for place, influence in enumerate(explanation.influences):
        token = influence.token
        piece = escape(sentence[token.start : token.end])
        if place in explanation.positions:
            piece = f'<span class="ps-chosen">{piece}</span>'
        elif known_form(model, token.word):
            piece = (
                f'<a class="{"ps-ambiguous" * (token.word in ambiguous)}" href="{escape(url(token.word))}">{piece}</a>'
            )
        if influence in notable:
            depth = 15 + 40 * influence.strength / notable[0].strength
            piece = f'<mark style="--colour:{sense_colour(influence.sense)};--depth:{depth:.0f}%">{piece}</mark>'
        pieces += [escape(sentence[done : token.start]), piece]
        done = token.end
    show_html(f'<div dir="auto">{"".join(pieces)}{escape(sentence[done:])}</div>', "ps-sentence")


def show_probabilities(senses: Sequence[Sense], explanation: Explanation) -> None:
    rows, notable = [], _notable(explanation)
    for number, (sense, probability) in enumerate(zip(senses, explanation.probabilities, strict=True)):
        words = list(dict.fromkeys(influence.token.word for influence in notable if influence.sense == number))
        reasons = f"<small>Words that point to it: {html_words(words[:_DECIDING_WORDS])}</small>" if words else ""
        weight = "b" if probability >= SURE else "span"
        rows.append(
            f"<li><header><{weight}>{dot(sense_colour(number))}{escape(sense.label)}</{weight}>"
            f"<span>{escape(percent(probability))}</span></header>"
            f'<div class="ps-bar"><i style="--colour:{sense_colour(number)};width:{probability:.1%}"></i></div>'
            f"{reasons}</li>"
        )
    show_html(f"<ul>{''.join(rows)}</ul>", "ps-odds")


def _notable(explanation: Explanation) -> list[Influence]:
    """Strongest first."""
    ranked = sorted(explanation.influences, key=lambda influence: -influence.strength)
    return [one for one in ranked if one.strength >= max(_NOTABLE_SHARE * ranked[0].strength, _NOTABLE_STRENGTH)]
