"""How long the Word page takes in a real browser, beside an empty Streamlit page with as many charts.

    python benchmarks/dashboard_speed.py
    python benchmarks/dashboard_speed.py MODEL    unopened words, read words and queries, in a model that keeps its text

The two pages take turns, so that both feel the same load. A time runs from the change of URL to the last change on the
screen. Then ten visitors, each with an alignment of their own, open the page at once, and the server's memory is read.
A MODEL is served with an empty cache, so each word is read when it is first opened.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

import psutil
from playwright.sync_api import Browser, Page

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import chromium, free_port, serving, settle

WORDS = ["mercury", "october", "bank", "python", "cell", "the", "mouse", "spring", "apple", "rock", "crane", "table"]
OTHER_WORDS = ["bat", "march", "key", "jaguar", "plant", "and", "bass", "seal", "palm", "court", "match", "chair"]
ANCHORS = (500, 1000, 2000)
STRATEGIES = ("frequent", "paper", "random", "monosemous", "paper-per-topic", "variance", "paper-scaled")
STEMS = ("state", "play", "form", "work", "point", "line", "record", "place", "force", "order", "name", "light")
VISITORS = 10
FOUR_CHARTS = "&charts=4"
HEADING = "| Median time to show | Polyseme | Empty page | Ratio |\n|---|---|---|---|"

EMPTY_PAGE = """
import plotly.graph_objects as go
import streamlit as st

word = st.query_params.get("word", "")
for chart in range(int(st.query_params.get("charts", 1))):
    st.plotly_chart(go.Figure(go.Scatter(y=[ord(letter) + chart for letter in word])), key=str(chart))
"""
TIME_A_CHANGE = """query => new Promise(resolve => {
    let last = 0;
    const start = performance.now(), observer = new MutationObserver(() => { last = performance.now(); });
    observer.observe(document.body, {subtree: true, childList: true, characterData: true});
    const plots = () => [...document.querySelectorAll(".js-plotly-plot")].map(plot => plot.data);
    const before = plots();
    history.pushState({}, "", query);
    dispatchEvent(new PopStateEvent("popstate"));
    const timer = setInterval(() => {
        const redrawn = plots().length == before.length && plots().some((data, n) => data !== before[n]);
        const drawn = before.length ? redrawn : last > 0;
        const idle = document.querySelector('[data-test-script-state="notRunning"]');
        if (drawn && idle && performance.now() - last > 600) {
            clearInterval(timer);
            observer.disconnect();
            resolve(last - start);
        }
    }, 50);
})"""
TIME_FIRST_CARDS = """word => new Promise(resolve => {
    const start = performance.now(), observer = new MutationObserver(() => {
        if (!document.querySelector(`.ps-card a[href^="./word?word=${word}&section=lines"]`)) return;
        observer.disconnect();
        resolve(performance.now() - start);
    });
    observer.observe(document.body, {subtree: true, childList: true});
    history.pushState({}, "", `?word=${word}`);
    dispatchEvent(new PopStateEvent("popstate"));
})"""


@contextmanager
def serving_empty_page(folder: Path, page: str = EMPTY_PAGE) -> Iterator[str]:
    """Under the dashboard's own settings."""
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/config.toml").write_text((files("polyseme_dashboard") / ".streamlit/config.toml").read_text())
    (folder / "empty.py").write_text(page)
    address = f"http://127.0.0.1:{(port := free_port())}"
    command = [sys.executable, "-m", "streamlit", "run", str(folder / "empty.py"), f"--server.port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                try:
                    urlopen(address).close()
                    break
                except URLError:
                    time.sleep(0.2)
            yield address
        finally:
            process.terminate()


def warm_page(browser: Browser, url: str, rest: str = "", words: Sequence[str] = ("java", "island")) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 1000})
    page.goto(f"{url}?word={words[0]}{rest}")
    settle(page)
    page.evaluate(TIME_A_CHANGE, f"?word={words[1]}{rest}")
    return page


def compare(
    name: str, ours: Page, empty: Page, queries: Sequence[str], rest: str = "", timer: str = TIME_A_CHANGE
) -> None:
    times = []
    for word, query in zip(WORDS, queries, strict=False):
        mine = ours.evaluate(timer, query)
        settle(ours)
        times.append((mine, empty.evaluate(TIME_A_CHANGE, f"?word={word}{time.time()}{rest}")))
    mine, baseline = map(statistics.median, zip(*times, strict=True))
    print(f"| {name} | {mine:.0f} ms | {baseline:.0f} ms | {mine / baseline:.1f} |", flush=True)


def memory_with_visitors(browser: Browser, address: str) -> float:
    """The most that the server was seen to hold, in megabytes."""
    port = address.rpartition(":")[2]
    server = next(child for child in psutil.Process().children() if port in child.cmdline())
    context = browser.new_context()
    pages, most = [context.new_page() for _ in range(VISITORS)], 0
    for seed, (page, word) in enumerate(zip(pages, WORDS, strict=False), start=1):
        page.goto(f"{address}/word?word={word}&alignment=random.1000.centred.{seed}", wait_until="commit")
    while not all(page.locator(".js-plotly-plot").count() for page in pages):
        for _ in range(20):
            most = max(most, server.memory_info().rss)
            time.sleep(0.05)
    return max(most, server.memory_info().rss) / 1e6


def compare_with_text(model: str) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "models", model, POLYSEME_CACHE=str(Path(folder) / "cache")) as address,
        serving_empty_page(Path(folder)) as empty_address,
        chromium() as browser,
    ):
        ours = warm_page(browser, f"{address}/word", words=("island", "bank"))
        empty = warm_page(browser, empty_address, FOUR_CHARTS)
        print(HEADING)
        compare("An unopened word's first cards, beside four charts", ours, empty, STEMS, FOUR_CHARTS, TIME_FIRST_CARDS)
        queries = [f"?word={stem}" for stem in STEMS]
        compare("A word that has been read, beside four charts", ours, empty, queries, FOUR_CHARTS)
        # A query has no topic vectors to chart, so it is compared with its word on their lines.
        lines = warm_page(browser, f"{address}/word", "&section=lines", ("island", "bank"))
        pairs = [(f"{query}&section=lines", f"{query}|{stem}s") for query, stem in zip(queries, STEMS, strict=True)]
        times = [[lines.evaluate(TIME_A_CHANGE, query) for query in pair] for pair in pairs]
    read, found = map(statistics.median, zip(*times, strict=True))
    print(f"\nA read word's lines: {read:.0f} ms. With its plural: {found:.0f} ms, {found / read:.1f} times.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, serving(folder) as address, chromium() as browser:
        with serving_empty_page(Path(folder)) as empty_address:
            ours, empty = warm_page(browser, f"{address}/word"), warm_page(browser, empty_address)
            print(HEADING)
            compare("A new word", ours, empty, [f"?word={word}" for word in WORDS])
            with warm_page(browser, empty_address, FOUR_CHARTS) as fuller:
                queries = [f"?word={word}" for word in OTHER_WORDS]
                compare("A new word, beside four charts", ours, fuller, queries, FOUR_CHARTS)
            for strategy in STRATEGIES:
                queries = [f"?word=java&alignment={strategy}.{count}.centred.0" for count in ANCHORS]
                compare(f"A new alignment: `{strategy}`", ours, empty, queries)
            ours.close()
            empty.close()
        print(f"\n{VISITORS} visitors: {memory_with_visitors(browser, address):.0f} MB")


if __name__ == "__main__":
    compare_with_text(sys.argv[1]) if sys.argv[1:] else main()
