import bz2
import gzip
import io
import json
import lzma
import os
import random
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from polyseme.errors import PolysemeError
from polyseme_pipelines.reading import Document, ReadOptions, limits, list_files, read_documents

TREE = {
    ".git/config": b"hidden words",
    "a.polyseme-work/tokens.txt": b"work in progress",
    "model/about.txt": b"sorted before the manifest",
    "model/manifest.json": b'{"polyseme_format": 1}',
    "paper.pdf": b"%PDF-1.7 looks like text",
    "picture": bytes(range(256)),
    "sizes.csv": b"file,bytes\n1,20\n",
    "test/sci.space/2": b"The orbit decays.\nSlowly.",
    "train/rec.autos/1": "A café racer.".encode(),
    "train/rec.autos/blank": b" \n",
    "train/rec.autos/nothing": b"",
    "train/zürich/3.txt.gz": gzip.compress(b"A lake."),
}


def zipped(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def tarred(files):
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return saved.getvalue()


def place(*names):
    return dict(zip(["folder", "folder 2", "file"], names, strict=True))


PACKERS = {
    "a.zip": lambda files: zipped(dict(reversed(files.items()))),
    "a.tar": tarred,
    "a.tar.gz": lambda files: gzip.compress(tarred(files), mtime=0),
    "a.TBZ2": lambda files: bz2.compress(tarred(files)),
    "a.tar.xz": lambda files: lzma.compress(tarred(files), preset=0),
}


@pytest.mark.parametrize("packing", ["folder", *PACKERS])
def test_a_folder_and_its_archives_give_the_same_corpus(tmp_path, write, read, report, packing):
    for name, content in TREE.items():
        write(f"folder/{name}", content)
    if packing in PACKERS:
        write(packing, PACKERS[packing](TREE))
    before = sorted(tmp_path.rglob("*"))
    assert read(tmp_path / packing, group_by="folder") == [
        Document("The orbit decays.\nSlowly.", "test/sci.space/2", "", "sci.space", place("test", "sci.space", "2")),
        Document("A café racer.", "train/rec.autos/1", "", "rec.autos", place("train", "rec.autos", "1")),
        Document("A lake.", "train/zürich/3.txt.gz", "", "zürich", place("train", "zürich", "3.txt.gz")),
    ]
    assert report.skipped == {
        "hidden or system file": 1,
        "Polyseme work folder": 1,
        "Polyseme model folder": 1,
        "PDF that is cut short or damaged": 1,
        "binary file": 1,
        "no column of text among 'file', 'bytes'; --text-column names one": 1,
        "empty document": 1,
        "empty file": 1,
    }
    assert report.bytes_read == report.bytes_total > 0
    assert sorted(tmp_path.rglob("*")) == before


def test_the_files_listed_are_those_opened(tmp_path, write):
    paths = [write(name, content) for name, content in TREE.items()]
    assert list_files([tmp_path]) == paths[4:]


@pytest.fixture(scope="module")
def tables():
    frame, workbook = pd.DataFrame({"text": ["river bank", "door key"]}), io.BytesIO()
    book = openpyxl.Workbook()
    for text in ("text", *frame.text):
        book.active.append([text])
    book.save(workbook)
    return {
        "a.csv": frame.to_csv().encode(),
        "a.jsonl": frame.to_json(orient="records", lines=True).encode(),
        "a.parquet": frame.to_parquet(),
        "a.xlsx": workbook.getvalue(),
    }


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet", "a.xlsx"])
def test_every_table_can_be_compressed_or_archived(write, texts, tables, name):
    content = tables[name]
    packed = {f"{name}.gz": gzip.compress(content), f"{name}.bz2": bz2.compress(content)}
    packed |= {f"{name}.xz": lzma.compress(content, preset=0)}
    packed |= {archive: pack({name: content}) for archive, pack in PACKERS.items()}
    packed |= {"outer.zip": zipped({"a.tar.gz": packed["a.tar.gz"]}), "outer.tar": tarred({"a.zip": packed["a.zip"]})}
    for packed_name, packed_content in packed.items():
        assert texts(write(packed_name, packed_content)) == ["river bank", "door key"]


@pytest.mark.parametrize("name", PACKERS)
def test_an_archive_cut_anywhere_is_refused(write, refusal, name):
    content = PACKERS[name]({"1": b"first words", "2": b"second words"})
    end = 2048 if name == "a.tar" else len(content) - 1
    for size in (*range(1, end, end // 16), end // 2, end):
        assert "cut short" in refusal(write(name, content[:size]))


def test_damage_never_ends_in_a_traceback(write, read, tables):
    generator = random.Random(0)
    files = {**tables, **{name: pack({"a.csv": tables["a.csv"]}) for name, pack in PACKERS.items()}}
    refused = 0
    for name, content in files.items():
        for _ in range(40):
            damaged = bytearray(content)
            damaged[generator.randrange(len(damaged))] = generator.randrange(256)
            try:
                read(write(name, bytes(damaged)))
            except PolysemeError as error:
                assert name in str(error)
                refused += 1
    assert refused > 100


@pytest.mark.parametrize("name", ["a.txt.gz", "a.zip", "a.tar.gz"])
def test_the_limit_on_expansion(write, refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 100_000)
    content = b"a " * 2_000_000
    packed = PACKERS[name]({"a": content}) if name in PACKERS else gzip.compress(content)
    assert "expands to over 200 times" in refusal(write(name, packed))


def test_the_limit_on_nesting(write, refusal):
    content = zipped({"a.txt": b"words"})
    for _ in range(limits.MAX_LAYERS):
        content = zipped({"a.zip": content})
    assert "layers of packing" in refusal(write("a.zip", content))


def test_progress_moves_within_a_compressed_tar(write, report):
    generator = random.Random(0)
    files = {str(number): generator.randbytes(50_000).hex().encode() for number in range(20)}
    path = write("a.tar.gz", PACKERS["a.tar.gz"](files))
    documents = read_documents([path], ReadOptions(allow_non_prose=True), report)
    progress = [report.bytes_read / report.bytes_total for _ in documents]
    assert progress == sorted(progress)
    assert progress[0] < 0.3 < progress[10] < 0.8 < progress[-1]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_loops_and_pipes(tmp_path, write, texts, report):
    path = write("a.txt", "once only")
    (tmp_path / "b.txt").symlink_to(path)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "broken").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    assert texts(tmp_path, path) == ["once only"]
    assert report.skipped == {"already read under another name": 3, "broken link or special file": 2}


@pytest.mark.skipif(os.name != "posix", reason="needs a colon in a name")
def test_a_name_like_a_url_is_a_local_path(tmp_path, write, texts, monkeypatch):
    write("file:/a#b?.txt.gz", gzip.compress(b"local words"))
    monkeypatch.chdir(tmp_path)
    assert texts(Path("file://a#b?.txt.gz")) == ["local words"]


def test_nothing_to_read(tmp_path, write, refusal):
    assert "does not exist" in refusal(tmp_path / "missing")
    assert "there are no files" in refusal(tmp_path)
    assert "empty file" in refusal(write("a.txt"))
    assert "binary file" in refusal(write("b.bin", bytes(100)))
    assert "--group-by folder" in refusal(write("c/c.txt", "words").parent, group_by="party")


def test_importing_the_readers_loads_no_heavy_library():
    heavy = {"numpy", "pandas", "pyarrow", "smart_open", "python_calamine", "docx", "pypdfium2", "selectolax", "yaml"}
    script = f"import sys, polyseme_pipelines.reading; sys.exit(sorted({heavy} & set(sys.modules)) or 0)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_patterns_and_the_home_folder_are_expanded(tmp_path, write, texts, refusal, monkeypatch):
    for name in ("b.txt", "a.txt", ".hidden.txt", "c.csv", "deep/d.txt"):
        write(f"old [1]/{name}", f"text\n{name}" if name == "c.csv" else name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert texts(Path("~/old [1]/*.txt")) == ["a.txt", "b.txt"]
    assert texts(Path("~/old [1]/**/?.txt")) == ["a.txt", "b.txt", "deep/d.txt"]
    assert "*.pdf does not exist" in refusal(tmp_path / "*.pdf")


def test_a_packed_file_is_read_whole_up_to_the_limit(write, texts, refusal, monkeypatch):
    expected = [f"text number {number}" for number in range(20_000)]
    content = json.dumps(expected, indent=1).encode()
    paths = write("a.json.gz", gzip.compress(content)), write("a.zip", zipped({"a.json": content}))
    assert [texts(path) for path in paths] == [expected] * 2
    monkeypatch.setattr(limits, "MAX_BYTES_IN_MEMORY", len(content) - 1)
    assert ["JSON Lines" in refusal(path) for path in paths] == [True] * 2
