from pathlib import Path

import pytest

from polyseme.errors import PolysemeError
from polyseme.text.wordnet import monosemous_words

DEBIAN_WORDNET = Path("/usr/share/wordnet")


def flagged(folder, text):
    return [word for word, flag in zip(text.split(), monosemous_words(folder, text.split()), strict=True) if flag]


def test_senses_are_counted_over_parts_of_speech_and_base_forms(write_wordnet):
    nouns = {"oboe": [1], "bank": [2, 3], "fly": [4], "are": [5], "city": [6], "arm": [7], "arms": [8]}
    nouns |= {"stair": [9], "stairs": [9]}
    folder = write_wordnet(noun=nouns, verb={"fly": [4], "be": [2]})
    (folder / "verb.exc").write_text("are be\n")
    words = "oboe oboes bank banks fly are cities arm arms stairs unknown"
    assert flagged(folder, words) == ["oboe", "oboes", "cities", "arm", "stairs"]


@pytest.mark.skipif(not DEBIAN_WORDNET.is_dir(), reason="needs WordNet")
def test_the_real_database():
    assert flagged(DEBIAN_WORDNET, "october bank are volcano java professors") == ["october", "professors"]


@pytest.mark.parametrize("content", [b"not an index at all\n", b"two fields\n", b"\xff\xfe\x00"])
def test_another_file_is_named(write_wordnet, content):
    (write := write_wordnet() / "index.verb").write_bytes(content)
    with pytest.raises(PolysemeError, match=r"index\.verb is not a WordNet"):
        monosemous_words(write.parent, ["a"])


def test_a_wrong_folder_is_told_what_to_hold(tmp_path):
    with pytest.raises(PolysemeError, match=r"folder that holds index\.noun"):
        monosemous_words(tmp_path / "nowhere", ["a"])
