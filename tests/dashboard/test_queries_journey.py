"""In a browser, on a tagged corpus: from a lemma's noun uses to their senses and their timeline."""

import io
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import polyseme
import tagged
from browsing import downloaded, settle, shown


@pytest.fixture(scope="module")
def model(made_once, models_folder):
    return polyseme.load(shutil.copytree(tagged.folder(made_once), models_folder / "tagged"))


def expect_lines(page, count):
    expect(page.get_by_text(re.compile(rf"^{count:,} lines?\.$"))).to_be_visible()
    settle(page)


def test_from_a_lemmas_nouns_to_their_senses_and_their_timeline(visit, model):
    page, nouns = visit("word?model=tagged&word=bass&section=lines"), model.uses("{bass}_N*")
    page.get_by_role("button", name="Syntax").click()
    expect(page.get_by_role("cell", name="bank_N*")).to_be_visible()
    expect(page.get_by_text(re.compile("commonest tags: .*NOUN"))).to_be_visible()
    page.keyboard.press("Escape")

    box = page.get_by_placeholder("Look up another word")
    box.fill("{bass}_X")
    expect(page.get_by_text("No word of this corpus has the tag X")).to_be_visible()
    box.fill("{Bass}_n*")
    box.press("Enter")
    expect(page.get_by_role("heading", name="{bass}_N*")).to_be_visible()
    expect_lines(page, len(nouns))
    expect(page.locator(".ps-sense")).to_have_count(len(model.senses("{bass}_N*")))
    plurals = nouns[nouns["form"] == "basses"]
    expect(page.locator(".ps-chips > span").filter(has_text="basses")).to_contain_text(f"{len(plurals):,}")

    page.locator(".ps-sense").first.get_by_role("link", name="basses", exact=True).click()
    expect_lines(page, count := plurals["sense"].eq(1).sum())
    table = pd.read_csv(io.StringIO(downloaded(page, page.get_by_role("button", name="CSV"))))
    assert table.value_counts(["form", "lemma", "tag"]).to_dict() == {("basses", "bass", "NOUN"): count}

    page.get_by_role("link", name="Drop basses").click()
    expect_lines(page, len(nouns) - len(plurals))
    page.go_back()
    expect_lines(page, count)
    page.get_by_role("tab", name="Over time and groups").click()
    expect(page.locator(".js-plotly-plot").first).to_contain_text(model.senses("{bass}_N*")[0].label)


def test_lines_are_narrowed_by_their_part_of_speech(open_page, model):
    page = open_page("word", model.folder, word="{bass}", tag="VERB")
    assert f"{model.uses('{bass}_VERB').shape[0]:,} lines" in shown(page)


@pytest.mark.parametrize(
    ("typed", "message"), [("bass_N*", "text has none"), ("bass *", "gap between"), ("<b>x", "no part of the syntax")]
)
def test_a_link_with_a_query_that_cannot_be_answered_gets_a_message(open_page, built_folder, typed, message):
    assert message in shown(open_page("word", built_folder, word=typed))
