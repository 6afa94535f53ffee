"""Senses as cards: one word's side by side, or many words' at a glance."""

import html
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from polyseme.analysis.dictionary.attesting import why_no_glosses
from polyseme.contents import Contents
from polyseme.errors import counted
from polyseme.senses.dictionary.folding import Fold, folded
from polyseme.senses.inventory import Occurrences
from polyseme.senses.sense import TOO_FEW_USES, Sense
from polyseme.spaces.trained import Citation
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import coloured_card, dot, share_bar, show_html
from polyseme_dashboard.components.text import (
    html_document,
    html_link,
    html_marked,
    html_topic,
    html_words,
    lines_url,
    with_commands,
)
from polyseme_pipelines.export.looks import colour_of, percent

SUPPORT = {
    "uses": "From 0 to 1: how well the sense comes back when senses are found anew in two halves of the documents.",
    "topics": "From 0 to 1: how well attested the sense is, and how unlike the word's other senses.",
}
KINDS = {
    "name": "It is mostly written with a capital letter.",
    "compound": "Most of its uses stand in one fixed phrase, with a word that has a meaning of its own.",
}
GLOSS = "The dictionary&#39;s definition that lies nearest to these uses. It had no part in finding them."
NO_GLOSS = "None of WordNet&#39;s definitions lies near these uses."
LOG_DICE = "How strongly the words of a phrase belong together: 14 if they always do, and 1 less for each halving."
# As in a dictionary, it stands for any of the forms.
_HEADWORD = "~"
_MEANINGS_AT_A_GLANCE, _TOPICS_LISTED = 4, 3
_SECONDS_WITHOUT_CARDS = 0.2
WEAK = "It may be a shade of another sense, or noise. Judge it by its neighbours and by where it occurs."
FALSE_DISCOVERY = (
    "Of the splits that are supported this well, the share that also turn up when sentences are dealt to topics at "
    "random. It guards against noise, not against a split that follows subject matter rather than meaning."
)
_EXAMPLES = 3
# With the text, all the other lines are a click away.
_EXAMPLES_BESIDE_LINES = 2
_DOCUMENTS = 5
# Only a sentence that runs on, as in text with no punctuation, is cut.
_CHARACTERS_A_SIDE = 250


def show_sense_cards(model: Contents, senses: Sequence[Sense], occurrences: Sequence[str] = ()) -> None:
    """A card for each main meaning, and a row for each phrase or name. `occurrences` has more HTML for each sense."""
    bodies = [
        _facts(model, sense, len(senses) > 1) + _details(model, sense, occurrences[place] if occurrences else "")
        for place, sense in enumerate(senses)
    ]
    folds = folded(senses)
    show_html("".join(_card(fold, bodies) for fold in folds if fold.is_main), "ps-cards ps-meanings")
    if rows := "".join(_row(fold, bodies) for fold in folds if not fold.is_main):
        has_meanings = any(fold.kind == "meaning" and not fold.is_main for fold in folds)
        heading = "Rarer meanings, phrases and names" if has_meanings else "Phrases and names"
        show_html(f"<small>{heading}</small>{rows}", "ps-minor")
    if model.by == "uses" and model.language == "en" and (lack := why_no_glosses(model)):
        st.caption(with_commands(lack))


def definition_html(sense: Sense) -> str:
    """A sense's definition as HTML. A person's is in italics, and the dictionary's is marked as such."""
    if sense.definition:
        return f'<p class="ps-definition" dir="auto">{html.escape(sense.definition)}</p>'
    if meaning := sense.meaning:
        mark = f'<small title="{GLOSS}">WordNet, {meaning.part_of_speech}</small>'
        return f'<p class="ps-gloss" dir="auto">{html.escape(sense.explanation)} {mark}</p>'
    return f'<p class="ps-gloss"><small title="{NO_GLOSS}">{sense.explanation}</small></p>' if sense.explanation else ""


