"""Definitions on the pages, and a corpus against a dictionary."""

import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import browsing
import polyseme
from browsing import shown
from polyseme.model import contents_of
from polyseme.senses.dictionary import sources
from polyseme_pipelines.export.report import report_html

HOSTILE = "<img src=x onerror=alert(1)> **bold** =1+1"


@pytest.fixture
def example(read_example_folder, models_folder, wordnet, request):
    return shutil.copytree(read_example_folder, models_folder / request.node.name[5:25])


def test_a_definition_is_picked_and_then_made_ones_own(visit, demo, wordnet):
    page, river = visit("word?word=bank"), next(one for one in demo.senses("bank") if "sloping" in one.explanation)
    expect(page.locator(".ps-sense").first).to_contain_text("financial institution")
    expect(page.locator(".ps-sense").first.locator(".ps-subsense")).to_have_count(3)
    expect(page.locator(".ps-minor")).to_contain_text("West Bank")
    for button, kind in (("Use it", ".ps-gloss"), ("Make it my own", ".ps-definition")):
        page.get_by_role("button", name="Pick a definition").click()
        browsing.settle(page)
        browsing.choose(page, "Sense", f"{demo.senses('bank').index(river) + 1}. {river.label}")
        page.get_by_role("dialog").get_by_text("long ridge").click()
        page.get_by_role("button", name=button).click()
        expect(page.locator(".ps-sense", has_text=river.label).locator(kind)).to_contain_text("long ridge")


def test_every_view_says_the_same_of_a_sense(open_page, demo, wordnet, run):
    first = demo.polysemous(1)["word"][0]
    views = [shown(open_page(name, word=first)) for name in ("word", "discover", "context")]
    views += [report_html(contents_of(demo), [first]), run("senses", first)[1]]
    assert all(demo.senses(first)[0].gloss in view for view in views)


def test_a_meaning_that_the_corpus_lacks_is_defined_by_the_dictionary(open_page, wordnet):
    said = shown(open_page("context", word="pitch", sentence="He gave a sales pitch to the investors.", sentence2=""))
    assert "No sense" in said and "promotion" in said and "The corpus has no such lines" in said


def test_without_wordnet_the_pages_work_and_say_how_to_get_it(open_page, encoder, monkeypatch):
    monkeypatch.setattr(sources, "_packaged_folder", lambda: None)
    for name in ("word", "dictionary"):
        said = shown(open_page(name, word="tissue"))
        assert "polyseme[dictionary]" in said and "WordNet, noun" not in said


def test_headwords_lead_to_lines_and_ones_own_dictionary_stays_text(visit, example, tmp_path):
    page = visit(f"dictionary?model={example.name}&words=afford&status=attested")
    page.locator(".ps-table").get_by_role("link", name="afford").first.click()
    expect(page.locator(".ps-line").first).to_be_visible()
    page.go_back()
    rows = {
        "word": ["afford"] * 2,
        "name": ["=A1", "=A2"],
        "definition": [f"{one} {HOSTILE}" for one in ("a fish", "a tree")],
    }
    pd.DataFrame(rows).to_csv(file := tmp_path / "mine.csv", index=False)
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("tab", name="Not attested (2)").click()
    expect(page.locator(".ps-table")).to_contain_text(HOSTILE)
    browsing.settle(page)
    assert not page.locator(".ps-table img").count()
    assert "'=A" in browsing.downloaded(page, page.get_by_role("tabpanel").get_by_role("button", name="CSV"))
    with page.expect_download() as download:
        page.get_by_role("button", name="for Excel").click()
    assert set(pd.read_excel(download.value.path(), engine="openpyxl")["name"].dropna()) == {"=A1", "=A2"}


def test_annotating_starts_from_the_dictionarys_senses_ticked_and_merged(visit, example):
    page = visit(f"annotate?model={example.name}&word=afford")
    page.get_by_text("Or start from the dictionary's senses").click()
    page.get_by_text("have the financial means").first.click()
    for definition, name in (("be able to spare", "pay"), ("have the financial", "Pay"), ("be the cause", "provide")):
        page.get_by_role("textbox", name=f"Name of: {definition}").fill(name)
    page.get_by_role("button", name="Use the ticked senses").click()
    expect(page.locator(".ps-asked")).to_be_visible()
    pay, provide = polyseme.load(example).senses("afford")
    assert (pay.label, provide.label) == ("pay", "provide") and "; have the financial" in pay.definition
    assert min(pay.count, provide.count) > 100


def test_teach_hunts_a_sense_within_a_period(visit, example):
    model = polyseme.load(example)
    model.define("afford", {"provide": "to give or provide something", "pay": "to have enough money for something"})
    page = visit(f"annotate?model={example.name}&word=afford&step=teach")
    browsing.choose(page, "Ask me", "The likeliest lines of “pay”")
    browsing.write(page, "Within", "..1899")
    browsing.settle(page)
    wanted = model.to_annotate("afford", 1, sense="pay", where={"year": "..1899"}).iloc[0]
    expect(page.locator(f"[data-line='{wanted.document}.{wanted.start}']")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="pay").click()
    expect(page.get_by_text("1 line taught")).to_be_visible()
    page.get_by_role("link", name="More lines like the last one").click()
    expect(page.get_by_text("Lines like:")).to_be_visible()
    alike = model.to_annotate("afford", 1, like=wanted.to_frame().T).iloc[0]
    expect(page.locator(f"[data-line='{alike.document}.{alike.start}']")).to_be_visible()
