"""The Build page's first two steps: which texts, and how they are read."""

import os
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import streamlit as st

from polyseme.errors import PolysemeError
from polyseme_dashboard.components.display import show_html
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.corpus import ReadOptions, list_columns
from polyseme_pipelines.corpus.formats import PLAIN_TEXT, TABLE_FORMATS
from polyseme_pipelines.jobs.inputs import MAX_UPLOAD_BYTES, MAX_UPLOADS, preview, save_uploads

# The page's field for each option of `polyseme build`, so that a message can name the field.
FIELDS = {
    "text_column": "Text column",
    "title_column": "Title column",
    "url_column": "Link column",
    "group_by": "Group by",
    "encoding": "Encoding",
    "format": "Format",
    "documents": "One document is",
    "sheet": "Sheet",
    "header_row": "Header row",
    "topics": "Topics",
    "dim": "Dimensions",
}

_UPLOAD, _FOLDER = "Upload files", "Name a folder"
_DOCUMENTS = {"auto": "Automatic", "line": "a line", "file": "a file"}
_CHARACTERS_SHOWN = 160


def in_page_terms(message: str) -> str:
    """The message with fields in place of options, and uploads by their own names."""
    if stored := st.session_state.get("build-uploads"):
        message = message.replace(stored[1].name + os.sep, "").replace(stored[1].name, "the upload")
    for option, label in FIELDS.items():
        message = re.sub(rf"(?<!\S)--{option.replace('_', '-')}(?![\w-])", f"“{label}”", message)
    return message


def choose_source() -> tuple[Path | None, bool]:
    """What to read, and whether it was uploaded."""
    way = st.radio("Where the texts are", [_UPLOAD, _FOLDER], horizontal=True, label_visibility="collapsed")
    if way == _FOLDER:
        typed = st.text_input("A folder or file on this computer", placeholder="~/corpora/speeches", key=key("path"))
        st.caption("It is read where it lies, at any size, and never changed.")
        # A file manager copies a path with quotation marks. Unlike Path's, this leaves an unknown ~name as it is.
        typed = os.path.expanduser(typed.strip().strip("\"'"))  # noqa: PTH111
        return (Path(typed).absolute() if typed else None), False
    files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed", key=key("files"))
    st.caption(
        "Plain text, CSV, Excel, JSON or Parquet, zipped or not. "
        f"Up to {MAX_UPLOADS:,} files and {MAX_UPLOAD_BYTES // 10**9} GB in all; for more, name a folder."
    )
    chosen = [file.file_id for file in files]
    if st.session_state.get("build-uploads", [[]])[0] != chosen:
        st.session_state.pop("build-uploads", None)
        if files:
            # The folder goes when the visit lets go of it.
            folder = TemporaryDirectory(prefix="polyseme-upload-")
            source = save_uploads([(file.name, file) for file in files], Path(folder.name))
            st.session_state["build-uploads"] = (chosen, folder, source)
    return (st.session_state["build-uploads"][2] if files else None), True


def choose_reading(source: Path) -> ReadOptions | None:
    """Shows the first documents under the chosen options, which are returned unless they fail."""
    columns_place, preview_place = st.container(), st.container()
    with st.expander("If the files are read wrongly"):
        options = _choose_file_options()
    try:
        with columns_place:
            options = _choose_columns(options, list_columns([source], options))
        documents, report = preview(source, options)
    except PolysemeError as error:
        preview_place.warning(escape(in_page_terms(str(error))))
        return None
    table = pd.DataFrame(
        {
            "Title": [_shortened(document.title, 60) for document in documents],
            **({"Group": [_shortened(document.group, 60) for document in documents]} if options.group_by else {}),
            "Text": [_shortened(document.text, _CHARACTERS_SHOWN) for document in documents],
        }
    )
    with preview_place:
        show_html(table.to_html(index=False, border=0, justify="left", escape=True), "ps-table")
        st.caption("The first documents, as the build will read them.")
        for line in report:
            st.caption(escape(in_page_terms(line)))
    return options


def key(name: str) -> str:
    """Of a widget that `start_afresh` empties."""
    return f"build-{name}-{st.session_state.get('build-round', 0)}"


def start_afresh() -> None:
    st.session_state["build-round"] = st.session_state.get("build-round", 0) + 1


def _choose_file_options() -> ReadOptions:
    with st.container(horizontal=True):
        encoding = st.text_input(FIELDS["encoding"], "utf-8", max_chars=30, help="Such as cp1252, latin-1 or gb18030.")
        formats = [PLAIN_TEXT, *TABLE_FORMATS]
        file_format = st.selectbox(FIELDS["format"], formats, None, placeholder="By suffix")
        documents = st.selectbox(FIELDS["documents"], _DOCUMENTS, format_func=_DOCUMENTS.__getitem__)
        sheet = st.text_input(FIELDS["sheet"], placeholder="Automatic", max_chars=200)
        header_row = st.number_input(
            FIELDS["header_row"], 0, 10_000, None, placeholder="Automatic", help="0 for a table with no header."
        )
    return ReadOptions(
        encoding.strip() or "utf-8", documents=documents, header_row=header_row, sheet=sheet or None, format=file_format
    )


def _choose_columns(options: ReadOptions, columns: list[str]) -> ReadOptions:
    with st.container(horizontal=True):
        text, title, url = (
            st.selectbox(FIELDS[name], columns, None, placeholder="Automatic") if columns else None
            for name in ("text_column", "title_column", "url_column")
        )
        group_by = st.selectbox(
            FIELDS["group_by"],
            list(dict.fromkeys([*columns, "folder"])),
            None,
            placeholder="No groups",
            help="Your own categories, such as parties or decades, take the place of the topics that are otherwise "
            "learnt. `folder` is the name of each file's own folder.",
            width="stretch" if columns else 260,
        )
    return replace(options, text_column=text, title_column=title, url_column=url, group_by=group_by)


def _shortened(text: str, length: int) -> str:
    text = " ".join(text[: 10 * length].split())
    return text if len(text) <= length else text[: length - 1] + "…"
