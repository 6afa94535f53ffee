"""The sections of the Word page that show the evidence behind the senses."""

import pandas as pd
import streamlit as st

from polyseme.analysis.densities import similarity_densities, topics_anchored
from polyseme.analysis.projection import Projection, project_words
from polyseme.analysis.topic_views import describe_mixture, view_by_topic
from polyseme.model import Model
from polyseme_dashboard.components.display import show_figure, show_table, side_by_side
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.search import show_unknown
from polyseme_dashboard.components.text import escape, page_url, percent, word_link, word_links
from polyseme_dashboard.figures.cosines import cosines_figure
from polyseme_dashboard.figures.densities import densities_figure
from polyseme_dashboard.figures.projection import MAX_WORDS, Ellipses, projection_figure, shared_reach
from polyseme_dashboard.figures.style import sense_colour
from polyseme_dashboard.starters import companions

_MOST_COMPONENTS = 12
_TOPICS_LISTED = 3


def show_topic_by_topic(model: Model, word: str) -> None:
    st.header(
        "Topic by topic",
        anchor=False,
        help="A word has a **topic vector** in each topic that uses it enough, learnt from that topic's sentences "
        "alone. A sense is a group of them. This is the paper's Table 4.",
    )
    monosemous = st.toggle("Only neighbours that have one sense", key="monosemous", bind="query-params")
    if monosemous:
        note_saved_alignment("Which words have one sense")
    views = view_by_topic(model, word, monosemous=monosemous)
    table = pd.DataFrame(
        {
            "Sense": views.senses + 1,
            "Topic": [model.topic_names[topic] for topic in views.topics],
            "Share": views.shares,
            "Neighbours": views.neighbours,
            "Cosine": views.cosines[0],
        }
    )
    left, right = side_by_side("topics", (3, 2))
    with left:
        show_table(
            table,
            f"{word} by topic",
            caption="Each row is a topic vector; the cosine is with the first row's.",
            words=["Neighbours"],
            formats={"Share": ".1%"},
            colours=[sense_colour(sense) for sense in views.senses],
            links={"Topic": [page_url("topics", topic=topic) for topic in views.topics]},
        )
    with right:
        caption = "The stronger the colour, the more alike the word is in two topics. Each outlined block is a sense."
        show_figure(cosines_figure(views, model.topic_names), caption, f"{word} cosines", key="cosines")


def show_mixture(model: Model, word: str) -> int | None:
    """Returns the number of components that the visitor asked for, if any."""
    st.header(
        "As a Gaussian mixture",
        anchor=False,
        help="The paper groups a word's topic vectors into a number of components that is fixed beforehand, and counts "
        "a rare vector as much as a common one. The senses above do neither, so the two can differ.",
    )
    asked = st.number_input(
        "Components",
        1,
        _MOST_COMPONENTS,
        None,
        key="components",
        bind="query-params",
        placeholder="As many as senses",
        width=220,
    )
    components = describe_mixture(model, word, asked)
    rows = [(component.weight, component.neighbours, _some_topics(model, component.topics)) for component in components]
    caption = "A component's weight is its share of the topic vectors."
    if asked and len(components) < asked:
        caption += f" This word's topic vectors allow no more than {len(components)}."
    table = pd.DataFrame(rows, columns=["Weight", "Neighbours", "Topics"])[["Neighbours", "Topics", "Weight"]]
    show_table(table, f"{word} mixture", caption=caption, words=["Neighbours"], formats={"Weight": ".0%"})
    return asked


