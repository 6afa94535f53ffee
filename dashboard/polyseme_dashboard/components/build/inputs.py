"""The Build page's first two steps: which texts, and how they are read. A URL never names a file to read."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from polyseme.errors import PolysemeError
from polyseme.settings import WORDS_FOR_SENSES
from polyseme_dashboard.components.build import fields
from polyseme_dashboard.components.build.fields import Keys, Options, in_page_terms
from polyseme_dashboard.components.display import show_html
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.build.plan import MIN_WORDS
from polyseme_pipelines.export.looks import shortened
from polyseme_pipelines.jobs import inputs
from polyseme_pipelines.jobs.inputs import MAX_UPLOAD_BYTES, MAX_UPLOADS, Preview
from polyseme_pipelines.reading import FORMAT_NAMES, ReadOptions, list_columns
from polyseme_pipelines.running.uploads import UploadFolder

_UPLOAD, _FOLDER = "Upload files", "Name a folder"
_GROUPS_SHOWN = 30
_LONGEST_SUFFIX = 10

_UNTIL_CHANGED: dict[Any, Any] = {
    type(Path()): lambda source: (str(source), os.path.exists(source) and source.stat().st_mtime)  # noqa: PTH110
}
_preview = st.cache_data(max_entries=8, ttl=30, show_spinner="Reading…", hash_funcs=_UNTIL_CHANGED)(inputs.preview)
_tables = st.cache_data(max_entries=8, ttl=30, show_spinner=False, hash_funcs=_UNTIL_CHANGED)(inputs.find_tables)


def choose_source(key: Keys) -> tuple[Path | None, Path | None]:
    """Asks for the texts. Returns the path to read and, if they were uploaded, the folder that holds them."""
    way = st.radio("Where the texts are", [_UPLOAD, _FOLDER], horizontal=True, label_visibility="collapsed")
    if way == _FOLDER:
        typed = st.text_input("A folder or file on this computer", placeholder="~/corpora/speeches", key=key("path"))
        st.caption("It is read where it lies, at any size, and never changed.")
        # A file manager copies a path with quotation marks. Unlike Path's, this leaves an unknown ~name as it is.
        typed = os.path.expanduser(typed.strip().strip("\"'"))  # noqa: PTH111
        return (Path(typed).absolute() if typed else None), None
    files = st.file_uploader("Files", accept_multiple_files=True, label_visibility="collapsed", key=key("files"))
    st.caption(
        f"Formats, zipped or not: {', '.join(FORMAT_NAMES)}. "
        f"Up to {MAX_UPLOADS:,} files and {MAX_UPLOAD_BYTES // 10**9} GB in all; for more, name a folder."
    )
    # The browser still lists them, and Streamlit passes over them in silence.
    if lost := len(st.session_state[key("files")] or ()) - len(files):
        st.warning(
            f"The server has been restarted, and no longer has {lost:,} of the files that are listed. "
            "Reload this page, and upload them again."
        )
        return None, None
    chosen = [file.file_id for file in files]
    if st.session_state.get("build-uploads", [[]])[0] != chosen:
        drop_uploads()
        if files:
            # The folder goes when the visit lets go of it.
            folder = UploadFolder()
            source = inputs.save_uploads([(file.name, file) for file in files], Path(folder.name))
            st.session_state["build-uploads"] = (chosen, folder, source)
    if not files:
        return None, None
    _, folder, source = st.session_state["build-uploads"]
    return source, Path(folder.name)


def drop_uploads() -> None:
    """Deletes the visit's copy of the uploaded files."""
    if held := st.session_state.pop("build-uploads", None):
        held[1].cleanup()


@contextmanager
def upload_on_disk(file: UploadedFile, stem: str) -> Iterator[Path]:
    """A copy of an upload, for a reader that needs a path. It is removed afterwards, even if the server is killed."""
    folder = UploadFolder()
    try:
        (copy := Path(folder.name, stem + Path(file.name).suffix[:_LONGEST_SUFFIX])).write_bytes(file.getvalue())
        yield copy
    finally:
        folder.cleanup()


def choose_reading(
    source: Path, uploads: Path | None, saved: Mapping[str, Any], key: Keys, about: list[str]
) -> Options | None:
    """Shows the first documents under the chosen options, which are returned unless they fail.

    The fields that a message mentions are laid open, as are those that an earlier failure was `about`.
    """
    columns_place, preview_place, files_place = st.container(horizontal=True), st.container(), st.container()
    opened = st.session_state.get(key("opened"), False) or any(name not in fields.COLUMNS for name in about)
    with files_place.expander("If the files are read wrongly", expanded=opened):
        options = fields.ask_file_options(saved, key)
    try:
        with columns_place:
            folder = source if os.path.isdir(source) else source.parent  # noqa: PTH112
            tables = _tables(source, options["encoding"])
            options |= fields.ask_metadata(folder, tables, saved, key)
            options |= fields.ask_columns(list_columns([source], _read(options)), saved, key)
            options |= fields.ask_groups(inputs.list_groupings(source, _read(options)), saved, key)
        preview = _preview(source, _read(options))
    except PolysemeError as error:
        preview_place.warning(in_page_terms(error.message, uploads))
        if not opened and set(error.settings) - {*fields.COLUMNS, "group_by", "metadata"}:
            st.session_state[key("opened")] = True
            st.rerun()
        return None
    with preview_place:
        _show_preview(preview, uploads)
        if preview.whole and preview.words < MIN_WORDS:
            needs = f"A model needs at least {MIN_WORDS:,}, and senses about {WORDS_FOR_SENSES:,}."
            st.warning(f"Read in this way, the texts have {preview.words:,} words outside repeats. {needs}")
            return None
    return options


def _read(options: Options) -> ReadOptions:
    return ReadOptions(**{name: value for name, value in options.items() if value is not None})


def _show_preview(preview: Preview, uploads: Path | None) -> None:
    def cell(text: str, length: int) -> str:
        return shortened(" ".join(text[: 10 * length].split()), length)

    rows = [(cell(one.title, 60), cell(one.group, 60), cell(one.text, 160)) for one in preview.documents]
    table = pd.DataFrame(rows, columns=["Title", "Group", "Text"]).drop(columns=[] if preview.groups else "Group")
    show_html(table.to_html(index=False, border=0, justify="left", escape=True), "ps-table")
    read = f"{preview.read:,} documents" if preview.whole else f"the first {preview.read:,} documents"
    st.caption(f"The first documents, as the build will read them. Checked: {read}.")
    if groups := preview.groups:
        listed = [f"{escape(cell(name, 40))} ({count:,})" for name, count in groups.most_common(_GROUPS_SHOWN)]
        rest = [f"and {len(groups) - _GROUPS_SHOWN:,} more"] if len(groups) > _GROUPS_SHOWN else []
        st.markdown(f"**Groups** in {read}: {' · '.join(listed + rest)}")
    for message in preview.report:
        st.caption(in_page_terms(message, uploads))
