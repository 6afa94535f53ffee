"""`polyseme.read` and `polyseme.build`."""

import subprocess
import sys

import pandas as pd
import pytest

import generated
import polyseme

QUICK = {"epochs": 1, "map": False, "workers": 1}
TEXTS = [document["text"] for document in generated.documents(6)]


@pytest.fixture
def build(executor, tmp_path):
    return lambda documents, **options: polyseme.build(documents, tmp_path / "model", **QUICK | options)


def test_read_gives_a_row_for_each_row_with_its_columns(tmp_path):
    long = "Café. " * 40_000
    (file := tmp_path / "a.csv").write_text(
        f"body,year,text\n{long},1990,a\n,1991,b\nA bank.,1992,c\n", encoding="cp1252"
    )
    table = polyseme.read(file, encoding="cp1252", text_column="body")
    assert table["text"].str.strip().tolist() == [long.strip(), "", "A bank."]
    assert list(table) == ["text", "title", "year", "text_metadata"]
    assert table["year"][[0, 2]].tolist() == [1990, 1992]


def test_read_gives_each_level_of_a_files_path(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    (tmp_path / "a" / "b" / "1990.txt").write_text("A bank.")
    assert polyseme.read(str(tmp_path))[["folder", "folder 2", "file"]].to_numpy().tolist() == [["a", "b", "1990.txt"]]


def test_a_frames_columns_come_back_as_they_went_in(build):
    columns = {
        "year": range(1990, 1997),
        "gappy": pd.array([1, None, 3, 4, 5, 6, 7], "Int64"),
        "hash": pd.array([2**64 - 1] * 7, "uint64"),
        "weight": [0.1, 1 / 3, None, 1e-20, 5, 6, 7],
        "spoken": [True, False] * 3 + [True],
        "date": pd.date_range("2020-01-01", periods=7, freq="36h"),
        "zoned": pd.date_range("2020-01-01", periods=7, tz="UTC"),
        "code": ["007", "1", None, "=1+1", "<b>", " é ", "7"],
        "digits": list("1234567"),
    }
    frame = pd.DataFrame(
        columns | {"body": [None, *(f"{text} Hapax" for text in TEXTS)], "word": "w", "word_metadata": "m"}
    )
    frame.index = list("gfedcba")
    model = build(frame, text_column="body")
    uses = model.uses("hapax")
    assert "hapax" in model and uses["document"].tolist() == [1, 2, 3, 4, 5, 6]
    pd.testing.assert_frame_equal(uses[list(columns)], frame[list(columns)][1:].reset_index(drop=True))
    assert uses.loc[0, ["word", "word_metadata", "word_metadata_metadata"]].tolist() == ["Hapax", "m", "w"]
    pd.testing.assert_frame_equal(model.tag(frame, "hapax", text_column="body"), uses.drop(columns="annotation"))


def test_texts_and_paths_build_the_same_model(build, tmp_path):
    file = generated.write_corpus(tmp_path / "corpus.jsonl", 6)
    sources = [iter(TEXTS), pd.Series(TEXTS), polyseme.read(file), file, [str(file)]]
    first, *others = [build(source).uses("bass").iloc[:, :8] for source in sources]
    assert len(first) > 3
    assert [other.equals(first) for other in others] == [True] * 4


def test_rare_words_phrases_and_forms_are_found(build):
    model = build(
        [
            *TEXTS,
            "We raised it, and raised it. Take off! A takeoff raises them.",
            *[f"Maße {n}" for n in range(5)],
            "Masse",
        ],
        language="en",
    )
    assert "takeoff" not in model
    for query, words in {"take off": ["Take off"], "TAKEOFF": ["takeoff"], "masse": ["Masse"]}.items():
        assert model.uses(query)["word"].tolist() == words
        assert model.senses(query)[0].count == 1
    assert model.forms("raise") == ["raised", "raises"]
    assert model.forms("Raises") == ["raises", "raised"]


def test_a_treebanks_own_lemmas_give_the_forms(build, tmp_path):
    lemmas = {"commonab": "commonaa", "commonac": "commonaa"}
    sentences = [sentence.split() for text in TEXTS for sentence in text.split(".")[:-1]]
    rows = [
        "".join(
            f"{n}\t{word}\t{lemmas.get(word.lower(), word)}\tX\t_\t_\t0\tdep\t_\t_\n" for n, word in enumerate(words, 1)
        )
        for words in sentences
    ]
    (file := tmp_path / "tree.conllu").write_text("\n".join(rows))
    assert sorted(build(file).forms("commonab")) == ["commonaa", "commonab", "commonac"]


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "no text"),
        ([None, " "], {}, "no text"),
        (["missing.txt"], {}, "does not exist"),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}), {}, "no column 'text'; name one of 'a', 'b'"),
        (pd.DataFrame({"text": ["x"]}), {"group_by": "party"}, "'party', which is no column"),
        (TEXTS, {"topcs": 3}, "Did you mean topics"),
    ],
)
def test_a_mistake_is_named(build, documents, options, message):
    with pytest.raises(polyseme.PolysemeError, match=message):
        build(documents, **options)


def test_a_script_needs_no_main_guard(tmp_path):
    pytest.importorskip("numba")
    script = (
        f"import polyseme\nprint('once')\nprint('bass' in polyseme.build({TEXTS!r}, 'model', min_count=2, **{QUICK!r}))"
    )
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stdout.split() == ["once", "True"], done.stderr
    assert "Tokenising: done" in done.stderr
