import io
import shutil

import openpyxl
import pandas as pd
import pytest

import polyseme
from polyseme.errors import PolysemeError

AFFORD = {"provide": "to give or provide something", "pay": "to have enough money to pay for something"}
OWN = [("afford", name, text) for name, text in AFFORD.items()] + [("afford", "=fish", "=a small fish of the sea")]


@pytest.fixture(scope="module")
def example(read_example_folder):
    return polyseme.load(read_example_folder)


@pytest.fixture
def own_copy(read_example_folder, tmp_path):
    return polyseme.load(shutil.copytree(read_example_folder, tmp_path / "model"))


@pytest.fixture(scope="module")
def table(example):
    return example.dictionary(source=pd.DataFrame(OWN, columns=["word", "name", "definition"]))


def test_attested_senses_share_out_the_lines_and_their_dates_are_those_of_the_lines_quoted(example, table):
    rows, uses = table.set_index("name"), example.uses("afford")
    assert rows["status"].to_dict() == {"provide": "attested", "pay": "attested", "=fish": "not attested"}
    assert rows["uses"].sum() == len(uses) and rows["share"].sum() == pytest.approx(1)
    assert int(rows["first"]["provide"]) < 1800 and int(rows["last"]["pay"]) > 2000
    after = uses["after"].map(lambda text: " ".join(text.split()))
    for end in ("first", "last"):
        following = rows[f"{end}_line"]["pay"].partition("]")[2].strip()[:25]
        assert int(rows[end]["pay"]) in set(uses["year"][after.str.startswith(following)])
    assert pd.isna(rows["first"]["=fish"]) and "[afford]" in rows["line"]["=fish"].lower()


def test_a_sense_that_the_dictionary_lacks_is_listed(example):
    fish = pd.DataFrame({"word": ["oath"], "definition": ["a solemn promise"]})
    table = example.dictionary(["afford", "zzzq"], source=fish)
    lacking = table[table["status"] == "not in the dictionary"]
    assert sorted(lacking["label"]) == sorted(sense.label for sense in example.senses("afford"))
    assert lacking["line"].str.lower().str.contains("[afford]", regex=False).all()
    assert table.iloc[-1][["word", "status", "uses"]].tolist() == ["zzzq", "not attested", 0]


def test_a_rare_phrase_gets_a_definition_and_no_made_up_neighbours(example, wordnet):
    (sense,) = example.senses("take * off")
    assert (sense.too_few_uses, sense.label, sense.neighbours) == (True, "take * off", []) and sense.gloss


def test_the_demo_answers_from_its_saved_senses(demo, wordnet):
    table = demo.dictionary(["python", "the", "python"])
    python = table[table["word"] == "python"]
    assert set(python["status"]) == {"attested", "not attested", "not in the dictionary"}
    assert python["share"].sum() == pytest.approx(1) and python["line"].isna().all()


def test_another_encoder_is_refused_with_the_cure(example_folder, wordnet):
    with pytest.raises(PolysemeError, match="--encoder pretrained"):
        polyseme.load(example_folder).dictionary("afford")


@pytest.mark.parametrize("name", ["mine.csv", "mine.xlsx", "semicolons.csv"])
def test_the_command_reads_a_file_and_writes_a_sheet_whose_text_stays_text(example, table, run, tmp_path, name):
    own, source = pd.DataFrame(OWN, columns=["Word", "Name", "Definition"]), tmp_path / name
    if name == "mine.xlsx":
        own.map(lambda text: text.lstrip("=")).to_excel(source, index=False)
    else:
        own.to_csv(source, index=False, encoding="utf-8-sig", sep=";" if "semi" in name else ",")
    (listed := tmp_path / "words.txt").write_text("afford\n{oath}\n")
    arguments = "dictionary", "--word-list", listed, "--model", example.folder, "--source", source
    status, _, said = run(*arguments, "--out", out := tmp_path / "out.xlsx")
    assert status == 0 and "attests 2 of 3 definitions" in said
    sheet = pd.read_excel(out, engine="openpyxl")
    assert sheet["word"].unique().tolist() == ["afford", "{oath}"]
    assert sheet["uses"][:3].tolist() == table["uses"].tolist()
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(out.read_bytes())).active for cell in row]
    assert not any(cell.data_type == "f" for cell in cells)
    assert "exists" in run(*arguments, "--out", out)[2]


def test_definitions_tag_every_line_and_a_change_says_how_many_it_moved(own_copy):
    own_copy.define("afford", AFFORD)
    uses = own_copy.uses("afford")
    assert uses["label"].notna().all()
    assert (uses["label"][uses["year"] < 1860] == "provide").mean() > 0.8
    assert (uses["label"][uses["year"] > 1980] == "pay").mean() > 0.8
    change = own_copy.rename("afford", "pay", definition="a small fish of the sea")
    assert change.other_lines == (own_copy.uses("afford")["label"] != uses["label"]).sum() > 20


def test_a_sense_that_is_defined_on_second_thoughts_takes_its_lines(own_copy):
    own_copy.define("afford", {"provide": AFFORD["provide"]})
    again = [sense.count for sense in own_copy.define("afford", AFFORD)]
    assert min(again) > 100
    assert [sense.count for sense in own_copy.define("afford", list(AFFORD))] == again


def test_a_rare_sense_is_hunted_by_its_definition_and_then_by_a_line(own_copy):
    own_copy.add_sense("want", "lack", "the lack or absence of something that is needed")
    hunted = own_copy.to_annotate("want", 10, sense="lack", where={"year": "1900.."})
    assert hunted["year"].min() >= 1900 and hunted["asked"].eq("teach").all()

    def lacks(lines):
        return (lines["after"].str.match(r"\s*of\b") | lines["before"].str.contains(r"(?:from|of|and) $")).mean()

    modern = (uses := own_copy.uses("want"))[uses["year"] >= 1900]
    assert lacks(hunted) > 6 * lacks(modern) > 0
    found = uses[uses["after"].str.match(r"\s*of\b")].head(1)
    own_copy.annotate("want", found.assign(annotation="lack"))
    alike = own_copy.to_annotate("want", 10, like=found)
    assert lacks(alike) >= 0.8 and alike.merge(found[["document", "start"]]).empty


def test_hunting_says_what_it_needs(own_copy):
    own_copy.add_sense("afford", "nothing")
    with pytest.raises(PolysemeError, match="Nothing stands for"):
        own_copy.to_annotate("afford", sense="nothing")
    with pytest.raises(PolysemeError, match="no check"):
        own_copy.to_annotate("afford", sense=1, check=True)
