"""A word's forms and part-of-speech tags: on its senses' cards, and as controls that narrow its lines."""

from collections.abc import Hashable
from html import escape
from typing import Any

import streamlit as st

from polyseme.analysis.word.forms import USES_PROFILED, facet_counts, sense_profiles
from polyseme.contents import Contents
from polyseme.corpus.facets import FacetName
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import html_link, lines_url
from polyseme_pipelines.export.looks import percent

_HEADINGS = {"form": "Forms", "tag": "Parts of speech"}
_LABELS: dict[FacetName, str] = {"form": "Form", "tag": "Part of speech"}
_SHARES = f"Shares of the uses of this sense, among at most {USES_PROFILED:,} lines from all over the corpus."
_ON_A_CARD = 5
_OFFERED = 500


def forms_html(model: Contents, word: str) -> list[str]:
    """For each sense's card: rows of its description list. Each form and tag leads to its lines."""
    headings = model.inventory(word).headings
    profiles = sense_profiles(model, word) or [{}] * len(headings)
    return [
        "".join(_row(word, heading.id, name, shares) for name, shares in profile.items() if shares)
        for heading, profile in zip(headings, profiles, strict=True)
    ]


def ask_forms_and_tags(model: Contents, word: str, **look: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The chosen forms, and the chosen tags. A control is shown only where there is a choice, or the URL makes one."""
    facets, chosen = _facet_counts(visitor.cache_key(model), word, model), {}
    for name, label in _LABELS.items():
        counts = facets.get(name, {})
        if len(counts) > 1 or name in st.query_params:
            offered = dict.fromkeys([*list(counts)[:_OFFERED], *filter(None, st.query_params.get_all(name))])
            labels = {value: f"{value} ({counts.get(value, 0):,})" for value in offered}
            options: dict[str, Any] = {"placeholder": "Any", "select_all": False, "width": 220} | look
            chosen[name] = tuple(url.choices(label, name, list(offered), [], labels.__getitem__, **options))
    return chosen.get("form", ()), chosen.get("tag", ())


@st.cache_data(max_entries=16, show_spinner=False)
def _facet_counts(key: Hashable, word: str, _model: Contents) -> dict[FacetName, dict[str, int]]:
    return facet_counts(_model, word)


def _row(word: str, sense: str, name: str, shares: dict[str, float]) -> str:
    items = []
    for value, share in list(shares.items())[:_ON_A_CARD]:
        link = html_link(value, lines_url(word, sense, **{name: value}))
        items.append(f"<span>{link} <small>{escape(percent(share))}</small></span>")
    if len(shares) > _ON_A_CARD:
        items.append("<span><small>and others</small></span>")
    return f'<dt title="{_SHARES}">{_HEADINGS[name]}</dt><dd class="ps-phrases">{"".join(items)}</dd>'
