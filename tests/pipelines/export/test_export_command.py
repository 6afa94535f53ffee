import csv
import errno
import io
import os
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import altered
from generated import ONE_SENSE, TWO_SENSES
from polyseme.alignment.anchoring import Anchoring
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError
from polyseme.spaces.trained import Citation, Example
from polyseme_pipelines.cli.output import write_whole
from polyseme_pipelines.export import report
from polyseme_pipelines.export.files import word2vec_file
from polyseme_pipelines.export.report import MAX_WORDS, report_html

FIGURES = ("senses", "topics", "projection", "densities", "cosines")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def marked_up(built_folder, tmp_path_factory):
    return altered.with_markup(built_folder, tmp_path_factory.mktemp("markup") / "model")


@pytest.fixture
def export(run, built_folder):
    return lambda *arguments, model=built_folder: run("export", *arguments, "--model", model)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def files_in(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_report_shows_each_word_once_with_its_senses(export, built_model, tmp_path):
    (listed := tmp_path / "words.txt").write_text(f"{ONE_SENSE}\r\n{TWO_SENSES}\r\n", encoding="utf-8-sig")
    assert export(TWO_SENSES.upper(), "--word-list", listed, "--out", tmp_path / "Report.HTML")[:2] == (0, "")
    page = Page((tmp_path / "Report.HTML").read_text(encoding="utf-8"))
    assert f"The senses of {TWO_SENSES} and {ONE_SENSE}" in page.text
    assert page.tags.count("article") == 3
    assert {"svg", "mark"} <= set(page.tags)
    for sense in built_model.senses(TWO_SENSES):
        assert f"{sense.label} {sense.share:.0%}" in " ".join(page.text.split())
        assert ", ".join(sense.neighbours) in page.text


def test_a_report_names_an_alignment_that_is_not_the_saved_one(built_contents):
    assert "not its saved alignment" not in report_html(built_contents, [TWO_SENSES])
    assert "not its saved alignment" in report_html(built_contents.realigned(Anchoring("paper", 99)), [TWO_SENSES])


def test_a_report_and_a_table_mark_weak_senses_and_names(demo_contents, run):
    senses = demo_contents.using("topics").senses("mercury")
    cards = report_html(demo_contents.using("topics"), ["mercury"]).split("<article")[1:]
    assert [">weak<" in card.partition("</article>")[0] for card in cards] == [sense.weak for sense in senses]
    assert [">name<" in card.partition("</article>")[0] for card in cards] == [s.kind == "name" for s in senses]
    assert any(sense.weak for sense in senses)
    rows = rows_of(run("export", "mercury", "--format", "csv")[1])
    assert list(rows[0])[-8:] == ["topics", "kind", "weak", "collocations", "id", "definition", "annotated", "gloss"]
    assert [(row["kind"], row["weak"]) for row in rows] == [
        (s.kind, str(s.weak)) for s in demo_contents.senses("mercury")
    ]


def test_a_report_on_words_too_rare_for_any_topic(demo_contents):
    rare = demo_contents.trained.vocabulary.spell(np.flatnonzero(np.diff(demo_contents.trained.pair_offsets) == 0)[:2])
    page = Page(report_html(demo_contents.using("topics"), rare))
    assert page.text.count("Too rare in each") == 2
    assert "svg" not in page.tags


def test_markup_stays_text_in_a_report(marked_up):
    model = open_contents(marked_up)
    page = Page(report_html(model, [altered.TWO_SENSES, model.trained.vocabulary.words[0]]))
    assert altered.TWO_SENSES in page.text
    assert altered.MARKUP[:-1] in page.text
    assert not {"img", "script", "link"} & set(page.tags)
    assert not [name for name, _ in page.attributes if name.startswith("on") or name == "src"]
    assert {value[:5] for name, value in page.attributes if name == "href"} == {"#word", "https"}


@pytest.mark.parametrize("figure", FIGURES)
def test_figures_are_valid_svg_whatever_the_words(export, marked_up, figure):
    word = f"={ONE_SENSE}{altered.WORD_MARKUP}"
    status, out, _ = export(word, "--figure", figure, model=marked_up)
    root = ElementTree.fromstring(out)
    tags = {element.tag.removeprefix("{http://www.w3.org/2000/svg}") for element in root.iter()}
    assert status == 0
    assert "text" in tags and not tags & {"img", "script", "a", "tspan"}
    assert word in "".join(root.itertext())
    assert not re.search(r"\bnan\b", out)


@pytest.mark.parametrize("table", ["senses", "polysemous", "topics", "anchors"])
def test_markup_stays_text_in_tables(export, marked_up, table):
    rows = rows_of(export("--table", table, model=marked_up)[1])
    cells = [cell for row in rows for cell in row.values()]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)
    latex = export("--table", table, "--format", "latex", model=marked_up)[1].replace(r"\allowbreak{}", "")
    assert r"\$x\$\textbackslash{}x\{\&\}" in latex
    assert latex.count("\\\\\n") == latex.count("toprule") * (len(rows) + 1)


