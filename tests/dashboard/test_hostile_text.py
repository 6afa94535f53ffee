"""Words, titles and names that look like HTML, Markdown, LaTeX or formulas stay text."""

import csv
import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import altered
import generated
from browsing import choose, downloaded, settle
from polyseme.contents import open_contents
from polyseme.model import Model
from polyseme_pipelines.cli import main

WORD = "=<s>$x$**b**[l](u)&amp;:smile:%{x}"
NAME = '=<s>a</s> $x$ ![i](/pic) **b** :red[c] -> :smile: www.a.bc "&lt;'
MARKUP = "s, .katex, img[src*='pic'], a[href='u'], a[href*='a.bc']:not([href^='./']), a[href^='javascript']"


@pytest.fixture(scope="module")
def hostile(models_folder, tmp_path_factory):
    """The two-sense word, a word beside it, every title and link, every group and a sense's name are all hostile."""
    rows = [
        {
            "title": f"{NAME} {number}",
            "group": f"{NAME} {row['subject']}",
            "url": "javascript:void(0)",
            NAME: NAME,
            "text": row["text"].replace(". ", "\n").replace(generated.TWO_SENSES, WORD).replace("ab ", "ab<s>$y$ "),
        }
        for number, row in enumerate(generated.documents(120))
    ]
    file, folder = tmp_path_factory.mktemp("hostile") / "rows.jsonl", models_folder / "hostile"
    file.write_text("\n".join(map(json.dumps, rows)))
    options = [
        *generated.BUILD_OPTIONS[2:],
        "--tokeniser",
        "whitespace",
        "--group-by",
        "group",
        "--no-map",
        "--workers",
        "1",
    ]
    assert main(["build", str(file), "--out", str(folder), *options]) == 0
    model = open_contents(folder)
    topics = model.senses(WORD)[0].topic_ids
    named = altered.edited(model, altered.topic_named(topics[0], NAME), altered.sense_named(model, WORD, 0, NAME))
    altered.save_entries(named, folder)
    return Model(model)


def text_of(locator):
    return locator.text_content().replace("\u2060", "")


def check(page, *texts):
    settle(page)
    main = page.get_by_test_id("stMain")
    assert all(text in text_of(main) for text in texts)
    assert main.locator(MARKUP).count() == 0
    assert "😄" not in text_of(main)


def test_hostile_text_stays_text_on_every_page(visit, hostile):
    page = visit("word?" + urlencode({"model": "hostile", "word": WORD, "section": "lines"}))
    check(page, NAME, "ab<s>$y$")
    assert WORD in text_of(page.get_by_role("heading", level=1))
    page.locator(".ps-line").first.click()
    expect(page.locator(".ps-paragraph mark")).to_have_text(re.compile(re.escape(WORD), re.IGNORECASE))
    assert text_of(page.locator(".ps-paragraph dl")).count(NAME) >= 4
    choose(page, "Narrow by", NAME)
    page.keyboard.press("Escape")
    rows = list(csv.reader(downloaded(page, page.get_by_role("button", name="CSV")).splitlines()))
    assert len(rows) == len(hostile.uses(WORD)) + 1 and f"'{NAME}" in rows[0] and f"'{NAME}" in rows[1]
    assert not [cell for row in rows for cell in row if cell.startswith("=")]
    page.get_by_role("button", name="Move lines").click()
    expect(page.get_by_role("dialog")).to_contain_text("ab<s>$y$")
    assert page.get_by_role("dialog").locator(MARKUP).count() == 0
    page.keyboard.press("Escape")
    check(page, f"” “{NAME}”")

    page.get_by_role("tab", name="Topic by topic").click()
    expect(page.locator(".st-key-cosines .ytick text").first).to_contain_text(NAME[:20])
    settle(page)
    assert "'=<s>a</s>" in downloaded(page, page.get_by_role("button", name="CSV").first)

    page.get_by_role("tab", name="Across topics").click()
    expect(page.locator(".st-key-after .annotation-text").first).to_contain_text(WORD[:15])
    expect(page.locator(".ps-legend")).to_contain_text(f"{WORD}: {NAME}")

    page.get_by_role("link", name="Try it in a sentence").click()
    expect(page.locator(".ps-chosen").first).to_have_text(WORD)
    check(page, NAME)

    page.get_by_role("link", name="Topics", exact=True).click()
    page.get_by_role("link", name=NAME, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("=<s>a</s>")
    check(page)
    assert text_of(page.get_by_role("heading", level=1)) == NAME

    page.get_by_role("link", name="Discover").click()
    page.get_by_role("searchbox").fill(f"{WORD}x")
    expect(page.get_by_text("cannot be understood")).to_be_visible()
    check(page, f"{WORD}x")


def test_switching_models_leaves_the_last_ones_sentence_behind(visit, hostile):
    page = visit("context?word=rock&sentence=Granite+is+a+rock")
    page.get_by_role("combobox", name="Model").click()
    page.get_by_role("option", name="hostile").click()
    expect(page.get_by_role("textbox", name="A sentence")).to_have_value(re.compile("common"))
    expect(page).to_have_url(re.compile(r"/context\?model=hostile$"))
