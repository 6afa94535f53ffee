"""One action makes one history entry, Back returns to what was left, and inputs stay with their word and model."""

import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import choose, click_point, open_from_top_bar, settle, write
from generated import ONE_SENSE, TWO_SENSES

VIEW = """() => {
    const main = document.querySelector('[data-testid="stMain"]');
    const all = (selector) => [...main.querySelectorAll(selector)];
    return {
        url: location.href,
        text: all("h1, .ps, [role=tab][aria-selected=true]").map((element) => element.textContent),
        fields: all("input:not([type=search]), textarea").map((field) => [field.value, field.checked]),
    };
}"""

POINT_IN_SIGHT = """() => [...document.querySelectorAll(".scatterlayer .point")].findIndex((point) => {
    const { x, y } = point.getBoundingClientRect();
    return x > 300 && y > 400 && document.elementFromPoint(x, y)?.matches(".nsewdrag");
})"""


class Journey:
    """Remembers the view before each action, so as to walk back through them all."""

    def __init__(self, page):
        self.page, self.views = page, []

    def step(self, action, *arguments):
        page = self.page
        self.views.append(page.evaluate(VIEW))
        entries = page.evaluate("navigation.currentEntry.index")
        action(*arguments)
        expect(page).not_to_have_url(self.views[-1]["url"])
        settle(page)
        assert page.evaluate("navigation.currentEntry.index") == entries + 1

    def walk_back(self):
        assert self.views
        for view in reversed(self.views):
            self.page.go_back()
            settle(self.page)
            assert self.page.evaluate(VIEW) == view


def test_filters_and_sentences_come_back_after_the_top_bar(visit):
    page = visit("?page=3&least=100")
    journey = Journey(page)
    journey.step(page.get_by_text("Leave out names").click)
    assert "page=" not in page.url and "least=100" in page.url
    journey.step(choose, page, "Used at least", "500 times")
    journey.step(open_from_top_bar, page, "In context")
    journey.step(write, page, "A sentence", "I sat on the bank of the river.")
    journey.step(write, page, "Another, to compare", "I got a loan from the bank.")
    expect(page.locator(".ps-chosen")).to_have_text(["bank", "bank"])
    journey.step(open_from_top_bar, page, "Bi-RAE")
    expect(page.get_by_test_id("stTopNavDropdownLink").first).not_to_be_visible()
    journey.step(write, page, "one a line", "Volcanoes cover Java.", "Control+Enter")
    journey.step(page.locator(".ps-table a").first.click)
    journey.step(page.get_by_role("tab", name="As a Gaussian mixture").click)
    journey.step(write, page, "Components", "2")
    journey.step(open_from_top_bar, page, "Discover")
    journey.walk_back()


def test_sentences_stay_with_their_word_even_if_never_entered(visit):
    page = visit("word?word=mouse")
    page.get_by_role("link", name="Try it in a sentence").click()
    page.get_by_role("textbox", name="A sentence").fill("A mouse ate the cheese.")
    open_from_top_bar(page, "Word")
    expect(page).to_have_url(re.compile("/word$"))
    settle(page)
    page.get_by_role("link", name="Try it in a sentence").click()
    expect(page.locator(".ps-chosen")).to_have_text(["Java", "Java"])
    page.go_back()
    page.go_back()
    expect(page.get_by_role("textbox", name="A sentence")).to_have_value("A mouse ate the cheese.")


def test_the_map_topics_search_and_models_each_make_one_entry(visit, models_folder, built_folder):
    shutil.copytree(built_folder, models_folder / "other")
    page = visit("topics?alignment=random.400.centred.1")
    journey = Journey(page)
    journey.step(page.locator(".ps-table a").nth(1).click)
    journey.step(page.get_by_role("link", name="Find it on the map").click)
    journey.step(lambda: page.locator(".scatterlayer .point").first.click(force=True))
    assert re.search(r"/word\?word=.*alignment=random", page.url)
    journey.step(write, page, "Look up another word", "gene")
    journey.step(page.get_by_role("button", name="Back to the saved one").click)
    journey.step(choose, page, "Model", "other")
    assert page.url.endswith("/word?model=other")
    journey.step(open_from_top_bar, page, "How it works")
    assert page.url.endswith("/how_it_works?model=other")
    journey.step(open_from_top_bar, page, "Build")
    journey.walk_back()


