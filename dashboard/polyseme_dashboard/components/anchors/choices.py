"""What the visitor wants compared. The URL holds all of it but a pasted list."""

from dataclasses import dataclass

import streamlit as st

from polyseme.alignment.anchoring import Anchoring, Strategy, parse_anchor_list
from polyseme.alignment.quality import curve_counts
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme_dashboard.components.display import side_by_side
from polyseme_dashboard.components.text import escape
from polyseme_dashboard.figures.anchors_style import LOOKS

_STEPS = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000)
_MOST_ANCHORS = 1_000_000
_MOST_CHARACTERS = 300_000


@dataclass(frozen=True)
class Choices:
    strategies: list[Strategy]
    count: int
    centre: bool
    seed: int
    words: tuple[str, ...]

    def anchoring(self, strategy: Strategy, saved: Anchoring) -> Anchoring:
        """Settings that the strategy ignores stay as saved, so that the saved alignment is recognised."""
        seed = self.seed if strategy in ("random", "random-shared") else saved.seed
        return Anchoring(strategy, self.count, self.centre, seed, self.words if strategy == "list" else ())


def ask_choices(model: Model) -> Choices:
    saved, problems = model.space.anchoring, st.container()
    names = {look.name for look in LOOKS.values()}
    if any(name and name not in names for name in st.query_params.get_all("strategies")):
        problems.warning("The link names a strategy that does not exist, which is left out.")
    counts = curve_counts(model.space.spaces)
    offered = {*counts, saved.count, *(step for step in _STEPS if counts[0] < step < counts[-1])}
    try:
        offered |= _count_in_url(model)
    except PolysemeError as error:
        problems.warning(escape(f"{error} Another number is shown."))
    left, right = side_by_side("choices", (11, 4))
    usual: list[Strategy] = ["paper", "frequent", "random", saved.strategy]
    chosen = left.pills(
        "Strategies to compare",
        list(LOOKS),
        selection_mode="multi",
        default=list(dict.fromkeys(usual)),
        format_func=lambda strategy: LOOKS[strategy].name,
        key="strategies",
        bind="query-params",
        wrap=True,
        help="\n".join(f"- **{look.name}.** {look.meaning}" for look in LOOKS.values()),
    )
    with right.container(horizontal=True, vertical_alignment="center", gap="small"):
        count = st.select_slider(
            "Anchors for each topic",
            sorted(offered),
            # Strategies differ most with few anchors.
            counts[min(1, len(counts) - 1)],
            key="count",
            bind="query-params",
            help=f"A rotation in {counts[0]} dimensions needs at least {counts[0]} anchors.",
        )
        with st.popover("More", type="tertiary"):
            centre = st.toggle("Centre the spaces", saved.centre, key="centre", bind="query-params")
            st.caption("Subtracts each space's mean vector before anything else. The paper does not.")
            seed = st.number_input("Seed of random anchors", 0, 2**31 - 1, saved.seed, key="seed", bind="query-params")
    words = _ask_list(saved, counts[0]) if "list" in chosen else ()
    return Choices([strategy for strategy in LOOKS if strategy in chosen], count, centre, seed, words)


def _count_in_url(model: Model) -> set[int]:
    """A link may ask for a number between the slider's steps."""
    if not (given := st.query_params.get("count")):
        return set()
    if not (given.isascii() and given.isdecimal() and len(given) < 10 and int(given) <= _MOST_ANCHORS):
        raise PolysemeError("The link's number of anchors makes no sense.")
    Anchoring(count=int(given)).check_enough_for(model.space.spaces.dim)
    return {int(given)}


def _ask_list(saved: Anchoring, fewest: int) -> tuple[str, ...]:
    text = st.text_area(
        "Your anchors",
        " ".join(saved.words),
        max_chars=None if saved.words else _MOST_CHARACTERS,
        key="anchor-list",
        persist_state="session",
        placeholder=f"At least {fewest} words, with spaces, commas or new lines between them",
        help="Each topic takes the first words of the list that it has, up to the number of anchors. Held-out words "
        "are skipped. A link to this page does not carry the list.",
    )
    return parse_anchor_list(text)
