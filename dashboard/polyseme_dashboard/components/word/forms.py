"""A word's forms: those that its query found, adding and dropping them, and their shares on its senses' cards."""

import html

import streamlit as st

from polyseme.analysis.word.forms import USES_PROFILED, Form, can_add_forms, found_forms, sense_profiles, with_all_forms
from polyseme.contents import Contents
from polyseme.errors import PolysemeError, counted
from polyseme_dashboard import url
from polyseme_dashboard.components.display import show_html
from polyseme_dashboard.components.text import action_button, escape, html_link, lines_url, page_url
from polyseme_pipelines.export.looks import percent

_FORMS_IN_VIEW = 12
_FORMS_LISTED = 200
_HEADINGS = {"form": "Forms", "tag": "Parts of speech"}
_SHARES = f"Shares of the uses of this sense, among at most {USES_PROFILED:,} lines from all over the corpus."
_ON_A_CARD = 5


def show_alternatives(model: Contents, word: str) -> None:
    """Lists the forms that the query found, with their counts."""
    if not model.has_lines or model.query(word).is_one_form:
        return
    forms, total = found_forms(model, word, _FORMS_LISTED)
    occurring = sum(form.uses > 0 for form in forms)
    chips = [_chip(word, form, can_drop=occurring > 1 or not form.uses) for form in forms]
    show_html("".join(chips[:_FORMS_IN_VIEW]), "ps-chips")
    if any(form.also for form in forms):
        st.caption(
            "This text does not say which lemma each use has, so a form that is also another word brings that word's "
            "uses with it. × leaves a form out."
        )
    if total > _FORMS_IN_VIEW:
        with st.expander(counted(total - _FORMS_IN_VIEW, "rarer form"), type="compact"):
            show_html("".join(chips[_FORMS_IN_VIEW:]), "ps-chips")
            if total > len(forms):
                st.caption(f"The {len(forms)} commonest are listed. The lines' download has every use's form.")


def offer_all_forms(model: Contents, word: str) -> None:
    """Shows a button that adds the word's inflections. They are found only on a click, since that takes a moment."""
    if not (model.has_lines and can_add_forms(model, word)):
        return
    if action_button("All forms", "join", help="Adds the inflections in this corpus."):
        try:
            if (widened := with_all_forms(model, word)) != word:
                url.go(page_url("word", word=widened))
            st.toast("The corpus has no other form of this word.")
        except PolysemeError as error:
            st.toast(escape(str(error)), duration="long")


def _chip(word: str, form: Form, *, can_drop: bool) -> str:
    parts = [html_link(form.text, lines_url(word, form=form.text)), f"<small>{form.uses:,}</small>"]
    if form.also:
        parts.append(f"<small><i>{html.escape(form.remark)}</i></small>")
    if can_drop:
        address, label = html.escape(page_url("word", word=form.without)), html.escape(f"Drop {form.text}")
        parts.append(f'<a href="{address}" aria-label="{label}" title="Leave this one out">×</a>')
    return f"<span>{' '.join(parts)}</span>"


def forms_html(model: Contents, word: str) -> list[str]:
    """The forms and tags for each sense's card, as rows of a description list. Each leads to its lines."""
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
