"""What you take away is what you saw: every view's files, with its controls off their defaults."""

import csv
import html
import io
import re
import shutil
from urllib.parse import urlencode

import pytest

import dated
from browsing import downloaded, settle
from generated import TWO_SENSES

SHELF = {"model": "walked", "within": "shelf", "only": "=low"}
WORD = {"word": "java", "alignment": "paper.300.centred.0"}
TRIED = {"strategies": ["paper", "random"], "count": 300, "centre": "false", "seed": 7}
SETTINGS = ["not centred", "Paper", "Random", "Seed 7"]
# For each view: its page, its parameters, the part of the page to walk, and what each of its files must say.
TAB, ALL = '[role="tabpanel"]:visible', '[data-testid="stMain"]'
VIEWS = [
    (
        "word",
        SHELF | {"word": TWO_SENSES, "section": "timeline", "bins": "25 years", "measure": "rate"},
        TAB,
        [TWO_SENSES, "per million", "=low", "4 periods"],
    ),
    (
        "compare",
        SHELF | {"bins": "50 years", "no-names": "true", "page": 2},
        ALL,
        ["=low", "without names", "2 periods"],
    ),
    (
        "word",
        {"model": "walked", "word": TWO_SENSES, "section": "lines", "is.shelf": "=low", "from.year": 1951},
        TAB,
        [f"{TWO_SENSES}: lines", "=low", "1951"],
    ),
    ("word", {"model": "walked", "word": TWO_SENSES, "section": "uses", "groups": 4}, TAB, [TWO_SENSES, "4 groups"]),
    ("", {"least": 2000, "no-names": "true", "page": 2, "by": "topics"}, ALL, ["2,000", "without names", "by topics"]),
    ("", {"view": "contrast", "first": 3, "second": 4, "alignment": WORD["alignment"]}, ALL, ["Paper, 300"]),
    ("topics", {"topic": 3, "alignment": WORD["alignment"]}, ALL, ["Paper, 300"]),
    ("word", WORD | {"section": "topics", "monosemous": "true"}, TAB, ["java", "Paper, 300"]),
    ("word", WORD | {"section": "mixture", "components": 3}, TAB, ["java", "3 components", "Paper, 300"]),
    (
        "word",
        WORD | {"beside": "tea", "mixture": "true", "components": 2},
        ".st-key-figure-3",
        ["java, tea", "2 components", "Paper, 300"],
    ),
    ("word", WORD, TAB, ["java", "Paper, 300"]),
    ("topic_pairs", {"words": ["tea", "act"], "alignment": WORD["alignment"]}, ALL, ["tea, act", "Paper, 300"]),
    ("word", {"word": "tea", "section": "anchor"}, TAB, ["tea: similarities"]),
    ("context", {"sentence": "The bank lent money", "sentence2": "A river bank"}, ALL, ["lent money", "river bank"]),
    ("map", {"word": "mouse"}, ALL, ["mouse"]),
    (
        "birae",
        {"word": "rock", "sentences": "They play loud rock"},
        ".st-key-side-by-side-path",
        ["They play loud rock"],
    ),
    ("results", {"benchmark": "mrpc"}, ALL, ["MRPC"]),
    ("anchors", TRIED | {"words": "tea"}, ALL, SETTINGS),
    *(("anchors", TRIED | {"view": view}, TAB, SETTINGS) for view in ("why", "topics", "lists", "senses")),
    ("anchors", TRIED | {"view": "criterion"}, TAB, ["Not centred", "Criterion: Paper"]),
]
# The numbers in tables and scores, and those of the points in charts that have a table to download.
NUMBERS = """part => [
    ...[...part.querySelectorAll('td.ps-number, .ps-words li > small, .ps-change abbr, [class*=st-key-score] :is(b + b, small)')]
        .filter(cell => cell.checkVisibility() && !cell.innerText.includes('→')).map(cell => cell.innerText),
    ...[...part.querySelectorAll('[class*=st-key-figure-timeline] .js-plotly-plot')]
        .flatMap(plot => plot._fullData.filter(trace => trace.customdata).flatMap(trace => [...trace.y]))
        .filter(Number.isFinite).map(y => y.toFixed(2)),
].join(' ')"""  # noqa: E501
TEXTS = ".ps-words .ps-label, .ps-change p bdi, .ps-change mark"


def files_of(page, part):
    """Each one's kind and content. Of a figure's formats, SVG is the one whose text can be read."""
    for button in part.locator('[data-testid="stDownloadButton"] button:visible').all():
        yield button.inner_text().split("\n")[-1], downloaded(page, button)
    for menu in part.locator('[data-testid="stPopoverButton"]:visible').filter(has_text=re.compile("^download")).all():
        menu.click()
        yield "SVG", downloaded(page, page.get_by_role("button", name="SVG"))
        page.keyboard.press("Escape")
        page.get_by_role("button", name="SVG").wait_for(state="hidden")


def words_of(content):
    return " ".join(html.unescape(re.sub(r"</?(text|g|svg|bdi)\b[^>]*>", " ", content)).split())


def is_among(shown, numbers):
    """As rounded on the screen, where a share is a percentage."""
    value, decimals = float(shown), len(shown.partition(".")[2])
    return any(abs(value - scale * number) <= 0.501 / 10**decimals for number in numbers for scale in (1, 100))


def test_every_file_has_the_filters_and_the_numbers_of_its_view(visit, made_once, models_folder):
    shutil.copytree(dated.folder(made_once), models_folder / "walked")
    page, compared = visit(), 0
    for path, parameters, selector, filters in VIEWS:
        address = f"./{path}?{urlencode(parameters, doseq=True)}"
        page.evaluate("address => polysemeOpen(address)", address)
        settle(page)
        part = page.locator(selector).first
        assert not page.get_by_test_id("stAlertContentWarning").count(), address
        files = list(files_of(page, part))
        assert files, address
        for kind, content in files:
            assert not [text for text in filters if text not in words_of(content)], (address, kind)
        cells = [
            cell for kind, content in files if kind == "CSV" for row in csv.reader(io.StringIO(content)) for cell in row
        ]
        numbers = [float(cell) for cell in cells if re.fullmatch(r"-?[\d.]+(e-?\d+)?", cell)]
        on_screen = re.findall(r"(?<![<>\d.])-?\d+\.?\d*", part.evaluate(NUMBERS).replace(",", "").replace("−", "-"))
        if path != "anchors" or parameters.get("view") != "senses":
            assert not [shown for shown in on_screen if not is_among(shown, numbers)], address
            compared += len(on_screen)
        written = "\n".join(cells)
        assert not [text for text in part.locator(TEXTS).all_inner_texts() if text not in written], address
    assert compared > 200


@pytest.mark.parametrize("suffix", ["csv", "tex", "svg"])
def test_the_command_line_names_its_filters_too(run, made_once, tmp_path, suffix):
    options = "--by", "year", "--where", "shelf==low", "--measure", "rate", "--model", dated.folder(made_once)
    assert run("export", TWO_SENSES, *options, "--out", file := tmp_path / f"out.{suffix}")[0] == 0
    assert re.search("uses per million words by year .*=low", words_of(file.read_text(encoding="utf-8")))
