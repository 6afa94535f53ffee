"""A build redoes what a change affects, and nothing else."""

import os
import shutil

import pytest

import generated

TRAINING = {"space", "trained"}
FROM_TOPICS = {"topics", "members"} | TRAINING
FROM_COUNTING = {"vocabulary", "ids"} | FROM_TOPICS


@pytest.mark.parametrize(
    ("before", "change", "redone", "spaces"),
    [
        ((), (), set(), 0),
        ((), ("--anchors", "random"), set(), 0),
        ((), ("--precision", "int8"), {"trained"}, 0),
        ((), ("--epochs", 2), TRAINING, 5),
        ((), ("--sample", 0.01), TRAINING, 1),
        ((), ("--topic-min-count", 7), TRAINING, 4),
        ((), ("--threshold", 0.3), {"members"} | TRAINING, 4),
        ((), ("--topics", 3), FROM_TOPICS, 3),
        ((), ("--seed", 1), FROM_TOPICS, 5),
        ((), ("--min-count", 30), FROM_COUNTING, 5),
        ((), ("--tokeniser", "whitespace"), {"tokens"} | FROM_COUNTING, 5),
        (("--group-by", "subject"), ("--seed", 1), TRAINING, 5),
    ],
    ids=lambda value: " ".join(map(str, value)) if isinstance(value, tuple) else "",
)
def test_a_changed_setting(build, assert_same_arrays, tmp_path, before, change, redone, spaces):
    before = before or ("--topics", 4)
    build(*before, "--work", tmp_path / "work")
    build(*before, *change, "--work", tmp_path / "work")
    assert build.stages_run == redone
    assert sum(folder.name.startswith("space-") for folder in build.executor.ran) == spaces
    build(*before, *change, out=tmp_path / "afresh")
    assert_same_arrays(build.out, tmp_path / "afresh")


@pytest.mark.parametrize("change", ["edited to the same size", "added", "removed"])
def test_a_changed_input(build, assert_same_arrays, tmp_path, change):
    (folder := tmp_path / "texts").mkdir()
    shutil.copy(build.corpus, folder)
    second = generated.write_corpus(folder / "second.jsonl", 8, seed=1)
    os.utime(second, (1, 1))
    build("--work", tmp_path / "work", corpus=folder)
    if change == "added":
        generated.write_corpus(folder / "third.jsonl", 8, seed=2)
    elif change == "removed":
        second.unlink()
    else:
        second.write_text(second.read_text().replace("bass", "pike"))
    build("--work", tmp_path / "work", corpus=folder)
    assert build.stages_run == {"tokens"} | FROM_COUNTING
    build(corpus=folder, out=tmp_path / "afresh")
    assert_same_arrays(build.out, tmp_path / "afresh")


def test_a_model_and_work_kept_among_the_texts_change_nothing(build, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    shutil.copy(build.corpus, folder)
    for _ in range(2):
        build("--work", folder, corpus=folder, out=folder / "model")
    assert build.stages_run == set()
