import csv
import shutil

import pytest

from polyseme import PolysemeError
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.evaluation import readers
from polyseme_pipelines.evaluation.readers import Occurrence

READERS = {
    "scws": readers.read_scws,
    "wic": lambda folder: readers.read_wic(folder, "dev"),
    "coarsewsd": readers.read_coarsewsd,
    "mrpc": lambda folder: readers.read_mrpc(folder, "train"),
    "20news": readers.read_20news,
}
TWINS = {
    "windows line ends": lambda content: content.replace(b"\n", b"\r\n"),
    "old mac line ends": lambda content: content.replace(b"\n", b"\r"),
    "byte-order mark": lambda content: b"\xef\xbb\xbf" + content.removeprefix(b"\xef\xbb\xbf"),
    "no last line end": lambda content: content.rstrip(),
    "blank lines": lambda content: content.replace(b"\n", b"\n\t\t\n\n"),
    "spaces around values": lambda content: content.replace(b"\t", b" \t "),
    "empty last column": lambda content: content.replace(b"\n", b"\t\n"),
}


def test_scws_keeps_every_row_despite_a_lone_quotation_mark(benchmarks):
    pairs = readers.read_scws(benchmarks / "scws")
    assert [pair.number for pair in pairs] == list(range(1, 39))
    assert pairs[0].first == Occurrence("bass", '" fishab fishad ', " fishae fishbb")
    assert pairs[0].rating == 8.1
    assert pairs == readers.read_scws(benchmarks / "scws" / "ratings.txt")


def test_wic_gives_the_lemma_the_place_of_the_inflected_word(tmp_path):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev" / "dev.data.txt").write_text("run\tV\t1-0\tShe ran home .\tRun along .\n")
    (tmp_path / "dev" / "dev.gold.txt").write_text("F\n")
    assert readers.read_wic(tmp_path, "dev") == [(("run", "She", "home ."), ("run", "", "along ."), False)]


def test_coarsewsd_is_read_whole_or_a_word_at_a_time(benchmarks):
    words = readers.read_coarsewsd(benchmarks / "coarsewsd")
    assert words["zebra"][1] == [0, 1, 1, 1]
    assert words["bass"][0][0] == Occurrence("bass", "fishab fishac", "fishae fishba")
    assert readers.read_coarsewsd(benchmarks / "coarsewsd" / "bass") == {"bass": words["bass"]}


def test_mrpc_loses_its_header_and_no_row(benchmarks):
    pairs = readers.read_mrpc(benchmarks / "mrpc", "test")
    assert pairs.labels == ["1", "0", "0", "1"] * 4
    assert [texts[1].split()[0] for texts in pairs.texts] == ['"lawab', "starab"]


def test_posts_lose_their_headers_packed_or_not(benchmarks):
    train, test = readers.read_20news(benchmarks / "20news")
    assert (len(train.labels), len(test.labels)) == (32, 16)
    assert all(text.startswith("Café\n\n") for text in train.texts[0])
    assert all(label in text for label, text in zip(test.labels, test.texts[0], strict=True))
    assert readers.read_20news(benchmarks / "20news.tar.gz") == (train, test)


def test_posts_ignore_what_a_file_manager_leaves(benchmarks, benchmarks_copy):
    group = benchmarks_copy / "20news" / "20news-bydate-test" / "law"
    (group / ".DS_Store").write_bytes(b"\0")
    (group / ".ipynb_checkpoints").mkdir()
    assert readers.read_20news(benchmarks_copy / "20news") == readers.read_20news(benchmarks / "20news")


@pytest.mark.parametrize("twin", TWINS)
@pytest.mark.parametrize("name", ["scws", "wic", "coarsewsd", "mrpc"])
def test_a_file_as_people_save_it_reads_the_same(benchmarks, benchmarks_copy, name, twin):
    for file in (benchmarks_copy / name).rglob("*.txt"):
        file.write_bytes(TWINS[twin](file.read_bytes()))
    assert READERS[name](benchmarks_copy / name) == READERS[name](benchmarks / name)


