"""In a browser: comparing strategies, applying and saving one, and opening a report."""

import re
import shutil
from urllib.parse import urlencode

from playwright.sync_api import expect

import altered
from browsing import settle
from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.quality import HeldOutTest
from polyseme.contents import open_contents
from polyseme.senses.dictionary.folding import folded

# Places are written to two decimals at first, and in single precision after moving.
POINTS = """() => [...document.querySelectorAll('.st-key-movement .point')]
    .flatMap(point => point.getAttribute('transform').match(/-?[0-9.]+/g)).map(x => Math.round(100 * x)).join()"""


def score(page, strategy):
    return page.locator(f".st-key-score-{strategy}")


def test_comparing_two_strategies_and_applying_one(visit, demo_contents):
    page = visit("anchors?strategies=paper&count=200")
    page.get_by_role("button", name="Most frequent", exact=True).click()
    expect(score(page, "frequent")).to_be_visible()
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_role("heading", name="With 300 anchors")).to_be_visible()
    for strategy in ("paper", "frequent"):
        space = demo_contents.realigned(Anchoring(strategy, 300)).space
        expect(score(page, strategy)).to_contain_text(
            f"{HeldOutTest(space.spaces).score(space.rotations).accuracy:.1%}"
        )
    settle(page)

    aligned = page.evaluate(POINTS)
    page.locator(".updatemenu-button", has_text="Before").first.click()
    expect(page.get_by_text("before alignment", exact=True)).to_have_count(1)
    page.wait_for_function(f"aligned => ({POINTS})() !== aligned", arg=aligned)
    page.locator(".updatemenu-button", has_text="Play").first.click()
    page.wait_for_function(f"aligned => ({POINTS})() === aligned", arg=aligned)

    link = page.url
    score(page, "paper").get_by_role("button", name="Use this alignment").click()
    expect(score(page, "paper").get_by_role("button", name="In use")).to_be_disabled()
    word = page.get_by_role("link", name="the senses of").locator("em").inner_text()
    page.get_by_role("link", name="the senses of").click()
    by_topics = demo_contents.using("topics")
    before, after = (model.senses(word) for model in (by_topics, by_topics.realigned(Anchoring("paper", 300))))
    assert [sense.topic_ids for sense in before] != [sense.topic_ids for sense in after]
    for sense in after:
        expect(page.locator(".ps-sense, .ps-minor details", has_text=", ".join(sense.neighbours))).to_be_visible()
    expect(page.get_by_text("Your alignment: Paper, 300 anchors")).to_be_visible()

    other = visit(link.split("/", 3)[3])
    expect(other.get_by_role("heading", name="With 300 anchors")).to_be_visible()
    expect(other.get_by_role("button", name="Use this alignment")).to_have_count(2)
    expect(other.get_by_text("Your alignment")).to_have_count(0)


def test_score_bars_share_one_scale_and_a_phone_stacks_the_panels(visit):
    page = visit("anchors?strategies=paper&strategies=frequent&count=6000")
    expect(score(page, "frequent").get_by_role("button", name="In use")).to_be_visible()
    expect(score(page, "paper")).to_contain_text("has only 2,700 anchors")
    assert len({round(bar.bounding_box()["width"]) for bar in page.locator(".ps-odds .ps-bar").all()}) == 1
    page.set_viewport_size({"width": 390, "height": 800})
    settle(page)
    assert len({round(bar.bounding_box()["width"]) for bar in page.locator(".ps-odds .ps-bar").all()}) == 1
    first, second = (panel.bounding_box() for panel in page.locator(".st-key-movement .stPlotlyChart").all())
    assert first["width"] > 300 and second["y"] >= first["y"] + first["height"]


def test_a_pasted_list_is_saved_in_a_users_model(visit, built_contents, models_folder):
    folder, words = (
        shutil.copytree(built_contents.folder, models_folder / "listed"),
        built_contents.trained.vocabulary.words,
    )
    page = visit("anchors?model=listed&strategies=list&count=50")
    expect(page.get_by_text("The anchor list is empty.")).to_be_visible()
    for count, outcome in ((3, "3 anchors cannot fix a rotation"), (len(words), "Use this alignment")):
        page.get_by_role("textbox", name="Your anchors").fill("\n".join(words[:count]))
        page.get_by_role("textbox", name="Your anchors").blur()
        expect(page.get_by_text(outcome)).to_be_visible()
    page.get_by_role("button", name="Use this alignment").click()
    page.wait_for_url(re.compile("alignment=list"))
    page.reload()
    expect(page.get_by_role("textbox", name="Your anchors")).to_have_value("\n".join(words))
    page.get_by_role("button", name="Save in the model").click()
    assert open_contents(folder).space.anchoring == built_contents.space.anchoring
    page.get_by_role("dialog").get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved in")).to_be_visible()
    expect(page.get_by_text("Your alignment")).to_have_count(0)
    assert open_contents(folder).space.anchoring == Anchoring("list", 50, words=tuple(words))


def test_markup_stays_text(visit, built_folder, models_folder):
    def check(page, expected):
        main = page.get_by_test_id("stMain")
        expect(main).to_contain_text(expected)
        settle(page)
        expect(main.locator("img, .katex, a[href^='javascript' i]")).to_have_count(0)
        assert not {"b", "bold"} & set(main.locator("strong").all_inner_texts())

    altered.with_markup(built_folder, models_folder / "anchors-markup")
    check(visit("how_it_works?" + urlencode({"model": "anchors-markup", "word": altered.TWO_SENSES})), "<img src=x")
    check(page := visit("anchors?model=anchors-markup&count=24"), altered.WORD_MARKUP)
    for tab, expected in (
        ("Why they differ", "Agreement"),
        ("By topic", "<img src=x"),
        ("The paper's criterion", "The worst candidates"),
        ("Anchor lists", "differing by topic"),
        ("Senses that change", "split differently"),
    ):
        page.get_by_role("tab", name=tab).click()
        check(page, expected)


def test_a_report_opens_offline(browser, run, demo, tmp_path):
    assert run("export", "java", "python", "--out", tmp_path / "report.html")[0] == 0
    with browser.new_context(offline=True, viewport={"width": 420, "height": 800}) as context:
        page, asked, complaints = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(address := (tmp_path / "report.html").as_uri())
        page.locator("nav a", has_text="python").click()
        expect(page.get_by_role("heading", name="python", exact=True)).to_be_in_viewport()
        expect(page.locator("#word-2 h3 bdi")).to_have_text(
            [sense.label for fold in folded(demo.senses("python")) for sense in fold.senses]
        )
        expect(page.get_by_role("img")).to_have_count(5)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert (asked, complaints) == ([address], [])
