"""Journeys through the browsing pages, in a real browser."""

import re

from playwright.sync_api import expect

from browsing import downloaded, open_from_top_bar, settle, write


def look_up(page, word):
    box = page.get_by_role("searchbox")
    box.fill(word)
    box.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(rf"^{word.lower()} \d"))
    settle(page)


def labels(page):
    return page.locator(".ps-sense header b").all_inner_texts()


def test_from_discover_to_a_word_to_a_typed_sentence(visit, demo, encoder):
    page = visit()
    first = page.locator(".ps-card header a").first
    word = first.inner_text()
    first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"{word} ")
    look_up(page, "Java")
    assert labels(page) == [sense.label for sense in demo.senses("java")]

    page.get_by_role("link", name="Try it in a sentence").click()
    sentence = "Java is a volcanic island of Indonesia, near Sumatra and Bali."
    write(page, "A sentence", sentence)
    expect(page.locator(".ps-sentence").first).to_have_text(sentence)
    expect(page.locator(".ps-odds b").first).to_have_text(
        demo.senses("java")[demo.disambiguate("java", sentence).argmax()].label
    )
    expect(page.locator(".ps-sentence mark").first).to_be_visible()

    page.locator(".ps-sentence a", has_text="island").first.click()
    expect(page.locator(".ps-chosen").first).to_have_text("island")
    page.reload()
    expect(page.locator(".ps-chosen").first).to_have_text("island")
    page.go_back()
    expect(page.locator(".ps-chosen").first).to_have_text("Java")


def test_a_pasted_link_shows_the_same_view_and_downloads_work(visit):
    page = visit("word?word=java&alignment=random.400.centred.1")
    page.get_by_role("tab", name="Topic by topic").click()
    page.get_by_text("Only neighbours that have one sense").click()
    settle(page)
    page.get_by_role("tab", name="As a Gaussian mixture").click()
    write(page, "Components", "3")
    expect(page.locator("tbody tr")).to_have_count(3)
    settle(page)
    assert downloaded(page, page.get_by_role("button", name="CSV")).startswith("Neighbours,Topics,Weight")
    assert "tabular" in (latex := downloaded(page, page.get_by_role("button", name="LaTeX"))) or "longtable" in latex
    page.get_by_role("tab", name="Across topics").click()
    page.get_by_role("combobox", name="Beside these words").click()
    page.keyboard.type("volcano")
    expect(page.get_by_role("option", name="volcano")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-after .annotation", has_text="volcano")).to_be_visible()
    settle(page)

    other = visit(page.url.split("/", 3)[3])
    expect(other.get_by_text(re.compile("Your alignment: random.* 400 anchors", re.IGNORECASE))).to_be_visible()
    expect(other.locator(".ps-legend")).to_contain_text("volcano")
    assert other.locator(".ps").all_inner_texts() == page.locator(".ps").all_inner_texts()
    other.get_by_role("button", name="Download").click()
    assert "volcano" in downloaded(other, other.get_by_role("button", name="SVG"))
    other.keyboard.press("Escape")
    assert "java" in downloaded(other, other.get_by_role("button", name="Report"))


def test_visitors_do_not_see_each_others_choices(visit, demo, encoder):
    one = visit("word?word=java&alignment=paper.600.centred.0")
    one.get_by_role("button", name="Rename or merge").click()
    one.get_by_role("textbox", name="Sense 1").fill("my own name")
    one.get_by_role("button", name="Save", exact=True).click()
    expect(one.locator(".ps-sense").first).to_contain_text("my own name")

    other = visit("word?word=java")
    assert labels(other) == [sense.label for sense in demo.senses("java")]
    expect(other.get_by_text("Your alignment")).to_have_count(0)
    assert not list(demo.folder.glob("entries*"))

    open_from_top_bar(one, "In context")
    expect(one.locator(".ps-odds").first).to_contain_text("my own name")
    expect(one).to_have_url(re.compile(r"context\?alignment=paper"))
    one.get_by_role("button", name="Back to the saved one").click()
    expect(one.get_by_text("Your alignment")).to_have_count(0)
    expect(one).not_to_have_url(re.compile("alignment"))


def test_a_mistyped_link_leads_through_search_and_the_map_to_a_word(visit):
    page = visit("map?word=pyhton&topic=none&alignment=%00&model=..%2F..")
    expect(page.get_by_test_id("stAlert")).to_have_count(3)
    expect(page.get_by_text("is not in this model")).to_contain_text("python")
    page.get_by_role("searchbox").press_sequentially("mercu")
    page.get_by_role("link", name="mercury", exact=True).click()
    expect(page.locator(".annotation", has_text="mercury:").first).to_be_visible()
    settle(page)
    point = page.locator(".scatterlayer .point").first
    point.hover(force=True)
    word = page.locator(".hovertext tspan.line").first.text_content()
    point.click(force=True)
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"{word} ")


def test_a_word_opens_with_table_4_and_figure_3_within_a_screen_of_its_cards(visit):
    page = visit("word?word=java")
    page.set_viewport_size({"width": 1280, "height": 720})
    expect(page.locator(".ps-pairs")).to_contain_text("sumatra")
    expect(page.locator(".st-key-after .js-fill").first).to_be_visible()
    settle(page)
    cards, figure = page.locator(".ps-sense").last.bounding_box(), page.locator(".st-key-after").bounding_box()
    assert figure["y"] + figure["height"] - (cards["y"] + cards["height"]) <= 720
    assert page.get_by_role("tab").all_inner_texts()[-3:] == ["Lines", "Picture of the uses", "Over time and groups"]


MISPLACED_TEXT = """() => [...document.querySelectorAll(".js-plotly-plot")].flatMap(plot => {
    const frame = plot.getBoundingClientRect();
    const texts = [...plot.querySelectorAll("svg text")].filter(text => text.textContent);
    const title = plot.querySelector(".xtitle")?.getBoundingClientRect();
    return texts.filter(text => {
        const box = text.getBoundingClientRect();
        const cut = box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
        return cut || (text.matches(".legendtext, .xtick text") && box.top < title?.bottom && box.bottom > title?.top);
    }).map(text => text.textContent);
})"""  # noqa: E501


def test_the_word_pages_margins_hold_its_labels_at_any_width(visit, demo):
    others = ("international", "government", "philosophical", "mathematics", "environmental", "television", "movement")
    page = visit("word?word=the&" + "&".join(f"beside={word}" for word in others))
    expect(page.locator(".ps-legend span")).to_have_count(7 + len(demo.senses("the")))
    for width in (1440, 980, 800):
        page.set_viewport_size({"width": width, "height": 1000})
        page.wait_for_function(
            """() => [...document.querySelectorAll(".js-plotly-plot")].every(plot =>
                Math.abs(plot.querySelector("svg").clientWidth - plot.closest(".stElementContainer").clientWidth) < 2)"""  # noqa: E501
        )
        settle(page)
        assert page.evaluate(MISPLACED_TEXT) == []
    expect(page.locator(".gtitle")).to_have_text(["Before alignment", "After alignment"])
    assert page.evaluate("new Set([...document.querySelectorAll('.ps-legend i')].map(i => i.style.cssText)).size") == 8
    page.get_by_role("tab", name="Would it make an anchor?").click()
    expect(page.locator(".st-key-densities .xtitle")).to_be_visible()
    settle(page)
    assert page.evaluate(MISPLACED_TEXT) == []
