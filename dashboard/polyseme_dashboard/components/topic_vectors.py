"""Views of a word's topic vectors: the first paper's Table 4 and Figures 2 and 3, and every topic in turn."""

import html
from collections.abc import Sequence
from functools import partial

import streamlit as st

from polyseme.analysis.anchors.densities import judge_as_anchor
from polyseme.analysis.anchors.projection import compare_alignment
from polyseme.analysis.overview import overview, topic_vector_count
from polyseme.analysis.starters import companions
from polyseme.analysis.topics.topic_pairs import as_printed, has_topic_pair, pairs_table, topic_pair
from polyseme.analysis.topics.topic_views import mixture_table, sense_of_each_topic, view_by_topic, views_table
from polyseme.contents import Contents
from polyseme.errors import counted
from polyseme_dashboard import url
from polyseme_dashboard.components import display
from polyseme_dashboard.components.choosing import choose_words, drawable
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.text import escape, html_link, html_words, page_url, word_link
from polyseme_dashboard.figures.anchors import densities_figure
from polyseme_dashboard.figures.cosines import cosines_figure
from polyseme_dashboard.figures.projection import legend_html, projection_figures
from polyseme_pipelines.export.figures.anchors import draw_densities
from polyseme_pipelines.export.figures.named import figure_title
from polyseme_pipelines.export.figures.projection import MAX_WORDS, draw_projection
from polyseme_pipelines.export.figures.word_topics import draw_cosines
from polyseme_pipelines.export.looks import percent
from polyseme_pipelines.export.title import Title, alignment_note, pairs_title, senses_note

_MOST_COMPONENTS = 12


def lacks_topic_vectors(model: Contents, word: str) -> str | None:
    if not overview(model).spaces:
        return "This needs topic spaces, and this model's corpus was too small for any."
    if word not in model.vocabulary:
        return "This needs topic vectors, which only single words of the vocabulary have."
    return None if topic_vector_count(model, word) else "This word is too rare in every topic to have topic vectors."


def show_topic_pairs(model: Contents, words: Sequence[str], introduction: str = "") -> None:
    """Shows Table 4 for words that have vectors in two topics or more. The caption starts with the `introduction`."""
    pairs = [topic_pair(model, word) for word in words]
    table = pairs_table(model, pairs)
    described, groups = iter(table["Topic"]), []
    for word, topics, neighbours, cosine in pairs:
        link = html_link(word, page_url("word", word=word, section="topics", topic=list(map(str, topics))))
        first, second = (
            f"<td>{html_link(next(described), page_url('topics', topic=topic))}</td><td>{html_words(own)}</td>"
            for topic, own in zip(topics, neighbours, strict=True)
        )
        groups.append(
            f'<tbody><tr><th rowspan="2">{link}</th>{first}<td rowspan="2" class="ps-number">{cosine:z.2f}</td></tr>'
            f"<tr>{second}</tr></tbody>"
        )
    *texts, number = map(html.escape, table.columns)
    head = "".join(f"<th>{text}</th>" for text in texts) + f'<th class="ps-number">{number}</th>'
    display.show_html(f"<table><thead><tr>{head}</tr></thead>{''.join(groups)}</table>", "ps-table ps-pairs")
    with display.footer(
        f"{introduction}The lower the cosine, the more the word's meaning changes between its two topics.",
        "The two topics are those that use the word often and most differently. Its neighbours in each are words of "
        "that topic that have one sense by topics, under the saved alignment.",
    ):
        display.offer_table("CSV", lambda: table, title := pairs_title(model, words))
        display.offer_table("LaTeX", lambda: as_printed(table), title, "tex")


def show_topic_by_topic(model: Contents, word: str) -> None:
    st.markdown(
        "A word has a **topic vector** in each topic that uses it enough, learnt from that topic's sentences alone. "
        f"Here are all of them; the paper [prints two]({page_url('topic_pairs', words=word)})."
    )
    if monosemous := url.toggle("Only neighbours that have one sense", "monosemous"):
        note_saved_alignment("Which words have one sense")
    views, senses = view_by_topic(model, word, monosemous=monosemous), model.senses(word)
    table, asked = views_table(model, views), st.query_params.get_all("topic")
    heading = f"{word}, topic by topic" + (", with only neighbours that have one sense" if monosemous else "")
    left, right = display.side_by_side("topics", (3, 2))
    with left:
        display.show_table(
            table[["Sense", "Topic", "Share", "Neighbours", "Cosine"]].rename(columns={"Sense": "Senses"}),
            Title(heading, (senses_note(model), alignment_note(model))),
            caption="A row is a topic vector. Its bar is that topic's mix of senses; its cosine is with the first row.",
            words=["Neighbours"],
            formats={"Share": ".1%"},
            links={"Topic": [page_url("topics", topic=topic) for topic in views.topics]},
            drawn={"Senses": [display.share_bar(mix, [sense.label for sense in senses]) for mix in views.mix]},
            marked=[row for row, topic in enumerate(views.topics) if str(topic) in asked],
            download=table,
        )
    with right:
        display.show_figure(
            cosines_figure(views, model.topic_names),
            "The stronger the colour, the more alike the word is in two topics. An outline holds the topics that one "
            "sense leads.",
            figure_title(model, "cosines", [word]),
            partial(draw_cosines, views, model.topic_names, senses),
            key="cosines",
        )


