"""Which of the dictionary's senses does this corpus attest, and which of its own does the dictionary lack?"""

import pandas as pd
import streamlit as st

from polyseme.analysis.dictionary.attesting import (
    ATTESTED,
    NOT_ATTESTED,
    NOT_JUDGED,
    dictionary_table,
    summary_of,
    why_no_glosses,
)
from polyseme.analysis.dictionary.headwords import read_headwords, starting_headwords
from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.dictionary.sources import NO_WORDNET, Dictionary, OwnDictionary
from polyseme.senses.sense import NOT_IN_DICTIONARY
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.build.inputs import upload_on_disk
from polyseme_dashboard.components.display import offer_download, show_table, side_by_side
from polyseme_dashboard.components.text import escape, lines_url, page_url, with_commands
from polyseme_pipelines.dictionary import editors_sheet, open_dictionary
from polyseme_pipelines.export.title import Title

MOST_WORDS, MOST_USES, MOST_CHARACTERS, LARGEST_UPLOAD_IN_MB = 200, 50_000, 4000, 2
# For each status: its tab, the columns shown, and how to read them.
VIEWS = {
    NOT_IN_DICTIONARY: (
        "Not in the dictionary",
        ["label", "kind", "share", "uses", "first", "last", "line"],
        "Senses of the corpus that no definition lies near. Some are new meanings; others are names, phrases or noise.",
    ),
    ATTESTED: (
        "Attested",
        ["definition", "fit", "label", "share", "uses", "first", "last", "line"],
        "Under a fit of 0.5, read the lines: the meaning may be new. A date rests on one line, which downloads quote.",
    ),
    NOT_ATTESTED: (
        "Not attested",
        ["part_of_speech", "definition", "line"],
        "Definitions that no group of lines fits best. A rare meaning can be missed, so the nearest line is shown.",
    ),
    NOT_JUDGED: (
        "Not judged",
        ["part_of_speech", "definition"],
        "Function words are not read, and a model with no text has no readings of its rarer words.",
    ),
}


def chosen_dictionary() -> Dictionary:
    tip = "A table with the columns word, name and definition. It is kept only while this page is open."
    file = st.file_uploader("Your own dictionary, in place of WordNet", help=tip, max_upload_size=LARGEST_UPLOAD_IN_MB)
    if not file:
        return open_dictionary(None)
    if st.session_state.get("own-dictionary", [None])[0] != file.file_id:
        with upload_on_disk(file, "dictionary") as copy:
            st.session_state["own-dictionary"] = file.file_id, open_dictionary(copy)
    return st.session_state["own-dictionary"][1]


def table_of(model: Contents, words: list[str], dictionary: Dictionary) -> pd.DataFrame:
    """The headwords against the dictionary. The table is kept while the visitor turns the tabs."""
    uses = sum(find_uses(model, word).size for word in words[:MOST_WORDS]) if model.has_text else 0
    if len(words) > MOST_WORDS or uses > MOST_USES:
        raise PolysemeError(
            f"This page takes {MOST_WORDS} headwords with {MOST_USES:,} uses in all. `polyseme dictionary` takes more."
        )
    key = model.folder, model.made_from, model.book.revision, words, dictionary
    if st.session_state.get("dictionary-table", [None])[0] != key:
        st.session_state["dictionary-table"] = key, dictionary_table(model, words, dictionary)
    return st.session_state["dictionary-table"][1]


def show_rows(model: Contents, rows: pd.DataFrame, status: str, title: Title) -> None:
    heading, columns, caption = VIEWS[status]
    shown = rows[["word", *columns]].dropna(axis=1, how="all")
    shown.columns = [column.replace("_", " ").capitalize() for column in shown]
    numbers = rows["senses"].fillna("").str.partition(",")[0]
    links = [
        lines_url(word, number) if model.has_text and number else page_url("word", word=word)
        for word, number in zip(rows["word"], numbers, strict=True)
    ]
    options = {"formats": {"Share": ".0%"}, "links": {"Word": links}, "download": rows}
    show_table(shown, title.noting(heading), caption=caption, **options)


st.title("A corpus against a dictionary", anchor=False)
model = visitor.model().using("uses")
if (lack := why_no_glosses(model)) not in ("", NO_WORDNET):
    st.info(with_commands(lack))
    st.stop()
typing, choosing = side_by_side("dictionary")
with choosing:
    dictionary = chosen_dictionary()
with typing:
    usual = dictionary.headwords[:MOST_WORDS] if isinstance(dictionary, OwnDictionary) else starting_headwords(model)
    tip = "Between commas, or one on each line. {hack} finds all the forms of a word."
    typed = url.text("Headwords", "words", ", ".join(usual), area=True, max_chars=MOST_CHARACTERS, help=tip, height=68)
if not (words := list(read_headwords(typed, model.tokeniser).words)):
    st.info("Type or paste some headwords.")
    st.stop()

table, title = table_of(model, words, dictionary), Title(f"The corpus against {dictionary.name}")
with st.container(horizontal=True, vertical_alignment="center"):
    st.markdown(escape(summary_of(table)))
    offer_download("Everything, for Excel", lambda: editors_sheet(table, "xlsx"), title, "xlsx")
counts = table["status"].value_counts()
tabs = {key: f"{view[0]} ({counts.get(key, 0):,})" for key, view in VIEWS.items() if key in counts or key != NOT_JUDGED}
status, tab = url.tabs("status", tabs, next(key for key in tabs if key in counts))
with tab:
    if status in counts:
        show_rows(model, table[table["status"] == status], status, title)
    else:
        st.info("These headwords have no such senses.")
if not model.has_text:
    show_lack_of_text(model, "dictionary")
