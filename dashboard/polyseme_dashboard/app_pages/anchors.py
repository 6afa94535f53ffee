"""Which words should hold the topic spaces together?"""

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme_dashboard import visitor
from polyseme_dashboard.components.anchors import trials as shared
from polyseme_dashboard.components.anchors import views
from polyseme_dashboard.components.anchors.choices import ask_choices
from polyseme_dashboard.components.anchors.saving import show_saving
from polyseme_dashboard.components.anchors.scores import show_scores, verdict
from polyseme_dashboard.components.display import show_figure, side_by_side
from polyseme_dashboard.components.text import escape
from polyseme_dashboard.figures.anchors_quality import curves_figure
from polyseme_dashboard.figures.anchors_style import LOOKS

VIEWS = {
    "Before and after": views.show_movement,
    "By topic": views.show_topics,
    "The paper's criterion": views.show_criterion,
    "Anchor lists": views.show_lists,
    "Senses that change": views.show_changed_senses,
}

model = visitor.saved_model()
saved = model.space.anchoring
st.title("Which words hold the topics together?", anchor=False)
st.markdown(
    "Each topic's space is turned until its **anchors**, words trusted to mean the same everywhere, lie where they do "
    "in the whole corpus. Pick them another way, and see."
)
choices = ask_choices(model)
test = shared.held_out_test(choices.centre)

trials: shared.Trials = {}
with st.container():
    if not choices.strategies:
        st.info("Choose two or more strategies to compare.")
    for strategy in choices.strategies:
        try:
            trials[strategy] = shared.trial(choices.anchoring(strategy, saved))
        except PolysemeError as error:
            st.warning(f"**{LOOKS[strategy].name}:** {escape(str(error))}")
if not trials:
    st.stop()

st.subheader(verdict(trials, choices.count), anchor=False)
chart, scores = side_by_side("answer", (3, 2))
with scores:
    show_scores(trials)
    st.caption(
        f"Before any alignment: {shared.unaligned_quality(choices.centre).accuracy:.1%}. "
        f"The model's saved alignment ({LOOKS[saved.strategy].name}, {saved.count:,} anchors): "
        f"{shared.trial(saved).quality.accuracy:.1%}."
    )
    show_saving()

for tab, show in zip(st.tabs(list(VIEWS), key="view", bind="query-params"), VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            show(model, trials)

# Last, since the first visitor to ask for a curve has to wait for it.
with chart:
    with st.spinner("Trying other numbers of anchors…"):
        curves, draws = views.measured_curves(trials), shared.random_draws(choices.centre)
    show_figure(
        curves_figure(curves, draws, choices.count),
        f"Higher is better. {len(model.trained.held_out):,} **held-out words** are never anchors; one is *found* "
        "when the alignment carries it from a topic to its own place in the global space.",
        "quality against anchors",
        help=f"That is, when its own global vector is the nearest of {test.rivals:,} to its aligned topic vector. "
        "The share is over all topics. The grey band runs from the worst to the best of "
        f"{shared.RANDOM_DRAWS} draws of random anchors.",
    )
