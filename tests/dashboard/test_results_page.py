import shutil

import pytest
from playwright.sync_api import expect

from polyseme.contents import open_contents
from polyseme_dashboard.figures.results import results_figures
from polyseme_pipelines.evaluation import published
from polyseme_pipelines.evaluation.dot_plots import dot_plot
from polyseme_pipelines.evaluation.printing import as_frame
from polyseme_pipelines.evaluation.report import (
    CONTROLS,
    PARTS,
    Figure,
    Report,
    Row,
    ScoreTable,
    save_report,
    saved_reports,
    sizes,
)
from polyseme_pipelines.export.tables import to_csv

HOSTILE = "<b>bank</b> *x* $y$"
SCORES = ScoreTable(
    "Spearman × 100",
    {"all": "All", "paper_500": "Paper, 500d"},
    {
        "global": Row("Global space", {"all": Figure(61.5, 60, 64), "paper_500": Figure(67.6)}, "The paper's recipe"),
        "default": Row("Default", {"all": Figure(66.6, 65, 68)}, "This model's alignment"),
    },
)


@pytest.fixture
def scored(model_copy):
    model = open_contents(model_copy)
    save_report(model, Report("scws", "SCWS", sizes(model), {"scores": SCORES}, ["A note."]))
    means = ScoreTable("Means", {"purity": "Purity"}, {"default": Row("Senses", {"purity": Figure(81.2)})})
    words = ScoreTable("Each word", means.columns, {HOSTILE: Row(HOSTILE, {"purity": Figure(81.2)})})
    save_report(model, Report("coarsewsd", "CoarseWSD", sizes(model), {"scores": means, "words": words}, [HOSTILE]))
    return model_copy


def test_a_published_figure_stands_on_the_line_of_ours():
    (figure,) = results_figures(dot_plot(SCORES, list(SCORES.rows.values()), "Spearman"))
    ours, theirs = figure.data
    assert [figure.layout.annotations[place].text for place in ours.y] == ["Global space", "Default"]
    assert (ours.x, ours.error_x.arrayminus[0], ours.error_x.array[0]) == ((61.5, 66.6), 1.5, 2.5)
    assert (theirs.x, theirs.y) == ((67.6,), ours.y[:1])


def test_each_published_figure_has_its_own_authors_and_a_long_chart_fits_a_screen(demo_contents):
    table = published.credited(saved_reports(demo_contents)["scws"].tables["scores"])
    row = as_frame(table, numbers=True).set_index("Row").loc["Our Bi-RAE variant alone"]
    assert row.filter(like="et al.").dropna().to_dict() == {"Bouraoui et al., 300d": 67.2}
    rows = [row for row in table.rows.values() if row.group != CONTROLS]
    figures = results_figures(dot_plot(table, rows, "Spearman"))
    assert [trace.x for figure in figures for trace in figure.data if "Bouraoui" in trace.name] == [(67.2,)]
    assert sum(len(figure.data[0].x) for figure in figures) == len(rows)
    assert max(figure.layout.height for figure in figures) < 640
    assert len({figure.layout.xaxis.range for figure in figures}) == 1


def test_numbers_stay_numbers_in_the_csv():
    table = ScoreTable("Gains", {"all": "All"}, {"one": Row("One", {"all": Figure(-0.2, -0.7, 0.3)})})
    assert to_csv(as_frame(table, numbers=True)).splitlines() == ['Row,All,"All, low","All, high"', "One,-0.2,-0.7,0.3"]


def test_the_headline_stands_beside_its_rival(open_page):
    captions = " ".join(caption.value for caption in open_page("results").caption).replace("\\", "")
    assert "Our Bi-RAE variant alone: " in captions and "no decoder" in captions and "like chance" in captions
    assert (captions.count("Global space, weighted: "), captions.count("Senses by topics: ")) == (2, 2)


def test_semeval_is_named_and_says_what_its_figures_owe_to_tuning_and_to_the_encoder(open_page, demo_contents):
    page, rows = open_page("results", benchmark="senses"), saved_reports(demo_contents)["senses"].tables["scores"].rows
    said = " ".join(text.value for text in [*page.markdown, *page.caption]).replace("\\", "")
    assert "SemEval-2010" in [metric.label.replace("\\", "") for metric in page.metric]
    assert "chosen on half of these words" in said and "SemCor" in said
    assert all(f"{kind} {rows[f'{kind}-default'].figures['ari'].value:.1f}" in said for kind in ("noun", "verb"))


def test_a_report_of_a_new_kind_is_shown(open_page, model_copy, monkeypatch):
    monkeypatch.setitem(PARTS, "novel", "novel")
    model, table = (
        open_contents(model_copy),
        ScoreTable("Means", {"ari": "ARI"}, {"x": Row("X", {"ari": Figure(12.3)})}),
    )
    save_report(model, Report("novel", "Novel: something else", sizes(model), {"means": table}))
    page = open_page("results", model_copy)
    assert [(metric.label, metric.value) for metric in page.metric] == [("Novel", "12.3")]
    assert len(page.get("plotly_chart")) == 1


def test_a_model_without_figures_names_the_command_and_only_to_its_owner_the_folder(open_page, built_folder):
    assert f"evaluate scws PATH --model {built_folder} --save" in open_page("results", built_folder).code[0].value
    assert "--model MODEL --save" in open_page("results", built_folder, host="0.0.0.0").code[0].value


def test_figures_are_marked_stale_after_a_refresh(open_page, scored, run):
    assert not open_page("results", scored).warning
    assert run("refresh", scored, "--anchors", "random", "--no-map")[0] == 0
    page = open_page("results", scored)
    assert "stale" in page.warning[0].value
    assert [metric.value for metric in page.metric] == ["66.6", "81.2"]


def test_a_visitor_compares_the_figures_with_the_papers(visit, models_folder, scored):
    shutil.copytree(scored, models_folder / "scored")
    page = visit("results?model=scored")
    expect(page.get_by_text("8.5 million Wikipedia articles")).to_contain_text("400 documents")
    expect(page.locator(".legendtext")).to_have_text(["This model", "Briakou et al., 500d"])
    expect(page.get_by_text("Not measured yet: WiC, Newsgroups, MRPC")).to_be_visible()
    page.get_by_test_id("stRadio").get_by_text("CoarseWSD").click()
    expect(page.locator(".annotation-text")).to_have_text([HOSTILE])
    page.get_by_text("All the figures").click()
    expect(page.get_by_role("listitem").filter(has_text=HOSTILE)).to_be_visible()
