"""Which words should hold the topic spaces together?"""

import streamlit as st

from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.strategies import all_strategies
from polyseme.alignment.word_lists import WordList, read_word_list
from polyseme.analysis.anchors.differences import most_changed_word
from polyseme.analysis.anchors.strategy_comparison import best_first, judge, scores_table
from polyseme.analysis.anchors.words import review_list
from polyseme.analysis.overview import alignment_has_dependants, describe_alignment
from polyseme.analysis.starters import starting_word
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import access, url, visitor
from polyseme_dashboard.components.anchors import scores, views
from polyseme_dashboard.components.display import show_downloads, side_by_side
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import escape, page_url
from polyseme_pipelines.anchors.saving import save_alignment, save_alignment_in_copy
from polyseme_pipelines.export.figures.anchors import QUALITY
from polyseme_pipelines.running.serving import models_folder

VIEWS = {
    "movement": ("Before and after", views.show_movement),
    "why": ("Why they differ", views.show_reasons),
    "topics": ("By topic", views.show_topics),
    "criterion": ("The paper's criterion", views.show_criterion),
    "lists": ("Anchor lists", views.show_lists),
    "senses": ("Senses that change", views.show_changed_senses),
}

_STEPS = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000)
_MOST_ANCHORS = 1_000_000
_MOST_CHARACTERS = 300_000
_SAVED = "anchors-saved"

_most_changed = visitor.cached(32, "Finding what it changes…")(most_changed_word)


def _count_in_url(dimensions: int) -> set[int]:
    """The number of anchors that the URL asks for, if it is valid. It may lie between the slider's steps."""
    given = url.get("count")
    if not (given.isascii() and given.isdecimal() and len(given) < 10 and int(given) <= _MOST_ANCHORS):
        return set()
    try:
        Anchoring(count=int(given)).check_enough_for(dimensions)
    except PolysemeError as error:
        st.warning(str(error))
        return set()
    return {int(given)}


def _ask_list(saved: Anchoring, fewest: int) -> WordList:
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
    listed = read_word_list(text, model.tokeniser)
    if len(listed.columns) < 2:
        return listed
    labels = {place: escape(f"{place + 1}: {', '.join(words[:3])}…") for place, words in listed.columns.items()}
    taken = url.choices("Columns to take", "columns", labels, listed.taken, st.pills)
    return read_word_list(text, model.tokeniser, taken)


def show_saving() -> None:
    """Says what the visitor's own alignment changes, and offers to make it the model's saved one."""
    if message := st.session_state.pop(_SAVED, None):
        st.success(message)
    if not visitor.uses_own_alignment():
        return
    model = visitor.model().using("topics")
    word = _most_changed(model)
    figure = page_url("word", word=word or starting_word(model), by="topics", section="alignment")
    changed = page_url("word", word=word or "", by="topics")
    senses = f"[the senses of *{escape(word)}*]({changed}), which change most, or " if word else ""
    st.markdown(
        f"You alone now see this alignment: {describe_alignment(model)}. It changes topic vectors and senses by "
        f"topics, but not senses by uses. See {senses}[Figure 3 under it]({figure})."
    )
    if access.can_write() and st.button("Save in a copy of the demo…" if model.is_demo else "Save in the model…"):
        _confirm(model)


@st.dialog("Save this alignment")
def _confirm(model: Contents) -> None:
    if model.is_demo:
        st.markdown(f"The demo stays as it is. Its copy goes into {escape(str(models_folder()))}.")
    else:
        st.markdown(f"This replaces the saved alignment of {escape(str(model.folder))}, and keeps your names.")
    st.markdown("The senses, the ranking and the map are computed again, which can take a minute or two.")
    if alignment_has_dependants(model):
        st.markdown("False-discovery rates and benchmark figures from the old alignment will no longer apply.")
    if not (st.button("Save", type="primary") and access.can_write()):
        return
    try:
        with st.spinner("Refreshing the model…", show_time=True):
            if model.is_demo:
                folder = save_alignment_in_copy(model, models_folder())
                visitor.use_model(folder, **visitor.choices_left()["anchors"])
            else:
                save_alignment(model, folder := model.folder)
    except PolysemeError as error:
        st.error(escape(str(error)))
        return
    st.session_state[_SAVED] = f"Saved in {escape(str(folder))}."
    st.rerun()


model = visitor.saved_model().using("topics")
saved = model.space.anchoring
st.title("Which words hold the topics together?", anchor=False)
st.markdown(
    "Each topic's space is turned until its **anchors**, words trusted to mean the same everywhere, lie where they do "
    "in the whole corpus."
)
if not has_spaces("Comparing anchors"):
    st.stop()

as_saved = scores.cached_bench(model, saved.centre)
counts = as_saved.counts
offered = {*counts, saved.count, *(step for step in _STEPS if counts[0] < step < counts[-1])}
offered |= _count_in_url(counts[0])
every = sorted(all_strategies(), key=lambda strategy: not strategy.usual)
left, right = side_by_side("choices", (13, 8))
with left:
    labels = {strategy.name: strategy.label for strategy in every}
    default = [strategy.name for strategy in every if strategy.usual or strategy is saved.chooser]
    meanings = "\n".join(f"- **{strategy.label}.** {strategy.meaning}" for strategy in every)
    names = url.choices("Strategies to compare", "strategies", labels, default, st.pills, wrap=True, help=meanings)
with right, st.container(horizontal=True, vertical_alignment="center", gap="small"):
    usual, hint = scores.usual_count(counts), f"A rotation in {counts[0]} dimensions needs that many anchors."
    count = url.choice("Anchors for each topic", "count", sorted(offered), usual, st.select_slider, help=hint)
    with st.popover("More", type="tertiary"):
        centre = url.toggle("Centre the spaces", "centre", saved.centre)
        st.caption("Subtracts each space's mean vector before anything else. The paper does not.")
        seed = url.number("Seed of random anchors", "seed", 0, 2**31 - 1, saved.seed)
strategies = [strategy for strategy in every if strategy.name in names]
listed = _ask_list(saved, counts[0]) if any(one.takes_words for one in strategies) else WordList((), [])
bench = scores.cached_bench(model, centre)

trials = []
with st.container():
    if not strategies:
        st.info("Choose two or more strategies to compare.")
    for strategy in strategies:
        trial = None
        try:
            with st.spinner("Aligning…"):
                trials.append(trial := bench.trial(saved.varied(strategy.name, count, centre, seed, listed.words)))
        except PolysemeError as error:
            st.warning(f"**{strategy.label}:** {escape(str(error))}")
        if strategy.takes_words and (listed.words or listed.dropped):
            scores.show_review(listed.words, review_list(model, listed, trial))
if not trials:
    st.stop()

ranked = best_first(trials)
st.subheader(judge(trials).worded("**{}**"), anchor=False)
chart, standing = side_by_side("answer")
with standing:
    scores.show_scores(
        ranked,
        "Differences are from the best, with 95% intervals paired over the held-out words. "
        f"Before any alignment: {bench.unaligned.accuracy:.1%}. "
        f"The saved alignment ({describe_alignment(model)}): {as_saved.trial(saved).quality.accuracy:.1%}.",
    )
    show_saving()

view, tab = url.tabs("view", {key: title for key, (title, _) in VIEWS.items()})
with tab:
    VIEWS[view][1](model, ranked)

# Last, since the first visitor to ask for a curve has to wait for it.
with chart:
    curves = scores.show_curves(bench, trials)
    title = scores.title_of(QUALITY.heading, trials, at_count=False)
    show_downloads(scores_table(curves, ranked[0]), title, "Every point, with its interval.")
