"""The server's memory after browsing a large model in a real browser, beside the model's size. Linux only.

    python benchmarks/large_model.py MODEL

Mapped pages of the model's files, which the system takes back when it needs them, are counted apart.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import polyseme

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import chromium, serving, settle


def main(folder: str) -> None:
    model = polyseme.load(folder)
    size = sum(file.stat().st_size for file in model.folder.rglob("*"))
    paths = ["", *(f"word?word={word}" for word in model.polysemous(3)["word"]), "context", "topics"]
    with TemporaryDirectory() as models, serving(models, folder) as address, chromium() as browser:
        server = next(child for child in psutil.Process().children() if "app" in child.cmdline())
        page = browser.new_page()
        for path in paths:
            page.goto(f"{address}/{path}")
            settle(page)
            if page.get_by_test_id("stException").count():
                sys.exit(f"/{path} failed.")
        memory = server.memory_info()
    own = memory.rss - memory.shared
    print(f"{model}: {size / 1e6:,.0f} MB on disk")
    print(f"The server holds {own / 1e6:,.0f} MB ({own / size:.2f} of that), and maps {memory.shared / 1e6:,.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
