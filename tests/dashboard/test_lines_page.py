"""The concordance on odd text and odd links, with no browser."""

import re

import pandas as pd
import pytest

import generated
import polyseme
from browsing import shown
from polyseme.contents import Contents

WORD = generated.TWO_SENSES
HEBREW = {ord("a") + number: 0x5D0 + number for number in range(26)}


@pytest.fixture(scope="module")
def dated_folder(tmp_path_factory):
    """In Hebrew letters, with a rare word and a German noun, and with dates that can be read in two ways."""
    texts = [document["text"].lower().translate(HEBREW) for document in generated.documents(6)]
    texts[0] += "\n\nDie alte Straße ist lang. Eine Straße und noch eine Straße, gepflastert."
    table = pd.DataFrame({"text": texts, "day": ["03/04/1990", "04/03/1990"] * 3})
    folder = tmp_path_factory.mktemp("dated") / "model"
    polyseme.build(table, folder, map=False, workers=1, min_count=3)
    return folder


def test_right_to_left_lines_run_from_the_right(open_page, dated_folder):
    assert set(re.findall('ps-kwic" dir="(...)"', shown(open_page("word", dated_folder, section="lines")))) == {"rtl"}


def test_a_title_is_written_as_in_the_corpus_and_a_rare_word_has_its_line(open_page, dated_folder):
    assert open_page("word", dated_folder, word="STRASSE").title[0].value.startswith("Straße ")
    assert "gepflastert" not in polyseme.load(dated_folder)
    page = shown(open_page("word", dated_folder, word="Gepflastert"))
    assert re.findall('ps-kwic" dir="(...)"', page) == ["ltr"]


def test_ambiguous_dates_are_asked_about(open_page, dated_folder):
    link = {"word": "straße", "is.day": "1990-04"}
    assert "in two ways" in shown(open_page("word", dated_folder, **link))
    assert "3 lines" in shown(open_page("word", dated_folder, dates="day-first", **link))
    assert "No line passes" in shown(open_page("word", dated_folder, dates="month-first", **link))


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"sense": "9", "sort": "column.none", "page": "x"}, "not one that is offered"),
        ({"is.none": "1", "page": "99999", "line": "x"}, "column that this corpus lacks"),
        ({"from.subject": "a"}, "has no ranges"),
        ({"near": "two words"}, "A nearby word is one word"),
        ({"before": "a b c"}, "at most two words"),
        ({"after": "zzzzqq", "sort": "left", "sense": "1"}, "No line passes"),
        ({"points": "é"}, "not one of this picture"),
        ({"points": "AAAA", "groups": "4"}, "not one of this picture"),
    ],
)
def test_a_nonsensical_link_gets_a_plain_message(open_page, built_folder, query, message):
    assert message in shown(open_page("word", built_folder, word=WORD, **query))


def test_with_no_text_a_collocation_leads_to_its_word_and_sense(open_page, model_copy, built_model, monkeypatch):
    phrase = built_model.senses(WORD)[1].phrases[0].phrase
    opened = Contents.of_parts.__func__

    def without_text(cls, folder, trained, parts, *rest):
        return opened(cls, folder, trained, {name: part for name, part in parts.items() if name != "corpus"}, *rest)

    monkeypatch.setattr(Contents, "of_parts", classmethod(without_text))
    app = open_page("word", model_copy, word=phrase)
    assert app.title[0].value.split()[0] in phrase.split() and f"“{phrase}” is a collocation" in app.info[0].value


def test_a_sentence_with_no_evidence_is_unsure(open_page, built_folder):
    page = shown(open_page("context", built_folder, word=WORD, sentence=f"{WORD} zzzzqq", sentence2=" "))
    assert "**Unsure:**" in page


def test_an_open_line_leads_to_more_lines_like_it(open_page, built_folder, built_contents):
    line = re.findall(r"line=(\d+\.\d+)", shown(open_page("word", built_folder, word=WORD, section="lines")))[2]
    page = shown(open_page("word", built_folder, word=WORD, line=line))
    (code,) = re.findall(rf"annotate\?word={WORD}&amp;step=teach&amp;like=(\d+)", page)
    assert int(code) == built_contents.word(WORD).lines.codes[2]
