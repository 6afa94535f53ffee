"""Figure 3 on the Word page, with no browser."""

import json
import re

import plotly.graph_objects as go
import pytest

from browsing import shown
from polyseme_pipelines.export.figures.projection import MAX_WORDS
from polyseme_pipelines.export.looks import colour_of, word_colours


def test_no_word_shares_its_colour_with_another_or_with_a_sense():
    for senses in range(20):
        colours = word_colours(MAX_WORDS, senses)
        assert len(set(colours) - set(map(colour_of, range(senses)))) == MAX_WORDS


def test_the_box_starts_with_room_and_added_words_get_colours_of_their_own(open_page):
    app = open_page("word", word="key", section="alignment")
    box = app.multiselect[0]
    assert 0 < len(box.value) <= box.max_selections - 3
    beside = ["door", "piano", "lock", "island", "code", "river", "stone"]
    legend = shown(open_page("word", word="key", beside=beside))
    assert len({re.search(rf"--colour:(#\w+)\">.</i><bdi>{word}<", legend)[1] for word in beside}) == len(beside)


@pytest.mark.parametrize("section", ["alignment", "topics", "anchor"])
def test_the_figures_that_skip_validation_would_pass_it_unchanged(open_page, section):
    charts = open_page("word", word="java", section=section).get("plotly_chart")
    assert charts
    for spec in (json.loads(chart.proto.spec) for chart in charts):
        validated = json.loads(go.Figure(spec).to_json())
        del validated["layout"]["template"]
        assert validated == spec | {"data": [{"type": "scatter"} | trace for trace in spec["data"]]}
