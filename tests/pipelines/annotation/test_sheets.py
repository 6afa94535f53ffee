"""A blind sheet goes out, and comes back as people really save it."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import generated
import polyseme
from altered import MARKUP
from polyseme.analysis.annotation.agreement import sign_answers
from polyseme.analysis.change.comparison import compare
from polyseme.contents import open_contents
from polyseme.errors import PolysemeError
from polyseme.storage.folder import ENTRIES
from polyseme_pipelines.annotation import returned
from polyseme_pipelines.annotation.archive import word_archive
from polyseme_pipelines.annotation.returned import read_sheet
from polyseme_pipelines.annotation.sheets import blind_sheet
from polyseme_pipelines.export.study import Study

AWKWARD = Path(__file__).with_name("awkward")
WORD = generated.TWO_SENSES
FISH, MUSIC = "=fish+1", "<b>músic</b>"


@pytest.fixture
def model(model_copy):
    model = polyseme.load(model_copy)
    model.define(WORD, {FISH: "=cmd|' /C calc'!A0", MUSIC: MARKUP})
    return model


@pytest.fixture
def sheet(model, run, tmp_path):
    assert (
        run("annotations", WORD, "--model", model.folder, "--check", "--lines", 12, "--out", tmp_path / "blind.csv")[0]
        == 0
    )
    return pd.read_csv(tmp_path / "blind.csv", keep_default_na=False)


def truth(lines):
    return lines["document"].map(lambda number: [FISH, MUSIC][number % 4])


def saved(model):
    return model.annotations(WORD).sort_values(["document", "start"])


WAYS = {
    "as it came": lambda table, file: table.to_csv(file, index=False),
    "sorted, with columns moved": lambda table, file: (
        table.sort_values("after").iloc[:, ::-1].to_csv(file, index=False)
    ),
    "semicolons": lambda table, file: table.to_csv(
        file, index=False, sep=";", encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "capitals": lambda table, file: (
        table.assign(annotation=table["annotation"].str.upper() + " ")
        .rename(columns=str.title)
        .to_csv(file, index=False)
    ),
    "blank rows": lambda table, file: (
        table.reindex(range(-2, 14)).sample(frac=1, random_state=0).to_csv(file, index=False)
    ),
    "three columns": lambda table, file: table[["start", "annotation", "document"]].to_csv(file, index=False, sep="\t"),
    "guarded": lambda table, file: table.assign(annotation=table["annotation"].replace(FISH, f"'{FISH}")).to_csv(file),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_filled_in_sheet_is_read_however_it_was_saved_and_only_once(model, sheet, run, tmp_path, way):
    assert not {"sense", "label", "probability", "subject"} & set(sheet)
    WAYS[way](sheet.assign(annotation=truth(sheet)), file := tmp_path / "filled.csv")
    for told in ("Checked 12 lines", "Nothing was new"):
        status, _, said = run("annotate", WORD, file, "--model", model.folder, "--annotator", "CD")
        assert (status, told in said) == (0, True), said
    record = saved(model)
    assert record["annotation"].tolist() == truth(record).tolist() and len(record) == 12
    assert record[["annotator", "asked"]].drop_duplicates().to_numpy().tolist() == [["CD", "check"]]


def test_a_workbook_holds_only_text_offers_the_answers_and_comes_back(model, run, tmp_path):
    file = tmp_path / "blind.xlsx"
    assert run("annotations", WORD, "--model", model.folder, "--out", file)[0] == 0
    book = openpyxl.load_workbook(file)
    assert not [cell for page in book for row in page for cell in row if cell.data_type == "f"]
    assert [cell.value for cell in book["Senses"]["A"]][1:3] == [FISH, MUSIC] and book[
        "Lines"
    ].data_validations.count == 1
    for row in list(book["Lines"])[1:-1]:
        row[3].value, row[3].data_type, row[4].value = [FISH, MUSIC][row[6].value % 4], "s", "EF"
    book.save(file)
    status, _, said = run("annotate", file, "--model", model.folder)
    assert status == 0, said
    assert saved(model)["annotation"].tolist() == truth(saved(model)).tolist() and len(saved(model)) == 29
    assert set(saved(model)["annotator"]) == {"EF"}


def test_a_faulty_sheet_saves_nothing(model, sheet, run, tmp_path):
    sheet = sheet.assign(annotation=truth(sheet))
    sheet.loc[0, "annotation"], sheet.loc[1, ["start", "before"]] = "1", (10**6, "Another text")
    sheet.to_csv(file := tmp_path / "filled.csv")
    status, _, said = run("annotate", file, "--model", model.folder)
    assert status == 1 and "“1”" in said and "at 1000000" in said and saved(model).empty


def test_the_record_goes_out_and_into_another_copy_and_needs_no_other_part_of_the_model(model, sheet, run, tmp_path):
    other = shutil.copytree(model.folder, tmp_path / "other")
    model.annotate(WORD, sheet.assign(annotation=truth(sheet)), "=AB")
    model.move(WORD, model.to_annotate(WORD, 3), MUSIC)
    (file := tmp_path / "record.csv").write_text(run("annotations", "--model", model.folder)[1], "utf-8", newline="")
    assert "Nothing was new" in run("annotate", file, "--model", model.folder)[2]
    assert run("annotate", file, "--model", other)[0] == 0
    pd.testing.assert_frame_equal(
        saved(polyseme.load(other)).reset_index(drop=True), saved(model).reset_index(drop=True)
    )
    (alone := tmp_path / "alone").mkdir()
    shutil.copy(model.folder / ENTRIES, alone)
    printed = pd.read_csv(io.StringIO(run("annotations", WORD, "--model", alone)[1]))
    assert sorted(printed["start"]) == sorted(saved(model)["start"])


def test_the_accuracy_command_needs_checked_lines(model, sheet, run):
    assert "has been checked" in run("accuracy", WORD, "--model", model.folder)[2]
    model.annotate(WORD, (lines := model.to_annotate(WORD, 20)).assign(annotation=truth(lines)))
    model.annotate(WORD, sheet.assign(annotation=truth(sheet)))
    assert "by 12 lines drawn at random" in run("accuracy", WORD, "--model", model.folder)[1]
    assert json.loads(run("accuracy", WORD, "--model", model.folder, "--json")[1])[-1]["precision"] > 0.9


def test_the_archive_has_everything_keeps_text_as_text_and_repeats_the_tags(model, sheet, built_folder, tmp_path):
    model.annotate(WORD, (lines := model.to_annotate(WORD, 20)).assign(annotation=truth(lines)), "AB")
    model.annotate(WORD, sheet.assign(annotation=truth(sheet)), "AB")
    model.rename(generated.ONE_SENSE, 1, "private")
    contents = open_contents(model.folder)
    archive = zipfile.ZipFile(io.BytesIO(word_archive(contents, WORD, Study(contents, compare(contents, "subject")))))
    tables = {name[:-4]: pd.read_csv(archive.open(name)) for name in archive.namelist() if name.endswith(".csv")}
    assert set(tables) == {"entry", "history", "lines", "annotations", "accuracy", "confusion", "timeline"}
    assert tables["lines"]["source"].value_counts().to_dict() == {
        "model": len(tables["lines"]) - 32,
        "annotated": 20,
        "checked": 12,
    }
    assert not any(
        str(cell).startswith("=") for table in tables.values() for cell in [*table, *table.to_numpy().ravel()]
    )
    report, method = (archive.read(name).decode() for name in ("report.html", "method.txt"))
    assert (
        "<img" not in report and "<b>músic" not in report and "&lt;b&gt;músic" in report and "weak</span>" not in report
    )
    assert "32 lines were annotated by AB" in report and "Corrected by 12 checked lines" in method
    archive.extract(ENTRIES, fresh := shutil.copytree(built_folder, tmp_path / "fresh"))
    pd.testing.assert_frame_equal(polyseme.load(fresh).uses(WORD), model.uses(WORD))
    assert polyseme.load(fresh).entries()["word"].tolist() == [WORD]


def test_an_exported_concordance_is_not_scored_against_its_own_tags(built_folder, run, tmp_path):
    (file := tmp_path / "lines.csv").write_text(run("uses", WORD, "--model", built_folder)[1], "utf-8", newline="")
    status, printed, said = run("evaluate", "senses", file, "--model", built_folder)
    assert (status, printed) == (1, "") and "--label-column" in said
    assert run("evaluate", "senses", file, "--model", built_folder, "--label-column", "subject")[0] == 0


def test_a_sheet_may_be_text_with_tabs_or_follow_the_list_of_senses(model, sheet, run, tmp_path):
    sheet.to_csv(text := tmp_path / "filled.txt", sep="\t", index=False)
    assert "has no answer" in run("annotate", text, "--model", model.folder)[2]
    filled = sheet.assign(annotation=truth(sheet))
    filled[:6].to_csv(text, sep="\t", index=False)
    with pd.ExcelWriter(book := tmp_path / "filled.xlsx") as writer:
        pd.DataFrame({"sense": ["a"]}).to_excel(writer, sheet_name="Senses")
        filled[6:].assign(annotation=MUSIC, answers="").to_excel(writer, sheet_name="Lines")
    assert [run("annotate", file, "--model", model.folder)[0] for file in (text, book)] == [0, 0]
    assert len(saved(model)) == 12


def test_no_file_turns_one_persons_answers_into_a_second_opinion(model, sheet, run, tmp_path):
    model.annotate(WORD, sheet.assign(annotation=truth(sheet)), "AB")
    model.uses(WORD).to_csv(lines := tmp_path / "lines.csv")
    model.annotations(WORD).to_csv(record := tmp_path / "record.csv")
    said = [run("annotate", WORD, file, "--model", model.folder, "--annotator", "ZZ")[2] for file in (lines, record)]
    assert "Nothing was new" in said[0] and "says whose answers" in said[1] and model.agreement(WORD).empty


@pytest.mark.parametrize(
    ("name", "annotators"),
    [
        ("sheet-filter-left-on.xlsx", ["Cy"]),
        ("sheet-name-column-hidden.xlsx", ["Cy"]),
        ("sheet-name-typed-once.csv", ["Cy"]),
        ("sheet-second-tab.xlsx", ["Cy", "Di"]),
    ],
)
def test_every_answer_of_an_awkward_sheet_is_read_with_its_name(name, annotators):
    table = read_sheet(AWKWARD / name)
    answers = ["money", "money", "river", "money", "river", "money"]
    assert table[["annotator", "annotation"]].to_numpy().tolist() == [[by, one] for by in annotators for one in answers]
    assert not table.attrs["notes"]


def test_what_r_writes_for_a_blank_is_blank_unless_a_sense_has_that_name(model, sheet, run, tmp_path):
    assert set(read_sheet(AWKWARD / "sheet-back-from-R.csv")["annotator"]) == {""}
    sheet.assign(annotation=truth(sheet)[:5], annotator=None, within=None).to_csv(
        file := tmp_path / "r.csv", na_rep="NA"
    )
    assert run("annotate", file, "--model", model.folder, "--annotator", "Cy")[0] == 0
    assert saved(model)["annotator"].tolist() == ["Cy"] * 5
    model.rename(WORD, MUSIC, "NA")
    sheet[5:].assign(annotation="NA").to_csv(file)
    assert run("annotate", file, "--model", model.folder)[0] == 0 and len(saved(model)) == 12


def test_merged_cells_and_hidden_tabs_count_and_the_rest_is_named(model, sheet, run, tmp_path):
    sheet = sheet.drop(columns="answers")
    with pd.ExcelWriter(file := tmp_path / "filled.xlsx") as writer:
        sheet[:4].assign(annotation=MUSIC, mine="fish").to_excel(writer, sheet_name="A", index=False, startrow=2)
        sheet[4:].assign(annotation=MUSIC).to_excel(writer, sheet_name="B", startcol=1)
        pd.DataFrame({"remarks": ["hard"]}).to_excel(writer, sheet_name="C")
        writer.book["A"].merge_cells("D4:D7")
        writer.book["B"].sheet_state = "hidden"
    status, _, said = run("annotate", file, "--model", model.folder)
    assert (status, len(saved(model)), "'mine'" in said, "tab 'C'" in said) == (0, 12, True, True), said
    assert len(read_sheet(file, sheet="b")) == 8


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(annotator=["Cy", "Di", *[""] * 10]), "10 with no name"),
        (lambda table: table.assign(annotator=[MUSIC, *[""] * 11]), "is a sense"),
        (lambda table: table.assign(Annotation=MUSIC), "two columns"),
        (lambda table: table.assign(query=[WORD, *[""] * 11]), "`query`"),
        (lambda table: table.assign(annotation="[deleted]"), "not among its senses"),
    ],
)
def test_a_doubtful_sheet_is_refused(model, sheet, run, tmp_path, change, message):
    change(sheet.assign(annotation=MUSIC)).to_csv(file := tmp_path / "filled.csv", index=False)
    status, _, said = run("annotate", file, "--model", model.folder)
    assert status == 1 and message in said and saved(model).empty, said


def test_a_character_that_no_workbook_can_hold_becomes_a_space(model):
    line = (AWKWARD / "sheet-out-uffff.txt").read_text("utf-8").splitlines()[0]
    lines = model.to_annotate(WORD, 1).assign(after=line)
    book = openpyxl.load_workbook(io.BytesIO(blind_sheet(open_contents(model.folder), WORD, lines, "xlsx")))
    assert book["Lines"]["C2"].value == "The bank   shut at noon."


def test_a_broken_character_in_a_name_is_refused(model):
    lines = model.to_annotate(WORD, 1).assign(annotation=MUSIC)
    for change in (
        lambda: model.rename(WORD, 1, "caf\udce9"),
        lambda: model.define(WORD, {"a": "caf\udce9", "b": ""}),
        lambda: model.annotate(WORD, lines, "caf\udce9"),
    ):
        with pytest.raises(PolysemeError, match="broken character"):
            change()


def test_a_name_in_use_replaces_nothing_unasked(model, sheet, run, tmp_path):
    model.annotate(WORD, sheet.assign(annotation=FISH), "CD")
    sheet.assign(annotation=[MUSIC] * 3 + [FISH] * 9).to_csv(file := tmp_path / "filled.csv")
    (lines := model.uses(WORD)).assign(annotation=lines["annotation"].replace(FISH, MUSIC)).to_csv(
        tmp_path / "lines.csv"
    )
    for given, name, count in ((file, "cd", 3), (tmp_path / "lines.csv", "EF", 12)):
        status, _, said = run("annotate", WORD, given, "--model", model.folder, "--annotator", name)
        assert status == 1 and f"{count} by CD" in said and set(saved(model)["annotation"]) == {FISH}
    assert run("annotate", file, "--model", model.folder, "--annotator", "cd", "--replace")[0] == 0
    assert saved(model)["annotation"].value_counts().to_dict() == {FISH: 9, MUSIC: 3}


def test_unnamed_answers_are_given_a_name_and_nobody_elses_are(model, sheet):
    model.annotate(WORD, sheet[:5].assign(annotation=FISH))
    model.annotate(WORD, sheet[5:].assign(annotation=FISH), "CD")
    assert sign_answers(open_contents(model.folder), WORD, "AB", since="9999").told == "Nothing was new"
    sign_answers(open_contents(model.folder), WORD, "AB")
    assert saved(model)["annotator"].value_counts().to_dict() == {"CD": 7, "AB": 5}
    assert len(model.to_annotate(WORD, 20, again_for="AB")) == 7
    model.undo(WORD)
    assert saved(model)["annotator"].value_counts().to_dict() == {"CD": 7, "": 5}


@pytest.mark.parametrize(
    ("renamings", "dropped", "now"),
    [
        ([(FISH, "x"), (MUSIC, FISH), ("x", MUSIC)], [], {FISH: MUSIC, MUSIC: FISH}),
        ([(FISH, "x"), ("x", "perch")], ["ids"], {FISH: "perch", MUSIC: MUSIC}),
    ],
)
def test_a_sheet_follows_its_senses_when_they_are_renamed(model, sheet, run, tmp_path, renamings, dropped, now):
    for old, new in renamings:
        model.rename(WORD, old, new)
    sheet.assign(annotation=truth(sheet)).drop(columns=dropped).to_csv(file := tmp_path / "filled.csv")
    assert run("annotate", file, "--model", model.folder)[0] == 0
    assert saved(model)["annotation"].tolist() == truth(saved(model)).map(now).tolist() and len(saved(model)) == 12


def test_checks_that_could_not_choose_a_later_sense_are_asked_again(model, sheet, run, tmp_path):
    sheet.assign(annotation=[FISH] * 11 + ["none of these"]).to_csv(file := tmp_path / "filled.csv")
    model.add_sense(WORD, "voice")
    assert "Undo that change" in run("annotate", file, "--model", model.folder)[2] and saved(model).empty
    model.undo(WORD)
    assert run("annotate", file, "--model", model.folder)[0] == 0
    model.redo(WORD)
    assert saved(model)["status"].value_counts().to_dict() == {"stands": 11, "outdated": 1}


def test_a_sheet_finds_its_lines_after_a_rebuild_even_among_copies(executor, run, tmp_path):
    documents = pd.DataFrame(generated.documents(16))
    documents.loc[5, "text"] = documents.loc[4, "text"]
    options = {"dim": 8, "epochs": 1, "map": False, "workers": 1}
    model = polyseme.build(documents, tmp_path / "model", **options)
    model.define(WORD, [FISH, MUSIC])
    lines = model.uses(WORD).drop(columns="sense").assign(annotation=lambda rows: truth(rows))
    garbled = lines.assign(before=lines["before"].mask(lines.index == len(lines) - 1, "caf? au lait"))
    garbled.to_csv(file := tmp_path / "filled.csv")
    added = documents[:1].assign(title="New", text=f"A {WORD} is new here.")
    model = polyseme.build(pd.concat([added, documents]), tmp_path / "model", **options)
    status, _, said = run("annotate", WORD, file, "--model", model.folder)
    assert status == 0 and {4, 5} <= set(lines["document"]), said
    columns = ["title", "start", "annotation"]
    assert model.uses(WORD)[columns].dropna().to_numpy().tolist() == lines[columns].to_numpy().tolist()


def test_a_sheet_with_too_many_answers_is_not_read_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(returned, "MOST_ANSWERS", 300)
    rows = [f"{query},1,{start},a" for query in "ab" for start in range(300)]
    (file := tmp_path / "large.csv").write_text("\n".join(["query,document,start,annotation", *rows, ""]))
    assert len(read_sheet(file)) == 600
    file.write_text(file.read_text() + "a,2,0,a\n" + "a row,that,is,far,too,wide\n")
    with pytest.raises(PolysemeError, match="At most 300 lines"):
        read_sheet(file)


def test_sheets_of_drafted_senses_hold_other_lines_and_outlive_a_rebuild(executor, run, tmp_path):
    documents, options = pd.DataFrame(generated.documents(17)), {"dim": 8, "epochs": 1, "map": False, "workers": 1}
    model = polyseme.build(documents[1:], tmp_path / "model", **options)
    files, drafted = [tmp_path / f"{number}.csv" for number in range(4)], model.senses(WORD)[0]
    for file, kind in zip(files, [("--check",), ("--check",), (), ()], strict=True):
        assert run("annotations", WORD, "--model", model.folder, "--lines", 3, *kind, "--out", file)[0] == 0
    model = polyseme.build(documents, tmp_path / "model", seed=1, **options)
    for file in files:
        pd.read_csv(file).assign(annotation=drafted.label, annotator="Zoe\u0308").to_csv(file)
        status, _, said = run("annotate", file, "--model", model.folder, "--annotator", "Zo\xeb")
        assert status == 0, said
    assert saved(model)["asked"].value_counts().to_dict() == {"teach": 6, "check": 6}
    assert drafted.id in [sense.id for sense in model.senses(WORD)]
