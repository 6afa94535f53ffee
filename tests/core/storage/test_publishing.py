"""Saving never harms the model that is there, wherever it stops."""

import errno
import os
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest

from polyseme.errors import PolysemeError
from polyseme.storage.arrays import save_array
from polyseme.storage.folder import Part, open_part, publish_model, publish_parts, read_manifest


def part(number):
    return Part({"id": "one"}, {"numbers": np.full(3, number)}, {"note.txt": b"%d" % number})


def model(number):
    return {"trained": part(number), "derived": part(number)}


def numbers(folder):
    """Each part's number, or nothing where there is no model yet."""
    if not (folder / "manifest.json").exists():
        return {}
    manifest = read_manifest(folder)
    return {name: int(open_part(folder, manifest, name).arrays["numbers"][0]) for name in manifest["parts"]}


def assert_no_litter(folder):
    parts = {entry["folder"] for entry in read_manifest(folder)["parts"].values()}
    assert {path.name for path in folder.iterdir()} - {".polyseme-lock"} == {"manifest.json", *parts}
    assert list(folder.parent.iterdir()) == [folder]


def before_each_change(patch, action):
    """Calls `action` before each step that makes, moves, flushes or removes anything."""
    acting = []

    def watched(function):
        def call(*arguments, **options):
            if not acting:
                acting.append(True)
                try:
                    action(function.__name__)
                finally:
                    acting.clear()
            return None if function.__name__ == "fsync" else function(*arguments, **options)

        return call

    for name in ("mkdir", "rename", "replace", "fsync", "unlink", "rmdir"):
        patch.setattr(os, name, watched(getattr(os, name)))


SAVINGS = {
    "a new folder": (lambda folder: None, lambda folder: publish_model(folder, model(2))),
    "an empty folder": (lambda folder: folder.mkdir(), lambda folder: publish_model(folder, model(2))),
    "a rebuild": (lambda folder: publish_model(folder, model(1)), lambda folder: publish_model(folder, model(2))),
    "a part": (
        lambda folder: publish_model(folder, model(1)),
        lambda folder: publish_parts(folder, {"derived": part(2)}, "one"),
    ),
}


@pytest.mark.parametrize(("prepare", "save"), SAVINGS.values(), ids=SAVINGS)
def test_a_kill_at_every_step(tmp_path, monkeypatch, prepare, save):
    (folder := tmp_path / "live" / "model").parent.mkdir()
    prepare(folder)
    old, left = numbers(folder), []
    with monkeypatch.context() as patch:
        before_each_change(patch, lambda _: left.append(shutil.copytree(folder.parent, tmp_path / str(len(left)))))
        save(folder)
    new = numbers(folder)
    assert old != new
    assert len(left) > 8
    monkeypatch.setattr(os, "fsync", lambda _: None)
    for parent in left:
        assert numbers(parent / "model") in (old, new)
        save(parent / "model")
        assert numbers(parent / "model") == new
        assert_no_litter(parent / "model")


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()], ids=["full disk", "Ctrl-C"])
def test_a_failure_at_every_write_leaves_the_old_model_and_nothing_else(tmp_path, monkeypatch, error):
    publish_model(folder := tmp_path / "model", model(1))
    for failing in count():
        writes = count()

        def fail(name, writes=writes, failing=failing):
            if name in ("fsync", "replace") and next(writes) == failing:
                raise error

        try:
            with monkeypatch.context() as patch:
                before_each_change(patch, fail)
                publish_model(folder, model(2))
            break
        except type(error):
            assert numbers(folder) == {"trained": 1, "derived": 1}
            assert_no_litter(folder)
    assert failing > 6


def test_a_small_array_is_not_cut_short_in_silence(tmp_path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            save_array(tmp_path / "small.npy", np.zeros(200))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_parts_added_at_once_are_all_kept(tmp_path):
    publish_model(folder := tmp_path / "model", model(1))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: publish_parts(folder, {f"added-{name}": part(2)}, "one"), "abcd"))
    assert numbers(folder).keys() == {"trained", "derived", "added-a", "added-b", "added-c", "added-d"}


def test_a_part_is_not_saved_into_a_rebuilt_or_deleted_model(tmp_path):
    publish_model(folder := tmp_path / "model", model(1))
    with pytest.raises(PolysemeError, match="rebuilt meanwhile"):
        publish_parts(folder, {"derived": part(2)}, "another")
    assert numbers(folder)["derived"] == 1
    shutil.rmtree(folder)
    with pytest.raises(PolysemeError, match="does not exist"):
        publish_parts(folder, {"derived": part(2)}, "one")
    assert not folder.exists()


def test_a_part_linked_from_another_model_stays_in_that_one(tmp_path):
    for name in ("first", "second"):
        publish_model(tmp_path / name, model(1))
    shutil.rmtree(tmp_path / "second" / "trained-1")
    (tmp_path / "second" / "trained-1").symlink_to(tmp_path / "first" / "trained-1")
    publish_model(tmp_path / "second", model(2))
    assert numbers(tmp_path / "first") == {"trained": 1, "derived": 1}
