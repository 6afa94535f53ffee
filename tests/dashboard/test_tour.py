"""The tour, and the paper's Table 4 that it shows."""

import re

import pytest
from playwright.sync_api import expect

import altered
import generated
from browsing import open_from_top_bar, settle, shown


def test_the_top_bar_is_whole_at_any_width(visit):
    page = visit("topic_pairs")
    for width in (800, 860, 1000):
        page.set_viewport_size({"width": width, "height": 720})
        page.reload()
        settle(page)
        expect(page.locator(".rc-overflow-item:not([aria-hidden=true])").last).to_be_in_viewport(ratio=0.99)
        expect(page.get_by_test_id("stMainMenu")).to_be_in_viewport(ratio=0.99)


def test_on_a_projector_each_step_is_in_sight_and_back_retraces_them(visit):
    page = visit("topic_pairs")
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.get_by_test_id("stTopNavLink").filter(has_text="Anchors").first).to_be_visible()
    open_from_top_bar(page, "Tour")
    for step in range(1, 7):
        expect(page.get_by_text(f"{step} of 6")).to_be_visible()
        settle(page)
        views = page.locator(".st-key-tour :is(.ps-card, .ps-table, .stPlotlyChart)").all()
        assert views
        for view in views:
            expect(view).to_be_in_viewport(ratio=1)
        if step == 3:
            expect(page.get_by_text("change sense with the topic")).to_be_in_viewport(ratio=1)
        if step == 1:
            page.get_by_role("button", name="Next").dblclick()
        else:
            page.keyboard.press("ArrowRight")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.go_back()
    expect(page.get_by_text("5 of 6")).to_be_visible()
    page.get_by_role("button", name="Back").click()
    expect(page).to_have_url(re.compile(r"/tour\?step=4$"))


@pytest.mark.parametrize("step", ["nonsense", "2", "3", "4", "99"])
def test_a_model_without_birae_has_five_steps_in_which_markup_stays_text(open_page, built_folder, made_once, step):
    folder = made_once("markup/toured", lambda folder: altered.with_markup(built_folder, folder))
    app = open_page("tour", folder, step=step)
    assert not app.warning and (app.get("plotly_chart") or "Nearest neighbours" in shown(app))
    assert f"{ {'nonsense': '1', '99': '5'}.get(step, step) } of 5" in shown(app)
    assert "<img" not in "".join(html.proto.body for html in app.get("html"))


def test_table_4_shows_the_words_that_it_can_and_says_why_not_the_others(open_page, built_contents):
    vocabulary, trained = built_contents.vocabulary, built_contents.trained
    lone = next(word for number, word in enumerate(vocabulary.words) if len(trained.pairs_of(number)) == 1)
    text = shown(open_page("topic_pairs", built_contents.folder, words=[generated.TWO_SENSES.upper(), lone, "zzzzqq"]))
    assert re.findall(r'<th rowspan="2"><a[^>]*>(\w+)', text) == [generated.TWO_SENSES]
    assert f"Only one topic uses these enough: [{lone}]" in text and "“zzzzqq” is not in this model" in text


def test_on_a_phone_next_stays_in_reach_and_leads_to_the_top_of_the_next_step(visit):
    page = visit("tour?step=2")
    page.set_viewport_size({"width": 390, "height": 700})
    page.get_by_role("button", name="LaTeX").scroll_into_view_if_needed()
    expect(page.get_by_role("heading", level=1)).not_to_be_in_viewport()
    assert page.locator(".ps-pairs tbody").first.bounding_box()["height"] < 170
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("heading", name="Anchors should mean")).to_be_in_viewport()
