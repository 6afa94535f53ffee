"""One action makes one history entry, Back returns to what was left, and inputs stay with their word and model."""

import re
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import choose, open_from_top_bar, settle, write

VIEW = """() => {
    const main = document.querySelector('[data-testid="stMain"]');
    const all = (selector) => [...main.querySelectorAll(selector)];
    return {
        url: location.href,
        text: all("h1, .ps, [role=tab][aria-selected=true]").map((element) => element.textContent),
        fields: all("input:not([type=search]), textarea").map((field) => [field.value, field.checked]),
    };
}"""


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
