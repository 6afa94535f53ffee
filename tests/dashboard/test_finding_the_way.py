"""A click leads to what it promised, and that is in sight."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import dated
from browsing import click_point, settle
from generated import TWO_SENSES


@pytest.fixture
def laptop(visit):
    def laptop(path):
        page = visit(path)
        page.set_viewport_size({"width": 1280, "height": 720})
        settle(page)
        return page

    return laptop


def test_a_faded_point_on_the_map_takes_no_click(laptop, demo_contents):
    sense_map = demo_contents.sense_map
    topic = int(sense_map.topics[0])
    page = laptop(f"map?topic={topic}")
    own = set(demo_contents.vocabulary.spell(sense_map.words[sense_map.topics == topic]))
    answering = page.evaluate(
        """() => document.querySelector('.js-plotly-plot')._fullData
            .filter(trace => trace.hoverinfo !== 'skip').flatMap(trace => trace.text)"""
    )
    assert len(answering) == (sense_map.topics == topic).sum()
    point = page.locator(".scatterlayer .trace").nth(sorted(set(sense_map.topics)).index(topic)).locator(".point").first
    click_point(page, point)
    page.wait_for_url(re.compile("/word"))
    assert page.url.partition("word=")[2] in own


def test_a_word_that_shifts_opens_on_its_topics_row(laptop):
    page = laptop("topics")
    topic = page.get_by_role("heading", level=1).inner_text()
    page.locator("td:first-child a[href*='section=topics']").first.click()
    expect(page.locator(".st-key-sections .ps-marked")).to_contain_text(topic)
    expect(page.locator(".st-key-sections .ps-marked")).to_be_in_viewport()


def test_compare_turns_to_a_pages_top_leads_to_the_timeline_and_remembers_its_filters(laptop, made_once, models_folder):
    shutil.copytree(dated.folder(made_once), models_folder / "turned")
    page = laptop("compare?model=turned&no-names=true&within=shelf&only=%3Dlow")
    first_page = page.url
    page.get_by_test_id("stPagination").get_by_role("button").last.click()
    page.wait_for_url(re.compile("page=2"))
    settle(page)
    expect(page.locator(".ps-change").first).to_be_in_viewport()
    page.get_by_test_id("stPagination").get_by_role("button").nth(-2).click()
    settle(page)
    expect(page.locator(".ps-change.ps-chance").first).to_be_visible()
    expect(page.locator(".ps-findings-end")).to_have_count(0)

    page.evaluate("address => polysemeOpen(address)", first_page)
    page.locator(".ps-change header a").get_by_text(TWO_SENSES, exact=True).click()
    expect(page.locator("[class*=st-key-figure-timeline]")).to_be_in_viewport(ratio=0.5)
    for link in page.locator(".st-key-sections .ps-table a").all():
        assert "is.shelf=%3Dlow" in link.get_attribute("href")
    page.get_by_role("link", name="Which words differ most?").click()
    expect(page.get_by_role("switch", name="Leave out names")).to_be_checked()
