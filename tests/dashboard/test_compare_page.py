import re
import shutil

import pytest
from playwright.sync_api import expect

import dated
import generated
import polyseme
from browsing import choose, settle, shown
from generated import TWO_SENSES
from polyseme.senses.drafts import survey
from polyseme.storage.cache import CACHE_VARIABLE


@pytest.fixture(scope="module")
def folder(made_once, models_folder):
    return shutil.copytree(dated.folder(made_once), models_folder / "dated")


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))


def click_point(page, sense, group):
    points = page.locator("[class*=st-key-figure-timeline] .trace:has(.point)").nth(sense - 1).locator(".point")
    points.nth(group).scroll_into_view_if_needed()
    box = points.nth(group).bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=50)
    page.wait_for_url(re.compile("section=lines"))
    settle(page)


def test_from_the_ranking_to_a_timeline_and_from_a_point_to_exactly_its_lines(visit, folder):
    page = visit("compare?model=dated&within=shelf&only=%3Dlow")
    choose(page, "Periods", "25 years")
    expect(page.locator(".ps-move").first).to_have_text(re.compile(r"fish.* \d+% → \d+%"))
    expect(page.get_by_text("So far, among")).to_have_count(0)
    page.locator(".ps-change header a").get_by_text(TWO_SENSES, exact=True).click()
    shares = polyseme.load(folder).shares(TWO_SENSES, "year", bins="25 years", where={"shelf": "=low"})
    for _ in range(2):
        expect(page.get_by_text("Click a point for its lines")).to_be_visible()
        settle(page)
        click_point(page, sense=1, group=3)
        counted = shares.query("sense == 1")["uses"].iloc[3]
        expect(page.get_by_text(f"{counted} lines.", exact=True)).to_be_visible()
        page.go_back()
    page.go_back()
    expect(page.locator(".ps-change").first).to_be_visible()


def test_noise_stands_below_the_line_and_a_groups_name_stays_text(visit, folder):
    page = visit("compare?model=dated&over=shelf")
    expect(page.locator(".ps-findings-end:first-child")).to_be_visible()
    expect(page.locator(".ps-change").first).to_contain_text(dated.SHELF)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text(encoding="utf-8-sig").startswith("word,score,false_discovery_rate")


def test_two_books_are_compared_by_their_passages(open_page, executor, run, tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "LEAST_USES", 50)
    for subject in ("fish", "music"):
        texts = [one["text"] for one in generated.documents(48) if one["subject"] == subject]
        (tmp_path / "books" / subject).mkdir(parents=True)
        (tmp_path / "books" / subject / "book.txt").write_text("\n\n".join(texts))
    assert (
        run(
            "build",
            tmp_path / "books",
            "--out",
            tmp_path / "model",
            "--group-by",
            "folder",
            "--dim",
            16,
            "--no-map",
            "--workers",
            1,
        )[0]
        == 0
    )
    page = shown(open_page("compare", tmp_path / "model")).replace("\\", "")
    assert "passages of about" in page and "about these very texts" in page
    assert page.count('class="ps-change') > 5 and re.search(r"\*\*[1-9]\d* of \d+ words", page)


def test_ambiguous_dates_are_asked_about(open_page, folder):
    asked = open_page("word", folder, word=TWO_SENSES, over="sent")
    assert "Which comes first" in asked.info[-1].value and not asked.get("plotly_chart")
    assert open_page("word", folder, word=TWO_SENSES, over="sent", dates="day-first").get("plotly_chart")


def test_what_cannot_be_compared_says_why(open_page, folder):
    assert "the demo holds none" in open_page("compare").info[0].value
    assert "second group" in open_page("compare", folder, over="subject", between="fish").info[0].value
    assert "no value" in open_page("compare", folder, over="shelf", within="year", range="soon").info[0].value
