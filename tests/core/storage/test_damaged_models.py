"""A model that is not as it was saved gets one line that names the file."""

import json
import shutil

import numpy as np
import pytest

import polyseme
from polyseme.errors import ModelWarning, PolysemeError
from polyseme.storage import folder as storage


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def refusal(folder):
    with pytest.raises(PolysemeError) as raised:
        polyseme.load(folder)
    assert "\n" not in str(raised.value)
    return str(raised.value)


def leaves(tree):
    """Each dictionary within, with each of its keys."""
    for key, value in list(tree.items()):
        yield tree, key
        if isinstance(value, dict):
            yield from leaves(value)


@pytest.mark.parametrize("damage", ["missing", "empty", "truncated", "altered"])
def test_every_file_of_every_part(model_copy, damage):
    files = sorted(model_copy.glob("*/*"))
    assert {file.parent.name for file in files} == {"trained-1", "derived-1", "corpus-1", "senses-2", "added-control-1"}
    for file in files:
        content = file.read_bytes()
        file.unlink()
        if damage != "missing":
            file.write_bytes(
                {"empty": b"", "truncated": content[:-1], "altered": flipped(content, len(content) - 1)}[damage]
            )
        if file.parent.name in ("trained-1", "derived-1"):
            message = refusal(model_copy)
        else:
            with pytest.warns(ModelWarning) as warned:
                assert len(polyseme.load(model_copy).senses("bass")) == 2
            message = str(warned[0].message)
        assert str(file) in message
        assert ("made again by" in message) == (file.parent.name != "trained-1")
        file.write_bytes(content)


def test_a_file_too_large_for_a_checksum_is_checked_by_size_and_header(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "_CHECKSUM_LIMIT", 0)
    storage.publish_model(tmp_path, {"trained": storage.Part({}, {"large": np.arange(100)})})
    file = tmp_path / "trained-1" / "large.npy"
    content = file.read_bytes()
    for damaged in (content[:-1], flipped(content, 0), content.replace(b"}", b" ", 1), content.replace(b"<i8", b"|O8")):
        file.write_bytes(damaged)
        assert str(file) in refusal(tmp_path)


def test_every_entry_of_the_manifest_removed_or_changed(model_copy):
    manifest = json.loads((file := model_copy / "manifest.json").read_text())
    entries = list(leaves(manifest["parts"]))
    assert len(entries) > 100
    for holder, key in entries:
        value = holder.pop(key)
        for change in ({}, {key: value + 1 if isinstance(value, int | float) else "other"}):
            holder |= change
            file.write_text(json.dumps(manifest))
            assert f"{file} is damaged" in refusal(model_copy)
        holder[key] = value


@pytest.mark.parametrize("content", [b"", b'{"polyseme_format": 1, "par', b"\xff\xfe", b"[]", b"[" * 100_000], ids=len)
def test_a_manifest_that_cannot_be_read(model_copy, content):
    (model_copy / "manifest.json").write_bytes(content)
    assert "manifest.json" in refusal(model_copy)


@pytest.mark.parametrize("entry", [None, {}, {"folder": "../elsewhere", "files": {}, "info": {}}])
def test_a_wrong_entry_in_a_manifest_with_no_checksum(model_copy, entry):
    parts = storage.read_manifest(model_copy)["parts"] | {"derived": entry}
    (model_copy / "manifest.json").write_text(json.dumps({"polyseme_format": storage.FORMAT, "parts": parts}))
    assert "manifest.json is damaged" in refusal(model_copy)


def test_a_manifest_saved_again_by_an_editor_or_by_git_still_opens(model_copy):
    text = json.dumps(storage.read_manifest(model_copy), indent=4, sort_keys=True)
    (model_copy / "manifest.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "bass" in polyseme.load(model_copy)


@pytest.mark.parametrize("cause", ["upgrade Polyseme", "has no manifest.json", "does not exist", "not as it was saved"])
def test_commands_say_it_in_one_line(model_copy, run, cause):
    if cause == "upgrade Polyseme":
        (model_copy / "manifest.json").write_text(json.dumps({"polyseme_format": storage.FORMAT + 1}))
    elif cause == "has no manifest.json":
        (model_copy / "manifest.json").unlink()
    elif cause == "does not exist":
        shutil.rmtree(model_copy)
    else:
        (model_copy / "trained-1" / "words.npy").write_bytes(b"")
    for command in (("senses", "bass", "--model", model_copy), ("refresh", model_copy)):
        status, printed, errors = run(*command)
        assert (status, printed, errors.count("\n")) == (1, "", 1)
        assert cause in errors