def test_results_and_anchors_come_back_after_the_logo(visit, models_folder, built_folder):
    shutil.copytree(built_folder, models_folder / "small")
    page = visit("results")
    journey = Journey(page)
    journey.step(page.locator("[class*=st-key-url-benchmark]").get_by_text("WiC").first.click)
    journey.step(choose, page, "Model", "small")
    journey.step(open_from_top_bar, page, "Anchors")
    journey.step(page.get_by_role("tab", name="By topic").click)
    journey.step(page.locator("[data-testid=stLogoLink]:visible").first.click)
    assert page.url.endswith("/?model=small")
    journey.walk_back()


def test_the_top_bar_returns_to_the_strategies_that_were_left(visit, models_folder, built_folder):
    shutil.copytree(built_folder, models_folder / "left")
    page = visit("anchors?strategies=paper&count=70&view=lists&model=left")
    left = page.url
    open_from_top_bar(page, "In context")
    settle(page)
    open_from_top_bar(page, "Anchors")
    expect(page.get_by_role("heading", name="With 70 anchors")).to_contain_text("Paper finds")
    assert page.url == left


def test_a_sentence_is_kept_that_is_typed_straight_after_naming_a_word(visit):
    page = visit("context")
    for word, waits in (("rock", False), ("mouse", True)):
        write(page, "Word to ask about", word, "Tab")
        if waits:
            expect(page.get_by_role("textbox", name="A sentence")).to_have_value(re.compile("of the mouse"))
        page.keyboard.type(sentence := f"We saw a {word} by the road.", delay=40)
        page.keyboard.press("Enter")
        expect(page.locator(".ps-sentence").first).to_have_text(sentence)
        page.evaluate("polysemeOpen('./context')")
        expect(page.locator(".ps-chosen")).to_have_text(["Java", "Java"])
        settle(page)


def test_a_search_that_is_entered_at_once_leaves_the_filters_behind(visit, models_folder, built_folder):
    shutil.copytree(built_folder, models_folder / "searched")
    page = visit(f"word?model=searched&word={TWO_SENSES}&near=fishab&sort=left")
    page.get_by_placeholder("Look up another word").press_sequentially(ONE_SENSE)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text(ONE_SENSE)
    # The search box sends its text a moment after the last key.
    page.wait_for_timeout(500)
    settle(page)
    page.get_by_role("tab", name="Topic by topic").click()
    expect(page).to_have_url(re.compile(rf"\?word={ONE_SENSE}&model=searched&section=topics$"))


def test_the_maps_zoom_comes_back_and_can_be_undone(visit):
    def width():
        return page.locator(".js-plotly-plot").evaluate("plot => plot._fullLayout.xaxis.range.reduce((a, b) => b - a)")

    page = visit("map")
    whole = width()
    page.get_by_role("button", name="Zoom in").click()
    expect(page).to_have_url(re.compile("zoom="))
    click_point(page, page.locator(".scatterlayer .point").nth(page.evaluate(POINT_IN_SIGHT)))
    page.wait_for_url(re.compile("/word"))
    settle(page)
    page.go_back()
    settle(page)
    assert width() == pytest.approx(whole / 2, abs=0.01)
    page.get_by_role("button", name="Autoscale").click()
    expect(page).not_to_have_url(re.compile("zoom="))
    assert width() > 0.9 * whole
    page.get_by_role("button", name="Zoom in").click()
    page.get_by_role("combobox", name="Pick out a topic").click()
    page.get_by_role("option").first.click()
    expect(page).to_have_url(re.compile(r"/map\?topic=\d+$"))


def test_on_a_phone_the_menu_closes_behind_a_page(visit):
    page = visit("topics")
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_test_id("stExpandSidebarButton").click()
    journey = Journey(page)
    journey.step(page.get_by_test_id("stSidebarNavLink").filter(has_text="In context").click)
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


@pytest.mark.parametrize("call", ['bind="query-params"', "st.page_link(", "st.switch_page(", "st.query_params["])
def test_no_page_writes_the_history_in_streamlits_own_ways(call):
    sources = [file for file in Path(str(files("polyseme_dashboard"))).rglob("*.py") if file.name != "url.py"]
    assert sources
    assert [file.name for file in sources if call in file.read_text(encoding="utf-8")] == []
