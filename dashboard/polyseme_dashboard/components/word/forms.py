"""A word's forms and part-of-speech tags: on its senses' cards, and as controls that narrow its lines."""

import html

from polyseme.analysis.word.forms import USES_PROFILED, sense_profiles
from polyseme.contents import Contents
from polyseme_dashboard.components.text import html_link, lines_url
from polyseme_pipelines.export.looks import percent

_HEADINGS = {"form": "Forms", "tag": "Parts of speech"}
_SHARES = f"Shares of the uses of this sense, among at most {USES_PROFILED:,} lines from all over the corpus."
_ON_A_CARD = 5


def forms_html(model: Contents, word: str) -> list[str]:
    """For each sense's card: rows of its description list. Each form and tag leads to its lines."""
    headings = model.inventory(word).headings
    profiles = sense_profiles(model, word) or [{}] * len(headings)
    return [
        "".join(_row(word, heading.id, name, shares) for name, shares in profile.items() if shares)
        for heading, profile in zip(headings, profiles, strict=True)
    ]


def _row(word: str, sense: str, name: str, shares: dict[str, float]) -> str:
    items = []
    for value, share in list(shares.items())[:_ON_A_CARD]:
        link = html_link(value, lines_url(word, sense, **{name: value}))
        items.append(f"<span>{link} <small>{html.escape(percent(share))}</small></span>")
    if len(shares) > _ON_A_CARD:
        items.append("<span><small>and others</small></span>")
    return f'<dt title="{_SHARES}">{_HEADINGS[name]}</dt><dd class="ps-phrases">{"".join(items)}</dd>'
