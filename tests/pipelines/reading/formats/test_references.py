"""RIS and Web of Science."""

RIS = """Provider: A database

TY  - JOUR
T1  - Rivers
A1  - Lee, Ann
A1  - Roy, Bo
Y1  - 1990/05/01/
N2  - We measure a bank
that wears away.
UR  - https://example.org/a;b
ZZ  - new tag
ER  -

\ufeffTY  - BOOK
TI  - No abstract here
ER  -
"""
TAGGED = """FN An export
VR 1.0
PT J
AU Lee, A
   Roy, B
TI Rivers and
   banks
AB We measure a bank.
C3 A university
PY 1990
ER

EF"""


def test_ris(write, read, texts, report):
    (document,) = read(write("a.txt", RIS), group_by="year")
    assert (document.text, document.title) == ("We measure a bank that wears away.", "Rivers")
    assert (document.url, document.group) == ("https://example.org/a;b", "1990")
    assert (document.metadata["authors"], document.metadata["ZZ"]) == ("Lee, Ann; Roy, Bo", "new tag")
    assert report.skipped == {"empty document": 1}
    assert texts(write("a.ris", RIS), text_column="abstract|title")[1] == "No abstract here"


def test_ris_that_has_been_through_a_word_processor(write, read):
    assert read(write("a.ris", RIS.replace("  -", "\xa0\xa0–"))) == read(write("a.ris", RIS))


def test_an_unfinished_reference_is_refused(write, refusal):
    assert "line 14 has no line ER" in refusal(write("a.ris", RIS[:-6]))
    assert "line 3 has no line ER" in refusal(write("a.ris", RIS.replace("ER  -\n", "", 1)))


def test_both_forms_of_web_of_science_agree(write, read, texts):
    tabbed = "PT\tAU\tTI\tAB\tC3\tPY\nJ\tLee, A; Roy, B\tRivers and banks\tWe measure a bank.\tA university\t1990\t\n"
    (document,) = read(write("tagged.txt", TAGGED))
    assert (document.title, document.metadata["year"]) == ("Rivers and banks", "1990")
    assert read(write("tabs.txt", tabbed)) == [document]
    assert texts(write("tabs.txt", tabbed), text_column="TI") == ["Rivers and banks"]
