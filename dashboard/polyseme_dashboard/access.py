"""What this server lets its visitors do, and which models it offers them."""

import os
from pathlib import Path

import streamlit as st

from polyseme.contents import demo_folder
from polyseme_pipelines.jobs.models import last_saved, list_models
from polyseme_pipelines.running.serving import MODEL_VARIABLE, READ_ONLY_VARIABLE, is_loopback, models_folder

DEMO = "demo"

# Where each model that was renamed on this server has gone.
_renamed: dict[Path, Path] = {}


def can_write() -> bool:
    """Whether visitors may save and build. They may only if nobody can visit from another machine."""
    return is_loopback(st.get_option("server.address")) and not os.environ.get(READ_ONLY_VARIABLE)


def offered_models() -> dict[str, Path]:
    """The models' folders by name, the served one first. A URL can name only one of these, and never a path."""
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
    """The model's name in a URL, which is empty for a folder that is not offered."""
    return next((name for name, offered in offered_models().items() if offered == folder.resolve()), "")


def note_renaming(old: Path, new: Path) -> None:
    """Records a model's new folder, so that tabs and links with its old name work until the server is restarted."""
    old, new = old.resolve(), new.resolve()
    _renamed.update({earlier: new for earlier, later in _renamed.items() if later == old} | {old: new})


def followed(folder: Path) -> Path:
    """Where the model that was in this folder is now."""
    return _renamed[folder] if folder in _renamed and not last_saved(folder) else folder


def new_name_of(name: str) -> str:
    """The name that a renamed model has now, which is empty if none had this one."""
    return next((name_of(new) for old, new in _renamed.items() if old.name == name), "")
