import pytest
from playwright.sync_api import expect

import generated
from browsing import settle


def test_the_page_follows_typed_sentences(visit):
    page = visit("birae")
    rows = page.locator(".ps-table tbody tr")
    expect(rows).to_have_count(4)
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    expect(rows.nth(1).get_by_role("link", name="sumatra")).to_be_visible()
    expect(rows.nth(3).get_by_role("link", name="sumatra")).to_have_count(0)

    lines = ["Java <b>runs</b> on qqxqq servers", "", "No such word here.", "Java", "the island of Java " * 250]
    page.get_by_label("one a line").fill("\n".join(lines))
    page.keyboard.press("Control+Enter")
    expect(rows).to_have_count(2)
    settle(page)
    expect(rows.first).to_contain_text(lines[0])
    expect(rows.first.locator("s")).to_have_text("qqxqq")
    expect(rows.last).to_contain_text("…")
    expect(page.get_by_text("Line 3 is left out. It does not contain “java”.")).to_be_visible()
    expect(page.get_by_text("Line 4 is left out. It has no known word besides “java”.")).to_be_visible()

    rows.last.get_by_role("link").first.click()
    page.wait_for_url("**/word?word=*")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a sentence"),
        ("java code\n" * 31, "first 30 of these 31"),
    ],
    ids=["empty", "many lines"],
)
def test_unusable_text_gets_a_message(open_page, text, message):
    app = open_page("birae", word="Java", sentences=text or " ")
    assert any(message in note.value for note in (*app.info, *app.warning))


def test_an_unknown_word_gets_suggestions(open_page):
    assert any("Did you mean" in text.value for text in open_page("birae", word="jaava").markdown)


def test_a_model_without_weights_says_how_to_add_them(open_page, built_folder):
    assert open_page("birae", built_folder).code[0].value.startswith("polyseme birae")


def test_the_published_form_starts_on_the_models_examples(open_page, model_copy, corpus_file, run):
    options = ("--preset", "paper", "--dim", 8, "--max-words", 2000, "--epochs", 1, "--passage", 8, "--batch", 24)
    assert run("birae", corpus_file, "--model", model_copy, *options)[0] == 0
    app = open_page("birae", model_copy, word=generated.TWO_SENSES)
    assert generated.TWO_SENSES in app.text_area[0].value
    assert len(app.get("plotly_chart")) == 4


@pytest.mark.parametrize("by", ["uses", "topics"])
def test_a_word_with_no_sentences_is_followed_and_its_downloads_name_the_alignment(open_page, by):
    app = open_page("birae", word="bank", by=by, alignment="paper.300.centred.0")
    assert len(app.get("plotly_chart")) == 4 and not app.warning
    titles = [button.proto.id for button in app.get("download_button") if "SVG-bank" in button.proto.id]
    assert len(titles) == 3 and all("Alignment: Paper, 300 anchors" in title for title in titles)
