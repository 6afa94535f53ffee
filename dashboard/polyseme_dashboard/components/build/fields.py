"""A build's options as fields, and its messages in the fields' terms."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import streamlit as st

from polyseme.errors import Message, Setting, worded
from polyseme.settings import MAX_DIM, MAX_TOPICS
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.cli.options import READING_OPTIONS
from polyseme_pipelines.jobs.inputs import Tables
from polyseme_pipelines.reading import FORMAT_NAMES

Options = dict[str, Any]
# Gives each field its widget's key, so that two forms share none.
Keys = Callable[[str], str]

COLUMNS = ("text_column", "title_column", "url_column")
_OTHER_FIELDS = ("group_by", "topics", "dim", "language", "map", "text", "control", "tokeniser")
# Any other field is called after its option.
_LABELS = {
    "url_column": "Link column",
    "documents": "One document is",
    "metadata": "Table of metadata",
    "tags": "Tags as in bank_NN",
    "allow_non_prose": "Read what is not prose",
    "dim": "Dimensions",
    "map": "Draw the map",
    "text": "Keep the text in the model",
    "control": "Estimate false discoveries",
    "tokeniser": "Already tokenised",
    "out": "Model name",
}


def label(option: str) -> str:
    return _LABELS.get(option) or option.replace("_", " ").capitalize()


def has_field(option: str) -> bool:
    return option in READING_OPTIONS or option in _OTHER_FIELDS


def in_page_terms(message: Message, uploads: Path | None = None) -> str:
    """The message as Markdown, with fields in place of flags, and uploads by their own names."""

    def field(setting: Setting) -> str:
        if not (has_field(setting.name) or setting.name == "out"):
            return f"{setting} (on the command line)"
        return f"“{label(setting.name)}”" + (f" set to {setting.value}" if setting.value else "")

    text = worded(message, field)
    if uploads:
        text = text.replace(f"{uploads}{os.sep}", "").replace(str(uploads), "the upload")
    return "  \n".join(map(escape, text.splitlines()))


def ask_file_options(saved: Mapping[str, Any], key: Keys) -> Options:
    """A field for each reading option but the columns and the metadata, by its declaration for the command line."""
    options: Options = {}
    row = st.container(horizontal=True)
    for name in [name for name in READING_OPTIONS if name not in (*COLUMNS, "metadata")]:
        optional, declared = get_args(READING_OPTIONS[name])
        kind, was = get_args(optional)[0], saved.get(name)
        look = {"key": key(name), "help": declared.help, "placeholder": "Automatic", "width": 200}
        if name == "format" or get_origin(kind) is Literal:
            options[name] = _menu(row, name, list(get_args(kind) or FORMAT_NAMES), was, **look)
        elif kind is int:
            st.session_state.setdefault(key(name), was)
            options[name] = row.number_input(label(name), 0, 1_000_000, None, **look)
        elif kind is bool:
            options[name] = row.checkbox(label(name), bool(was), key=key(name), help=declared.help) or None
        else:
            typed = row.text_input(label(name), was or "", max_chars=1000, **look)
            options[name] = typed.strip() or typed or None
    return options


def ask_metadata(folder: Path, tables: Tables, saved: Mapping[str, Any], key: Keys) -> Options:
    """Asks for the table of metadata: one of the `tables`, or any file by its path. The likely one is the default."""
    offered = [os.path.relpath(table, folder) for table in tables.offered]
    usual = os.path.relpath(tables.likely, folder) if tables.likely else None
    was = (saved.get("metadata") and str(saved["metadata"]).removeprefix(f"{folder}{os.sep}")) if saved else usual
    tip = "A table with a row for each file, such as its author and year. Choose one of your files, or type a path."
    look: Options = {"placeholder": "None", "help": tip, "width": 220, "accept_new_options": True}
    offered = list(dict.fromkeys(filter(None, [was, *offered])))
    chosen = _menu(st, "metadata", offered, was, key=f"{key('metadata')}-{usual}", **look)
    return {"metadata": chosen and os.path.normpath(folder / os.path.expanduser(chosen))}  # noqa: PTH111


def ask_columns(columns: list[str], saved: Mapping[str, Any], key: Keys) -> Options:
    look: Options = {"placeholder": "Automatic", "width": 220}
    return {name: _menu(st, name, columns, saved.get(name), key=key(name), **look) for name in COLUMNS if columns}


def ask_groups(groupings: list[str], saved: Mapping[str, Any], key: Keys) -> Options:
    tip = (
        "Your own categories, such as parties or decades, take the place of the topics that are otherwise learnt. "
        "`folder` is each file's own folder, `folder 1` the first level of folders, and so on."
    )
    look: Options = {"key": key("group_by"), "placeholder": "No groups", "help": tip, "width": 220}
    return {"group_by": _menu(st, "group_by", groupings, saved.get("group_by"), **look)}


def ask_training(saved: Mapping[str, Any], key: Keys, *, grouped: bool) -> Options:
    options: Options = {}

    def tick(name: str, default: bool, tip: str) -> bool:
        return st.checkbox(label(name), bool(saved.get(name, default)), key=key(name), help=tip)

    with st.container(horizontal=True):
        for name, most in ({"dim": MAX_DIM} if grouped else {"topics": MAX_TOPICS, "dim": MAX_DIM}).items():
            st.session_state.setdefault(key(name), saved.get(name))
            suited = "Suited to the corpus"
            options[name] = st.number_input(label(name), 2, most, None, key=key(name), placeholder=suited, width=220)
        tip = "A code such as en, de or tr. Finding a word's forms needs it, except in English."
        look: Options = {"key": key("language"), "placeholder": "Such as de", "help": tip, "width": 220}
        language = st.text_input(label("language"), saved.get("language") or "", **look)
        options["language"] = language.strip().lower() or None
    with st.container(horizontal=True, gap="medium"):
        options["text"] = tick("text", True, "Reading a sense's lines needs it.")
        options["map"] = tick("map", True, "It is drawn last, and the model can be opened meanwhile.")
        options["control"] = tick("control", False, "Also trains on shuffled topics, to tell how much is chance.")
        spaced = tick("tokeniser", False, "Takes whatever stands between spaces as a word, and a line as a sentence.")
    st.caption(
        f"With “{label('text')}”, the model holds the whole text of your corpus, and whoever gets the model or visits "
        "its dashboard can read it."
    )
    return options | {"tokeniser": "whitespace" if spaced else None}


def _menu(place: Any, name: str, offered: list[str], was: str | None, **look: Any) -> str | None:
    """Shows a menu that starts on `was`, and can be emptied again."""
    st.session_state.setdefault(look["key"], was if was in offered else None)
    return place.selectbox(label(name), offered, None, **look)
