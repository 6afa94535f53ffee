"""A build redoes what a change affects, and nothing else."""

import os
import shutil

import pytest

import generated

ASSEMBLING = {"trained", "derived", "encoder", "senses"}
TRAINING = {"space"} | ASSEMBLING
FROM_TOPICS = {"topics", "members"} | TRAINING
FROM_VOCABULARY = {"vocabulary", "ids"} | FROM_TOPICS
FROM_COUNTING = {"lexicon", "index", "corpus"} | FROM_VOCABULARY
FROM_TOKENISING = {"tokens", "repeats"} | FROM_COUNTING


@pytest.mark.parametrize(
    ("before", "change", "redone", "spaces"),
    [
        ((), (), set(), 0),
        ((), ("--anchors", "random"), {"derived"}, 0),
        ((), ("--precision", "int8"), ASSEMBLING, 0),
        ((), ("--no-text",), {"senses"}, 0),
        ((), ("--epochs", 2), TRAINING, 5),
        ((), ("--sample", 0.01), TRAINING, 1),
        ((), ("--topic-min-count", 7), TRAINING, 4),
        ((), ("--threshold", 0.3), {"members"} | TRAINING, 4),
        ((), ("--topics", 3), FROM_TOPICS, 3),
        ((), ("--seed", 1), FROM_TOPICS, 5),
        ((), ("--min-count", 30), FROM_VOCABULARY, 5),
        ((), ("--keep-repeats",), FROM_COUNTING, 5),
        ((), ("--tokeniser", "whitespace"), FROM_TOKENISING, 5),
        (("--group-by", "subject"), ("--seed", 1), TRAINING, 5),
    ],
    ids=lambda value: " ".join(map(str, value)) if isinstance(value, tuple) else "",
)
def test_a_changed_setting(build, assert_same_arrays, tmp_path, few_drafts, before, change, redone, spaces):
    few_drafts(100)
    before = before or ("--topics", 4)
    build.copy(*before, work=tmp_path / "work")
    build(*before, *change, "--work", tmp_path / "work")
    assert build.stages_run == redone
    assert sum(folder.name.startswith("space-") for folder in build.executor.ran) == spaces
    assert_same_arrays(build.out, build.shared(*before, *change), ("trained", "derived", "senses"))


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
    assert build.stages_run == FROM_TOKENISING
    build(corpus=folder, out=tmp_path / "afresh")
    assert_same_arrays(build.out, tmp_path / "afresh")


def test_a_model_and_work_kept_among_the_texts_change_nothing(build, tmp_path):
    (folder := tmp_path / "texts").mkdir()
    shutil.copy(build.corpus, folder)
    for _ in range(2):
        build("--work", folder, corpus=folder, out=folder / "model")
    assert build.stages_run == set()


@pytest.mark.parametrize(
    "file", ["trained-*/part/topic_vectors.npy", "corpus-*/part/places.npy", "text-*/000000/*.parquet"]
)
def test_a_stage_that_a_power_cut_left_half_zeroed_is_made_again(build, assert_same_arrays, tmp_path, file):
    shutil.copytree(build.shared().with_name("work"), tmp_path / "work")
    (damaged,) = (tmp_path / "work").glob(f"*/{file}")
    content = damaged.read_bytes()
    damaged.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))
    build("--work", tmp_path / "work")
    assert damaged.read_bytes() == content
    assert_same_arrays(build.out, build.shared())
