import pandas as pd
import pytest

from polyseme.errors import PolysemeError
from polyseme.senses.dictionary.sources import WORDNET_VARIABLE, OwnDictionary, installed_wordnet

NOUNS = (
    '00000001 06 n 02 blick 0 snarf_pot 0 001 @ 00000002 n 0000 | a pot for "snarf"; "she filled the blick"\n'
    "00000002 06 n 01 vessel 0 000 | a thing that holds\n"
    "00000003 15 n 01 Blick 0 000 | a town  \n"
)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_named_folder_is_read_with_either_line_ending(write_wordnet, monkeypatch, ending):
    folder = write_wordnet(noun={"blick": [1, 3]})
    (folder / "data.noun").write_text(NOUNS, newline=ending)
    (folder / "cntlist.rev").write_text("blick%1:06:00:: 1 7\nblick%2:30:00:: 1 5\nblicket%1:06:00:: 1 9\n")
    monkeypatch.setenv(WORDNET_VARIABLE, str(folder))
    pot, town = installed_wordnet().meanings("blicks")
    assert pot[:3] == ("blick", "snarf pot", 'a pot for "snarf"') and pot[4:] == ("noun", 7)
    assert pot.wording == ("blick, snarf pot", 'a pot for "snarf" (vessel)')
    assert (town.headword, town.definition, town.tagged_uses) == ("Blick", "a town", 0)


def test_a_wrong_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv(WORDNET_VARIABLE, str(tmp_path))
    with pytest.raises(PolysemeError, match="is not WordNet's database folder"):
        installed_wordnet()


def test_a_headword_serves_the_rows_under_it():
    rows = [["Port", None, "a harbour"], [None, "wine", " a red\nwine "], ["ship", "x", None], [None, None, "a boat"]]
    own = OwnDictionary(pd.DataFrame(rows, columns=["Word ", "Name", "DEFINITION"]))
    assert [one[:3] for one in own.meanings("port")] == [("Port", "1", "a harbour"), ("Port", "wine", "a red wine")]
    assert own.headwords == ["Port", "ship"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"lemma": ["a"], "definition": ["b"]}, "needs the columns"),
        ({"word": ["a"], "definition": [""]}, "no definition"),
        ({"word": [""], "definition": ["b"]}, "has no word"),
    ],
)
def test_a_table_that_is_no_dictionary_is_refused(columns, message):
    with pytest.raises(PolysemeError, match=message):
        OwnDictionary(pd.DataFrame(columns))