@pytest.mark.parametrize(("reader", "given"), [(one, other) for one in READERS for other in READERS if one != other])
def test_another_benchmarks_folder_is_refused_by_name(benchmarks, reader, given):
    with pytest.raises(PolysemeError) as raised:
        READERS[reader](benchmarks / given)
    assert str(benchmarks / given) in str(raised.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("scws/ratings.txt", b"\t", b",", "line 1: expected SCWS's 18 tab-separated fields, found 1"),
        ("scws/ratings.txt", b"\t8.1\t", b"\tnan\t", "line 1: the rating nan is not between 0 and 10"),
        ("scws/ratings.txt", b"\t1.2\t", b"\t1,2\t", "line 2: the rating '1,2' is not a number"),
        ("scws/ratings.txt", b"<b> zebra </b>", b"zebra", "line 37: no <b> zebra </b> marks"),
        ("scws/ratings.txt", b"\tzebra\t", b"\t\t", "line 37: a word is missing"),
        ("scws/ratings.txt", b"zebra", b"z\xe9bra", "is not UTF-8"),
        ("wic/dev/dev.data.txt", b"2-2", b"2-9", "line 1: position 9 lies outside"),
        ("wic/dev/dev.data.txt", b"2-2", b"2-Feb", "line 1: expected WiC's lemma"),
        ("wic/dev/dev.gold.txt", b"F\nF\n", b"F\n", "has 13 labels for 17 rows"),
        ("wic/dev/dev.gold.txt", b"F", b"no", "line 2: expected T or F"),
        ("coarsewsd/bass/test.gold.txt", b"1", b"music", "line 7: the sense 'music' is not a whole number"),
        ("mrpc/msr_paraphrase_train.txt", b"\n0\t", b"\n2\t", "line 3: expected MRPC's label"),
    ],
)
def test_a_wrong_line_is_named(benchmarks_copy, file, old, new, message):
    name, file = file.partition("/")[0], benchmarks_copy / file
    file.write_bytes(file.read_bytes().replace(old, new))
    with pytest.raises(PolysemeError, match=message) as raised:
        READERS[name](benchmarks_copy / name)
    assert str(file) in str(raised.value)


def test_an_empty_file_is_named(tmp_path):
    (tmp_path / "ratings.txt").write_text("\n")
    with pytest.raises(PolysemeError, match="is empty"):
        readers.read_scws(tmp_path)
    (tmp_path / "msr_paraphrase_test.txt").write_text("QUALITY\ta\tb\tc\td\n")
    with pytest.raises(PolysemeError, match="has a header and no pairs"):
        readers.read_mrpc(tmp_path, "test")


def test_the_quotation_marks_that_a_spreadsheet_adds_change_no_context(benchmarks, tmp_path):
    rows = [line.split("\t") for line in (benchmarks / "scws" / "ratings.txt").read_text().splitlines()]
    with (tmp_path / "ratings.txt").open("w", newline="") as file:
        csv.writer(file, "excel-tab").writerows(rows)
    saved, original = (
        [pair.first.context(Tokeniser()) for pair in readers.read_scws(folder)]
        for folder in (tmp_path, benchmarks / "scws")
    )
    assert [(one.words, one.positions) for one in saved] == [(one.words, one.positions) for one in original]


@pytest.mark.parametrize("kept", [0.0, 0.5, 0.9])
def test_a_cut_archive_is_named(benchmarks_copy, kept):
    archive = benchmarks_copy / "20news.tar.gz"
    archive.write_bytes(archive.read_bytes()[: int(kept * archive.stat().st_size)])
    with pytest.raises(PolysemeError, match=r"20news\.tar\.gz is cut short"):
        readers.read_20news(archive)


def test_a_missing_split_is_named(benchmarks_copy):
    shutil.rmtree(benchmarks_copy / "20news" / "20news-bydate-test")
    with pytest.raises(PolysemeError, match="holds no 20news-bydate-test"):
        readers.read_20news(benchmarks_copy / "20news")
