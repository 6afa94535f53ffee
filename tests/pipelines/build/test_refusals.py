"""A mistake gets one line, and costs the user no file."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import generated
import polyseme
from polyseme.contents import open_contents


@pytest.mark.parametrize(
    "files",
    [
        {"thesis.txt": "mine"},
        {"manifest.json": '{"name": "a web app"}'},
        {"manifest.json": "not JSON"},
        {"manifest.json": '{"polyseme_format": 99, "parts": {}}'},
        {"trained-2024/weights.npy": "mine", "derived-1/table.csv": "mine"},
        {".git/HEAD": "mine"},
    ],
)
def test_out_never_replaces_a_folder_that_is_not_a_model(build, contents, files):
    for name, text in files.items():
        (build.out / name).parent.mkdir(parents=True, exist_ok=True)
        (build.out / name).write_text(text)
    before = contents(build.out.parent)
    assert "left alone" in build.refused()
    assert contents(build.out.parent) == before


def test_a_rebuild_keeps_whatever_else_lies_in_the_model_folder(build):
    build.copy()
    theirs = ["notes.txt", "trained-2/mine.npy", "added-notes-1/a.txt", "derived-1/why.txt"]
    for name in theirs:
        (build.out / name).parent.mkdir(exist_ok=True)
        (build.out / name).write_text("mine")
    build("--seed", 1)
    assert all((build.out / name).read_text() == "mine" for name in theirs)
    assert not (build.out / "trained-1").exists()
    assert open_contents(build.out).trained.settings.seed == 1


def test_out_may_be_empty_or_a_link(build, tmp_path):
    build.out.mkdir(parents=True)
    build()
    (tmp_path / "link").symlink_to(tmp_path / "elsewhere")
    build(out=tmp_path / "link")
    assert "bass" in polyseme.load(build.out)
    assert "bass" in polyseme.load(tmp_path / "elsewhere")


def test_folders_that_a_build_would_change_cannot_hold_the_input_or_the_work(build, contents):
    build.copy()
    beside = build.out.with_name("model.polyseme-work")
    beside.mkdir()
    inside = [generated.write_corpus(folder / "texts.jsonl", 8) for folder in (build.out, beside)]
    before = contents(build.out.parent)
    assert "is a file" in build.refused(out=inside[0])
    assert "holds the input" in build.refused(corpus=inside[0])
    assert "holds the input" in build.refused(corpus=inside[1])
    assert "--work cannot lie in" in build.refused("--work", build.out / "work")
    assert "is not a build's folder" in build.refused()
    assert "Not a directory" in build.refused(out=inside[0] / "model")
    assert contents(build.out.parent) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "does not exist"),
        (b"", "No documents"),
        (b" \n\n", "No documents"),
        (b"... !!! ???", "has 0 words"),
        (b"Only a few words.", "has 4 words"),
        (b"caf\xe9 " * 3000, "--encoding"),
        (b"word " * 3000, "Fewer than two words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_with_nothing_to_learn_from(build, contents, tmp_path, text, cause):
    build.copy()
    before = contents(build.out)
    if text is not None:
        (tmp_path / "input.txt").write_bytes(text)
    assert cause in build.refused(corpus=tmp_path / "input.txt")
    assert contents(build.out) == before
    assert build.beside == ["model"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--topics", 1), "--topics must be"),
        (("--learning-rate", "nan"), "--learning-rate must be"),
        (("--anchor-count", 3), "3 anchors cannot fix"),
        (("--anchors", "monosemous"), "needs --wordnet"),
        (("--group-by", "subject", "--topics", 3), "cannot go with --group-by"),
        (("--group-by", "party"), "party"),
        (("--group-by", "folder"), "from 2 to 200 groups"),
        (("--topics", 200), "add text, or lower --topics"),
        (("--dim", 400), "lower --dim"),
        (("--language", "German"), "--language is a code"),
        (("--encoder", "no-such-model"), "--encoder is own, demo, pretrained,"),
    ],
)
def test_settings_that_cannot_work(build, options, cause):
    assert cause in build.refused(*options)
    assert not build.out.exists()


def test_under_groups_the_advice_does_not_name_topics(build):
    assert build.refused("--group-by", "subject", "--dim", 400).endswith("add text, or lower --dim.")


@pytest.mark.parametrize("exists", [False, True])
def test_a_read_only_out_is_refused_before_any_work(build, monkeypatch, exists):
    def refusing(function):
        # Permissions would not hold back the root user, as whom CI runs.
        def call(path, *arguments, **options):
            if Path(path).is_relative_to(locked) and not (function.__name__ == "mkdir" and Path(path).exists()):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return function(path, *arguments, **options)

        return call

    (locked := build.out if exists else build.out.parent).mkdir(parents=True)
    for name in ("open", "mkdir"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    assert "cannot be written (Permission denied); choose another --out." in build.refused()
    assert build.stages_run == set()


def test_a_dry_run_counts_and_estimates_and_leaves_nothing(build):
    said = build("--dry-run")
    assert "48 documents, 2,400 sentences, 28,800 words." in said
    assert "too small for senses" in said
    assert "Estimate: about" in said
    assert build.stages_run == {"tokens", "repeats", "lexicon", "vocabulary"}
    assert build.beside == []


def test_help_and_reading_load_no_heavy_library(small_corpus, tmp_path):
    script = """
import sys
from pathlib import Path
from polyseme_pipelines.cli import main
assert main(["--help"]) == main(["build", "--help"]) == 0
heavy = {"pandas", "scipy", "numba", "gensim", "sklearn", "jax", "umap", "streamlit", "plotly", "distributed"}
assert not (heavy | {"numpy", "pyarrow"}) & sys.modules.keys()
from polyseme_pipelines.build.reading import Files, ReadOptions, read_column, read_corpus
parts, _ = read_corpus(Files([Path(sys.argv[1])], ReadOptions()), Path(sys.argv[2]), print)
assert len(read_column(parts[0], "text")) == 48
assert not heavy & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script, small_corpus, tmp_path], check=True, stdout=subprocess.DEVNULL)
