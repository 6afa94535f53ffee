"""A real server and a real browser, for the dashboard's tests and its benchmark."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from polyseme_dashboard.app import TITLES

PATIENCE = 60_000


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(models_folder, *arguments, port=None, **variables):
    """Runs `polyseme app` on loopback, and gives its address."""
    port = port or free_port()
    command = [sys.executable, "-m", "polyseme_pipelines.cli", "app", *map(str, arguments)]
    environment = os.environ | {"POLYSEME_MODELS": str(models_folder)} | variables
    with subprocess.Popen(
        [*command, "--port", str(port), "--no-browser"], env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(f":{port}" in line for line in process.stdout)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            process.communicate()


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=["--disable-gpu"])
        yield browser
        browser.close()


def settle(page):
    """Waits until the page has been drawn, and has stood still for a moment."""
    page.wait_for_function(
        """() => {
            const still = document.querySelector('[data-test-script-state="notRunning"] [data-testid="stMain"] .stElementContainer')
                && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]');
            window.stillSince = still ? window.stillSince || performance.now() : 0;
            return still && performance.now() - window.stillSince > 300 && !(window.stillSince = 0);
        }""",  # noqa: E501
        polling=50,
        timeout=PATIENCE,
    )


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def write(page, label, text, key="Enter"):
    field = page.get_by_label(label).and_(page.locator("input, textarea"))
    field.fill(text)
    field.press(key)


def click_point(page, point):
    # Plotly sends a click to the point that it last saw the pointer on, and may be busy drawing when it first comes.
    for _ in range(100):
        page.mouse.move(0, 0)
        point.hover(force=True)
        page.wait_for_timeout(100)
        if page.locator(".hoverlayer .hovertext").count():
            break
    point.click(force=True, delay=50)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return Path(download.value.path()).read_bytes().decode("utf-8-sig")


def open_from_top_bar(page, title):
    link = page.locator("a[data-testid^=stTopNav]:visible").filter(has_text=title)
    menu = next(menu for menu, titles in TITLES.items() if title in titles.values())
    if menu and not link.count():
        page.locator("[data-testid=stTopNavSection]:visible").filter(has_text=menu).click()
    link.first.click()


def shown(app):
    """The text of a page that was run with no browser."""
    elements = [*app.title, *app.header, *app.markdown, *app.caption, *app.info, *app.warning]
    return "\n".join([element.value for element in elements] + [html.proto.body for html in app.get("html")])
