"""A sentence with the words that decided a sense marked, and each sense's probability."""

import html
from collections.abc import Callable, Sequence

from polyseme.analysis.context.explanation import Explanation, Influence
from polyseme.analysis.context.sentence_pair import clearly_ambiguous
from polyseme.analysis.word.queries import known_form
from polyseme.contents import Contents
from polyseme.senses.dictionary.folding import folded
from polyseme.senses.inventory import SURE
from polyseme.senses.sense import Sense
from polyseme_dashboard.components.display import dot, length_bar, show_html
from polyseme_dashboard.components.text import html_words
from polyseme_dashboard.components.word.cards import definition_html
from polyseme_pipelines.export.looks import percent, sense_colour

_DECIDING_WORDS, _WORTH_DEFINING = 4, 0.05
# A word is marked when it has this much of the strongest one's influence, and moves the log-odds by this much.
_NOTABLE_SHARE = 0.25
_NOTABLE_STRENGTH = 0.3


def show_sentence(model: Contents, sentence: str, explanation: Explanation, url: Callable[[str], str]) -> None:
    """Each known word is a link to `url(that word)`."""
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
            piece = f'<a class="{kind}" href="{html.escape(url(token.word))}">{piece}</a>'
        if influence in notable:
            depth = 15 + 40 * influence.strength / notable[0].strength
            piece = f'<mark style="--colour:{sense_colour(influence.sense)};--depth:{depth:.0f}%">{piece}</mark>'
        pieces += [html.escape(sentence[done : token.start]), piece]
        done = token.end
    show_html(f'<div dir="auto">{"".join(pieces)}{html.escape(sentence[done:])}</div>', "ps-sentence")


def show_probabilities(senses: Sequence[Sense], explanation: Explanation) -> None:
    """A row for each meaning, with its subsenses' probabilities added up."""
    rows, notable = [], _notable(explanation)
    for fold in folded(senses):
        lead, colour = fold.senses[0], sense_colour(fold.places[0])
        probability = explanation.probabilities[fold.places].sum()
        words = list(dict.fromkeys(influence.token.word for influence in notable if influence.sense in fold.places))
        reasons = f"<small>Words that point to it: {html_words(words[:_DECIDING_WORDS])}</small>" if words else ""
        weight = "b" if probability >= SURE else "span"
        bar = length_bar(*((sense_colour(place), explanation.probabilities[place]) for place in fold.places))
        rows.append(
            f"<li><header><{weight}>{dot(colour)}{html.escape(lead.label)}</{weight}>"
            f"<span>{html.escape(percent(probability))}</span></header>"
            f"{definition_html(lead) if probability >= _WORTH_DEFINING else ''}{bar}{reasons}</li>"
        )
    show_html(f"<ul>{''.join(rows)}</ul>", "ps-odds")


def _notable(explanation: Explanation) -> list[Influence]:
    """Strongest first."""
    ranked = sorted(explanation.influences, key=lambda influence: -influence.strength)
    return [one for one in ranked if one.strength >= max(_NOTABLE_SHARE * ranked[0].strength, _NOTABLE_STRENGTH)]
