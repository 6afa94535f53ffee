"""How soon the next line appears after a key is pressed, beside an empty Streamlit page that only changes a text.

    python benchmarks/annotating_speed.py MODEL WORD...

It annotates a copy of the model. The two pages take turns, so that both feel the same load.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page

import polyseme

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from dashboard_speed import serving_empty_page

from browsing import chromium, serving, settle

ANSWERS = 30
EMPTY_PAGE = """
import streamlit as st

for key in "12":
    st.session_state["count"] = st.session_state.get("count", 0) + st.button(key, shortcut=key)
st.html(f'<div data-line="{st.session_state["count"]}">A line</div>')
"""
START_TIMING = """() => {
    const line = () => document.querySelector("[data-line]")?.dataset.line, before = line();
    window.shown = new Promise(resolve => addEventListener("keydown", ({timeStamp}) => {
        const observer = new MutationObserver(() => {
            if (line() && line() !== before) resolve(performance.now() - timeStamp), observer.disconnect();
        });
        observer.observe(document.body, {subtree: true, childList: true, attributes: true});
    }, {once: true, capture: true}));
}"""


def time_a_key(page: Page, key: str) -> float:
    page.evaluate(START_TIMING)
    page.keyboard.press(key)
    milliseconds = page.evaluate("window.shown")
    settle(page)
    return milliseconds


def main(source: str, *words: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = polyseme.load(shutil.copytree(source, Path(folder) / "model"))
        with (
            serving(Path(folder) / "models", model.folder) as address,
            serving_empty_page(Path(folder), EMPTY_PAGE) as empty_address,
            chromium() as browser,
        ):
            ours, empty = browser.new_page(), browser.new_page()
            empty.goto(empty_address)
            print("| Median time to the next line | Polyseme | Empty page | Ratio |\n|---|---|---|---|")
            for word in words:
                uses = sum(sense.count for sense in model.senses(word))
                model.define(word, ["one", "other"])
                for step in ("teach", "check"):
                    ours.goto(f"{address}/annotate?word={word}&step={step}")
                    settle(ours)
                    times = [[time_a_key(page, "12"[turn % 2]) for page in (ours, empty)] for turn in range(ANSWERS)]
                    mine, baseline = map(statistics.median, zip(*times, strict=True))
                    name = f"*{word}*, {uses:,} uses: {step}"
                    print(f"| {name} | {mine:.0f} ms | {baseline:.0f} ms | {mine / baseline:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