def test_the_tables_hold_the_models_figures(export, built_contents):
    senses = rows_of(export(TWO_SENSES, "--format", "csv")[1])
    for row, sense in zip(senses, built_contents.senses(TWO_SENSES), strict=True):
        assert (row["label"], float(row["share"])) == (sense.label, pytest.approx(sense.share, abs=1e-5))
    anchors = rows_of(export("--table", "anchors")[1])
    assert sum(int(row["topics"]) for row in anchors) == len(built_contents.space.anchors)
    quality = {row.pop("strategy"): row for row in rows_of(export("--table", "quality")[1])}
    assert list(quality) == [
        "frequent",
        "paper",
        "paper-scaled",
        "paper-per-topic",
        "random",
        "random-shared",
        "variance",
        "spanning",
        "spanning-shared",
    ]
    trained, (*_, last) = built_contents.trained, (name for name in quality["paper"] if name.startswith("used of"))
    assert int(quality["paper"][last]) == len(trained.shared_words) - len(trained.held_out) < int(last.split()[-1])
    assert 0 < float(quality["paper"]["24 anchors"]) < 1


@pytest.mark.parametrize("name", ["senses.vec", "senses.bin"])
def test_gensim_loads_every_sense(export, marked_up, tmp_path, name):
    keyed_vectors = pytest.importorskip("gensim.models").KeyedVectors

    assert export("--out", tmp_path / name, model=marked_up)[0] == 0
    loaded, model = (
        keyed_vectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin")),
        open_contents(marked_up),
    )
    expected = {
        f"{word}#{number}": sense.vector
        for word in model.trained.vocabulary.words
        for number, sense in enumerate(model.senses(word), start=1)
    }
    assert loaded.index_to_key == list(expected)
    assert f"{altered.TWO_SENSES}#2" in loaded
    np.testing.assert_allclose(loaded.vectors, list(expected.values()), atol=1e-5)


def test_vectors_follow_a_merge(built_contents):
    merged = altered.edited(built_contents, altered.senses_merged(built_contents, TWO_SENSES))
    header, row = word2vec_file(merged, [TWO_SENSES], binary=False)
    assert (header, row.split()[0]) == (b"1 24\n", f"{TWO_SENSES}#1".encode())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Say what to write"),
        (["--out", "report.docx"], "Say what to write"),
        (["basss", "--out", "a.html"], "Did you mean bass"),
        (["--out", "missing/a.html"], "there is no folder"),
        (["--out", ".", "--format", "csv", "--force"], "not an ordinary file"),
        (["--out", "a.html", "--table", "topics"], "csv or latex"),
        (["--out", "a.csv", "--figure", "topics"], "written as svg"),
        (["bass", "--table", "topics"], "takes no words"),
        (["bass", "--top", "3", "--format", "csv"], "not both"),
        (["--word-list", "empty.txt", "--format", "csv"], "lists no word"),
        (["--word-list", "binary.txt", "--format", "csv"], "not UTF-8"),
        (["--word-list", "all.txt", "--out", "a.html"], f"from 1 to {MAX_WORDS} words"),
        (["--word-list", "all.txt", "--figure", "projection"], "colours for 8 words"),
        (["--word-list", "all.txt", "--out", "./all.txt", "--format", "csv", "--force"], "is an input"),
        (["bass", "--out", "all.txt", "--format", "csv"], "add --force"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(export, built_contents, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.txt").write_text("\n")
    (tmp_path / "binary.txt").write_bytes(b"\xff\x00")
    (tmp_path / "all.txt").write_text(" ".join(built_contents.trained.vocabulary.words))
    before = files_in(tmp_path)
    status, out, error = export(*arguments)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert message in error
    assert files_in(tmp_path) == before


def test_no_model_is_written_into_even_by_force_or_through_a_link(export, model_copy, tmp_path):
    before, array = files_in(model_copy), next(model_copy.glob("trained-*/words.npy"))
    (link := tmp_path / "link.csv").symlink_to(array)
    for out in (model_copy / "manifest.json", model_copy / "new.csv", array, link):
        assert "inside the model" in export("bass", "--out", out, "--format", "csv", "--force")[2]
    os.link(array, twin := tmp_path / "twin.csv")
    assert export("bass", "--out", twin, "--force")[0] == 0
    assert len(rows_of(twin.read_text(encoding="utf-8"))) == 2
    assert files_in(model_copy) == before


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def pieces():
        yield b"new"
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (out := tmp_path / "a.csv").write_text("old")
    with pytest.raises(PolysemeError, match=r"a\.csv could not be written"):
        write_whole(out, pieces())
    assert files_in(tmp_path) == {out: b"old"}


def test_markup_in_an_example_sentence_stays_text(built_contents, monkeypatch):
    example = Example(f"{altered.MARKUP} <bass>", Citation("", ""), (len(altered.MARKUP) + 1, len(altered.MARKUP) + 7))
    monkeypatch.setattr(report, "file_examples", lambda *_: [report.Occurrences([example], [])] * 9)
    html = report_html(built_contents, [TWO_SENSES])
    assert example.sentence in Page(html).text and "<mark>&lt;bass&gt;</mark>" in html and "<img" not in html
