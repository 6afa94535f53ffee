"""The dashboard's entry script: the navigation, and what stands above every page."""

from pathlib import Path

import streamlit as st

from polyseme import progress
from polyseme.errors import PolysemeError
from polyseme_dashboard import access
from polyseme_dashboard.components.encoder import show_progress
from polyseme_dashboard.components.masthead import show_masthead
from polyseme_dashboard.components.text import with_commands
from polyseme_dashboard.components.word.changing import begin_changes

HERE = Path(__file__).parent
# The top bar's own pages, to browse words, compare anchors and show a colleague; and then its menus.
TITLES = {
    "": {
        "discover": "Discover",
        "word": "Word",
        "context": "In context",
        "topics": "Topics",
        "map": "Map",
        "anchors": "Anchors",
        "tour": "Tour",
    },
    "Method": {"how_it_works": "How it works", "topic_pairs": "Table 4", "birae": "Bi-RAE", "results": "Results"},
    "Your corpus": {"build": "Build", "dictionary": "Dictionary", "annotate": "Annotate", "compare": "Compare"},
}


def main() -> None:
    progress.display = show_progress
    groups = {
        group: [
            st.Page(HERE / "app_pages" / f"{name}.py", title=title, default=name == "discover")
            for name, title in titles.items()
            if name != "build" or access.can_write()
        ]
        for group, titles in TITLES.items()
    }
    page = st.navigation(groups, position="top")
    st.set_page_config(page_title=f"{page.title} · Polyseme", page_icon=HERE / "logo.svg", layout="wide")
    st.logo(str(HERE / "wordmark.svg"))
    try:
        show_masthead(page.url_path)
        begin_changes()
        page.run()
    except PolysemeError as error:
        st.warning(with_commands(str(error)))


# Streamlit makes this script the main module, which any worker process then imports again.
if __name__ == "__main__":
    main()
