"""What the visitor wants compared. The URL holds all of it."""

from typing import NamedTuple

import streamlit as st

from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.strategies import all_strategies
from polyseme.alignment.strategy import Strategy
from polyseme.alignment.word_lists import WordList, read_word_list
from polyseme.errors import PolysemeError
from polyseme.text.tokeniser import Tokeniser
from polyseme_dashboard import url
from polyseme_dashboard.components.display import side_by_side
from polyseme_dashboard.components.text import escape

_STEPS = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000)
_MOST_ANCHORS = 1_000_000
_MOST_CHARACTERS = 300_000


class AnchorChoices(NamedTuple):
    strategies: list[Strategy]
    anchors: int
    centre: bool
    seed: int
    listed: WordList


def ask_choices(saved: Anchoring, counts: list[int], tokeniser: Tokeniser) -> AnchorChoices:
    """`counts` suit the model, from the fewest anchors that fix a rotation."""
    offered = {*counts, saved.count, *(step for step in _STEPS if counts[0] < step < counts[-1])}
    offered |= _count_in_url(counts[0])
    strategies = sorted(all_strategies(), key=lambda strategy: not strategy.usual)
    left, right = side_by_side("choices", (13, 8))
    with left:
        labels = {strategy.name: strategy.label for strategy in strategies}
        default = [strategy.name for strategy in strategies if strategy.usual or strategy is saved.chooser]
        meanings = "\n".join(f"- **{strategy.label}.** {strategy.meaning}" for strategy in strategies)
        names = url.choices("Strategies to compare", "strategies", labels, default, st.pills, wrap=True, help=meanings)
    with right, st.container(horizontal=True, vertical_alignment="center", gap="small"):
        usual, hint = usual_count(counts), f"A rotation in {counts[0]} dimensions needs that many anchors."
        count = url.choice("Anchors for each topic", "count", sorted(offered), usual, st.select_slider, help=hint)
        with st.popover("More", type="tertiary"):
            centre = url.toggle("Centre the spaces", "centre", saved.centre)
            st.caption("Subtracts each space's mean vector before anything else. The paper does not.")
            seed = url.number("Seed of random anchors", "seed", 0, 2**31 - 1, saved.seed)
    chosen = [strategy for strategy in strategies if strategy.name in names]
    listed = _ask_list(saved, counts[0], tokeniser) if any(one.takes_words for one in chosen) else WordList((), [])
    return AnchorChoices(chosen, int(count), centre, seed, listed)


def usual_count(counts: list[int]) -> int:
    """Strategies differ most with few anchors."""
    return counts[min(1, len(counts) - 1)]


def _count_in_url(dimensions: int) -> set[int]:
    """A link may ask for a number between the slider's steps."""
    given = url.get("count")
    if not (given.isascii() and given.isdecimal() and len(given) < 10 and int(given) <= _MOST_ANCHORS):
        return set()
    try:
        Anchoring(count=int(given)).check_enough_for(dimensions)
    except PolysemeError as error:
        st.warning(str(error))
        return set()
    return {int(given)}


def _ask_list(saved: Anchoring, fewest: int, tokeniser: Tokeniser) -> WordList:
    if (text := url.recall_text(url.get("list"))) is None:
        if url.get("list"):
            st.warning("The link's list of anchors is no longer on this server. Paste it again.")
        text = "\n".join(saved.words)
    st.text_area(
        "Your anchors",
        text,
        max_chars=None if saved.words else _MOST_CHARACTERS,
        placeholder=f"At least {fewest} words: from a text, a spreadsheet or a program",
        help="Every word is taken, and numbers are left out. Each topic takes the first words of the list that it "
        "has, up to the number of anchors. A link to this page carries the list until the server is restarted.",
        **url.showing("list", text, lambda new: url.change({"list": url.keep_text(new), "columns": None})),
    )
    # The saved list was read once already.
    if text == "\n".join(saved.words):
        return WordList(saved.words, [])
    listed = read_word_list(text, tokeniser)
    if len(listed.columns) < 2:
        return listed
    labels = {place: escape(f"{place + 1}: {', '.join(words[:3])}…") for place, words in listed.columns.items()}
    taken = url.choices("Columns to take", "columns", labels, listed.taken, st.pills)
    return read_word_list(text, tokeniser, taken)
