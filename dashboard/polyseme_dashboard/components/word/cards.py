"""Senses as cards: one word's side by side, or many words' at a glance."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from polyseme.contents import Contents
from polyseme.senses.sense import TOO_FEW_USES, Sense
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import dot, share_bar, show_html
from polyseme_dashboard.components.text import html_link, html_words, lines_url, page_url
from polyseme_pipelines.export.looks import percent, sense_colour

SUPPORT = {
    "uses": "From 0 to 1: how well the sense comes back when senses are found anew in two halves of the documents.",
    "topics": "From 0 to 1: how well attested the sense is, and how unlike the word's other senses.",
}
KINDS = {
    "name": "It is mostly written with a capital letter.",
    "compound": "Most of its uses stand in one fixed phrase, with a word that has a meaning of its own.",
}
LOG_DICE = "How strongly the words of a phrase belong together: 14 if they always do, and 1 less for each halving."
# As in a dictionary, it stands for any of the forms.
_HEADWORD = "~"
WEAK = "It may be a shade of another sense, or noise. Judge it by its neighbours and by where it occurs."
FALSE_DISCOVERY = (
    "Of the splits that are supported this well, the share that also turn up when sentences are dealt to topics at "
    "random. It guards against noise, not against a split that follows subject matter rather than meaning."
)


def show_sense_cards(model: Contents, senses: Sequence[Sense], occurrences: Sequence[str] = ()) -> None:
    """`occurrences` has, for each sense, HTML that says where it occurs."""
    cards = [
        _sense_card(model, sense, number, len(senses) > 1, occurrences[number] if occurrences else "")
        for number, sense in enumerate(senses)
    ]
    show_html("".join(cards), "ps-cards")


def show_word_cards(words: Sequence[Sequence[Sense]], uses: Iterable[int]) -> None:
    """A small card for each word, given as its senses."""
    show_html("".join(map(_word_card, words, uses)), "ps-cards ps-words")


def _sense_card(model: Contents, sense: Sense, number: int, split: bool, occurrences: str) -> str:
    uses = f"{'about ' * sense.estimated}{sense.count:,} use{'s' * (sense.count != 1)}"
    # A page may show senses of another kind than the visitor has chosen.
    kind: dict[str, Any] = {"by": model.by} if model.by != visitor.model().by else {}
    facts = [html_link(uses, lines_url(sense.word, sense.id, **kind)) if model.has_text else uses]
    if sense.annotated:
        annotated = f"{sense.annotated:,} annotated"
        facts.append(
            html_link(annotated, lines_url(sense.word, sense.id, source="people")) if model.has_text else annotated
        )
    if split and not sense.owned:
        facts.append(f'<abbr title="{SUPPORT[model.by]}">support</abbr>&nbsp;{sense.support:.2f}')
    if weak := sense.weak:
        facts[-1] += f', <abbr title="{WEAK}"><strong>weak</strong></abbr>'
    if sense.false_discovery_rate is not None:
        rate = escape(percent(sense.false_discovery_rate))
        facts.append(f'<abbr title="{FALSE_DISCOVERY}">false-discovery rate</abbr>&nbsp;{rate}')
    if sense.kind in KINDS:
        facts.append(f'<span class="ps-kind" title="{KINDS[sense.kind]}">{sense.kind}</span>')
    definition = f'<p class="ps-definition" dir="auto">{escape(sense.definition)}</p>' * bool(sense.definition)
    names, share = model.topic_names, TOO_FEW_USES if sense.too_few_uses else escape(percent(sense.share))
    topics = "".join(
        f"<li>{html_link(names[topic], page_url('topics', topic=topic))}</li>"
        for topic in sense.topic_ids[: min(len(sense.topics), 3)]
    )
    if topics and len(sense.topic_ids) > (listed := min(len(sense.topics), 3)):
        topics += f"<li><small>and {len(sense.topic_ids) - listed} more</small></li>"
    return (
        f'<article class="ps-card ps-sense{" ps-weak" * weak}" style="--colour:{sense_colour(number)}">'
        f'<header><b dir="auto">{_label(sense)}</b>'
        f'<span title="Share of the word\'s use">{share}</span></header>'
        f"{definition}<small>{' · '.join(facts)}</small><dl>{_collocations(model, sense)}"
        f"<dt>Neighbours</dt><dd>{html_words(sense.neighbours)}</dd>"
        f"{occurrences}{topics and f'<dt>Topics</dt><dd><ul>{topics}</ul></dd>'}</dl></article>"
    )


def _collocations(model: Contents, sense: Sense) -> str:
    phrases = []
    for phrase, uses, log_dice, before, after in sense.phrases:
        if not model.query(sense.word).is_one_form:
            phrase = " ".join([*before, _HEADWORD, *after])
        shown = f'<span dir="auto">{escape(phrase)}</span>'
        if model.has_text:
            shown = html_link(phrase, lines_url(sense.word, sense.id, before=" ".join(before), after=" ".join(after)))
        phrases.append(f"<span>{shown} <small>{'≈' * sense.estimated}{uses:,} · {log_dice:.1f}</small></span>")
    heading = f'<dt>Collocations, with uses · <abbr title="{LOG_DICE}">logDice</abbr></dt>'
    return f'{heading}<dd class="ps-phrases">{"".join(phrases)}</dd>' if phrases else ""


def _word_card(senses: Sequence[Sense], uses: int) -> str:
    lines = (
        f'<li class="{"ps-weak" * sense.weak}">{dot(sense_colour(number))}'
        f"<span>{_label(sense)}{f' <small>({sense.kind})</small>' * (sense.kind in KINDS)}</span>"
        f"<small>{escape(percent(sense.share))}</small></li>"
        for number, sense in enumerate(senses)
    )
    bar = share_bar([sense.share for sense in senses], [sense.label for sense in senses])
    return (
        f'<article class="ps-card"><header><b>{html_words([senses[0].word])}</b>'
        f"<small>{uses:,} uses</small></header>"
        f"{bar}<ul>{''.join(lines)}</ul></article>"
    )


def _label(sense: Sense) -> str:
    """An automatic label is made of words, which are links like any other."""
    words = sense.label.split(", ")
    if sense.named:
        return escape(sense.label)
    return f'<span class="ps-label">{html_words(words)}</span>'
