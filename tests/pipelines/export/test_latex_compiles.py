"""Each LaTeX download, in the document and with the engine that the docs name."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

import altered
from polyseme.alignment.anchoring import Anchoring
from polyseme.analysis.anchors.differences import areas_table, project_trials
from polyseme.analysis.anchors.strategy_comparison import Bench, comparison_table, quality_by_topic, quality_table
from polyseme.analysis.anchors.words import lists_table, reasons_table
from polyseme.analysis.overview import anchors_table, topics_table
from polyseme.analysis.topics.topic_pairs import as_printed, pairs_table, topic_pair
from polyseme.analysis.word.polysemous import senses_table
from polyseme_pipelines.evaluation.printing import as_frame
from polyseme_pipelines.evaluation.report import saved_reports
from polyseme_pipelines.export.latex import to_latex


def compiled(engine, frames, folder, preamble=""):
    """The log, which must tell of no lost letter and nothing that overruns the page."""
    if not shutil.which(engine):
        pytest.skip(f"needs {engine} on PATH")
    body = "\n\\clearpage\n".join(map(to_latex, frames))
    start = r"\documentclass{article}\usepackage{booktabs,longtable}\tracinglostchars=2" + f"\n{preamble}\n"
    (folder / "all.tex").write_text(f"{start}\\begin{{document}}\n{body}\\end{{document}}\n", encoding="utf-8")
    command = [engine, "-halt-on-error", "-interaction=batchmode", "all.tex"]
    # A longtable finds its columns' widths in the first run.
    for _ in range(1 + ("longtable" in body)):
        done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "all.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0, log[-1500:]
    assert not re.findall(r"Overfull \\[hv]box.*|Missing character.*", log)
    return log


def test_every_kind_of_table_compiles_and_fits_the_page(demo, demo_contents, tmp_path):
    bench, words = Bench(demo_contents, centre=True), [demo_contents.vocabulary.id("java")]
    curves = {name: bench.curve(Anchoring(name), [200, 500]) for name in ("paper", "frequent", "random")}
    trials = [curve[0] for curve in curves.values()]
    frames = [
        senses_table(demo_contents, ["mercury", "java"]),
        demo.polysemous(100),
        topics_table(demo_contents),
        as_printed(pairs_table(demo_contents, [topic_pair(demo_contents, word) for word in ("drug", "nursery")])),
        anchors_table(demo_contents).head(3000),
        comparison_table(curves),
        quality_table(curves),
        quality_by_topic(demo_contents, trials),
        reasons_table(demo_contents, trials),
        lists_table(demo_contents, trials[:2]),
        areas_table(demo_contents, project_trials(trials, words)[1], words),
        pd.DataFrame({altered.MARKUP: [altered.MARKUP, altered.WORD_MARKUP, "α-helix"], "n": [-1, 2, 3]}),
        *(
            as_frame(table, numbers=True)
            for report in saved_reports(demo_contents).values()
            for table in report.tables.values()
        ),
    ]
    assert int(re.search(r"\((\d+) pages", compiled("xelatex", frames, tmp_path))[1]) > len(frames) + 50


def test_a_lone_greek_letter_compiles_with_pdflatex_too(tmp_path):
    frame = pd.DataFrame({"word": ["α", "λ-calculus", "μm", "Ω", "café"]})
    assert not to_latex(frame).startswith("%")
    compiled("pdflatex", [frame], tmp_path)


def test_other_scripts_name_what_they_need_and_compile_with_it(tmp_path):
    from matplotlib import get_data_path

    frame = pd.DataFrame({"word": ["λόγος", "слово", "łąka"]})
    assert "XeLaTeX" in to_latex(frame).splitlines()[0]
    shutil.copy(f"{get_data_path()}/fonts/ttf/DejaVuSerif.ttf", tmp_path)
    compiled("xelatex", [frame], tmp_path, r"\usepackage{fontspec}\setmainfont{DejaVuSerif.ttf}")
