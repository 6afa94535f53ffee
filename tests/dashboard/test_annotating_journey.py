"""In a browser, on the State of the Union addresses: a study of *liberal*, from its senses to its timeline."""

import io
import re
import shutil

import pandas as pd
import pytest
from playwright.sync_api import expect

import browsing
import polyseme
from altered import MARKUP
from browsing import downloaded, settle

WORD = "liberal"
SENSES = {"generous": "large in amount", "open": f"free of restrictions {MARKUP[:-1]}"}


@pytest.fixture
def folder(example_folder, models_folder, request):
    return shutil.copytree(example_folder, models_folder / re.sub(r"\W", "", request.node.name)[-30:])


def tab_to(page, control, key="Tab"):
    expect(control).to_be_visible()
    for _ in range(150):
        page.keyboard.press(key)
        if control.evaluate("control => control === document.activeElement"):
            return
    pytest.fail("The keyboard does not reach it.")


def line_of(page):
    return page.locator("[data-line]").get_attribute("data-line")


def press(page, *keys):
    """Returns the line that was on the screen, once the next one is."""
    line = line_of(page)
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("[data-line]")).not_to_have_attribute("data-line", line)
    settle(page)
    return line


def judge(page, given):
    key = "2" if re.search("commerc|trade|principles", page.locator("[data-line]").inner_text()) else "1"
    given[press(page, key)] = list(SENSES)[int(key) - 1]


def record_of(folder):
    table = polyseme.load(folder).annotations(WORD)
    return table.set_index(table["document"].astype(str) + "." + table["start"].astype(str))


def test_by_keyboard_alone_from_senses_to_a_checked_timeline_over_a_restart(visit, folder, tmp_path):
    page, given = visit(f"annotate?model={folder.name}&word={WORD}"), {}
    tab_to(page, page.get_by_label("Your name"))
    page.keyboard.type("Zoë 1\n")
    settle(page)
    tab_to(page, page.locator("textarea"))
    page.keyboard.insert_text("\n".join(f"{name}: {definition}" for name, definition in SENSES.items()))
    page.keyboard.press("Control+Enter")
    expect(page).to_have_url(re.compile("step=teach"))
    settle(page)
    expect(page.locator(".st-key-answers button").nth(1)).to_contain_text("<img src=x")
    for _ in range(8):
        judge(page, given)

    skipped = press(page, "s")
    press(page, "b")
    assert line_of(page) == skipped
    press(page, "b")
    last = press(page, "n")
    assert last == list(given)[-1]
    given[last], given[press(page, "u")] = "none of these", "cannot tell"
    page.keyboard.press("a")
    tab_to(page, page.get_by_role("dialog").get_by_label("Name"))
    page.keyboard.type("3 political\n")
    expect(page.locator(".st-key-answers button").nth(2)).to_contain_text("3 political")
    settle(page)
    given[press(page, "3")] = "3 political"

    tab_to(page, page.get_by_role("tab", name="2. Teach"), "Shift+Tab")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No line has been checked yet")).to_be_visible()
    settle(page)
    tab_to(page, page.get_by_label("Draw evenly from periods or groups").and_(page.locator("input")))
    page.keyboard.press("Space")
    expect(page.get_by_text("Compare by")).to_be_visible()
    settle(page)
    for _ in range(6):
        judge(page, given)
    expect(page.get_by_text("6 lines drawn at random")).to_be_visible()
    record = record_of(folder)
    assert record["annotation"].to_dict() == given and set(record["annotator"]) == {"Zoë 1"}
    assert (
        record["asked"].value_counts().to_dict() == {"teach": 10, "check": 6} and not page.locator("img[src=x]").count()
    )

    with browsing.serving(tmp_path / "models", folder) as address:
        page = visit(f"annotate?word={WORD}&step=check", address)
        expect(page.get_by_label("Your name")).to_have_value("Zoë 1")
        press(page, "b")
        assert line_of(page) == list(given)[-1]
        tab_to(page, page.get_by_role("link", name="See the timeline"))
        page.keyboard.press("Enter")
        expect(page.get_by_text("Corrected by 6 checked lines")).to_be_visible()
        settle(page)
        tab_to(page, page.get_by_role("button", name="CSV"))
        with page.expect_download() as download:
            page.keyboard.press("Enter")
        table, expected = pd.read_csv(download.value.path()), polyseme.load(folder).shares(WORD, "year")
        pd.testing.assert_frame_equal(
            *(one[["share", "low", "high", "checked"]] for one in (table, expected)), atol=1e-5
        )
        page.context.clear_cookies()
        page.goto("about:blank")