def show_before_and_after(model: Model, word: str, components: int | None) -> None:
    st.header(
        "Before and after alignment",
        anchor=False,
        help="Each topic space is trained on its own, so its axes mean nothing in another. **Alignment** rotates them "
        "all onto the global space. This is the paper's Figure 3, by principal component analysis.",
    )
    offered = companions(model, word)[1:MAX_WORDS]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        others = st.multiselect(
            "Beside these words",
            offered,
            offered,
            key="beside",
            bind="query-params",
            accept_new_options=True,
            max_selections=MAX_WORDS - 1,
            placeholder="Type any word",
            select_all=False,
        )
        mixed = st.toggle("An ellipse for each mixture component", key="mixture", bind="query-params")
    words = drawable(model, [word, *others])
    vocabulary = model.vocabulary
    counts = {number: components or len(model.senses(vocabulary.words[number])) for number in words} if mixed else {}

    def ellipses(panel: Projection) -> Ellipses:
        return {n: panel.mixture_ellipses(n, counts[n]) if mixed else [panel.ellipse(n)] for n in words}

    before, after = (project_words(model.space, words, aligned=aligned) for aligned in (False, True))
    panels = [(panel, ellipses(panel)) for panel in (before, after)]
    captions = {
        "before": "**Before.** A point is a word in one topic. Unaligned, its place says little about meaning.",
        "after": f"**After,** on the same scale. The large points are “{escape(word)}”, in its senses' colours.",
    }
    reach = shared_reach(panels)
    sense_of_topic = {topic: n for n, sense in enumerate(model.senses(word)) for topic in sense.topic_ids}
    for column, panel, (when, caption) in zip(side_by_side("figure-3"), panels, captions.items(), strict=True):
        with column:
            figure = projection_figure(
                *panel, vocabulary.words, model.topic_names, reach, sense_of_topic=sense_of_topic
            )
            show_figure(figure, caption, f"{word} {when} alignment", key=when)
    areas = [
        f"{word_link(vocabulary.words[n])} {before.ellipse(n).area:.2f} → {after.ellipse(n).area:.2f}" for n in words
    ]
    st.caption(
        f"Areas: {' · '.join(areas)}. An area is a weak hint of polysemy, and depends on the other words drawn.",
        help="The area within two standard deviations of one Gaussian over all the word's points in the plane.",
    )


def show_as_anchor(model: Model, word: str) -> None:
    number, trained = model.vocabulary.id(word), model.trained
    if (densities := similarity_densities(model.space.spaces, number)) is None:
        return
    st.header(
        "Would it make an anchor?",
        anchor=False,
        help="**Anchors** are the words on which the spaces are aligned. The paper chooses those whose similarities to "
        "other words are the same in the topics as in the whole corpus. This is its Figure 2.",
    )
    left, right = side_by_side("figure-2", (3, 2))
    with left:
        caption = "The word's similarities to other words. For a good anchor the two curves are alike."
        if densities.topics < len(trained.topics):
            caption += f" The mean is over the {densities.topics} of {len(trained.topics)} topics that have the word."
        show_figure(densities_figure(densities), caption, f"{word} densities", key="densities")
    with right:
        st.metric(
            "Distance by the paper's criterion",
            f"{'about ' * densities.estimated}{densities.distance:.2f}",
            help="The Euclidean distance between the two rows of similarities. The smaller, the better the anchor.",
        )
        st.markdown(f"Of the words that all spaces share, {percent(densities.nearer_share)} have a smaller distance.")
        st.markdown(_anchor_verdict(model, number))


def _anchor_verdict(model: Model, word: int) -> str:
    strategy = f"the strategy in use, *{model.space.anchoring.strategy}*"
    if anchored := topics_anchored(model.space, word):
        return f"**It is an anchor** in {anchored} of {len(model.trained.topics)} topics under {strategy}."
    if word in model.trained.held_out:
        return "**It is never an anchor:** it is one of the words held out to test alignments."
    return f"**It is not an anchor** under {strategy}."


def drawable(model: Model, words: list[str]) -> list[int]:
    """The ids of those that have topic vectors; the visitor is told of the others."""
    vocabulary = model.vocabulary
    for word in words:
        if word not in vocabulary:
            show_unknown(word)
    known = list(dict.fromkeys(vocabulary.id(word) for word in words if word in vocabulary))
    if rare := [number for number in known if not len(model.trained.pairs_of(number))]:
        st.markdown(f"Too rare in every topic to be drawn: {word_links(vocabulary.spell(rare))}.")
    return [number for number in known if number not in rare]


def _some_topics(model: Model, topics: list[int]) -> str:
    listed = " · ".join(model.topic_names[topic] for topic in topics[:_TOPICS_LISTED])
    return listed + (f" · and {len(topics) - _TOPICS_LISTED} more" if len(topics) > _TOPICS_LISTED else "")
