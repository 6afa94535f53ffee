import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import precision_recall_fscore_support

from polyseme.alignment.anchoring import PAPER_ANCHORING, Anchoring
from polyseme.contents import Contents, open_contents
from polyseme.similarity.topic_weighted import WordTable
from polyseme_pipelines.evaluation import classification, published
from polyseme_pipelines.evaluation.readers import read_20news, read_scws
from polyseme_pipelines.evaluation.report import CONTROLS, OURS, PARTS, Report, saved_reports
from polyseme_pipelines.evaluation.scws import evaluate_scws
from reports import value


@pytest.fixture
def evaluate(run, benchmarks, built_folder):
    def evaluate(name):
        status, out, err = run("evaluate", name, benchmarks / name, "--model", built_folder, "--json")
        assert status == 0
        assert "done in" in err
        return Report.from_json(out)

    return evaluate


@pytest.fixture(scope="module")
def scws(built_contents, benchmarks):
    return evaluate_scws(built_contents, benchmarks / "scws")


def spearman_a_pair_at_a_time(model, pairs, vector):
    tokeniser = model.trained.vocabulary.tokeniser
    scores = [round(float(vector(p.first.context(tokeniser)) @ vector(p.second.context(tokeniser))), 5) for p in pairs]
    return pytest.approx(100 * spearmanr(scores, [pair.rating for pair in pairs]).statistic, abs=0.3)


def test_scws_has_every_row_of_the_papers_table_beside_ours(scws):
    rows = scws.tables["scores"].rows
    assert set(published.SCWS) - set(rows) == {"birae"}
    assert (value(scws, "paper-avgsimc", "paper_300"), value(scws, "paper-avgsimc", "paper_500")) == (69.6, 70.2)
    assert value(scws, "smoothing", "paper_500", "claims") == 0.6
    assert rows["random-avgsimc"].figures["all"].spread is not None
    assert any("The paper has 5,000" in note for note in scws.notes)


@pytest.mark.parametrize(
    ("column", "chosen"),
    [
        ("all", slice(None)),
        ("covered", slice(36)),
        ("same", slice(24)),
        ("different", slice(24, None)),
        ("odd", slice(0, None, 2)),
        ("even", slice(1, None, 2)),
    ],
)
def test_scws_scores_the_models_own_similarity(scws, built_contents, benchmarks, column, chosen):
    pairs = read_scws(benchmarks / "scws")[chosen]
    assert scws.tables["scores"].columns[column].endswith(f"({len(pairs)})")
    expected = spearman_a_pair_at_a_time(built_contents, pairs, lambda context: built_contents.vectors([context])[0])
    assert value(scws, "default", column) == expected


@pytest.mark.parametrize(("row", "components"), [("paper-avgsimc", 0), ("paper-maxsimc", 0), ("mixture2-avgsimc", 2)])
def test_the_papers_rows_follow_its_recipe(scws, built_contents, benchmarks, row, components):
    space, trained = built_contents.realigned(PAPER_ANCHORING).space, built_contents.trained

    def vector(context):
        posteriors = trained.topic_model.posteriors([trained.vocabulary.ids(context.words)])
        word = trained.vocabulary.ids([context.word])
        return WordTable(space, word, components).vectors(word, posteriors, likeliest=row.endswith("maxsimc"))[0]

    assert value(scws, row, "all") == spearman_a_pair_at_a_time(built_contents, read_scws(benchmarks / "scws"), vector)


def test_the_default_is_set_beside_our_birae_variant_alone(demo_contents, shared_data, tmp_path):
    source = next(file for file in (shared_data / "benchmarks" / "scws").iterdir() if "rating" in file.name)
    (few := tmp_path / source.name).write_bytes(b"".join(source.read_bytes().splitlines(keepends=True)[:20]))
    report = evaluate_scws(demo_contents, few)
    gain = report.tables["gains"].rows["birae"].figures["all"]
    assert gain.value == pytest.approx(value(report, "default", "all") - value(report, "birae", "all"), abs=2e-3)
    assert gain.low < gain.value < gain.high
    assert any("no decoder" in note and "like chance" in note for note in report.notes)


def test_scws_controls_lose_what_the_contexts_give(scws):
    assert value(scws, "default", "same") > 60 > value(scws, "default-shuffled", "same")
    assert value(scws, "paper-avgsimc", "same") > 60 > value(scws, "shuffled-avgsimc", "same")
    assert value(scws, "default-no-contexts", "same") is value(scws, "global", "same") is None
    gain = value(scws, "default", "all") - value(scws, "default-shuffled", "all")
    assert value(scws, "shuffled", "all", "gains") == pytest.approx(gain, abs=2e-3)