def test_double_presses_and_a_second_tab_lose_and_misplace_nothing(visit, folder):
    polyseme.load(folder).define(WORD, SENSES)
    one, other = (visit(f"annotate?model={folder.name}&word={WORD}&step=teach") for _ in range(2))
    first = press(one, "1", "1")
    one.keyboard.down("2")
    held = press(one)
    one.keyboard.down("2")
    one.keyboard.up("2")
    clicked = line_of(one)
    one.locator(".st-key-answers button").first.dblclick()
    expect(one.get_by_text("3 lines taught")).to_be_visible()
    settle(one)
    # The other tab still shows the first line, so its answer is to that one.
    assert press(other, "2") == first
    assert record_of(folder)["annotation"].to_dict() == {first: "open", held: "open", clicked: "generous"}
    assert line_of(other) not in (first, held, clicked)


def test_the_line_that_shows_at_once_is_the_one_that_is_asked_next(visit, folder):
    polyseme.load(folder).define(WORD, SENSES)
    page = visit(f"annotate?model={folder.name}&word={WORD}&step=teach")
    page.get_by_label("Your name").fill("AB")
    page.keyboard.press("Enter")
    settle(page)
    page.evaluate("""addEventListener("keydown", () => {
        window.shown = [...document.querySelectorAll("[data-line], [data-next]")].filter(one => one.offsetHeight)
            .map(one => one.dataset.next);
    }, true)""")
    for key in "12N":
        press(page, key.lower())
        assert page.evaluate("window.shown") == [line_of(page)]
    assert record_of(folder)["annotator"].tolist() == ["AB"] * 3


def test_in_lines_each_click_is_saved_and_a_link_keeps_its_sense_when_another_tab_reorders(visit, folder):
    model = polyseme.load(folder)
    uses, (first, second, *_) = model.uses("interest"), model.senses("interest")
    page = visit(f"word?model={folder.name}&word=interest&section=lines")
    rows = page.locator(".ps-tags")
    for row in range(8):
        rows.nth(row).locator(f'[data-answer="{second.id}"]').dispatch_event("click")
    expect(page.locator(".ps-given")).to_have_count(8)
    assert model.uses("interest")["annotation"].dropna().to_dict() == dict.fromkeys(range(8), second.label)
    settle(page)
    browsing.choose(page, "Answered by", "People")
    expect(page.locator(".ps-line")).to_have_count(8)

    link = page.locator(".ps-sense").nth(1).get_by_role("link", name=re.compile(r"uses$")).get_attribute("href")
    page.get_by_role("button", name="Rename or merge").click()
    expect(page.get_by_role("dialog")).to_contain_text(second.label)
    model.move("interest", uses[uses["sense"] == 1].iloc[8:100], first)
    model.move("interest", uses[uses["sense"] == 1].iloc[100:], second)
    assert model.senses("interest")[0].id == second.id
    page.get_by_role("textbox", name="Sense 2").fill("mine")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".ps-sense").first).to_contain_text("mine")
    assert {sense.id: sense.label for sense in model.senses("interest")}[first.id] == first.label
    expect(visit(link.removeprefix("./")).get_by_role("combobox", name="Sense")).to_have_value("1. mine")


def test_a_read_only_visitor_annotates_and_the_owner_takes_their_sheet_and_settles(visit, folder, tmp_path):
    model = polyseme.load(folder)
    model.define(WORD, SENSES)
    model.annotate(WORD, model.to_annotate(WORD, 3).assign(annotation=["generous", "generous", "open"]), "AB")
    with browsing.serving(tmp_path / "models", folder, "--read-only") as address:
        page = visit(f"annotate?word={WORD}&step=coauthors&second=true", address)
        expect(page.get_by_text("Your answers are not saved here")).to_be_visible()
        browsing.write(page, "Your name", "CD")
        expect(page.locator("[data-line]")).to_be_visible()
        settle(page)
        page.keyboard.press("Tab")
        page.locator(".ps-asked").click()
        press(page, "1"), press(page, "1"), page.keyboard.press("1")
        expect(page.get_by_text("No line is left")).to_be_visible()
        sheet = downloaded(page, page.get_by_role("button", name="Your sheet"))
        page.context.clear_cookies()
        page.goto("about:blank")
    assert len(model.annotations()) == 3 and pd.read_csv(io.StringIO(sheet))["annotator"].tolist() == ["CD"] * 3

    page = visit(f"annotate?model={folder.name}&word={WORD}&step=coauthors")
    for name, text in (("faulty.csv", sheet.replace("generous", "genrous")), ("theirs.csv", sheet)):
        page.locator("input[type=file]").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        )
        expect(page.get_by_text("“genrous”" if name == "faulty.csv" else "Save 3 answers")).to_be_visible()
    page.get_by_role("button", name="Save 3 answers").click()
    expect(page.get_by_text("1 to settle")).to_be_visible()
    page.get_by_role("button", name="generous · CD").click()
    expect(page.get_by_text("Nothing is left to settle")).to_be_visible()
    assert model.uses(WORD)["annotation"].dropna().tolist() == ["generous"] * 3
