"""What this server lets its visitors do, and which models it offers them."""

import os
from pathlib import Path

import streamlit as st

from polyseme.contents import demo_folder
from polyseme_pipelines.jobs.models import list_models
from polyseme_pipelines.running.serving import MODEL_VARIABLE, READ_ONLY_VARIABLE, is_loopback, models_folder

DEMO = "demo"


def can_write() -> bool:
    """Only when every visitor is someone at this machine."""
    return is_loopback(st.get_option("server.address")) and not os.environ.get(READ_ONLY_VARIABLE)


def offered_models() -> dict[str, Path]:
    """Folders by name, the served one first. A URL can name only one of these, and never a path."""
    served = os.environ.get(MODEL_VARIABLE)
    folders = [Path(served) if served else demo_folder()]
    if can_write():
        folders += [demo_folder(), *list_models(models_folder())]
    offered: dict[str, Path] = {}
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        name = DEMO if folder == demo_folder().resolve() else folder.name
        while name in offered:
            name += "+"
        offered[name] = folder
    return offered


def name_of(folder: Path) -> str:
    """In a URL; empty for a folder that is not offered."""
    return next((name for name, offered in offered_models().items() if offered == folder.resolve()), "")