def occurrences_html(model: Contents, word: str, occurrences: Occurrences) -> str:
    """Example sentences if the model keeps any, and otherwise the documents' titles."""
    if examples := occurrences.examples[: _EXAMPLES_BESIDE_LINES if model.has_text else _EXAMPLES]:
        return "<dt>Examples</dt>" + "".join(_example(model, word, *example) for example in examples)
    if documents := occurrences.documents[:_DOCUMENTS]:
        return f"<dt>Occurs in</dt><dd>{' · '.join(map(html_document, documents))}</dd>"
    return ""


def _example(model: Contents, word: str, text: str, document: Citation, span: tuple[int, int] | None) -> str:
    context = model.context(word, text)
    tokens = context.tokens
    start, end = span or next(((tokens[place].start, tokens[place].end) for place in context.positions), (0, 0))
    first, last = 0, len(text)
    if start > _CHARACTERS_A_SIDE:
        first = min(token.start for token in tokens if token.start >= start - _CHARACTERS_A_SIDE)
    if last > end + _CHARACTERS_A_SIDE:
        last = max((token.end for token in tokens if token.end <= end + _CHARACTERS_A_SIDE), default=end)
    before, after = ("…" if first else "") + text[first:start], text[end:last] + ("…" if last < len(text) else "")
    return f'<dd class="ps-example" dir="auto">{html_marked(before, text[start:end], after, document)}</dd>'


def show_word_cards(words: Sequence[Sequence[Sense]], uses: Collection[int]) -> None:
    """A small card for each word, given as its senses. If the definitions take a while, the cards come first."""
    place = st.empty()

    def show(words: Iterable[Sequence[Sense]]) -> None:
        with place:
            show_html("".join(map(_word_card, words, uses)), "ps-cards ps-words")

    patience = time.monotonic() + _SECONDS_WITHOUT_CARDS
    for senses in words:
        if time.monotonic() > patience:
            show([replace(sense, look_up=None) for sense in own] for own in words)
            break
        folded(senses)
    show(words)


def _card(fold: Fold, bodies: Sequence[str]) -> str:
    lead = fold.senses[0]
    share = f'<span title="Share of the word\'s use">{_share(fold)}</span>'
    content = f'<header><b dir="auto">{_label(lead)}</b>{share}</header>{definition_html(lead)}'
    return coloured_card(colour_of(fold.places[0]), content + _subsenses(fold, bodies), _if_weak(fold))


def _row(fold: Fold, bodies: Sequence[str]) -> str:
    lead = fold.senses[0]
    return (
        f'<details class="{_if_weak(fold)}"><summary>{dot(colour_of(fold.places[0]))}'
        f'<div><b dir="auto">{html.escape(lead.label)}</b> {definition_html(lead)}</div><span>{_share(fold)}</span>'
        f'</summary><div class="ps-card">{_subsenses(fold, bodies)}</div></details>'
    )


def _subsenses(fold: Fold, bodies: Sequence[str]) -> str:
    if len(fold.senses) == 1:
        return bodies[fold.places[0]]
    return "".join(
        f'<details class="ps-subsense"{" open" if place == fold.places[0] else ""}><summary>{dot(colour_of(place))}'
        f'<div dir="auto">{html.escape(sense.label)}</div><span>{html.escape(percent(sense.share))}</span></summary>'
        f"{bodies[place]}</details>"
        for sense, place in zip(fold.senses, fold.places, strict=True)
    )


def _share(fold: Fold) -> str:
    return TOO_FEW_USES if fold.senses[0].too_few_uses else html.escape(percent(fold.share))


def _if_weak(fold: Fold) -> str:
    return " ps-weak" if all(sense.weak for sense in fold.senses) else ""