def test_the_rivals_share_is_blind_to_the_even_pairs(scws, built_contents, benchmarks_copy):
    file = benchmarks_copy / "scws" / "ratings.txt"
    rows = [line.split("\t") for line in file.read_text().splitlines()]
    for row in rows[1::2]:
        row[7] = str(10 - float(row[7]))
    file.write_text("\n".join(map("\t".join, rows)))
    changed = evaluate_scws(built_contents, file)
    assert changed.notes == scws.notes
    assert value(changed, "rival", "even") == pytest.approx(-value(scws, "rival", "even"))


def test_a_model_too_small_for_the_papers_recipe_gets_the_other_rows(evaluate, monkeypatch):
    monkeypatch.setattr(published, "PAPER_ANCHORING", replace(PAPER_ANCHORING, count=3))
    for name in ("scws", "wic", "mrpc"):
        report = evaluate(name)
        assert {row.group for row in report.tables["scores"].rows.values()} <= {OURS, CONTROLS}
        assert any("The paper's rows are left out. 3 anchors" in note for note in report.notes)


def test_wic_is_solved_by_contexts_and_not_without(evaluate):
    report = evaluate("wic")
    assert value(report, "default", "dev") == value(report, "paper-avgsimc", "dev") == 100
    assert value(report, "own-global", "dev") == pytest.approx(100 * 9 / 17, abs=1e-3)


def test_coarsewsd_counts_a_missing_word_as_one_sense_and_names_it(evaluate, monkeypatch):
    def by_subject(contexts):
        return np.array([[0.1, 0.2, 0.7] if "fishab" in each.words else [0.5, 0.2, 0.3] for each in contexts])

    def inventory(model, word):
        model.vocabulary.id(word)
        return SimpleNamespace(assign=by_subject)

    monkeypatch.setattr(Contents, "inventory", inventory)
    report = evaluate("coarsewsd")
    assert [value(report, "default", column) for column in ("purity", "ari", "senses")] == [87.5, 50, 2]
    assert [value(report, "one-sense", column) for column in ("purity", "ari", "senses")] == [67.5, 0, 1]
    assert report.notes[-1].endswith("one sense: zebra.")


def test_posts_are_classified_beside_table_2(evaluate):
    report = evaluate("20news")
    assert value(report, "default", "accuracy") == value(report, "mixture2-avgc", "f1") == 100
    assert value(report, "commonest", "accuracy") == 25
    assert (value(report, "avgc", "paper_precision"), value(report, "avgc", "paper_accuracy", "gains")) == (64.6, 2.2)


def test_the_four_metrics_are_scikit_learns_weighted_ones(built_contents, benchmarks, monkeypatch):
    truth = read_20news(benchmarks / "20news")[1].labels
    predicted = np.array([*truth[:9], *["fish"] * 7])
    monkeypatch.setattr(classification, "tuned_predictions", lambda *_: (predicted, 1.0))
    report = classification.evaluate_20news(built_contents, benchmarks / "20news")
    expected = [*precision_recall_fscore_support(truth, predicted, average="weighted", zero_division=0)[:3], 9 / 16]
    found = [value(report, "default", column) / 100 for column in ("precision", "recall", "f1", "accuracy")]
    assert found == pytest.approx(expected, abs=1e-4)


def test_paraphrases_need_the_sentences_compared(evaluate):
    report = evaluate("mrpc")
    assert value(report, "default", "accuracy") == 100
    assert value(report, "avgc", "accuracy") <= 75


def test_saved_figures_are_those_printed_and_go_stale_with_the_alignment(run, benchmarks, model_copy):
    for name in PARTS:
        path = benchmarks / name / ("uses.csv" if name == "senses" else "")
        status, out, _ = run("evaluate", name, path, "--model", model_copy, "--json", "--save")
        assert status == 0
        assert json.loads(saved_reports(open_contents(model_copy))[name].to_json()) == json.loads(out)
    model = open_contents(model_copy)
    saved = PARTS.values()
    assert [model.is_stale(part) for part in saved] == [False] * 6
    assert [model.realigned(Anchoring("random", 100)).is_stale(part) for part in saved] == [True] * 6


def test_the_table_shows_ours_beside_theirs_within_the_width(run, benchmarks, built_folder, scws):
    _, out, _ = run("evaluate", "scws", benchmarks / "scws", "--model", built_folder)
    line = next(line for line in out.splitlines() if line.startswith("  Chosen anchors, AvgSimC"))
    assert line.split()[3] == f"{value(scws, 'paper-avgsimc', 'all'):.1f}"
    assert line.split()[6:8] == ["69.6", "70.2"]
    assert max(map(len, out.splitlines())) <= 120


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["scws", ".", "--save"], "--model"), (["wic", "nowhere"], "nowhere does not exist"), (["men", "."], "'scws'")],
)
def test_a_mistake_is_one_line(run, arguments, message):
    status, out, err = run("evaluate", *arguments)
    assert status
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
