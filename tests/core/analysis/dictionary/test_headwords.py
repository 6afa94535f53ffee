import pytest

from polyseme.analysis.dictionary.headwords import read_headwords
from polyseme.text.tokeniser import Tokeniser


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{hack}", ["{hack}"]),
        ("{hack}\r\nBank\r\nsecur*\r\nhard disk\r\n{hack}\r\n", ["{hack}", "bank", "secur*", "hard disk"]),
        ("take * off, raise|raised; bank_N*, *ness", ["take * off", "raise|raised", "bank_N*", "*ness"]),
        ("Word list\n* {hack}\n* hard disk\n* port", ["{hack}", "hard disk", "port"]),
        ('1. "{hack}"\n2. port', ["{hack}", "port"]),
        ("word,count\n{hack},12\nhard disk,7\nport,3", ["{hack}", "hard disk", "port"]),
        ("word class\nbank noun\nhack verb\nport noun", ["bank", "hack", "port"]),
        ("bank hack port", ["bank", "hack", "port"]),
        ("{hack} {bug} port", ["{hack}", "{bug}", "port"]),
        ("", []),
    ],
)
def test_queries_and_phrases_stay_as_typed(text, words):
    assert list(read_headwords(text, Tokeniser()).words) == words
