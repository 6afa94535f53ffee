import csv
import io
import re

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from polyseme_pipelines.export.latex import to_latex
from polyseme_pipelines.export.tables import to_csv

texts = st.text('ab é語=+-@\t\r\n,"\\{}$&#%_^~[]*<>|', max_size=12)


@given(texts, texts)
def test_csv_gives_back_the_text_and_no_formula(name, text):
    frame = pd.DataFrame({name: [text], "listed": [[text]], "number": [-1.5]})
    header, row = csv.reader(io.StringIO(to_csv(frame), newline=""))
    for cell, written in zip((header[0], *row[:2]), (name, text, text), strict=True):
        assert cell in (written, f"'{written}")
        assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert row[2] == "-1.5"


@given(texts)
def test_latex_holds_no_command_of_the_texts(text):
    lines = to_latex(pd.DataFrame({text: [text]})).splitlines()[int("語" in text) :]
    assert len(lines) == 7
    assert lines[2] == lines[4]
    rest = re.sub(r"\\text[a-z]+\{\}|\\[&%$#_{}]|\{[\[*]\}", "", lines[4].removesuffix(r" \\"))
    assert not set(rest) & set("\\{}$&#%_^~[*<>|")


def test_a_number_among_texts_gains_no_apostrophe():
    assert to_csv(pd.DataFrame({"cell": [-1.5, "-x", None]})).split() == ["cell", "-1.5", "'-x", '""']


def test_numbers_and_gaps():
    frame = pd.DataFrame({"word": ["a_b", None], "count": [1200, -3], "share": [0.5, np.nan]}, index=[7, 7])
    assert to_csv(frame) == "word,count,share\r\na_b,1200,0.5\r\n,-3,\r\n"
    assert to_latex(frame).splitlines() == [
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"word & count & share \\",
        r"\midrule",
        r"a\_b & 1,200 & 0.500 \\",
        r" & $-$3 &  \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    assert to_csv(frame[:0]) == "word,count,share\r\n"
