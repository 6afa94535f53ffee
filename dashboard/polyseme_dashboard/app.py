"""The dashboard's entry script: the navigation, and what stands above every page."""

from pathlib import Path

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme_dashboard import access
from polyseme_dashboard.components.masthead import show_masthead
from polyseme_dashboard.components.text import escape

HERE = Path(__file__).parent
TITLES = {
    "discover": "Discover",
    "word": "Word",
    "context": "In context",
    "topics": "Topics",
    "map": "Map",
    "anchors": "Anchors",
    "birae": "Bi-RAE",
    "results": "Results",
    "how_it_works": "How it works",
    "build": "Build",
}


def main() -> None:
    page = st.navigation(
        [
            st.Page(file, title=title, default=name == "discover")
            for name, title in TITLES.items()
            if (file := HERE / "app_pages" / f"{name}.py").exists() and (name != "build" or access.can_write())
        ],
        position="top",
    )
    st.set_page_config(page_title=f"{page.title} · Polyseme", page_icon=HERE / "logo.svg", layout="wide")
    st.logo(str(HERE / "wordmark.svg"))
    try:
        show_masthead()
        page.run()
    except PolysemeError as error:
        st.warning(escape(str(error)))


# Streamlit makes this script the main module, which any worker process then imports again.
if __name__ == "__main__":
    main()
