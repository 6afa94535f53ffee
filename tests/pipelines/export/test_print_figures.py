from dataclasses import replace
from functools import partial

import numpy as np
import pypdfium2
import pytest

from polyseme.alignment.anchoring import Anchoring
from polyseme.analysis.anchors.strategy_comparison import Bench, quality_by_topic
from polyseme.analysis.anchors.words import anchor_coverage, criterion_of, overlap_table
from polyseme.analysis.method.birae_path import Plane
from polyseme.analysis.topics.topic_views import view_by_topic, word_topics
from polyseme_pipelines.anchors.comparing import compare_strategies
from polyseme_pipelines.evaluation.dot_plots import dot_plot
from polyseme_pipelines.evaluation.report import saved_reports
from polyseme_pipelines.export.figures import canvas
from polyseme_pipelines.export.figures.anchors import (
    draw_criterion,
    draw_overlap,
    draw_places,
    draw_quality_by_topic,
    draw_reach,
)
from polyseme_pipelines.export.figures.birae import draw_curve, draw_path, draw_sense_bars
from polyseme_pipelines.export.figures.canvas import to_bytes
from polyseme_pipelines.export.figures.named import named_figure
from polyseme_pipelines.export.figures.results import draw_results
from polyseme_pipelines.export.title import Title


def text_in_pdf(draw):
    """Only what lies on the page."""
    return pypdfium2.PdfDocument(to_bytes(draw, "pdf"))[0].get_textpage().get_text_bounded()


def bars_labelled(demo, label):
    return partial(draw_sense_bars, [replace(demo.senses("java")[0], label=label)], np.array([0.5]))


def test_each_figure_keeps_its_text_on_the_page(demo_contents, built_contents):
    bench, senses, claims = (
        Bench(built_contents, centre=True),
        demo_contents.senses("java"),
        saved_reports(demo_contents)["scws"].tables["claims"],
    )
    trials = [bench.trial(Anchoring(name, 40)) for name in ("spanning", "paper")]
    places, reach = anchor_coverage(built_contents, trials, 0)
    plane = Plane(np.eye(len(senses), 2), np.array([[0, 0], [0.5, 0.2]]))
    expected = {
        "Held-out words found": compare_strategies(built_contents, ["paper"], [30, 60]).figure(),
        built_contents.topic_names[0][:20]: partial(draw_quality_by_topic, quality_by_topic(built_contents, trials)),
        "Directions, strongest first": partial(draw_reach, reach),
        "Spanning": partial(draw_places, places),
        "Passed over": partial(draw_criterion, criterion_of(built_contents, trials).candidates, 40, "red"),
        "100%": partial(draw_overlap, overlap_table(trials)),
        "Chosen anchors beat random": partial(draw_results, dot_plot(claims, list(claims.rows.values()), "Gain")),
        senses[1].label[:30]: partial(draw_path, plane, senses, [1]),
        "Words seen": partial(draw_curve, [3, 2, 1], 10**6),
        f"java: {senses[0].label[:30]}": named_figure(demo_contents, "map", ["java"]),
    }
    for text, draw in expected.items():
        assert text in (found := text_in_pdf(draw)) and "$" not in found


def test_a_users_text_is_never_mathematics(demo):
    assert r"$x^2$ \bad{ λόγος" in text_in_pdf(bars_labelled(demo, r"$x^2$ \bad{ λόγος"))


def test_titles_and_legends_wrap_and_are_never_cut(demo):
    words = [f"word{number}" for number in range(90)]
    heading, note, label = (" ".join(words[start : start + 30]) for start in (0, 30, 60))
    senses = [replace(demo.senses("java")[0], label=label)]
    draw = partial(draw_path, Plane(np.eye(1, 2), np.array([[0, 0], [0.5, 0.2]])), senses, [0])
    page = pypdfium2.PdfDocument(to_bytes(draw, "pdf", Title(heading, (note,))))[0]
    assert set(page.get_textpage().get_text_bounded().split()) >= set(words) and page.get_width() < 7 * 72


def test_the_same_figure_is_the_same_file(demo):
    draw = bars_labelled(demo, "one")
    assert [to_bytes(draw, suffix) for suffix in ("svg", "pdf")] == [to_bytes(draw, "svg"), to_bytes(draw, "pdf")]
    assert to_bytes(draw, "png").startswith(b"\x89PNG")


def test_a_letter_is_sought_in_the_installed_fonts_and_never_lost_silently(demo, monkeypatch):
    from matplotlib import get_data_path

    monkeypatch.setattr(canvas, "_installed_fonts", lambda: [f"{get_data_path()}/fonts/ttf/STIXGeneral.ttf"])
    assert canvas._families_for("a⌖") == (("STIXGeneral",), "")
    with pytest.warns(UserWarning, match=r"U\+A000"):
        assert "No installed font has U+A000" in text_in_pdf(bars_labelled(demo, "\ua000"))
    assert "\ua000" in to_bytes(bars_labelled(demo, "\ua000"), "svg").decode()


@pytest.mark.parametrize("by", ["uses", "topics"])
@pytest.mark.parametrize("word", ["java", "key", "volcano"])
def test_a_topics_share_in_a_report_is_the_one_on_the_page(demo_contents, word, by):
    model = demo_contents.using(by)
    views, reported = view_by_topic(model, word), word_topics(model, word)
    on_the_page = dict(zip((model.topic_names[topic] for topic in views.topics), views.shares, strict=True))
    assert dict(zip(reported.names, reported.mix.sum(axis=1), strict=True)) == pytest.approx(on_the_page)
    counted = model.trained.pair_shares[model.trained.pairs_of(model.vocabulary.id(word))].astype(float)
    assert views.shares.max() == pytest.approx(counted.max() / counted.sum())
