"""How soon the next line appears after a key is pressed, beside an empty Streamlit page that only changes a text.

    python benchmarks/annotating_speed.py MODEL WORD...

It annotates a copy of the model. The two pages take turns, so that both feel the same load.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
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
st.html(f'<div data-line="{st.session_state["count"]}">Line {st.session_state["count"]}</div>')
"""
START_TIMING = """() => {
    const lines = () => [...document.querySelectorAll("[data-line], [data-next]")];
    const visible = () => lines().find(one => one.offsetHeight)?.textContent;
    const asked = () => document.querySelector("[data-line]")?.dataset.line;
    const until = now => new Promise(resolve => {
        const before = now(), observer = new MutationObserver(() => {
            if (now() && now() !== before) resolve(performance.now()), observer.disconnect();
        });
        observer.observe(document.body, {subtree: true, childList: true, attributes: true});
    });
    const pressed = new Promise(resolve => addEventListener("keydown", key => resolve(key.timeStamp), true));
    window.shown = Promise.all([pressed, until(visible), until(asked)]).then(([at, ...ends]) => ends.map(n => n - at));
}"""


def time_a_key(page: Page, key: str) -> list[float]:
    """Until the next line can be read, and until it can be answered."""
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
            print("| Median time to the next line | Empty page | It shows | It takes an answer |\n|---|---|---|---|")
            for word in words:
                uses = sum(sense.count for sense in model.senses(word))
                model.define(word, ["one", "other"])
                for step in ("teach", "check"):
                    ours.goto(f"{address}/annotate?word={word}&step={step}")
                    settle(ours)
                    times = [[time_a_key(page, "12"[turn % 2]) for page in (ours, empty)] for turn in range(ANSWERS)]
                    mine, (baseline, _) = np.median(times, axis=0)
                    cells = " | ".join(f"{time:.0f} ms, {time / baseline:.1f} times" for time in mine)
                    name = f"*{word}*, {uses:,} uses: {step}"
                    print(f"| {name} | {baseline:.0f} ms | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