def show_mixture(model: Contents, word: str) -> None:
    st.markdown(
        "The paper groups a word's topic vectors into a number of components that is fixed beforehand, and counts a "
        "rare vector as much as a common one. The senses above do neither, so the two can differ."
    )
    asked = _ask_components()
    table, caption = mixture_table(model, word, asked), "A component's weight is its share of the topic vectors."
    if asked and len(table) < asked:
        caption += f" This word's topic vectors allow no more than {len(table)}."
    title = Title(f"{word} as a mixture of {counted(len(table), 'component')}", (alignment_note(model),))
    display.show_table(table, title, caption=caption, words=["Neighbours"], formats={"Weight": ".0%"})


def show_across_topics(model: Contents, word: str) -> None:
    """The first paper's view in one screen: its Table 4, and its Figure 3 with the settings below."""
    if has_topic_pair(model, word):
        show_topic_pairs(model, [word], "The first paper learns a word again in each topic. This is its Table 4. ")
    figure, offered = st.container(key="figure-3"), companions(model, word)[1:MAX_WORDS]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        others = choose_words("Beside these words", "beside", offered, MAX_WORDS - 1)
        mixed = url.toggle("An ellipse for each mixture component", "mixture", resets=["components"])
        components = _ask_components() if mixed else None
    words = drawable(model, [word, *others], "beside")
    with figure:
        _show_figure_3(model, word, words, mixed, components)


def _show_figure_3(model: Contents, word: str, words: list[int], mixed: bool, components: int | None) -> None:
    spellings = model.vocabulary.words
    before, after = panels = compare_alignment(model, words, mixed=mixed, components=components)
    senses, sense_of_topic = model.senses(word), sense_of_each_topic(model, word)
    titled = {"Before alignment": before, "After alignment": after}
    figures = projection_figures(panels, spellings, model.topic_names, sense_of_topic, len(senses))
    display.show_panels(display.side_by_side("figure-3"), figures, theme=None)
    display.show_html(legend_html(named := model.vocabulary.spell(words), senses), "ps-legend")
    mixture = f"An ellipse for each of {components} components" if components else "An ellipse for each component"
    display.show_caption(
        "The paper's Figure 3. A point is a word in one topic. Once **alignment** has turned the topics' spaces onto "
        f"the global one, points that mean the same lie together. “{escape(word)}” has the colour of its main sense "
        "in each topic.",
        figure_title(model, "projection", named).noting(senses_note(model), mixture if mixed else ""),
        partial(draw_projection, titled, spellings, senses, sense_of_topic),
        "Each panel is the plane of its own first two principal components, and both have one scale.",
    )
    areas = [
        f"{word_link(spellings[n])} {before.projection.ellipse(n).area:.2f} → {after.projection.ellipse(n).area:.2f}"
        for n in words
    ]
    st.caption(
        f"Areas: {' · '.join(areas)}. An area is a weak hint of polysemy, and depends on the other words drawn.",
        help="The area within two standard deviations of one Gaussian over all the word's points in the plane.",
    )


def show_as_anchor(model: Contents, word: str) -> None:
    st.markdown(
        "**Anchors** are the words on which the spaces are aligned. The paper chooses those whose similarities to "
        "other words are the same in the topics as in the whole corpus. This is its Figure 2."
    )
    (densities, anchored, held_out), facts = judge_as_anchor(model, word), overview(model)
    if densities is None:
        st.info("This model's topic spaces share too few words to tell.")
        return
    left, right = display.side_by_side("figure-2", (3, 2))
    with left:
        caption = "The word's similarities to other words. For a good anchor the two curves are alike."
        if densities.topics < len(facts.spaces):
            caption += f" The mean is over the {densities.topics} of {len(facts.spaces)} topics that have the word."
        draw = partial(draw_densities, {word: densities})
        title = figure_title(model, "densities", [word])
        display.show_figure(densities_figure(densities), caption, title, draw, key="densities")
    with right:
        st.metric(
            "Distance by the paper's criterion",
            f"{'about ' if densities.estimated else ''}{densities.distance:.2f}",
            help="The Euclidean distance between the two rows of similarities. The smaller, the better the anchor.",
        )
        st.markdown(f"Of the words that all spaces share, {percent(densities.nearer_share)} have a smaller distance.")
        strategy = f"the strategy in use, *{facts.anchoring.strategy}*"
        if anchored:
            st.markdown(f"**It is an anchor** in {anchored} of {len(facts.spaces)} topics under {strategy}.")
        elif held_out:
            st.markdown("**It is never an anchor:** it is one of the words held out to test alignments.")
        else:
            st.markdown(f"**It is not an anchor** under {strategy}.")


def _ask_components() -> int | None:
    return url.number("Components", "components", 1, _MOST_COMPONENTS, None, placeholder="As many as senses", width=220)