def _facts(model: Contents, sense: Sense, split: bool) -> str:
    def linked(text: str, **filters: Any) -> str:
        return html_link(text, lines_url(sense.word, sense.id, **filters)) if model.has_text else text

    # A page may show senses of another kind than the visitor has chosen.
    kind = model.by if model.by != visitor.model().by else None
    facts = [linked(("about " if sense.estimated else "") + counted(sense.count, "use"), by=kind)]
    if sense.annotated:
        facts.append(linked(f"{sense.annotated:,} annotated", source="people"))
    if split and not sense.owned:
        facts.append(f'<abbr title="{SUPPORT[model.by]}">support</abbr>&nbsp;{sense.support:.2f}')
    if sense.weak:
        facts[-1] += f', <abbr title="{WEAK}"><strong>weak</strong></abbr>'
    if sense.false_discovery_rate is not None:
        rate = html.escape(percent(sense.false_discovery_rate))
        facts.append(f'<abbr title="{FALSE_DISCOVERY}">false-discovery rate</abbr>&nbsp;{rate}')
    if sense.kind in KINDS:
        facts.append(f'<span class="ps-kind" title="{KINDS[sense.kind]}">{sense.kind}</span>')
    return f"<small>{' · '.join(facts)}</small>"


def _details(model: Contents, sense: Sense, occurrences: str) -> str:
    listed = min(len(sense.topics), _TOPICS_LISTED)
    topics = "".join(f"<li>{html_topic(model, topic)}</li>" for topic in sense.topic_ids[:listed])
    if topics and len(sense.topic_ids) > listed:
        topics += f"<li><small>and {len(sense.topic_ids) - listed} more</small></li>"
    return (
        f"<dl>{_collocations(model, sense)}<dt>Neighbours</dt><dd>{html_words(sense.neighbours)}</dd>"
        f"{occurrences}{topics and f'<dt>Topics</dt><dd><ul class=ps-topics>{topics}</ul></dd>'}</dl>"
    )


def _collocations(model: Contents, sense: Sense) -> str:
    phrases, is_one_form = [], model.query(sense.word).is_one_form
    for phrase, uses, log_dice, before, after in sense.phrases:
        if not is_one_form:
            phrase = " ".join([*before, _HEADWORD, *after])
        shown = f'<span dir="auto">{html.escape(phrase)}</span>'
        if model.has_text:
            shown = html_link(phrase, lines_url(sense.word, sense.id, before=" ".join(before), after=" ".join(after)))
        phrases.append(f"<span>{shown} <small>{'≈' if sense.estimated else ''}{uses:,} · {log_dice:.1f}</small></span>")
    heading = f'<dt>Collocations, with uses · <abbr title="{LOG_DICE}">logDice</abbr></dt>'
    return f'{heading}<dd class="ps-phrases">{"".join(phrases)}</dd>' if phrases else ""


def _word_card(senses: Sequence[Sense], uses: int) -> str:
    folds = folded(senses)
    lines = (
        f'<li class="{_if_weak(fold)}">{dot(colour_of(fold.places[0]))}<span>{_label(fold.senses[0])}'
        f"{f' <small>({fold.kind})</small>' if fold.kind in KINDS else ''}{_brief(fold.senses[0])}</span>"
        f"<small>{html.escape(percent(fold.share))}</small></li>"
        for fold in folds[:_MEANINGS_AT_A_GLANCE]
    )
    more = f"<small>and {rest} more</small>" if (rest := len(folds) - _MEANINGS_AT_A_GLANCE) > 0 else ""
    bar = share_bar([sense.share for sense in senses], [sense.label for sense in senses])
    return (
        f'<article class="ps-card"><header><b>{html_words([senses[0].word])}</b>'
        f"<small>{uses:,} uses</small></header>"
        f"{bar}<ul>{''.join(lines)}</ul>{more}</article>"
    )


def _brief(sense: Sense) -> str:
    said = html.escape(sense.explanation)
    return f'<small class="ps-brief" dir="auto" title="{said}">{said}</small>' if said else ""


def _label(sense: Sense) -> str:
    """A sense's label as HTML. The words of an automatic label are links."""
    if sense.named:
        return html.escape(sense.label)
    return f'<span class="ps-label">{html_words(sense.label.split(", "))}</span>'
