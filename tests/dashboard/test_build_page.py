import shlex
import shutil
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

import generated
from browsing import PATIENCE, choose, open_from_top_bar, settle, shown
from polyseme.errors import PolysemeError
from polyseme_pipelines.anchors import saving
from polyseme_pipelines.build.request import Request
from polyseme_pipelines.jobs.inputs import find_tables
from polyseme_pipelines.jobs.job import Job, list_jobs, start_job
from polyseme_pipelines.reading import ReadReport, read_documents
from polyseme_pipelines.running import serving

MARKUP = "<b>**x**</b> :red[y] [z](w)"


@pytest.fixture
def workbook(tmp_path):
    """With a title above the header, two likely text columns, and markup wherever a user can put it."""
    book = openpyxl.Workbook()
    book.active.append(["Speeches, 2020"])
    book.active.append(["Title", "Party", "Speech", f"Notes {MARKUP}"])
    for document in generated.documents(48):
        book.active.append([f"{MARKUP} {document['title']}", document["subject"], document["text"], document["text"]])
    book.save(file := tmp_path / "[my] _speeches_ `1`.xlsx")
    return file


def test_a_spreadsheet_is_uploaded_and_built_and_a_word_opened(visit, workbook, models_folder):
    page = visit("build")
    page.locator("input[type=file]").set_input_files(workbook)
    expect(page.get_by_test_id("stAlert")).to_contain_text(f"{workbook.name} has several likely text columns")
    expect(page.get_by_test_id("stAlert")).to_contain_text("Choose one with “Text column”")
    choose(page, "Text column", "Speech")
    choose(page, "Group by", "Party")
    expect(page.get_by_role("cell", name=f"{MARKUP} On fish, 0")).to_be_visible()
    expect(page.get_by_role("cell", name="music", exact=True)).to_have_count(2)
    expect(page.get_by_text("Groups in 48 documents")).to_contain_text("fish (12) · music (12)")
    page.get_by_role("textbox", name="Model name").fill("My _speeches_")
    page.get_by_role("spinbutton", name="Dimensions").fill("16")
    page.get_by_text("Draw the map").click()
    try:
        page.get_by_role("button", name="Start the build").click()
        expect(page.get_by_role("button", name="Cancel")).to_be_in_viewport()
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Remove…").click()
        page.get_by_role("button", name="Keep it").click()
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.goto("about:blank")

        page = visit("build")
        expect(page.get_by_text("My _speeches_ Finished")).to_be_visible(timeout=5 * PATIENCE)
    finally:
        for job in list_jobs(models_folder):
            job.cancel()
    expect(page.get_by_text("too small for senses")).to_be_attached()
    page.get_by_role("combobox", name="Model").click()
    expect(page.get_by_role("option", name="My _speeches_")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Open the model").click()
    expect(page.get_by_text("28,800 words of text")).to_be_visible()
    settle(page)
    page.get_by_placeholder("Look up another word").fill("BASS")
    page.get_by_role("link", name="bass", exact=True).first.click()
    expect(page.get_by_role("heading", name="bass").first).to_be_visible()
    expect(page.get_by_text(f"{MARKUP} On fish").first).to_be_attached()

    open_from_top_bar(page, "Build")
    page.locator("[class*=st-key-rename-My] button").first.click()
    page.get_by_role("textbox", name="New name").fill("Renamed")
    page.get_by_role("button", name="Save").click()
    page.wait_for_url("**/build?model=Renamed")
    page.locator(".st-key-delete-Renamed button").first.click()
    assert (models_folder / "Renamed").exists()
    page.get_by_role("button", name="Delete the model").click()
    page.wait_for_url("**/build")
    assert [path for path in models_folder.iterdir() if path.name.startswith(("My", "Renamed", ".deleted"))] == []


def field(fields, label):
    return next(one for one in fields if one.label == label)


def test_a_build_that_failed_on_its_encoding_is_corrected_and_goes_on(open_page, tmp_path):
    text = "\n".join(f"{document['text']} Café." for document in generated.documents(24))
    (file := tmp_path / "texts.txt").write_text(text, encoding="cp1252")
    job = start_job(tmp_path / "models", "texts", file, {"epochs": 1, "workers": 1, "map": False}, uploaded=True)
    wait_for_end(job)
    app = open_page("build")
    assert "“Encoding”" in app.error[0].value and "Resume" not in [button.label for button in app.button]
    with pytest.raises(PolysemeError, match="An unfinished build is called texts"):
        start_job(tmp_path / "models", "texts", file, {}, uploaded=True)
    assert job.state == "failed" and (job.uploads / file.name).exists()
    app = open_page("build", job="texts")
    field(app.text_input, "Encoding").set_value("cp1252").run()
    field(app.button, "Go on with these settings").click().run()
    wait_for_end(job)
    assert (job.state, job.request["options"]["epochs"]) == ("finished", 1)


def wait_for_end(job):
    deadline = time.monotonic() + PATIENCE / 200
    while job.state == "running" and time.monotonic() < deadline:
        time.sleep(0.1)
    job.cancel()


def test_a_named_folder_is_previewed_once_its_encoding_is_given(open_page, tmp_path):
    (tmp_path / "texts" / "poems").mkdir(parents=True)
    (tmp_path / "texts" / "poems" / "one.txt").write_text("Un café <i>noir</i>.", encoding="cp1252")
    (tmp_path / "texts" / "prose" / "short").mkdir(parents=True)
    (tmp_path / "texts" / "prose" / "short" / "two.txt").write_text(
        " ".join(f"Un autre {number}." for number in range(1000))
    )
    app = open_page("build")
    app.radio[0].set_value("Name a folder").run()
    app.text_input[0].set_value(str(tmp_path / "absent")).run()
    assert "does not exist" in app.warning[0].value
    app.text_input[0].set_value(f'"{tmp_path / "texts"}"').run()
    assert "“Encoding”" in app.warning[0].value
    field(app.text_input, "Encoding").set_value("cp1252").run()
    assert field(app.selectbox, "Group by").options[:3] == ["folder", "folder 1", "file"]
    field(app.selectbox, "Group by").set_value("folder 1").run()
    table = shown(app)
    assert "<td>poems</td>" in table and "<td>prose</td>" in table
    assert "<td>Un café &lt;i&gt;noir&lt;/i&gt;.</td>" in table

    field(app.text_input, "Model name").set_value("../outside")
    next(button for button in app.button if button.label == "Start the build").click().run()
    assert "A name starts with" in app.warning[0].value
    assert list_jobs(tmp_path / "models") == []


@pytest.mark.parametrize(
    "text",
    ["Only a few words.", "--- *** ---", "The same footer on every page.\n" * 900],
    ids=["few", "none", "repeats"],
)
def test_too_little_text_stops_at_the_check(open_page, tmp_path, text):
    (file := tmp_path / "short.txt").write_text(text)
    app = open_page("build")
    app.radio[0].set_value("Name a folder").run().text_input[0].set_value(str(file)).run()
    assert "A model needs at least" in app.warning[0].value and not app.button


@pytest.mark.parametrize("name", ["metadata.csv", "Who wrote what.csv"])
def test_uploaded_metadata_is_joined_and_goes_with_the_job_as_does_the_language(open_page, tmp_path, monkeypatch, name):
    monkeypatch.setattr(Job, "start", lambda job: None)
    app, texts = open_page("build"), [document["text"].encode() for document in generated.documents(8)]
    table = "file,author\n" + "".join(f"{number}.txt,Writer {number % 2}\n" for number in range(8))
    files = [(f"{number}.txt", text, "text/plain") for number, text in enumerate(texts)]
    app.file_uploader[0].set_value([*files, (name, table.encode(), "text/csv")]).run()
    assert field(app.selectbox, "Table of metadata").value == name
    assert "Checked: 8 documents" in shown(app) and "author" in field(app.selectbox, "Group by").options
    assert not field(app.text_input, "Language").max_chars
    field(app.text_input, "Language").set_value("English")
    field(app.button, "Start the build").click().run()
    assert "is a code such as en" in app.warning[0].value and not list_jobs(tmp_path / "models")
    field(app.text_input, "Language").set_value(" DE")
    field(app.button, "Start the build").click().run()
    job = Job(tmp_path / "models", "My texts")
    assert job.request["options"]["language"] == "de"
    assert job.request["options"]["metadata"] == str(job.uploads / name)


@pytest.mark.parametrize("name", ["corpus/metadata.csv", "corpus/about/authors.csv"])
def test_a_table_of_metadata_in_a_zip_is_joined_and_is_no_text(open_page, tmp_path, monkeypatch, name):
    monkeypatch.setattr(Job, "start", lambda job: None)
    with zipfile.ZipFile(file := tmp_path / "texts.zip", "w") as archive:
        for number, document in enumerate(generated.documents(8)):
            archive.writestr(f"corpus/{number}.txt", document["text"])
        archive.writestr(name, "file,author\n" + "".join(f"{number}.txt,Writer {number % 2}\n" for number in range(8)))
    app = open_page("build")
    app.file_uploader[0].set_value([(file.name, file.read_bytes(), "application/zip")]).run()
    assert Path(field(app.selectbox, "Table of metadata").value) == Path(file.name, name)
    assert "Checked: 8 documents" in shown(app)
    field(app.button, "Start the build").click().run()
    request = Request.of(**Job(tmp_path / "models", "texts").request)
    documents = read_documents(request.inputs, request.reading, ReadReport())
    assert [document.metadata["author"] for document in documents] == ["Writer 0", "Writer 1"] * 4


def test_only_a_table_that_names_the_texts_is_taken_for_their_metadata(tmp_path):
    (tmp_path / "one.txt").write_text("The first text is short.")
    (tmp_path / "more.csv").write_text("id,text\na,Another text stands here.\nb,And so does a third.\n")
    assert find_tables(tmp_path) == ([tmp_path / "more.csv"], None)
    (tmp_path / "people.jsonl").write_text('{"file": "one.txt", "author": "Ada"}\n')
    assert find_tables(tmp_path).likely == tmp_path / "people.jsonl"


def test_a_missing_map_can_be_drawn_only_by_the_models_owner(open_page, built_folder, monkeypatch):
    monkeypatch.setattr(saving, "add_missing_map", (asked := []).append)
    assert not open_page("map", built_folder, host="0.0.0.0").button
    field(open_page("map", built_folder).button, "Draw the map").click().run()
    assert asked == [built_folder]


def test_the_command_for_colleagues_opens_the_model_by_its_name(open_page, built_folder, tmp_path, run, monkeypatch):
    folder = shutil.copytree(built_folder, tmp_path / "models" / "My texts")
    _, *arguments = shlex.split(open_page("build").code[0].value)
    served = []
    monkeypatch.setattr(serving, "serve", lambda model, *_: served.append(model))
    assert run(*arguments)[0] == run("app", "demo")[0] == 0 and served == [folder, None]


def test_the_page_is_off_beyond_loopback(open_page):
    assert open_page("build").radio
    assert not any("Build a model" in title.value for title in open_page("build", host="0.0.0.0").title)
