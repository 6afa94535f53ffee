import re
import shutil

import pytest

import polyseme
import tagged
from polyseme.analysis.lines.concordance import View, lines_table
from polyseme.analysis.word.forms import facet_counts, found_forms, sense_profiles, with_all_forms
from polyseme.analysis.word.queries import known_form, leads_of
from polyseme.contents import Contents, open_contents
from polyseme.errors import PolysemeError
from polyseme.model import contents_of


@pytest.fixture(scope="module")
def model(made_once):
    return polyseme.load(tagged.folder(made_once))


@pytest.fixture(scope="module")
def example(example_folder):
    return open_contents(example_folder)


def test_a_lemmas_noun_uses_have_lines_senses_and_shares(model):
    every, nouns = model.uses("{bass}"), model.uses("{bass}_N*")
    assert set(every["tag"]) == {"NOUN", "VERB"}
    assert nouns["start"].tolist() == every["start"][every["tag"] == "NOUN"].tolist()
    assert (set(nouns["lemma"]), nouns["form"].tolist()) == ({"bass"}, nouns["word"].str.lower().tolist())
    usual_senses = nouns.groupby("domain")["sense"].agg(lambda senses: senses.mode()[0])
    assert usual_senses.to_dict() in ({"fish": 1, "music": 2}, {"fish": 2, "music": 1})
    assert model.shares("{bass}_N*", "year", bins=2)["uses"].sum() == nouns["sense"].count()


def test_a_query_has_an_entry_under_its_name(model, tmp_path):
    own = polyseme.load(shutil.copytree(model.folder, tmp_path / "model"))
    lines = own.to_annotate("{Bass}_n*", 4)
    own.annotate("{Bass}_n*", lines.assign(annotation=own.senses("{bass}_N*")[0].label), annotator="AB")
    again = polyseme.load(own.folder)
    assert again.uses("{bass}_N*")["annotation"].count() == 4


def test_in_new_text_a_tag_is_refused_unless_the_word_is_pointed_at(model):
    text = "Fishab fishac basses fishad fishba."
    assert model.tag([text], "{bass}")["word"].tolist() == ["basses"]
    with pytest.raises(PolysemeError, match="has none"):
        model.tag([text], "{bass}_N*")
    assert model.disambiguate("{bass}_N*", text).max() > 0.8


def test_lines_are_narrowed_by_form_and_by_tag(model):
    contents, uses = contents_of(model), model.uses("{bass}")
    narrowed = lines_table(contents, "{bass}", View(forms=("bass",), tags=("VERB",)))
    assert narrowed.equals(uses.query("form == 'bass' and tag == 'VERB'").reset_index(drop=True))
    assert facet_counts(contents, "{bass}") == {name: uses[name].value_counts().to_dict() for name in ("form", "tag")}


@pytest.mark.parametrize(("sort", "side", "word"), [("right", "after", 0), ("left", "before", -1)])
def test_lines_sort_in_the_languages_order(example, monkeypatch, sort, side, word):
    """In Czech, ch is a letter after h."""
    monkeypatch.setattr(Contents, "language", "cs")
    beside = [example.tokeniser.words(text) for text in lines_table(example, "under", View(sort=sort))[side]]
    initials = [re.match("ch|.", words[word])[0] for words in beside if words]
    assert [one for one in dict.fromkeys(initials) if one in ("c", "ch", "h", "i")] == ["c", "h", "ch", "i"]


def test_a_sense_has_the_shares_of_its_forms_and_tags(model):
    uses = model.uses("{bass}")
    for number, profile in enumerate(sense_profiles(contents_of(model), "{bass}"), 1):
        own = uses[uses["sense"].eq(number).fillna(False)]
        for name in ("form", "tag"):
            assert profile[name] == pytest.approx(own[name].value_counts(normalize=True).to_dict(), abs=0.05)


@pytest.mark.parametrize("query", ["secur*", "{leave}", "carry * out", "raise|raised", "secure|secur*"])
def test_dropping_a_form_leaves_the_others_as_they_were(example, query):
    forms, total = found_forms(example, query, 100)
    assert total == len(forms) > 1
    for dropped in forms[:3]:
        rest, _ = found_forms(example, dropped.without, 100)
        assert {form[:2] for form in rest} == {form[:2] for form in forms if form != dropped}


def test_a_form_that_is_also_another_word_is_marked_unless_each_token_has_its_lemma(example, model):
    also = {form.text: form.also for form in found_forms(example, "{leave}", 10)[0]}
    assert [also[form] for form in ("leave", "left", "leaves")] == [[], ["left"], ["leaf"]]
    assert not any(form.also for form in found_forms(contents_of(model), "{bass}", 10)[0])


@pytest.mark.parametrize(
    ("query", "widened"), [("leaves", "{leaf}|{leave}"), ("took off", "{take} off"), ("the|secur*", "secur*|the")]
)
def test_all_forms(example, query, widened):
    assert with_all_forms(example, query) == widened


def test_a_query_that_is_not_understood_opens_no_other(example):
    assert [known_form(example, typed) for typed in ("secure *", "bank_N*", "{bank", "Secure*")] == [
        None,
        None,
        None,
        "secure*",
    ]


def test_without_text_a_phrase_leads_to_the_sense_that_it_singles_out():
    demo = open_contents()
    word, sense, _ = leads_of(demo, "interest rate")[0]
    assert word == "interest"
    assert "interest rate" in [one.phrase for one in demo.senses(word)[sense].phrases]
