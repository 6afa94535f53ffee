"""In a browser: no click or key loses an answer, or gives it to another line or person."""

import re
import shutil
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

import browsing
import polyseme
from browsing import settle

WORD = "liberal"


@pytest.fixture
def model(example_folder, models_folder, request):
    model = polyseme.load(shutil.copytree(example_folder, models_folder / re.sub(r"\W", "", request.node.name)[-30:]))
    model.define(WORD, ["generous", "open"])
    return model


def answer(page, key):
    line = page.locator("[data-line]").get_attribute("data-line")
    page.keyboard.press(key)
    expect(page.locator("[data-line]")).not_to_have_attribute("data-line", line)
    settle(page)


def test_keys_work_after_a_toggle_or_a_menu_and_a_late_name_takes_this_visits_answers(visit, model):
    model.annotate(WORD, model.uses(WORD)[:2].assign(annotation="open", time="2020-01-01T00:00:00+00:00"))
    page = visit(f"annotate?model={model.folder.name}&word={WORD}&step=check")
    page.get_by_text("Draw evenly from periods or groups").click()
    expect(page.get_by_text("Compare by")).to_be_visible()
    settle(page)
    page.get_by_label("Draw evenly from periods or groups").and_(page.locator("input")).focus()
    answer(page, "1")
    browsing.choose(page, "Periods", "50 years")
    answer(page, "2")
    browsing.write(page, "Your name", "AB")
    expect(page.get_by_text("2 lines were answered with no name")).to_be_visible()
    assert sorted(model.annotations(WORD)["annotator"]) == ["", "", "AB", "AB"]
    page.get_by_role("button", name="Those answers are mine").click()
    expect(page.get_by_text("answered with no name")).to_have_count(0)
    assert model.annotations(WORD)["annotator"].tolist() == ["AB"] * 4
    page.context.clear_cookies()


def test_a_second_click_settles_nothing_more_and_an_import_asks_before_it_replaces(visit, model):
    lines = model.uses(WORD)[["document", "start"]][:3]
    model.annotate(WORD, lines.assign(annotation="open"), "AB")
    model.annotate(WORD, lines.assign(annotation="generous"), "CD")
    page = visit(f"annotate?model={model.folder.name}&word={WORD}&step=coauthors")
    (button := page.get_by_role("button", name="generous · CD").first).scroll_into_view_if_needed()
    place = button.bounding_box()
    for _ in range(2):
        page.mouse.click(place["x"] + 20, place["y"] + 10)
        expect(page.get_by_text(re.compile("[12] to settle"))).to_be_visible()
        settle(page)
    assert model.side_by_side(WORD)["disputed"].sum() == 2

    sheet = lines.assign(annotation="generous", annotator="AB").to_csv().encode()
    page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet})
    expect(page.get_by_text("3 by AB")).to_be_visible()
    expect(page.get_by_role("button", name="Save 3 answers")).to_be_disabled()
    page.get_by_text("Replace them").click()
    page.get_by_role("button", name="Save 3 answers").click()
    expect(page.get_by_text("Nothing is left to settle")).to_be_visible()


def test_a_read_only_host_takes_no_sheet(open_page, model):
    for host, uploaders in (("127.0.0.1", 1), ("0.0.0.0", 0)):
        assert len(open_page("annotate", model.folder, host, word=WORD, step="coauthors").file_uploader) == uploaders


def test_everything_is_downloaded_with_the_periods_that_were_checked(visit, model):
    lines = model.to_annotate(WORD, 6, check=True, by="year", bins=[1790, 1865, 1933])
    model.annotate(WORD, lines.assign(annotation="open"), "AB")
    page = visit(f"annotate?model={model.folder.name}&word={WORD}&step=record")
    for bins in ([1790, 1865, 1933], "50 years"):
        if isinstance(bins, str):
            browsing.choose(page, "Periods", bins)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download everything").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            groups = pd.read_csv(archive.open("timeline.csv"))["group"]
        assert groups.tolist() == model.shares(WORD, "year", bins=bins)["group"].tolist()
