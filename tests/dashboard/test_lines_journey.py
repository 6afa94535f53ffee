"""In a browser, on the State of the Union addresses: reading a word's lines, and correcting its senses."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import browsing
import polyseme
from browsing import choose, downloaded, settle, write
from polyseme_pipelines.export.tables import to_csv


@pytest.fixture(scope="module")
def example(example_folder, models_folder):
    return polyseme.load(shutil.copytree(example_folder, models_folder / "example"))


def expect_lines(page, count):
    expect(page.get_by_text(re.compile(rf"^{count:,} lines?\.$"))).to_be_visible()
    settle(page)


def test_from_a_word_to_one_partys_lines_of_one_sense_and_their_download(visit, example):
    page, uses = visit("word?model=example&word=interest&section=lines"), example.uses("interest")
    sense = example.senses("interest")[-1]
    uses = uses[uses["sense"].eq(len(example.senses("interest"))).fillna(False)]
    page.locator(".ps-phrases").last.get_by_role("link").first.click()
    expect_lines(page, sense.phrases[0].uses)
    page.locator(".ps-sense").last.get_by_role("link", name=f"{sense.count:,} uses").click()
    expect_lines(page, len(uses))
    expect(page.locator(".ps-line").first).to_be_in_viewport()
    assert (
        len(
            {
                round(mark.bounding_box()["x"] + mark.bounding_box()["width"] / 2, -1)
                for mark in page.locator(".ps-line mark").all()[:5]
            }
        )
        == 1
    )

    choose(page, "Sort by", "Column: year")
    page.get_by_text("Reverse").click()
    expect(page).to_have_url(re.compile("reverse=true"))
    settle(page)
    choose(page, "Narrow by", "party")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name=re.compile("party$")).last.click()
    page.get_by_role("option", name="Republican", exact=True).click()
    page.keyboard.press("Escape")
    uses = uses[uses["party"] == "Republican"].sort_values("year", ascending=False, kind="stable")
    expect_lines(page, len(uses))

    page.locator(".ps-line").first.click()
    first = uses.iloc[0]
    expect(page.locator(".ps-paragraph p")).to_contain_text(first["before"] + first["word"] + first["after"])
    expect(page.locator(".ps-paragraph")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".ps-paragraph dl")).to_contain_text(first["president"])
    settle(page)
    view = f"interest: lines, of “{sense.label}”, party Republican · Senses by uses"
    assert downloaded(page, page.get_by_role("button", name="CSV")) == to_csv(uses.assign(view=view), digits=15)
    page.go_back()
    expect(page.locator(".ps-paragraph")).to_have_count(0)


def test_forms_are_added_and_dropped_and_points_list_their_lines(visit, example):
    page, forms = visit("word?model=example&word=raise&section=lines"), example.forms("raise")
    page.get_by_role("button", name="All forms").first.click()
    expect(page.locator(".ps-chips > span")).to_have_count(len(forms))
    page.get_by_role("link", name=f"Drop {forms[1]}", exact=True).click()
    expect_lines(page, len(example.uses("|".join([forms[0], *forms[2:]]))))

    page.get_by_role("tab", name="Picture of the uses").click()
    point = page.locator(".scatterlayer .point").first
    point.scroll_into_view_if_needed()
    settle(page)
    point.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(re.compile("rais", re.IGNORECASE))
    x, y = (point.bounding_box()[axis] for axis in "xy")
    page.mouse.move(x - 20, y - 20)
    page.mouse.down()
    for right, down in ((30, -20), (30, 30), (-20, 30)):
        page.mouse.move(x + right, y + down, steps=2)
    page.mouse.up()
    expect(page.locator(".ps-line").first).to_be_attached()
    settle(page)
    selected = page.locator(".ps-line").all_text_contents()
    page.get_by_role("slider").press("End")
    group = page.locator("tbody tr", has_text="Group 2").first
    group.get_by_role("link").first.click()
    expect_lines(page, int(group.locator("td").last.inner_text()))
    page.go_back()
    expect(page.locator(".ps-line")).to_have_text(selected)

    page.get_by_role("searchbox").fill("united states")
    page.get_by_role("searchbox").press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("United States")
    page.get_by_text("by topics", exact=True).click()
    expect(page.get_by_text("Senses by topics are found for single words")).to_be_visible()
    expect(page).to_have_url(re.compile("by=topics"))


def test_a_split_and_moved_lines_reach_the_library_and_a_new_server(visit, example, models_folder, tmp_path):
    folder, found = shutil.copytree(example.folder, models_folder / "corrected"), len(example.senses("welfare"))
    page = visit("word?model=corrected&word=welfare&section=lines")
    page.get_by_role("button", name="Split a sense").click()
    page.get_by_role("button", name="Split", exact=True).click()
    expect(page.locator(".ps-sense")).to_have_count(found + 1)
    settle(page)
    page.get_by_role("button", name="Move lines").click()
    for number in range(3):
        page.get_by_role("dialog").get_by_test_id("stCheckbox").nth(number).locator("label").click()
    choose(page, "Move to", "A new sense")
    write(page, "Name, if the sense is new", "the first three", "Tab")
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator(".ps-sense")).to_have_count(found + 2)

    model = polyseme.load(folder)
    labels = [sense.label for sense in model.senses("welfare")]
    assert model.uses("welfare")["sense"][:3].tolist() == [labels.index("the first three") + 1] * 3
    with browsing.serving(tmp_path / "models", folder) as address:
        page = visit("word?word=welfare&section=lines", address)
        expect(page.locator(".ps-sense header b")).to_have_text(labels)
        page.get_by_text("History, with undo and redo").click()
        page.get_by_role("button", name=re.compile("Undo$")).last.click()
        expect(page.locator(".ps-sense")).to_have_count(found + 1)
        expect(page.locator(".ps-sense", has_text="the first three")).to_have_count(1)
        page.goto("about:blank")
