"""The controls under More: what counts as one, and how the column is read."""

import shutil

import pytest
from playwright.sync_api import expect

import dated
from browsing import choose, settle, shown
from generated import TWO_SENSES


@pytest.fixture(scope="module")
def folder(made_once, models_folder):
    return shutil.copytree(dated.folder(made_once), models_folder / "controls")


def test_a_reading_is_shown_overruled_and_taken_back(visit, folder):
    page = visit(f"word?model=controls&word={TWO_SENSES}&section=timeline&bins=25+years")
    page.get_by_role("button", name="More").click()
    expect(page.get_by_text("“year” is read as years, from 1901 to 1999.").last).to_be_visible()
    choose(page, "Read the column as", "Categories")
    expect(page.get_by_text("“year” is read as categories.").last).to_be_visible()
    assert "read.year=categories" in page.url and "bins" not in page.url
    page.go_back()
    settle(page)
    expect(page.get_by_text("in 4 periods")).to_be_visible()


def test_the_independent_column_reaches_the_ranking_and_its_links(open_page, folder):
    chosen = {"over": "shelf", "independent": "subject", "within": "year", "range": "..1949"}
    said = shown(open_page("compare", folder, **chosen)).replace("\\", "")
    assert "same subject count as one, which makes 4 in all" in said and "independent=subject" in said


def test_a_reading_that_fits_no_value_says_so_and_can_be_changed(open_page, folder):
    page = open_page("compare", folder, over="shelf", **{"read.shelf": "numbers"})
    assert "None of these documents has a value" in page.info[0].value
    assert "Read the column as" in [menu.label for menu in page.selectbox]
