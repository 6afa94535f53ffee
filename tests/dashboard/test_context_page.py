"""The In context page, with no browser."""

import re
from urllib.parse import parse_qs

from browsing import shown
from polyseme.analysis.context import explanation

RIVER, LOAN = "I sat on the bank of the river", "The river bank gave me a loan"


def chosen(app):
    return re.findall(r'ps-chosen">(.*?)<', shown(app))


def parameters(address):
    return {name: value for name, (value,) in parse_qs(address.replace("&amp;", "&").partition("?")[2]).items()}


def click(app, word, side=0):
    return parameters(re.findall(rf'href="([^"]*context[^"]*)">{word}<', shown(app))[side])


def test_a_word_chosen_in_one_sentence_is_chosen_in_the_other_if_it_has_it(open_page):
    app = open_page("context", sentence=RIVER, sentence2=LOAN, word="bank")
    for side in (0, 1):
        assert chosen(open_page("context", **click(app, "river", side))) == ["river", "river"]
    assert chosen(open_page("context", **click(app, "loan"))) == ["bank", "loan"]


def test_nonsense_gets_no_answer(open_page):
    app = open_page("context", sentence="zzzqq xxqqz", sentence2="")
    assert "None of this sentence's words" in shown(app) and "ps-odds" not in shown(app).split("</script>")[-1]


def test_a_use_that_fits_no_sense_is_given_none(open_page, monkeypatch):
    def unlike(*arguments, explain=explanation.explain):
        found = explain(*arguments)
        return found._replace(probabilities=found.probabilities / 10)

    assert "No sense" not in shown(open_page("context"))
    monkeypatch.setattr(explanation, "explain", unlike)
    assert shown(open_page("context")).count("**No sense:**") == 2


def suggestion(app, word):
    return parameters(re.search(rf"\[{word}\]\((.*?)\)", shown(app))[1])


def test_an_unknown_shared_word_is_named_and_its_correction_keeps_the_sentences(open_page):
    app = open_page("context", sentence="A pyhton ate the rat", sentence2="I code in Pyhton")
    assert suggestion(app, "python") == {"sentence": "A python ate the rat", "sentence2": "I code in python"}


def test_did_you_mean_keeps_the_view(open_page):
    app = open_page("context", word="rivver", sentence=RIVER, sentence2=LOAN)
    assert suggestion(app, "river") == {"word": "river", "sentence": RIVER, "sentence2": LOAN}
    app = open_page("word", word="java", section="alignment", beside="pyhton")
    assert suggestion(app, "python") == {"word": "java", "section": "alignment", "beside": "python"}
